"""Random deals and picks, and how a scenario's `deal` line steers them."""

from collections.abc import Collection, Sequence
from typing import Any

from ..dsl.diagnostics import plural
from ..dsl.source import Span
from . import changes
from .chance import Stock, drawn, shuffled
from .errors import Fault
from .model.pieces import Piece
from .model.state import State
from .model.zones import Board
from .staging import is_staged


def deal(
    s: State, area: int, source: Sequence[Piece | None], count: int | None, span: Span
) -> None:
    zone, board = s.program.areas[area], s.board(area)
    pieces = _not_yet_in(board, source)
    if count is None:
        count = len(board.gaps()) if zone.shape in ("row", "tableau") else len(pieces)
        count = min(count, len(pieces))
    # Pieces that were put by hand may be missed later, and that is no fault of the rules.
    elif count > len(pieces) and not is_staged(s):
        message = f"{zone.label} needs {plural(count, 'piece')}, but there are only {len(pieces)}"
        raise Fault("too-few-pieces", message, span)
    count = max(0, min(count, len(pieces)))
    dealt = _drawn(s, area, pieces, len(pieces) if s.script else count)
    if s.script:
        dealt = _scripted_first(s, zone.name, [*board.pieces, *dealt], board.pieces)[:count]
    changes.move_all(s, dealt, area, span)
    if s.script.get(zone.name):
        changes.reorder(s, area, _scripted_first(s, zone.name, s.boards[area].pieces))


def _not_yet_in(board: Board, source: Sequence[Piece | None]) -> Collection[Piece]:
    if type(source) is Stock and source.members.isdisjoint(board.pieces):
        return source
    pieces: dict[Any, None] = dict.fromkeys(source)
    for unwanted in (None, *board.pieces):
        pieces.pop(unwanted, None)
    return pieces


def shuffle(s: State, area: int) -> None:
    pieces = s.boards[area].pieces
    pieces = _drawn(s, area, pieces, len(pieces))
    if s.script.get(name := s.program.areas[area].name):
        pieces = _scripted_first(s, name, pieces)
    changes.reorder(s, area, pieces)


def at_random(s: State, items: Sequence[Any]) -> list[Any]:
    s.rolls += 1
    s.spend(len(items))
    return shuffled(items, s.seed, "random", s.rolls)


def _drawn(s: State, area: int, pieces: Collection[Piece], count: int) -> list[Piece]:
    label = s.program.areas[area].label
    number = s.marks[area] = s.marks.get(area, 0) + 1
    s.spend(len(pieces))
    return drawn(pieces, count, s.seed, label, number)


def _scripted_first(
    s: State, zone: str, pieces: Sequence[Piece], dealt: Sequence[Piece] | None = None
) -> list[Piece]:
    """The pieces that the script names for this zone, in its order, then the rest.

    When choosing what to deal, those already `dealt` are left out, and those that another zone
    is waiting for go last.
    """
    rest, first = list(pieces), list[Piece]()
    for name in s.script.get(zone, ()):
        if piece := next((piece for piece in rest if piece.name == name), None):
            rest.remove(piece)
            first.append(piece)
    if dealt is None:
        return first + rest
    awaited = {name for other, names in s.script.items() if other != zone for name in names}
    rest.sort(key=lambda piece: piece.name in awaited)
    return [piece for piece in first + rest if piece not in dealt]
