"""What each built-in word, property and function gives. Their types are in `dsl/builtins.py`."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from ..dsl.ir import nodes as c
from ..dsl.ir.types import Player
from . import changes, dealing
from .model import hexes
from .model.hexes import Hexes
from .model.pieces import BOX, Piece
from .model.state import State
from .model.zones import Cell, Row
from .staging import turned_over, was_put

Pieces = Sequence[Piece]
Items = Sequence[Any]
_FACE = attrgetter("face")


def implementation(node: c.Builtin) -> Callable[..., Any]:
    if node.name in ("find", "fetch"):
        return partial(find if node.name == "find" else fetch, kinds=node.type.options)
    if node.name == "distinct" and node.type.item and node.type.item.base == "piece":
        return _distinct_pieces
    by_arguments = (_OF_NOTHING, _OF_ONE, _OF_TWO, {"fits": fits})
    return by_arguments[len(node.arguments)][node.name]


# Sets of pieces


def contents(s: State, area: int) -> Pieces:
    if area != BOX:
        return s.boards[area].pieces
    pieces, spots = s.program.pieces, s.spots
    s.spend(len(pieces))
    return allowed_in_the_box(s, [p for p in pieces if p not in spots or spots[p].area == BOX])


def allowed_in_the_box(s: State, pieces: Pieces) -> Pieces:
    """Those whose `only_if` holds."""
    left_out = {
        face
        for face in s.program.conditional
        if not face.formulas["only_if"](s, face.sample, s.players[0])
    }
    return [piece for piece in pieces if piece.face not in left_out] if left_out else pieces


def own(s: State, player: Player) -> Pieces:
    return s.own[player] if player else ()


def every(s: State, but: int = 0) -> Pieces:
    spots = s.spots
    pieces = [piece for player in s.players if player != but for piece in s.own[player]]
    return sorted(pieces, key=lambda piece: spots[piece].arrival)


def in_own(s: State, piece: Piece | None, player: Player) -> bool:
    spot = s.spots[piece]
    return spot.arrival != 0 and spot.owner == player != 0


def in_rival(s: State, piece: Piece | None, player: int = 0) -> bool:
    spot = s.spots[piece]
    return spot.arrival != 0 and 0 != spot.owner != player


def find(s: State, name: str, kinds: tuple[str, ...]) -> Piece | None:
    """The piece that a name stands for: one put by hand, else in play, in sight, or anywhere."""
    face = s.program.face(name, kinds)
    if face is None or len(face.pieces) <= 1:
        return face and face.sample

    def nearness(piece: Piece) -> tuple[bool, ...]:
        spot = s.spots[piece]
        in_sight = s.program.areas[spot.area].seen_by != "nobody"
        return spot.face is face, was_put(s, piece), spot.arrival > 0, in_sight, spot.area != BOX

    return max(face.pieces, key=nearness)


def fetch(s: State, name: str, kinds: tuple[str, ...]) -> Piece | None:
    """The piece that `move "Name"` takes: one from the box, else one that is not in play."""
    face = s.program.face(name, kinds)
    if face is None:
        return None
    if not face.component.copies:
        return turned_over(s, face.component.kind, name)
    if boxed := next((piece for piece in face.pieces if piece not in s.spots), None):
        return boxed
    copies = [piece for piece in face.pieces if s.spots[piece].face is face]
    return min(copies, key=lambda p: (s.spots[p].area != BOX, s.spots[p].arrival), default=None)


# Places


def _standing(s: State, piece: Piece | None) -> Hashable:
    """A key for what a piece shows, the zone that it lies in, and its place if that is a row."""
    spot = s.spots[piece]
    if not spot.arrival:
        return spot
    board = s.boards[spot.area]
    return spot.face, spot.tags, spot.area, type(board) is Row and board.slots.index(piece)


def _place(s: State, piece: Piece | None) -> int:
    place = s.place_of(piece)
    return place if isinstance(place, int) else 0


def _cell(s: State, piece: Piece | None) -> Cell:
    place = s.place_of(piece)
    return place if isinstance(place, tuple) else ()


def _in_plan(s: State, piece: Piece | None, part: str) -> int:
    board = s.boards[s.spots[piece].area]
    return getattr(board.plan, part)[board.slots.index(piece)] if type(board) is Row else 0


def neighbours(s: State, piece: Piece | None) -> Pieces:
    return s.boards[s.spots[piece].area].neighbours(piece) if piece else ()


def _touches(s: State, other: Piece | None, piece: Piece | None) -> bool:
    return piece is not None and other in s.boards[s.spots[piece].area].neighbours(piece)


def _beside(s: State, piece: Piece | None) -> Sequence[Cell]:
    board = s.boards[s.spots[piece].area]
    return board.beside(piece) if piece and type(board) is Hexes else ()


def _spaces(s: State, area: int, piece: Piece | None) -> Sequence[Cell]:
    board = s.board(area)
    return board.spaces(piece and piece.shape) if type(board) is Hexes else ()


def _lines(s: State, pieces: Pieces) -> list[list[Piece]]:
    by_area: dict[int, dict[Cell, Piece]] = {}
    for piece in pieces:
        if (cell := _cell(s, piece)) and piece.shape is None:
            by_area.setdefault(s.spots[piece].area, {})[cell[:2]] = piece
    return [line for cells in by_area.values() for line in hexes.straight_lines(cells)]


def fits(s: State, piece: Piece | None, area: int, cell: Cell | None = None) -> bool:
    """A piece's `needs`, read as if it already lay there in place of whatever does."""
    face = s.spots[piece].face
    needs = face.formulas.get("needs")
    if piece is None or needs is None:
        return face.constants.get("needs", True)
    supposed = suppose_placed(s, piece, area, cell)
    holds = needs(supposed, piece, s.program.areas[area].owner)
    s.work_left = supposed.work_left
    return holds


def suppose_placed(s: State, piece: Piece, area: int, cell: Cell | None = None) -> State:
    supposed = s.supposed()
    if cell and piece.shape is None and (other := s.boards[area].at(cell)):
        changes.move(supposed, other, BOX, None, None)
    changes.move(supposed, piece, area, cell, None)
    return supposed


# Lists


def _through(s: State, low: int, high: int) -> Items:
    s.spend(max(0, high - low))
    return range(low, high + 1)


def _joined(s: State, a: Items, b: Items) -> Items:
    s.spend(len(a) + len(b))
    return [*a, *b]


def _without(s: State, a: Items, b: Items) -> Items:
    """Each item of `b` cancels one of `a`."""
    if (work := len(a) * len(b)) > 100:
        s.spend(work // 16)
    left = [*a]
    for item in b:
        if item in left:
            left.remove(item)
    return left


def _distinct(s: State, items: Items) -> Items:
    return _one_for_each(items, [*map(repr, items)])


def _distinct_pieces(s: State, pieces: Pieces) -> Items:
    return _one_for_each(pieces, [*map(_FACE, map(s.spots.__getitem__, pieces))])


def _one_for_each(items: Items, keys: list[Any]) -> Items:
    firsts = dict(zip(keys[::-1], items[::-1], strict=True))
    return [*map(firsts.__getitem__, dict.fromkeys(keys))]


def _first(s: State, items: Items) -> Any:
    return items[0] if items else None


def _last(s: State, items: Items) -> Any:
    return items[-1] if items else None


def _item(s: State, items: Items, place: int) -> Any:
    return items[place - 1] if 0 < place <= len(items) else None


def _random(s: State, items: Items) -> Any:
    return _first(s, dealing.at_random(s, items))


# These give None for nothing, which becomes the blank of whatever type the list holds.
MAY_FIND_NOTHING = (_first, _last, _item, _random)

_OF_NOTHING: dict[str, Callable[[State], Any]] = {
    "every": every,
    "printed": lambda s: s.program.pieces,
    "players": lambda s: s.players,
    "winners": lambda s: s.winners,
    "ending": lambda s: s.ending,
}
_OF_ONE: dict[str, Callable[[State, Any], Any]] = {
    "contents": contents,
    "own": own,
    "rival": every,
    "in_every": in_rival,
    ".owner": lambda s, piece: s.spots[piece].owner,
    ".name": State.name_of,
    ".tags": lambda s, piece: sorted(s.spots[piece].tags),
    ".arrival": lambda s, piece: s.spots[piece].arrival,
    ".place": _place,
    ".face_down": State.is_face_down,
    ".cell": _cell,
    ".row": partial(_in_plan, part="rows"),
    ".column": partial(_in_plan, part="columns"),
    ".q": lambda s, cell: cell[0] if cell else 0,
    ".r": lambda s, cell: cell[1] if cell else 0,
    "gaps": lambda s, area: s.board(area).gaps(),
    "uncovered": lambda s, area: s.board(area).uncovered(),
    "neighbours": neighbours,
    "beside": _beside,
    "groups": lambda s, pieces: hexes.connected(pieces, partial(neighbours, s)),
    "lines": _lines,
    "standing": _standing,
    "has_any": lambda s, items: len(items) > 0,
    "as_list": lambda s, item: () if item is None else (item,),
    "distinct": _distinct,
    "reversed": lambda s, items: items[::-1],
    "first": _first,
    "last": _last,
    "random": _random,
    "abs": lambda s, number: abs(number),
    "min": lambda s, numbers: min(numbers, default=0),
    "max": lambda s, numbers: max(numbers, default=0),
}
_OF_TWO: dict[str, Callable[[State, Any, Any], Any]] = {
    "in_own": in_own,
    "touches": _touches,
    "in_rival": in_rival,
    "in_zone": lambda s, piece, area: piece is not None and s.spots[piece].area == area,
    "has_tag": lambda s, piece, tag: tag in s.spots[piece].tags,
    "raises": lambda s, piece, track: (track, 1) in s.spots[piece].face.signs,
    "lowers": lambda s, piece, track: (track, -1) in s.spots[piece].face.signs,
    "at": lambda s, area, place: s.board(area).at(place),
    "spaces": _spaces,
    "distance": lambda s, a, b: hexes.distance(a, b),
    "fits": fits,
    "..": _through,
    "occurrences": lambda s, items, wanted: items.count(wanted),
    "joined": _joined,
    "without": _without,
    "item": _item,
    "first": lambda s, items, n: items[: max(0, n)],
    "random": lambda s, items, n: dealing.at_random(s, items)[: max(0, n)],
}
