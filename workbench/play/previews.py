"""What the player to decide can do, and what each move would cost and gain.

Each move is tried in two imagined games, in which all that is hidden has been dealt afresh. So a
preview can give nothing away, and where the two disagree, the outcome rests on luck.
"""

import random
from collections import Counter
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from attrs import evolve, frozen

from ...dsl.english import meaning
from ...dsl.english.inflect import singular, spaced
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import Player
from ...interpreter.errors import Fault
from ...interpreter.game import Game
from ...interpreter.hidden import imagined
from ...interpreter.model import trace
from ...interpreter.model.hexes import Hexes, footprint
from ...interpreter.model.pieces import Piece
from ...interpreter.model.state import State
from ...interpreter.model.zones import Cell, Row
from ...interpreter.moves import Move, text_of
from ...interpreter.previews import play_alone
from .labels import Face
from .redact import is_blind, may_name, sees
from .view import face_now, result, shown, slot_id
from .why_not import hindrances

# Past this many moves, trying each would keep the player waiting.
_MOST_PREVIEWS = 3_000


@frozen
class Pick:
    """One argument of a move: a piece, a place in a hex zone, or a word."""

    id: str
    text: str
    # Only of a piece that is not on the table, such as one in a deck that is being searched.
    face: Face | None = None
    # The hex zone that a place is in, and the cells that would be covered there.
    zone: str = ""
    cells: tuple[Cell, ...] = ()
    turns: int = 0


class Amount(NamedTuple):
    track: str
    amount: int


@frozen
class Outcome:
    costs: tuple[Amount, ...] = ()
    gains: tuple[Amount, ...] = ()
    remark: str = ""


@frozen
class Offer:
    action: str
    picks: tuple[Pick, ...]
    # As a scenario would write it.
    text: str
    outcome: Outcome


@frozen
class Question:
    prompt: str
    # Each action's line of meaning.
    actions: dict[str, str]
    # In the order of `Game.legal_moves`.
    offers: tuple[Offer, ...]
    # By slot, why an action is not on offer for the piece there.
    hindrances: dict[str, list[str]]


def question_of(game: Game, viewer: Player) -> Question | None:
    """None unless the viewer is to decide."""
    s, moves = game.state, game.state.moves
    if moves is None or moves.player != viewer:
        return None
    # What a blind pick would do is exactly what the player may not know.
    seeds = () if len(moves) > _MOST_PREVIEWS or is_blind(s, viewer) else (1, 2)
    worlds = [game.look(partial(imagined, player=viewer, rng=random.Random(n))) for n in seeds]
    offers = [_offer(s, viewer, move, worlds) for move in moves]
    actions = {g.name: meaning(g.action.rule.span) if g.action else "" for g in moves.groups}
    return Question(_prompt(s, viewer), actions, tuple(offers), _hindrances(game, viewer, worlds))


def _hindrances(game: Game, viewer: Player, worlds: list[State]) -> dict[str, list[str]]:
    """Only those that hold in both imagined games, since the others rest on what is hidden."""
    try:
        first, second = [list(hindrances(world.copy(), viewer)) for world in worlds] or ([], [])
    except (Fault, RecursionError):
        return {}
    found: dict[str, list[str]] = {}
    for piece, text in dict.fromkeys(each for each in first if each in second):
        found.setdefault(slot_id(game.state, piece), []).append(text)
    return found


def _move_text(s: State, viewer: Player, move: Move) -> str:
    assert s.moves is not None
    if all(map(_Names(s, viewer).allows, move.arguments)):
        return text_of(s, move, s.moves)
    return " ".join([move.action, *map(_Names(s, viewer).of, move.arguments)])


@frozen
class _Names:
    s: State
    viewer: Player

    def allows(self, argument: Any) -> bool:
        if isinstance(argument, Piece):
            return may_name(self.s, self.viewer, argument)
        return shown(self.s, self.viewer, argument) == self.s.show(argument)

    def of(self, argument: Any) -> str:
        if self.allows(argument):
            return self.s.show(argument)
        where = f" at {self.s.show(self.s.place_of(argument))}" if type(argument) is Piece else ""
        return shown(self.s, self.viewer, argument) + where


def _prompt(s: State, viewer: Player) -> str:
    assert s.stack is not None and s.moves is not None
    routine, cause = s.stack.routine, s.stack.cause
    if routine.is_step:
        return meaning(routine.span) or spaced(routine.title).capitalize()
    own = {s.name_of(piece) for piece in s.spots if piece and sees(s, viewer, piece)}
    asker = f" for {cause.title}" if cause and cause.is_piece and cause.title in own else ""
    return f"{'Choose' if s.moves[0].action == CHOOSE else 'Take an action'}{asker}."


def _offer(s: State, viewer: Player, move: Move, worlds: list[State]) -> Offer:
    names = _Names(s, viewer)
    tried = [play_alone(world, move) for world in worlds]
    outcomes = {_outcome(*each, viewer) if each else Outcome(remark=_GOES_WRONG) for each in tried}
    after = tried[0][0] if tried and tried[0] else s
    # Two rolls of a die may agree, but that it was rolled is plain to see.
    outcome = _agreed(outcomes, is_luck=after.rolls != s.rolls)
    picks = tuple(_pick(names, after, argument) for argument in move.arguments)
    return Offer(move.action, picks, _move_text(s, viewer, move), outcome)


_GOES_WRONG = "a rule goes wrong"


def _pick(names: _Names, after: State, argument: Any) -> Pick:
    s, text = names.s, names.of(argument)
    if isinstance(argument, Piece):
        is_found = names.allows(argument) and not sees(s, names.viewer, argument)
        return (
            Pick(text, text, face_now(s, argument))
            if is_found
            else Pick(slot_id(s, argument), text)
        )
    if _is_cell(argument):
        return _site(s, after, names.viewer, argument) or Pick(text, text)
    return Pick(_gap(s, after, argument) or text, text)


def _gap(s: State, after: State, number: Any) -> str | None:
    """A number stands for an empty place of a row if the move fills that place."""
    for index, board in enumerate(after.boards if type(number) is int else ()):
        if isinstance(board, Row) and board.at(number) and not s.boards[index].at(number):
            return f"{s.program.areas[index].label}/{number}"
    return None


def _is_cell(value: Any) -> bool:
    items: Any = value
    return type(value) is tuple and len(items) in (2, 3) and all(type(n) is int for n in items)


def _site(s: State, after: State, viewer: Player, place: Cell) -> Pick | None:
    """A cell is in the zone where the move puts a piece on it; else in the player's own."""
    areas, text = s.program.areas, s.show(place)
    maps = [n for n, area in enumerate(areas) if area.shape == "hex"]
    for number in maps:
        board = after.boards[number]
        for piece, at in board.places.items() if isinstance(board, Hexes) else ():
            if at == place and s.boards[number].at(place) is not piece:
                cells = footprint(piece.shape, place)[0]
                return Pick(text, text, None, areas[number].label, cells, sum(place[2:]))
    own = [areas[n].label for owner in (viewer, 0) for n in maps if areas[n].owner == owner]
    return Pick(text, text, None, own[0], (place[:2],), sum(place[2:])) if own else None


def _outcome(after: State, log: trace.Log, viewer: Player) -> Outcome:
    """The cost is whatever the player loses before anything else happens."""
    entries = [e for e in log.entries if not isinstance(e, trace.Played | trace.Began)]
    tracks = {g.label(p) for g in after.program.gauges.values() for p in after.players}
    mine = f"{viewer}."

    def size(entry: trace.Entry) -> int:
        match entry:
            case trace.Changed(before=int(old), after=int(new), shown=True) if (
                entry.target in tracks and type(entry.after) is int
            ):
                return new - old
            case _:
                return 0

    def is_payment(entry: trace.Entry) -> bool:
        cause = entry.cause
        is_reaction = cause and cause.is_piece and not isinstance(cause.because, trace.Played)
        is_mine = isinstance(entry, trace.Changed) and entry.target.startswith(mine)
        return is_mine and not is_reaction and size(entry) < 0

    def totals(some: list[trace.Entry], sign: int) -> tuple[Amount, ...]:
        total = Counter[str]()
        for entry in some:
            if isinstance(entry, trace.Changed):
                total[entry.target] += sign * size(entry)
        own_first = sorted(total, key=lambda label: not label.startswith(mine))
        return tuple(_amount(t.removeprefix(mine), total[t]) for t in own_first if total[t])

    news = [e for e in entries if not isinstance(e, trace.Happened)]
    paid = list(takewhile(is_payment, news))
    ended = any(isinstance(entry, trace.Ended) for entry in entries)
    remark = result(after).removesuffix(".") if ended else ""
    return Outcome(totals(paid, -1), totals(news[len(paid) :], 1), remark)


def _amount(label: str, amount: int) -> Amount:
    return Amount(spaced(singular(label) if abs(amount) == 1 else label), amount)


def _agreed(outcomes: set[Outcome], is_luck: bool) -> Outcome:
    if len(outcomes) < 2:
        outcome = next(iter(outcomes), Outcome())
        return evolve(outcome, remark="luck may change this") if is_luck else outcome
    first, second = sorted(outcomes, key=repr)
    costs = tuple(amount for amount in first.costs if amount in second.costs)
    gains = tuple(amount for amount in first.gains if amount in second.gains)
    return Outcome(costs, gains, "the rest is luck")
