"""The position as one player sees it, as plain data. A hidden piece is a place with no face."""

from typing import Any

from attrs import frozen

from ...dsl.english import meaning
from ...dsl.english.inflect import spaced
from ...dsl.ir.types import NOBODY, Player
from ...interpreter.game import Game
from ...interpreter.model.hexes import Hexes, footprint
from ...interpreter.model.pieces import Piece
from ...interpreter.model.state import State
from ...interpreter.model.zones import Board, Cell, Row
from .labels import Face, face_of
from .redact import HIDDEN, sees


@frozen
class Slot:
    """A place of a zone, and what lies there."""

    # Made from where it lies, so that it says nothing of what it is.
    id: str
    place: str
    filled: bool
    face: Face | None = None
    # The counters that are not as they started.
    marks: tuple[str, ...] = ()
    # In a row or tableau.
    row: int = 0
    column: int = 0
    covered: bool = False
    # In a hex zone.
    cells: tuple[Cell, ...] = ()


@frozen
class Zone:
    label: str
    name: str
    meaning: str
    shape: str
    in_play: bool
    count: int
    # Of a pile, only the pieces that the player sees.
    slots: tuple[Slot, ...]
    blocked: tuple[Cell, ...] = ()
    # The empty cells of a hex zone that touch a piece.
    free: tuple[Cell, ...] = ()


@frozen
class Track:
    label: str
    name: str
    meaning: str
    value: int | str
    lowest: int | None
    highest: int | None


@frozen
class Side:
    """One player's tracks and zones; or, for nobody, the shared ones."""

    player: Player
    tracks: tuple[Track, ...]
    zones: tuple[Zone, ...]


@frozen
class View:
    game: str
    viewer: Player
    shared: Side
    sides: tuple[Side, ...]
    # Who won and how; empty until the end.
    result: str


def view_of(game: Game, viewer: Player) -> View:
    def look(s: State) -> View:
        shared, *sides = (_side(s, viewer, player) for player in (NOBODY, *s.players))
        return View(game.rules.name, viewer, shared, tuple(sides), result(s) if game.over else "")

    return game.look(look)


def result(s: State) -> str:
    winners = " and ".join(map(str, s.winners)) or "Nobody"
    verb = "share the win" if len(s.winners) > 1 else "wins"
    return f"{winners} {verb}" + (f" ({spaced(s.ending)})." if s.ending else ".")


def slot_id(s: State, piece: Piece) -> str:
    area = s.spots[piece].area
    return f"{s.program.areas[area].label}/{s.show(s.place_of(piece))}"


def face_now(s: State, piece: Piece) -> Face:
    spot = s.spots[piece]
    return face_of(s.program.rules, spot.face.component, spot.tags)


def shown(s: State, viewer: Player, value: Any) -> str:
    """A value as the language writes it, but for the pieces that the viewer cannot see."""
    if isinstance(value, Piece) and not sees(s, viewer, value):
        return HIDDEN
    items: Any = value
    if isinstance(value, list | tuple) and any(not isinstance(item, int) for item in items):
        return "[" + ", ".join(shown(s, viewer, item) for item in items) + "]"
    return s.show(value)


def _side(s: State, viewer: Player, player: Player) -> Side:
    tracks = [
        Track(
            gauge.label(player), spaced(name), meaning(gauge.track.span),
            value if type(value) is int else shown(s, viewer, value), gauge.lowest, gauge.highest,
        )
        for name, gauge in s.program.gauges.items()
        if gauge.track.shown and gauge.shared == (player == NOBODY)
        for value in [s.tracks[gauge.first + player]]
    ]  # fmt: skip
    zones = [
        _zone(s, viewer, s.program.first_areas[name] + player)
        for name, zone in s.program.rules.zones.items()
        if zone.shared == (player == NOBODY)
    ]
    return Side(player, tuple(tracks), tuple(zones))


def _zone(s: State, viewer: Player, number: int) -> Zone:
    area, board = s.program.areas[number], s.board(number)
    about = meaning(s.program.rules.zones[area.name].span)
    slots = tuple(_slots(s, viewer, area.label, board))
    outline = (
        (tuple(sorted(board.blocked)), tuple(board.frontier)) if isinstance(board, Hexes) else ()
    )
    return Zone(
        area.label,
        spaced(area.name),
        about,
        area.shape,
        area.in_play,
        len(board.pieces),
        slots,
        *outline,
    )


def _slots(s: State, viewer: Player, label: str, board: Board) -> list[Slot]:
    def slot(piece: Piece | None, place: Any, **where: Any) -> Slot:
        at = s.show(place)
        if piece is None or not sees(s, viewer, piece):
            return Slot(f"{label}/{at}", at, piece is not None, **where)
        return Slot(
            f"{label}/{at}", at, True, face_now(s, piece), _marks(s, viewer, piece), **where
        )

    if isinstance(board, Hexes):
        return [slot(p, at, cells=footprint(p.shape, at)[0]) for p, at in board.places.items()]
    if isinstance(board, Row):
        plan, uncovered = board.plan, board.uncovered()
        return [
            slot(p, n + 1, row=plan.rows[n], column=plan.columns[n], covered=p not in uncovered)
            for n, p in enumerate(board.slots)
        ]
    return [slot(p, place) for place, p in enumerate(board.pieces, 1) if sees(s, viewer, p)]


def _marks(s: State, viewer: Player, piece: Piece) -> tuple[str, ...]:
    constants = s.spots[piece].face.constants
    return tuple(
        spaced(name) + ("" if value is True else f" {shown(s, viewer, value)}")
        for name, start in s.program.counters.items()
        if (value := s.counter(piece, name)) != constants.get(name, start)
    )
