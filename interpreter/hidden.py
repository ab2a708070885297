"""What a player cannot see of a game, and games that look just the same to that player."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir.types import Player
from .evaluate import course, mutations
from .evaluate.machine import Machine, Program
from .evaluate.modifiers import worked_out
from .evaluate.pieces import contents
from .model.frames import Asking, ForLoop, Frame
from .model.pieces import BOX, Piece, Place, Placement, Rest
from .model.state import State
from .notation import show
from .setup import Setup, boxed

# What shows of a piece that lies face down: its kind, and the game's `back_of` for it.
Back = tuple[str, str]
T = TypeVar("T")


class Dice(Protocol):
    """As much of `random.Random` as it takes to deal afresh."""

    def getrandbits(self, k: int, /) -> int: ...
    def sample(self, items: Sequence[T], k: int, /) -> list[T]: ...


class Unseen(NamedTuple):
    zone: int
    # None in a pile, where even the order of the backs is unknown.
    place: Place | None
    back: Back
    piece: Piece


def backs(program: Program) -> Mapping[r.Component, Back]:
    """Read before any game begins, so that a back is the same all through every one."""
    if not program.backs:
        rules, sample = program.catalog.rules, program.catalog.sample
        m, value = Machine(program, boxed(program, Setup(rules.seats[0]))), rules.back_of
        env = {c.SELF: None, c.OWNER: m.state.players[0]}
        shown = {
            component: value and worked_out(m, value, {**env, value.parameters[0]: piece})
            for component, piece in sample.items()
        }
        program.backs.update({x: (x.kind, show(m.state, back)) for x, back in shown.items()})
    return program.backs


def unseen(m: Machine, player: Player) -> list[Unseen]:
    """The pieces on the table that a player cannot tell, in an order that gives nothing away.

    Those that the player is asked to choose among are left out, since the moves name them.
    """
    s, back = m.state, backs(m.program)
    shown, found = _on_offer(s, player), list[Unseen]()
    for number, layout in sorted(s.layouts.items()):
        is_fixed = layout.has_fixed_places
        here = [
            Unseen(number, layout.place_of(x) if is_fixed else None, back[x.component], x)
            for x in layout.pieces()
            if not (x in shown or s.sees(player, x))
        ]
        found += here if is_fixed else sorted(here, key=lambda each: each.back)
    carried = (x for x in s.carried if not (x in shown or s.sees(player, x)))
    return found + [Unseen(s.placements[x].zone, None, back[x.component], x) for x in carried]


def redeal(m: Machine, player: Player, rng: Dice) -> None:
    """Deals afresh whatever the player cannot see, and all chance to come.

    The result depends on `rng` and on what they can see, and on nothing else.
    """
    s = m.state
    places, counters = unseen(m, player), s.counters.copy()
    s.seed, s.deals, s.fixed_rolls = rng.getrandbits(63), {}, ()
    # What lies on an unseen piece stays where it is, to be carried by the stand-in.
    carried, face_down, shown = s.carried, s.face_down, s.shown
    s.carried = {piece: Rest(None, None, rest.is_under) for piece, rest in carried.items()}
    known = {x: s.place_of(x) for x, who in shown.items() if player in who and s.layout_of(x)}
    for hidden in places:
        mutations.move(m, hidden.piece, BOX, None, None)
    stand_ins = _stand_ins(m, player, places, rng)
    # Shuffled again, for the sake of piles that hold several backs.
    for hidden in rng.sample(places, len(places)):
        piece = stand_ins[hidden.piece]
        if rest := carried.get(hidden.piece):
            mutations.put_on(m, piece, hidden.zone, Rest(None, None, rest.is_under), None)
        else:
            mutations.move(m, piece, hidden.zone, hidden.place, None)
        if s.zone_of(piece).declared.seen_by == "all":
            mutations.turn(m, piece, True, None)
    _restore(s, known)
    s.counters, s.carried, s.face_down, s.shown = counters, carried, face_down, shown
    _pass_on(s, stand_ins)
    _disguise(m, player, list(stand_ins.values()), rng)
    if s.moves is not None and s.moves.player != player:
        course.play_on(m)


def _disguise(m: Machine, player: Player, others: list[Piece], rng: Dice) -> None:
    """A blind pick must stay the piece that the moves name, so it trades faces with another."""
    if not (blind := _blind(m.state, player)):
        return
    s, back, offered = m.state, backs(m.program), _on_offer(m.state, player)
    spare = (x for x in contents(m, BOX, None) if not (x in offered or s.sees(player, x)))
    pool = [*sorted(blind, key=lambda piece: piece.key), *others, *spare]
    for n, piece in enumerate(pool[: len(blind)]):
        alike = [x for x in pool[n:] if back[x.component] == back[piece.component]]
        (other,) = rng.sample(alike, 1)
        one, another = (s.placements[x].component for x in (piece, other))
        mutations.turn_over(m, piece, another, None)
        mutations.turn_over(m, other, one, None)


def watch(m: Machine, player: Player) -> Counter[str]:
    """From now on, counts each look at the face of a piece that the player cannot see."""
    looks = Counter[str]()

    class Watched(Placement):
        __slots__ = ()

        def __getattribute__(self, name: str) -> Any:
            if name in ("component", "tags"):
                looks[name] += 1
            return super().__getattribute__(name)

    for piece in [*(hidden.piece for hidden in unseen(m, player)), *_blind(m.state, player)]:
        m.state.placements[piece] = Watched(*m.state.placements[piece])
    return looks


def _restore(s: State, places: Mapping[Piece, Place | None]) -> None:
    """The pieces of a pile that the player has been shown go back to their places in it."""
    for layout in s.layouts.values():
        if not layout.has_fixed_places:
            order = [piece for piece in layout.pieces() if piece not in places]
            known = {cast(int, places[x]): x for x in layout.pieces() if x in places}
            for place in sorted(known):
                order.insert(place - 1, known[place])
            layout.reorder(order)


def _on_offer(s: State, player: Player) -> set[Piece]:
    return s.moves.pieces() if s.moves and s.moves.player == player else set()


def _blind(s: State, player: Player) -> list[Piece]:
    """To choose from a deck is to search it, but any other unseen piece is picked blind."""
    unknown = (x for x in _on_offer(s, player) if not s.sees(player, x))
    return [x for x in unknown if s.zone_of(x).declared.seen_by != "nobody"]


def _stand_ins(m: Machine, player: Player, places: list[Unseen], rng: Dice) -> dict[Piece, Piece]:
    """For each unseen piece, now in the box, the one that takes its place."""
    if not places:
        return {}
    wanted, spare = defaultdict[Back, list[Piece]](list), defaultdict[Back, list[Piece]](list)
    for hidden in places:
        wanted[hidden.back].append(hidden.piece)
    # Rules can keep a piece from being dealt after it has been.
    known = _on_offer(m.state, player) | {x for x, who in m.state.shown.items() if player in who}
    pool = {*contents(m, BOX, None)} - known | {x.piece for x in places}
    back_of = backs(m.program)
    for piece in sorted(pool, key=lambda piece: piece.key):
        spare[back_of[piece.component]].append(piece)
    return {
        old: new
        for back, pieces in wanted.items()
        for old, new in zip(pieces, rng.sample(spare[back], len(pieces)), strict=True)
    }


def _pass_on(s: State, stand_ins: Mapping[Piece, Piece]) -> None:
    """What the rules remember of an unseen piece passes to the one that took its place.

    What they remembered of that one, if it came from the box, is forgotten.
    """
    from_the_box = set(stand_ins.values()) - stand_ins.keys()

    def swapped(value: Any) -> Any:
        if isinstance(value, Piece):
            return stand_ins.get(value, value)
        return tuple(map(swapped, cast(tuple[Any, ...], value))) if type(value) is tuple else value

    def is_kept(key: Any) -> bool:
        return from_the_box.isdisjoint(cast(tuple[Any, ...], key) if type(key) is tuple else [key])

    def table(old: Mapping[Any, Any]) -> dict[Any, Any]:
        return {swapped(key): swapped(value) for key, value in old.items() if is_kept(key)}

    def frame(old: Frame) -> Frame:
        old = old._replace(items=swapped(old.items)) if isinstance(old, ForLoop) else old
        old = old._replace(rest=swapped(old.rest)) if isinstance(old, Asking) else old
        return old._replace(env=table(old.env))

    s.tracks, s.counters, s.used, s.put = map(table, (s.tracks, s.counters, s.used, s.put))
    s.carried = {
        swapped(x): on._replace(carrier=swapped(on.carrier)) for x, on in s.carried.items()
    }
    s.face_down, s.shown = frozenset(map(swapped, s.face_down - from_the_box)), table(s.shown)
    s.stack = tuple(map(frame, s.stack))
