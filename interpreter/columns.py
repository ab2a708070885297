"""Works an expression out for every item of a list.

The commonest expressions have loops of their own, which spare a call or three for each item.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ..dsl.ir import nodes as c
from ..dsl.ir.types import blank
from .model.pieces import Piece
from .model.state import Code, Locals, State
from .nodes import Remembered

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
        case c.Builtin(name="has_any", arguments=(items,)):
            inner = column(items, item, compiler)
            return lambda s, v, items: [*map(bool, inner(s, v, items))]
        case Remembered(for_ever=False, inputs=(c.Local() as a, c.Local() as b)):
            key_of = itemgetter(compiler.slot(a.variable), compiler.slot(b.variable))
            return _recalled(node.name, key_of, compiler.code(node), slot)
        case _:
            return _one_by_one(compiler.code(node), slot)


def _one_by_one(code: Code, slot: int) -> Column:
    def results(s: State, v: Locals, items: Sequence[Any]) -> list[Any]:
        found: list[Any] = []
        for v[slot] in items:
            found.append(code(s, v))
        return found

    return results


def _recalled(name: str, key_of: Callable[[Locals], Any], code: Code, slot: int) -> Column:
    def results(s: State, v: Locals, items: Sequence[Any]) -> list[Any]:
        known = {} if s.log else s.known.get(name, {})
        found: list[Any] = []
        for v[slot] in items:
            found.append(known[key] if (key := key_of(v)) in known else code(s, v))
        return found

    return results


def _printed(name: str, nothing: Any) -> Column:
    def results(s: State, v: Locals, pieces: Sequence[Piece | None]) -> list[Any]:
        spots = s.spots
        return [spots[piece].face.constants.get(name, nothing) for piece in pieces]

    return results
