"""The one door through which a state changes. It records each change and tells the listeners."""

from collections.abc import Iterable, Sequence
from itertools import compress
from operator import is_not
from typing import Any

from ..dsl import limits
from ..dsl.format.unparse import quoted
from ..dsl.ir.types import Player
from ..dsl.source import Span
from . import events
from .areas import Gauge
from .errors import Fault, GameOver
from .faces import Face
from .model import trace
from .model.pieces import BOX, Piece, Spot
from .model.state import MARKED, State, as_lists
from .model.zones import Board, Place, Row

# Marks a game in which some piece in the box may not be as it was printed.
ALTERED_IN_THE_BOX = "altered in the box"


def change_track(
    s: State, gauge: Gauge, player: Player, amount: int, cause: Piece | None, span: Span
) -> None:
    if not (amount and player):
        return
    applied: list[trace.Cause] | None = [] if s.log else None
    if (cause or gauge.always_modified) and (modifiers := s.listeners.get(gauge.modifiers)):
        amount = events.modified(s, modifiers, (player,), amount, cause, applied)
    index = gauge.first if gauge.shared else gauge.first + player
    before = s.tracks[index]
    # Clamp once per effect, not once per match: +3 then -1 at the limit differs from +2.
    after = asked = before + amount
    if not gauge.floor <= asked <= gauge.ceiling:
        after = _within_limits(gauge, asked, span)
    s.tracks[index] = after
    entry = s.log and _note_track(s, gauge, player, before, amount, applied or (), span)
    shortfall = after - asked if after > asked else 0
    if (shortfall or (gauge.always_heard and after != before)) and gauge.event in s.listeners:
        details = (player, after - before, cause, before, shortfall)
        events.tell_of_track(s, gauge.event, details, after == before, entry)


def set_track(
    s: State, gauge: Gauge, player: Player, value: Any, cause: Piece | None, span: Span | None
) -> None:
    before = put_track(s, gauge, player, value, span)
    if gauge.event not in s.listeners:
        return
    after = s.tracks[gauge.first if gauge.shared else gauge.first + player]
    if after != before:
        amount = after - before if type(after) is int else 0
        entry = s.log.entries[-1] if s.log else None
        events.tell_of_track(s, gauge.event, (player, amount, cause, before, 0), False, entry)


def put_track(s: State, gauge: Gauge, player: Player, value: Any, span: Span | None) -> Any:
    """Sets a track without telling any rule, and returns what it held."""
    index = gauge.first if gauge.shared else gauge.first + player
    before = s.tracks[index]
    if gauge.track.type.item:
        value = as_lists(value, gauge.track.type) or ()
    if player:
        s.tracks[index] = _within_limits(gauge, value, span) if type(value) is int else value
        if s.log and s.tracks[index] != before:
            _note_track(s, gauge, player, before, None, (), span)
    return before


def _within_limits(gauge: Gauge, value: int, span: Span | None) -> int:
    if gauge.lowest is not None and value < gauge.lowest:
        return gauge.lowest
    if gauge.highest is not None and value > gauge.highest:
        return gauge.highest
    return not_too_large(value, span)


def not_too_large(number: int, span: Span | None) -> int:
    if -limits.NUMBER <= number <= limits.NUMBER:
        return number
    raise Fault("limit", f"this goes past {limits.NUMBER:,}, where numbers stop", span)


def _note_track(
    s: State,
    gauge: Gauge,
    player: Player,
    before: Any,
    asked: int | None,
    modifiers: Iterable[trace.Cause],
    span: Span | None,
) -> trace.Entry:
    assert s.log is not None
    after = s.tracks[gauge.first if gauge.shared else gauge.first + player]
    target, shown = gauge.label(player), gauge.track.shown
    return s.log.add(
        trace.Changed(s.log.current, span, target, before, after, asked, tuple(modifiers), shown)
    )


def set_counter(s: State, piece: Piece | None, name: str, value: Any, span: Span | None) -> None:
    if piece is None or value == (before := s.counter(piece, name)):
        return
    if piece not in (marked := s.marks.get(MARKED, ())):
        s.marks[MARKED] = (*marked, piece)
    # In a tuple, so that a counter that holds none differs from one that was never set.
    s.marks[piece, name] = (not_too_large(value, span) if type(value) is int else value,)
    if s.log:
        target = f"{s.show(piece)}.{name}"
        s.log.add(trace.Changed(s.log.current, span, target, before, value, None, (), True))


def move(s: State, piece: Piece, area: int, place: Place | None, span: Span | None) -> None:
    old, destination = s.spots[piece], s.program.areas[area]
    witnesses = _witnesses(s, piece) if s.log else None
    if old.area != BOX:
        s.boards[old.area] = s.boards[old.area].without(piece)
        if s.script and area != old.area:
            _strike_off(s, s.program.areas[old.area].name, piece.name)
    if old.arrival:
        _leave_play(s, piece, old)
    if destination.name == "box":
        _box(s, piece, old)
    else:
        try:
            board = s.boards[area] = s.board(area).adding(piece, place)
        except Fault as fault:
            raise Fault(fault.code, f"{destination.label}: {fault.message}", span) from None
        if destination.in_play:
            # A piece that only shifts within its zone keeps its seniority.
            s.arrivals += 1
            arrival = old.arrival if area == old.area else s.arrivals
            spot = s.spots[piece] = Spot(area, destination.owner, old.face, old.tags, arrival)
            _enter_play(s, piece, spot)
        else:
            in_row = board.place_of(piece) if type(board) is Row else 0
            s.spots[piece] = s.program.resting[area][old.face, old.tags, in_row]
    if s.log and witnesses is not None:
        origin, seen_by = s.program.areas[old.area], witnesses | _witnesses(s, piece)
        at = s.place_of(piece) if destination.shape != "pile" else None
        labels, owned = (origin.label, destination.label), bool(old.owner or destination.owner)
        s.log.add(trace.Moved(s.log.current, span, old.face.name, *labels, at, owned, seen_by))


def move_all(s: State, pieces: Sequence[Piece], area: int, span: Span | None) -> None:
    """Moves each in turn to the next free place. A deal from the box goes in one piece."""
    destination = s.program.areas[area]
    is_plain = len(pieces) > 1 and not (s.log or destination.in_play or destination.name == "box")
    all_boxed = is_plain and len({*pieces}) == len(pieces) and s.spots.keys().isdisjoint(pieces)
    if all_boxed and (board := s.board(area).adding_all(pieces)):
        s.boards[area], resting = board, s.program.resting[area]
        for piece in pieces:
            in_row = board.place_of(piece) if type(board) is Row else 0
            s.spots[piece] = resting[piece.face, piece.face.tags, in_row]
    else:
        for piece in pieces:
            move(s, piece, area, None, span)


def _witnesses(s: State, piece: Piece) -> frozenset[int]:
    return frozenset(player for player in s.players if s.sees(player, piece))


def _box(s: State, piece: Piece, old: Spot) -> None:
    """A piece in the box is as it was printed."""
    s.spots.pop(piece, None)
    if old.face is not piece.face or old.tags is not piece.face.tags:
        s.known = {}
    for name in s.program.counters:
        s.marks.pop((piece, name), None)


def _strike_off(s: State, zone: str, name: str) -> None:
    names = list(s.script.get(zone, ()))
    if name in names:
        names.remove(name)
        s.script = {**s.script, zone: tuple(names)}


def _enter_play(s: State, piece: Piece, spot: Spot) -> None:
    own = (*s.own[spot.owner], piece)
    if spot.arrival != s.arrivals:
        own = tuple(sorted(own, key=lambda each: s.spots[each].arrival))
    s.own[spot.owner] = own
    _forget(s, spot)
    events.enrol(s, piece, spot.owner, spot.arrival, spot.face.listening)


def _leave_play(s: State, piece: Piece, spot: Spot) -> None:
    s.own[spot.owner] = tuple([other for other in s.own[spot.owner] if other is not piece])
    _forget(s, spot)
    events.dismiss(s, piece, spot.face.listening)


def _forget(s: State, spot: Spot) -> None:
    """Forgets the values that a piece bears on, as it comes into play or leaves."""
    known, s.known = s.known, {}
    if known and spot.tags is spot.face.tags:
        for name in spot.face.leaves_alone.intersection(known):
            s.known[name] = known[name]


def turn_over(s: State, piece: Piece, face: Face) -> None:
    old = s.spots[piece]
    spot = _alter(s, piece, face, face.tags)
    if old.arrival:
        _leave_play(s, piece, old)
        _enter_play(s, piece, spot)
    if s.log:
        s.log.add(trace.Altered(s.log.current, old.face.name, f"becomes {quoted(face.name)}"))


def retag(s: State, piece: Piece | None, tag: str, gains: bool) -> None:
    old = s.spots[piece]
    if piece and tag and (tag in old.tags) != gains:
        _alter(s, piece, old.face, old.tags ^ {tag})
        if s.log:
            how = f"{'gains' if gains else 'loses'} the tag {tag}"
            s.log.add(trace.Altered(s.log.current, old.face.name, how))


def _alter(s: State, piece: Piece, face: Face, tags: frozenset[str]) -> Spot:
    old, s.known = s.spots[piece], {}
    if old.area == BOX:
        s.marks[ALTERED_IN_THE_BOX] = True
    if old.arrival:
        s.spots[piece] = Spot(old.area, old.owner, face, tags, old.arrival)
    else:
        board = s.boards[old.area]
        in_row = board.place_of(piece) if type(board) is Row else 0
        s.spots[piece] = s.program.resting[old.area][face, tags, in_row]
    return s.spots[piece]


def turn_places(s: State, pieces: Iterable[Piece | None], face_down: bool) -> None:
    for piece in pieces:
        area = s.spots[piece].area
        board = s.boards[area]
        if piece and type(board) is Row and (face_down or board.face_down):
            place = board.place_of(piece)
            if (place in board.face_down) != face_down:
                s.boards[area] = board.turning(place)


def slide(s: State, area: int) -> None:
    board = s.boards[area]
    if type(board) is Row:
        _rearrange(s, area, board.slid())


def reorder(s: State, area: int, pieces: Iterable[Piece]) -> None:
    _rearrange(s, area, s.boards[area].reordered(pieces))


def _rearrange(s: State, area: int, board: Board) -> None:
    old, s.boards[area] = s.boards[area], board
    if s.program.areas[area].in_play:
        s.known = {}
    elif type(board) is Row and type(old) is Row:
        spots, resting = s.spots, s.program.resting[area]
        shifted = map(is_not, board.slots, old.slots)
        for in_row, piece in compress(enumerate(board.slots, 1), shifted):
            if piece is not None:
                spot = spots[piece]
                spots[piece] = resting[spot.face, spot.tags, in_row]


def end(s: State, winners: Iterable[Player], ending: str = "") -> None:
    s.winners, s.ending = tuple(sorted(set(filter(None, winners)))), ending
    if s.log:
        s.log.add(trace.Ended(s.log.current, s.winners, ending))
    raise GameOver
