"""What each operator, built-in word, property and function gives.

A case is handed the machine, its node and its operands. Their types are in `dsl/ir/builtins.py`.
"""

from collections.abc import Callable, Iterable
from typing import Any

from ...dsl import limits
from ...dsl.ir.nodes import Builtin, Expression
from ...dsl.ir.types import NOBODY, Player, blank
from ..errors import Fault
from ..model import hexes
from ..model.pieces import Cell, Piece, Place
from ..model.zones import Layout, Slot
from . import chance, pieces
from .machine import EFFECT, Machine, too_many_items, within

Items = tuple[Any, ...]
Pieces = tuple[Piece, ...]
Case = Callable[..., Any]

# These look at no more than one item of a list, so its size is no work for them.
PEEKING = ("count", "first", "last", "item")


# Numbers


def add(m: Machine, node: Expression, a: int, b: int) -> int:
    return within(limits.SUM, a + b, node.span)


def subtract(m: Machine, node: Expression, a: int, b: int) -> int:
    return within(limits.SUM, a - b, node.span)


def multiply(m: Machine, node: Expression, a: int, b: int) -> int:
    return within(limits.NUMBER, a * b, node.span)


def _divide(m: Machine, node: Builtin, a: int, b: int) -> int:
    if b == 0:
        raise Fault("division-by-zero", "this divides by zero", node.span)
    return a // b


def _remainder(m: Machine, node: Builtin, a: int, b: int) -> int:
    return a - b * _divide(m, node, a, b)


def _through(m: Machine, node: Builtin, low: int, high: int) -> Items:
    if high - low >= limits.ITEMS:
        raise too_many_items(node.span)
    return tuple(range(low, high + 1))


# Lists


def without(items: Items, others: Items) -> Items:
    """Each of the others cancels the first item like it."""
    left, kept = dict.fromkeys(others, 0), list[Any]()
    for item in others:
        left[item] += 1
    for item in items:
        if left.get(item):
            left[item] -= 1
        else:
            kept.append(item)
    return tuple(kept)


def _item(m: Machine, node: Builtin, items: Items, place: int) -> Any:
    return items[place - 1] if 0 < place <= len(items) else blank(node.type)


def _first(m: Machine, node: Builtin, items: Items, count: int | None = None) -> Any:
    return _item(m, node, items, 1) if count is None else items[: max(0, count)]


def _random(m: Machine, node: Builtin, items: Items, count: int | None = None) -> Any:
    return _first(m, node, chance.roll(m, items, 1 if count is None else count, node.span), count)


def _distinct(m: Machine, node: Builtin, items: Items) -> Items:
    """Pieces are alike when they show the same component."""
    of_pieces = node.type.item is not None and node.type.item.base == "piece"
    firsts: dict[Any, Any] = {}
    for item in items:
        firsts.setdefault(m.state.placements[item].component if of_pieces else item, item)
    return tuple(firsts.values())


# Pieces in play


def _own(m: Machine, node: Builtin, player: Player) -> Pieces:
    return tuple(m.state.own[player]) if player else ()


def _rival(m: Machine, node: Builtin, player: Player) -> Pieces:
    s = m.state
    found = [piece for other in s.players if other != player for piece in s.own[other]]
    return tuple(sorted(found, key=lambda piece: s.placements[piece].arrival))


def _seated(m: Machine, player: Player, further: int) -> Player:
    players = m.state.players
    return players[(player - 1 + further) % len(players)] if player else NOBODY


# Carried pieces


def _carrier(m: Machine, node: Builtin, piece: Piece | None) -> Piece | None:
    return m.state.carried[piece].carrier if piece and piece in m.state.carried else None


def _carried_by(m: Machine, node: Builtin, piece: Piece | None) -> Pieces:
    m.spend(len(m.state.carried), node.span)
    return m.state.carried_by(piece)


def _carried_in(m: Machine, node: Builtin, zone: int, place: Place | None = None) -> Pieces:
    s = m.state
    m.spend(len(s.carried), node.span)
    found = (x for x in s.carried if s.placements[x].zone == zone)
    return tuple([x for x in found if place is None or s.carried[x].place == place])


# Places


def _surveyed(m: Machine, node: Builtin, zone: int, piece: Piece | None = None) -> Layout:
    """A zone's layout, for a question that goes through its places."""
    layout = m.layout(zone)
    m.spend(layout.effort(piece and piece.shape), node.span)
    return layout


def _spaces(m: Machine, node: Builtin, zone: int, piece: Piece | None) -> tuple[Cell, ...]:
    return _surveyed(m, node, zone, piece).spaces(piece and piece.shape)


def _place(m: Machine, node: Builtin, piece: Piece | None) -> Place | None:
    layout = m.state.layout_of(piece)
    if layout is None:
        m.spend(len(m.state.carried), node.span)
    elif not layout.has_fixed_places:
        m.spend(layout.effort(), node.span)
    return m.state.place_of(piece)


def _number_of(m: Machine, node: Builtin, piece: Piece | None) -> int:
    place = _place(m, node, piece)
    return place if isinstance(place, int) else 0


def _cell_of(m: Machine, node: Builtin, piece: Piece | None) -> Cell:
    place = _place(m, node, piece)
    return place if isinstance(place, tuple) else ()


def _slot(m: Machine, piece: Piece | None) -> Slot:
    layout = m.state.layout_of(piece)
    return layout.slot_of(piece) if piece and layout and layout.has_fixed_places else Slot(0, None)


def _neighbours(m: Machine, node: Builtin, piece: Piece | None) -> Pieces:
    layout = m.state.layout_of(piece)
    return layout.neighbours(piece) if piece and layout is not None else ()


def _beside(m: Machine, node: Builtin, piece: Piece | None) -> tuple[Cell, ...]:
    layout = m.state.layout_of(piece)
    return layout.beside(piece) if piece and layout is not None else ()


def _groups(m: Machine, node: Builtin, items: Pieces) -> tuple[Pieces, ...]:
    m.spend(EFFECT * len(items), node.span)
    return _lists(hexes.connected(items, lambda piece: _neighbours(m, node, piece)))


def _lines(m: Machine, node: Builtin, items: Pieces) -> tuple[Pieces, ...]:
    m.spend(EFFECT * len(items), node.span)
    maps: dict[int, dict[Cell, Piece]] = {}
    for piece in items:
        if (
            (cell := _cell_of(m, node, piece))
            and piece.shape is None
            and piece not in m.state.carried
        ):
            maps.setdefault(m.state.placements[piece].zone, {})[cell[:2]] = piece
    return _lists(line for cells in maps.values() for line in hexes.straight_lines(cells))


def _lists(lists: Iterable[list[Piece]]) -> tuple[Pieces, ...]:
    return tuple(map(tuple, lists))


# pyright: reportUnknownLambdaType=false, reportUnknownMemberType=false
# pyright: reportUnknownArgumentType=false
BUILTINS: dict[str, Case] = {
    # Numbers and conditions
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": _divide,
    "%": _remainder,
    "negate": lambda m, node, a: -a,
    "abs": lambda m, node, a: abs(a),
    "min": lambda m, node, numbers: min(numbers, default=0),
    "max": lambda m, node, numbers: max(numbers, default=0),
    "==": lambda m, node, a, b: a == b,
    "!=": lambda m, node, a, b: a != b,
    "<": lambda m, node, a, b: a < b,
    "<=": lambda m, node, a, b: a <= b,
    ">": lambda m, node, a, b: a > b,
    ">=": lambda m, node, a, b: a >= b,
    "not": lambda m, node, a: not a,
    # Lists
    "[]": lambda m, node, *items: items,
    "..": _through,
    "as_list": lambda m, node, item: () if item is None else (item,),
    "joined": lambda m, node, a, b: a + b,
    "without": lambda m, node, a, b: without(a, b),
    "in": lambda m, node, item, items: item in items,
    "count": lambda m, node, items: len(items),
    "item": _item,
    "first": _first,
    "last": lambda m, node, items: _item(m, node, items, len(items)),
    "random": _random,
    "reversed": lambda m, node, items: items[::-1],
    "distinct": _distinct,
    # The game
    "players": lambda m, node: m.state.players,
    "winners": lambda m, node: m.state.winners,
    "ending": lambda m, node: m.state.ending,
    ".seat": lambda m, node, player: int(player),
    ".next": lambda m, node, player: _seated(m, player, 1),
    ".previous": lambda m, node, player: _seated(m, player, -1),
    "own": _own,
    "rival": _rival,
    "every": lambda m, node: _rival(m, node, NOBODY),
    # Pieces
    "find": pieces.find,
    "fetch": pieces.fetch,
    "fits": pieces.fits,
    "raises": lambda m, node, piece, track: 1 in pieces.signs(m, node, piece, track),
    "lowers": lambda m, node, piece, track: -1 in pieces.signs(m, node, piece, track),
    "has_tag": lambda m, node, piece, tag: tag in m.state.placements[piece].tags,
    ".tags": lambda m, node, piece: tuple(sorted(m.state.placements[piece].tags)),
    ".name": lambda m, node, piece: m.state.name_of(piece),
    ".owner": lambda m, node, piece: m.state.placements[piece].owner,
    ".arrival": lambda m, node, piece: m.state.placements[piece].arrival,
    ".carrier": _carrier,
    ".carried": _carried_by,
    "carried": _carried_in,
    # Zones and places
    "contents": lambda m, node, zone: pieces.contents(m, zone, node.span),
    "at": lambda m, node, zone, place: m.layout(zone).at(place),
    "gaps": lambda m, node, zone: _surveyed(m, node, zone).gaps(),
    "uncovered": lambda m, node, zone: _surveyed(m, node, zone).uncovered(),
    "spaces": _spaces,
    ".place": _number_of,
    ".cell": _cell_of,
    ".row": lambda m, node, piece: _slot(m, piece).row,
    ".column": lambda m, node, piece: _slot(m, piece).column,
    ".face_down": lambda m, node, piece: m.state.is_face_down(piece),
    ".q": lambda m, node, cell: cell[0] if cell else 0,
    ".r": lambda m, node, cell: cell[1] if cell else 0,
    "distance": lambda m, node, a, b: hexes.distance(a, b),
    "neighbours": _neighbours,
    "beside": _beside,
    "groups": _groups,
    "lines": _lines,
}
