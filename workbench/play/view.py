"""The position as one player sees it, as plain data. A hidden piece is a place with no face."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from statistics import mode

from attrs import evolve, frozen

from ...dsl.english import meaning
from ...dsl.english.inflect import capital
from ...dsl.ir.rules import Component
from ...dsl.ir.types import NOBODY, Player
from ...dsl.translation import ENGLISH, Language
from ...dsl.translation.entries import ENDING
from ...interpreter.game import Game
from ...interpreter.queries import Back, Board, Cell, Piece, Position, Rest, footprint
from .figures import Reading, readings_of
from .labels import Face, face_of
from .names import Names, listed, player_name, track_name, zone_name
from .redact import sees


@frozen
class Carried:
    """A piece that lies on or under another, or on a place."""

    face: Face | None
    is_under: bool
    # `Flag`, `Flag under it`, or where its carrier is itself carried, `Flag on Kite`.
    text: str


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
    carried: tuple[Carried, ...] = ()
    # Of a face-down piece, the number of its back: see `backs_of`.
    back: int | None = None
    # Of a large piece: the cells in which others touch it, if only some do; and the number of the
    # first component of its shape, which it keeps when it is turned over.
    notches: tuple[Cell, ...] = ()
    outline: int | None = None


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
    # What is carried by the pieces of a pile that the player does not see.
    carried: tuple[Carried, ...] = ()
    # The commonest back among those pieces. Which is on top would say more than may be known.
    back: int | None = None
    is_stacked: bool = False


@frozen
class Track:
    label: str
    name: str
    meaning: str
    value: int | str
    lowest: int | None
    highest: int | None
    # Its name, with whose it is.
    title: str


@frozen
class Side:
    """One player's tracks and zones; or, for nobody, the shared ones."""

    player: Player
    tracks: tuple[Track, ...]
    zones: tuple[Zone, ...]
    name: str = ""


@frozen
class View:
    game: str
    viewer: Player
    shared: Side
    sides: tuple[Side, ...]
    # Who won and how; empty until the end.
    result: str
    readings: tuple[Reading, ...] = ()


def view_of(game: Game, viewer: Player, language: Language = ENGLISH) -> View:
    s = game.position
    shared, *sides = (_side(s, viewer, player, language) for player in (NOBODY, *s.players))
    outcome = result(s, language) if game.over else ""
    readings = readings_of(s, viewer, language, partial(slot_id, s))
    return View(language.name(game.rules.name), viewer, shared, tuple(sides), outcome, readings)


def result(s: Position, language: Language = ENGLISH) -> str:
    winners = _all_of(s, s.winners, language) if s.winners else ""
    if len(s.winners) > 1:
        said = language.phrase("{players} share the win", players=winners)
    else:
        said = language.phrase("{player} wins", player=winners or language.phrase("Nobody"))
    return said + (f" ({language.word(s.ending, ENDING)})." if s.ending else ".")


def _all_of(s: Position, players: Iterable[Player], language: Language) -> str:
    return listed((player_name(s, player, language) for player in players), language)


def slot_id(s: Position, piece: Piece) -> str:
    zone = s.zone_of(piece)
    number = f"+{list(s.board(zone).carried).index(piece)}" if s.rest_of(piece) else ""
    return f"{zone.label}/{s.show(s.place_of(piece))}{number}"


def face_now(s: Position, piece: Piece, language: Language) -> Face:
    now = s.placement(piece)
    return face_of(s.rules, now.component, now.tags, language)


@lru_cache(maxsize=1)
def backs_of(s: Position) -> Mapping[Component, int]:
    """Components that cannot be told apart from behind have one number: the first one's."""
    backs, firsts = s.backs(), dict[Back, int]()
    for number, component in enumerate(s.rules.components):
        firsts.setdefault(backs.get(component, (component.kind, "")), number)
    return {component: firsts[back] for component, back in backs.items()}


def _side(s: Position, viewer: Player, player: Player, language: Language) -> Side:
    names = Names([s], viewer, language)
    tracks = [
        Track(
            s.label(track, player), name, language.text(meaning(track.span)),
            value if type(value) is int else names.value(value), track.min, track.max,
            capital(names.whose(player, name) if player else name),
        )
        for track in s.rules.tracks.values()
        if track.shown and track.shared == (player == NOBODY)
        for name, value in [(track_name(track, language), s.track(track, player))]
    ]  # fmt: skip
    zones = [_zone(s, viewer, s.board(zone), language) for zone in s.zones if zone.owner == player]
    return Side(player, tuple(tracks), tuple(zones), names.player(player))


def _zone(s: Position, viewer: Player, board: Board, language: Language) -> Zone:
    zone = board.zone.declared
    unseen = [x for x in board.pieces if zone.shape == "pile" and not sees(s, viewer, x)]
    backs: Mapping[Component, int] = backs_of(s) if unseen else {}
    return Zone(
        board.zone.label,
        zone_name(zone, language),
        language.text(meaning(zone.span)),
        zone.shape,
        zone.in_play,
        len(board.pieces),
        tuple(_slots(s, viewer, board, language)),
        tuple(sorted(board.blocked)),
        board.spaces if board.pieces else (),
        _carried(s, viewer, [each for x in unseen for each in s.carried_by(x)], language),
        mode(sorted(backs[piece.component] for piece in unseen)) if unseen else None,
        zone.is_stacked,
    )


def _slots(s: Position, viewer: Player, board: Board, language: Language) -> Iterator[Slot]:
    uncovered = set(board.uncovered)
    for place, piece, _, row, column, cells in board.slots:
        at, seen = s.show(place), piece if piece and sees(s, viewer, piece) else None
        # Where places are not fixed, a hidden piece's place says nothing.
        if seen or row or cells:
            face = seen and face_now(s, seen, language)
            marks = _marks(s, viewer, seen, language) if seen else ()
            covered = bool(row) and piece not in uncovered
            id = f"{board.zone.label}/{at}"
            carried = _carried(s, viewer, s.carried_at(board, place, piece), language)
            slot = Slot(id, at, bool(piece), face, marks, row, column, covered, cells, carried)
            if piece and not seen:
                slot = evolve(slot, back=backs_of(s)[piece.component])
            yield _shaped(s, slot, piece, place) if piece and isinstance(place, tuple) else slot
    for cell in board.marked_cells:
        at, carried = s.show(cell), _carried(s, viewer, s.carried_at(board, cell, None), language)
        yield Slot(f"{board.zone.label}/{at}", at, False, cells=(cell,), carried=carried)


def _shaped(s: Position, slot: Slot, piece: Piece, place: Cell) -> Slot:
    if piece.shape is None:
        return slot
    alike = (
        number
        for number, component in enumerate(s.rules.components)
        if any(copy.shape == piece.shape for copy in s.copies(component))
    )
    return evolve(slot, notches=notches_of(piece, place), outline=next(alike))


def notches_of(piece: Piece, place: Cell) -> tuple[Cell, ...]:
    return footprint(piece.shape, place)[1] if piece.shape and piece.shape.notches else ()


def _carried(
    s: Position, viewer: Player, pieces: list[Piece], language: Language
) -> tuple[Carried, ...]:
    def name(piece: Piece) -> str:
        is_seen = sees(s, viewer, piece)
        return language.name(s.name_of(piece)) if is_seen else language.phrase("face down")

    def one(piece: Piece, rest: Rest) -> Carried:
        text, is_seen = name(piece), sees(s, viewer, piece)
        if rest.carrier and s.rest_of(rest.carrier):
            text += f" {language.word('under' if rest.is_under else 'on')} {name(rest.carrier)}"
        elif rest.is_under:
            text += f" {language.phrase('under it')}"
        marks = _marks(s, viewer, piece, language) if is_seen else ()
        face = face_now(s, piece, language) if is_seen else None
        return Carried(face, rest.is_under, ", ".join([text, *marks]))

    return tuple(one(piece, rest) for piece in pieces if (rest := s.rest_of(piece)))


def _marks(s: Position, viewer: Player, piece: Piece, language: Language) -> tuple[str, ...]:
    marks = [
        language.word(name)
        + ("" if value is True else f" {Names([s], viewer, language).value(value)}")
        for name, value in s.counters(piece).items()
    ]
    if players := s.shown_to(piece):
        marks.append(language.phrase("shown to {players}", players=_all_of(s, players, language)))
    return tuple(marks)
