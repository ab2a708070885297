"""What one player can see of a game, and games that look just the same to that player."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cache, lru_cache
from random import Random
from typing import Any, NamedTuple, cast

from ..dsl.ir import nodes as c
from ..dsl.ir import types as t
from ..dsl.ir.types import Player
from . import changes, machine
from .compiler import Formula, formula
from .faces import Face
from .functions import contents
from .model.pieces import BOX, Piece
from .model.state import Frame, State
from .model.zones import Place
from .program import Program

# A game may declare `value back_of(piece)`. Unseen pieces of one kind can be mistaken for one
# another when it is the same for them.
BACK = "back_of"
Back = tuple[str, Hashable]


class Unseen(NamedTuple):
    area: int
    # None in a pile, where even the order of the backs is unknown.
    place: Place | None
    back: Back
    piece: Piece


def declared(program: Program, name: str, parameters: int = 0) -> Formula | None:
    """One of the game's values, if it has one of this name with this many parameters."""
    value = program.rules.values.get(name)
    if value is None or len(value.parameters) != parameters:
        return None
    piece, player, *given = (
        c.Local(value.span, variable.type, variable)
        for variable in (c.SELF, c.OWNER, *value.parameters)
    )
    call = c.Value(value.span, value.body.type, name, piece, player, tuple(given))
    return formula(program, call, *value.parameters)


@lru_cache(maxsize=32)
def backs(program: Program) -> Callable[[Face], Back]:
    """What shows of a component when it lies face down."""
    value = program.rules.values.get(BACK)
    fits = value and all(t.PIECE.admits(parameter.type) for parameter in value.parameters)
    work_out = declared(program, BACK, 1) if fits else None
    boxed = program.new_state(program.rules.seats[0], 0, {}, {})

    @cache
    def back(face: Face) -> Back:
        shown = work_out(boxed.copy(), None, Player(1), face.sample) if work_out else None
        return face.component.kind, boxed.show(shown)

    return back


def unseen(s: State, player: Player) -> list[Unseen]:
    """The pieces on the table that a player cannot tell, in an order that gives nothing away.

    Being asked to choose among pieces shows them, wherever they lie.
    """
    back, found = backs(s.program), list[Unseen]()
    shown = _on_offer(s, player)
    for number, (area, board) in enumerate(zip(s.program.areas, s.boards, strict=True)):
        if area.seen_by == "all" and not getattr(board, "face_down", None):
            continue
        is_pile = area.shape == "pile"
        here = [
            Unseen(number, None if is_pile else board.place_of(piece), back(piece.face), piece)
            for piece in board.pieces
            if not (piece in shown or s.sees(player, piece))
        ]
        found += sorted(here, key=lambda each: each.back) if is_pile else here
    return found


def imagined(state: State, player: Player, rng: Random) -> State:
    """A game that the player could not tell from this one.

    Whatever they cannot see is dealt afresh, and so is all chance to come. The result depends on
    `rng` and on what they can see, and on nothing else.
    """
    s, places = state.copy(), unseen(state, player)
    s.seed, s.script = rng.getrandbits(63), {}
    marks = dict(s.marks)
    for hidden in places:
        changes.move(s, hidden.piece, BOX, None, None)
    stand_ins = _stand_ins(s, player, places, rng)
    # Shuffled again, for the sake of piles that hold several backs.
    for hidden in rng.sample(places, len(places)):
        piece = stand_ins[hidden.piece]
        changes.move(s, piece, hidden.area, hidden.place, None)
        if s.program.areas[hidden.area].seen_by == "all":
            changes.turn_places(s, [piece], face_down=True)
    _recall(s, marks, stand_ins)
    if s.moves is not None and s.moves.player != player:
        machine.run(s, s.stack)
    return s


def _on_offer(s: State, player: Player) -> set[Piece]:
    groups = s.moves.groups if s.moves and s.moves.player == player else ()
    named = (each for group in groups for options in group.options for each in options)
    return {each for each in named if isinstance(each, Piece)}


def _stand_ins(s: State, player: Player, places: list[Unseen], rng: Random) -> dict[Piece, Piece]:
    """For each unseen piece, now in the box, the one that takes its place."""
    back = backs(s.program)
    wanted: defaultdict[Back, list[Piece]] = defaultdict(list)
    for hidden in places:
        wanted[hidden.back].append(hidden.piece)
    spare: defaultdict[Back, list[Piece]] = defaultdict(list)
    lying = {hidden.piece for hidden in places}
    # Rules can keep a piece from being dealt after it has been.
    pool = {*contents(s, BOX)} - _on_offer(s, player) | lying if places else set[Piece]()
    for piece in sorted(pool, key=lambda piece: piece.key):
        spare[back(piece.face)].append(piece)
    return {
        old: new
        for kind, pieces in wanted.items()
        for old, new in zip(pieces, rng.sample(spare[kind], len(pieces)), strict=True)
    }


def _recall(s: State, marks: Mapping[Hashable, Any], stand_ins: Mapping[Piece, Piece]) -> None:
    """What the rules remember of an unseen piece passes to the one that took its place."""

    def swapped(value: Any) -> Any:
        if isinstance(value, Piece):
            return stand_ins.get(value, value)
        if type(value) in (list, tuple):
            return type(value)(map(swapped, cast(list[Any], value)))
        return value

    s.marks = {swapped(key): swapped(value) for key, value in marks.items()}
    s.tracks = swapped(s.tracks)
    frames, s.stack = list(stacked(s.stack)), None
    for frame in reversed(frames):
        s.stack = frame._replace(locals=swapped(frame.locals), below=s.stack)


def stacked(frame: Frame | None) -> Iterator[Frame]:
    """The steps that a game is in, innermost first."""
    while frame:
        yield frame
        frame = frame.below
