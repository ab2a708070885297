"""What the player to decide can do, and what each move would cost and gain.

Each move is tried in two imagined games, in which all that is hidden has been dealt afresh. So a
preview can give nothing away, and where the two disagree, the outcome rests on luck.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from attrs import evolve, frozen

from ...dsl.english import meaning
from ...dsl.english.inflect import singular, spaced
from ...dsl.ir.scenario import CHOOSE
from ...dsl.ir.types import NOBODY, Player
from ...interpreter.errors import PlayError
from ...interpreter.game import Game, Move
from ...interpreter.queries import Cell, Piece, Position, Trace, footprint, is_cell, trace
from .labels import Face
from .redact import is_blind, may_name, sees
from .view import face_now, result, shown, slot_id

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
    s, moves = game.position, game.position.moves
    if moves is None or moves.player != viewer:
        return None
    # What a blind pick would do is exactly what the player may not know.
    seeds = () if len(moves) > _MOST_PREVIEWS or is_blind(s, viewer) else (1, 2)
    worlds = [s.imagined(viewer, random.Random(n)) for n in seeds]
    offers = [_offer(s, viewer, move, worlds) for move in moves]
    actions = {g.name: meaning(g.action.span) if g.action else "" for g in moves.groups}
    return Question(_prompt(s, viewer), actions, tuple(offers), _hindrances(game, viewer, worlds))


def _hindrances(game: Game, viewer: Player, worlds: list[Position]) -> dict[str, list[str]]:
    """Only those that hold in both imagined games, since the others rest on what is hidden."""
    try:
        first, second = [list(_unmet(world, viewer)) for world in worlds] or ([], [])
    except PlayError:
        return {}
    found: dict[str, list[str]] = {}
    for piece, text in dict.fromkeys(each for each in first if each in second):
        found.setdefault(slot_id(game.position, piece), []).append(text)
    return found


def _unmet(s: Position, viewer: Player) -> Iterator[tuple[Piece, str]]:
    for action, piece, need, reasons in s.unmet():
        if sees(s, viewer, piece):
            why = ", ".join(reason.text for reason in reasons)
            text = f"{spaced(action.name).capitalize()} needs {need.span.text}"
            yield piece, f"{text}, but {why}." if why else f"{text}."


def _move_text(s: Position, viewer: Player, move: Move) -> str:
    if all(map(_Names(s, viewer).allows, move.arguments)):
        return s.text_of(move)
    return " ".join([move.action, *map(_Names(s, viewer).of, move.arguments)])


@frozen
class _Names:
    s: Position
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


def _prompt(s: Position, viewer: Player) -> str:
    assert s.moves is not None
    call, cause = s.calls[-1], s.calls[-1].cause
    if call.is_step:
        return meaning(call.span) or spaced(call.title).capitalize()
    own = {s.name_of(piece) for piece in s.out() if sees(s, viewer, piece)}
    asker = f" for {cause.title}" if cause and cause.is_piece and cause.title in own else ""
    return f"{'Choose' if s.moves[0].action == CHOOSE else 'Take an action'}{asker}."


def _offer(s: Position, viewer: Player, move: Move, worlds: list[Position]) -> Offer:
    names = _Names(s, viewer)
    tried = [_tried(world, move) for world in worlds]
    outcomes = {_outcome(*each, viewer) if each else Outcome(remark=_GOES_WRONG) for each in tried}
    after = tried[0][0] if tried and tried[0] else s
    # Two rolls of a die may agree, but that it was rolled is plain to see.
    outcome = _agreed(outcomes, is_luck=after.rolls != s.rolls)
    picks = tuple(_pick(names, after, argument) for argument in move.arguments)
    return Offer(move.action, picks, _move_text(s, viewer, move), outcome)


def _tried(world: Position, move: Move) -> tuple[Position, Trace] | None:
    try:
        return world.preview(move)
    except PlayError:
        return None


_GOES_WRONG = "a rule goes wrong"


def _pick(names: _Names, after: Position, argument: Any) -> Pick:
    s, text = names.s, names.of(argument)
    if isinstance(argument, Piece):
        is_found = names.allows(argument) and not sees(s, names.viewer, argument)
        return (
            Pick(text, text, face_now(s, argument))
            if is_found
            else Pick(slot_id(s, argument), text)
        )
    if is_cell(argument):
        return _site(s, after, names.viewer, argument) or Pick(text, text)
    return Pick(_gap(s, after, argument) or text, text)


def _gap(s: Position, after: Position, number: Any) -> str | None:
    """A number stands for an empty place of a row if the move fills that place."""
    for piece in after.out() if type(number) is int else ():
        zone = after.zone_of(piece)
        is_a_row = zone.declared.shape in ("row", "tableau")
        if is_a_row and after.place_of(piece) == number and not s.at(zone, number):
            return f"{zone.label}/{number}"
    return None


def _site(s: Position, after: Position, viewer: Player, place: Cell) -> Pick | None:
    """A cell is in the zone where the move puts a piece on it; else in the player's own."""
    text, turns = s.show(place), sum(place[2:])
    maps = [zone for zone in s.zones if zone.declared.shape == "hex"]
    for zone in maps:
        piece = after.at(zone, place)
        if piece and after.place_of(piece) == place and s.at(zone, place) is not piece:
            return Pick(text, text, None, zone.label, footprint(piece.shape, place)[0], turns)
    own = [zone.label for owner in (viewer, NOBODY) for zone in maps if zone.owner == owner]
    return Pick(text, text, None, own[0], (place[:2],), turns) if own else None


def _outcome(after: Position, traced: Trace, viewer: Player) -> Outcome:
    """The cost is whatever the player loses before anything else happens."""
    entries = [e for e in traced.entries if not isinstance(e, trace.Played | trace.Began)]
    tracks = {after.label(t, p) for t in after.rules.tracks.values() for p in after.players}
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
