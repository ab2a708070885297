"""What each built-in effect does. A case is handed the machine, its node and its operands."""

from collections.abc import Callable
from typing import Any

from ...dsl.ir.nodes import Do
from ..model.pieces import Piece, Place, Rest
from . import chance, events, mutations
from .machine import Machine


def _move(m: Machine, node: Do, pieces: Any, zone: int, place: Place | None = None) -> None:
    """Several pieces fill the places from that one on; on a map, only the first has a place."""
    for piece in pieces if node.arguments[0].type.item else [pieces]:
        if piece is not None:
            mutations.move(m, piece, zone, place, node.span)
        place = place + 1 if isinstance(place, int) else None


def _deal(m: Machine, node: Do, zone: int, pieces: Any, count: int | None = None) -> None:
    chance.deal(m, zone, pieces, count, node.span)


def _slide(m: Machine, node: Do, zone: int) -> None:
    if layout := m.state.layouts.get(zone):
        m.spend(layout.effort(), node.span)
        layout.slide()


def _put_on(m: Machine, node: Do, pieces: Any, where: Any, place: Place | None = None) -> None:
    """`where` is a piece, or with a place, a zone."""
    if where is None or (place is None and len(node.arguments) == 3):
        return
    rest = Rest(where, None, node.name == "put_under") if place is None else Rest(None, place)
    for piece in filter(None, pieces):
        zone = m.state.placements[where].zone if place is None else where
        mutations.put_on(m, piece, zone, rest, node.span)


def _turn(m: Machine, node: Do, pieces: tuple[Piece | None, ...], players: Any = None) -> None:
    for piece in pieces:
        if players is None:
            mutations.turn(m, piece, node.name == "hide", node.span)
        else:
            mutations.show_to(m, piece, players, node.span)


def _turn_over(m: Machine, node: Do, piece: Piece | None, name: str) -> None:
    component = m.state.catalog.component(name, node.arguments[1].type.options)
    if piece and component:
        mutations.turn_over(m, piece, component, node.span)


# pyright: reportUnknownLambdaType=false, reportUnknownMemberType=false
# pyright: reportUnknownArgumentType=false
EFFECTS: dict[str, Callable[..., None]] = {
    "move": _move,
    "deal": _deal,
    "shuffle": lambda m, node, zone: chance.shuffle(m, zone, node.span),
    "slide": _slide,
    "hide": _turn,
    "reveal": _turn,
    "put_on": _put_on,
    "put_under": _put_on,
    "take_back": lambda m, node, piece, track="": events.take_back(m, piece, track),
    "turn_over": _turn_over,
    "add_tag": lambda m, node, piece, tag: mutations.retag(m, piece, tag, True, node.span),
    "remove_tag": lambda m, node, piece, tag: mutations.retag(m, piece, tag, False, node.span),
    "repeat": lambda m, node, piece, player: events.repeat(m, piece, player),
    "end": lambda m, node, *how: mutations.end(m, node.span, *how),
}
