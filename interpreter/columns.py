"""Works an expression out for every item of a list.

The commonest expressions have loops of their own, which spare a call or three for each item.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import not_
from typing import TYPE_CHECKING, Any

from ..dsl import checked as c
from ..dsl.types import blank
from .nodes import Remembered
from .pieces import Piece
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler

Column = Callable[[State, Locals, Sequence[Any]], list[Any]]


def column(node: c.Expression, item: c.Variable, compiler: Compiler) -> Column:
    program, slot = compiler.program, compiler.slot(item)
    match node:
        case c.Local(variable=variable) if variable is item:
            return lambda s, v, items: [*items]
        case c.Field(piece=c.Local(variable=piece), name=name) if (
            piece is item and name not in program.formula_fields
        ):
            return _printed(name, blank(node.type))
        case c.Counter(piece=c.Local(variable=piece), name=name) if piece is item:
            return _counted(name, program.counters[name])
        case c.Builtin(name="not", arguments=(inner,)):
            holds = column(inner, item, compiler)
            return lambda s, v, items: [*map(not_, holds(s, v, items))]
        case Remembered(
            for_ever=True,
            inputs=(c.Builtin(name="standing", arguments=(c.Local(variable=piece),)),),
        ) if piece is item:
            return _by_standing(compiler.code(node), slot, program.tables[node.name])
        case _:
            return _one_by_one(compiler.code(node), slot)


def _one_by_one(code: Code, slot: int) -> Column:
    def results(s: State, v: Locals, items: Sequence[Any]) -> list[Any]:
        found: list[Any] = []
        for v[slot] in items:
            found.append(code(s, v))
        return found

    return results


def _printed(name: str, nothing: Any) -> Column:
    def results(s: State, v: Locals, pieces: Sequence[Piece | None]) -> list[Any]:
        spots = s.spots
        return [spots[piece].face.constants.get(name, nothing) for piece in pieces]

    return results


def _counted(name: str, start: Any) -> Column:
    def results(s: State, v: Locals, pieces: Sequence[Piece | None]) -> list[Any]:
        marks, spots = s.marks, s.spots
        return [
            marks[piece, name][0]
            if (piece, name) in marks
            else spots[piece].face.constants.get(name, start)
            for piece in pieces
        ]

    return results


def _by_standing(code: Code, slot: int, table: dict[Any, Any]) -> Column:
    """Prices are of this sort, and are asked for at every decision."""

    def results(s: State, v: Locals, pieces: Sequence[Piece | None]) -> list[Any]:
        spots, boards = s.spots, s.boards
        found: list[Any] = []
        for piece in pieces:
            spot = spots[piece]
            area = spot.area
            try:  # The key is `functions.standing`, written out.
                found.append(
                    table[spot.face, spot.tags, area, area and boards[area].place_of(piece)]
                )
            except KeyError:
                v[slot] = piece
                found.append(code(s, v))
        return found

    return results
