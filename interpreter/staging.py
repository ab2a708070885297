"""Sets a position up by hand, as a scenario's `given` does. No rule fires."""

from collections.abc import Sequence

from ..dsl.diagnostics import suggestion
from ..dsl.format.unparse import quoted
from . import changes
from .errors import Fault
from .model.pieces import BOX, Piece
from .model.state import State
from .model.zones import Place


def put(s: State, names: Sequence[str], area: int, place: Place | None) -> None:
    """Fills consecutive places; in a hex zone, down the column."""
    s.marks[put] = True
    for further, name in enumerate(names):
        if isinstance(place, tuple):
            _put(s, name, area, (place[0], place[1] + further, *place[2:]))
        else:
            _put(s, name, area, None if place is None else place + further)


def is_staged(s: State) -> bool:
    return put in s.marks


def was_put(s: State, piece: Piece) -> bool:
    """Whether the piece still lies in the zone where it was put."""
    return s.marks.get((piece, put)) == s.spots[piece].area


def _put(s: State, name: str, area: int, place: Place | None) -> None:
    piece = _source(s, name, area)
    other = s.boards[area].at(place)
    if other is not piece:
        _swap(s, piece, other, area, place)
    s.marks[piece, put] = area


def _swap(s: State, piece: Piece, other: Piece | None, area: int, place: Place | None) -> None:
    origin, from_place, script = s.spots[piece].area, s.place_of(piece), s.script
    if other and origin == area and s.program.areas[area].shape != "hex":
        swapped = {piece: other, other: piece}
        changes.reorder(s, area, [swapped.get(each, each) for each in s.boards[area].pieces])
        return
    if other:
        changes.move(s, other, BOX, None, None)
        s.marks.pop((other, put), None)
    changes.move(s, piece, area, place, None)
    holds = s.program.areas[origin].holds
    if other and origin != BOX and (not holds or other.face.component.kind in holds):
        changes.move(s, other, origin, from_place, None)
    s.script = script


def _source(s: State, name: str, area: int) -> Piece:
    """A copy from the box, else from the bottom of a deck, else from the table."""
    program, zone = s.program, s.program.areas[area]
    face = program.face(name, zone.holds)
    if face is None:
        known = [f.name for f in program.faces if not zone.holds or f.component.kind in zone.holds]
        hint = suggestion(name, known, otherwise="")
        raise Fault(
            "unknown-name", f"{zone.label} holds nothing called {quoted(name)}. {hint}".strip()
        )
    if not face.pieces:
        return turned_over(s, face.component.kind, name)

    def preference(piece: Piece) -> tuple[bool, bool, bool, int]:
        spot, place = s.spots[piece], s.place_of(piece)
        is_deck = program.areas[spot.area].seen_by == "nobody"
        return spot.area != BOX, not is_deck, bool(spot.owner), -place if type(place) is int else 0

    free = [p for p in face.pieces if s.spots[p].face is face and not was_put(s, p)]
    if not free:
        message = f"every copy of {quoted(name)} is already in use: it has {len(face.pieces)}"
        raise Fault("too-few-pieces", message)
    return min(free, key=preference)


def turned_over(s: State, kind: str, name: str) -> Piece:
    """A component with no copies is the back of others, so any spare one can stand for it."""
    spare = [p for p in s.program.pieces if p not in s.spots and p.face.component.kind == kind]
    face = s.program.face(name, [kind])
    if not spare or face is None:
        raise Fault("too-few-pieces", f"no {kind} is left in the box to turn into {quoted(name)}")
    piece = max(spare, key=lambda piece: piece.copy)
    changes.turn_over(s, piece, face)
    return piece
