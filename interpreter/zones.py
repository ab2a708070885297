"""The commonest questions about a zone, answered straight from its board."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..dsl.ir import nodes as c
from .model.pieces import Piece
from .model.state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler


def direct(node: c.Builtin, compiler: Compiler) -> Code | None:
    areas = compiler.program.first_areas
    match node.name, node.arguments:
        case "contents", (c.Zone(player=c.Local(variable=player)) as zone,):
            return _of_a_player(areas[zone.name], compiler.slot(player))
        case "contents", _ if area := _shared(node, compiler):
            return lambda s, v: s.boards[area].pieces
        case "uncovered", (c.Zone(player=None, name=name),) if area := areas.get(name):
            return lambda s, v: s.boards[area].uncovered()
        case "count", (pieces,) if area := _shared(pieces, compiler):
            return lambda s, v: len(s.boards[area].pieces)
        case "first", (pieces,) if area := _shared(pieces, compiler):
            return lambda s, v: found[0] if (found := s.boards[area].pieces) else None
        case ">", (c.Builtin(name="count", arguments=(pieces,)), c.Constant(value=0)) if (
            area := _shared(pieces, compiler)
        ):
            return lambda s, v: s.boards[area].pieces != ()
        case _:
            return None


def _of_a_player(first: int, slot: int) -> Code:
    def pieces(s: State, v: Locals) -> tuple[Piece, ...]:
        player: int = v[slot]
        return s.boards[first + player].pieces

    return pieces


def _shared(pieces: c.Expression, compiler: Compiler) -> int | None:
    """The area, if these are all the pieces of a shared zone other than the box."""
    match pieces:
        case c.Builtin(name="contents", arguments=(c.Zone(player=None, name=name),)):
            return compiler.program.first_areas.get(name)
        case _:
            return None
