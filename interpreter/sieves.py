"""Compiles `where`. Each part of the condition sifts the whole list before the next one does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress, repeat
from typing import TYPE_CHECKING, Any, NoReturn

from ..dsl import checked as c
from .columns import column
from .operators import PLAIN
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler

Items = Sequence[Any]
Sieve = Callable[[State, Locals, Items], Items]
# `a < b` is `b > a`.
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def where(node: c.Each, compiler: Compiler) -> Code:
    source, span, variable = compiler.code(node.source), node.span, node.variable
    (condition,) = node.bodies
    sieves = _sieves(condition, variable, compiler)
    if variable.type.base == "cell":
        sieves = [_of_cells(compiler.code(condition), compiler.slot(variable), sieves)]

    def select(s: State, v: Locals) -> Items:
        items = source(s, v)
        s.work_left -= len(items)
        if s.work_left < 0:
            s.spend(0, span)
        for sieve in sieves:
            items = sieve(s, v, items)
        return items

    return select


def _sieves(condition: c.Expression, item: c.Variable, compiler: Compiler) -> list[Sieve]:
    is_safe = compiler.program.reader.is_safe

    def is_fixed(node: c.Expression) -> bool:
        return item not in c.variables(node) and is_safe(node)

    match condition:
        case c.Builtin(name="and", arguments=(a, b)) if is_safe(a):
            return _sieves(a, item, compiler) + _sieves(b, item, compiler)
        case c.Tagged(piece=c.Local(variable=piece)) if piece is item:
            return [_with_tags(condition.tags)]
        case c.Builtin(name=name, arguments=(a, b)) if name in _MIRRORED and a.type.base != "list":
            if is_fixed(b):
                return [_compared(a, PLAIN[name], compiler.code(b), item, compiler)]
            if is_fixed(a):
                return [_compared(b, PLAIN[_MIRRORED[name]], compiler.code(a), item, compiler)]
        case _:
            pass
    verdicts = column(condition, item, compiler)
    return [lambda s, v, items: [*compress(items, verdicts(s, v, items))]]


def _with_tags(tags: frozenset[str]) -> Sieve:
    disjoint = tags.isdisjoint
    return lambda s, v, pieces: [piece for piece in pieces if not disjoint(s.spots[piece].tags)]


def _compared(
    measure: c.Expression,
    passes: Callable[[Any, Any], bool],
    mark: Code,
    item: c.Variable,
    compiler: Compiler,
) -> Sieve:
    """Compares each item's measure with a mark that is worked out once."""
    measures = column(measure, item, compiler)
    return lambda s, v, items: [
        *compress(items, map(passes, measures(s, v, items), repeat(mark(s, v))))
    ]


class _CellMatters(Exception):
    pass


class _AnyCell:
    """Stands for every cell at once, for as long as nothing looks at it."""

    def _look(self, *_: object) -> NoReturn:
        raise _CellMatters

    __bool__ = __len__ = __iter__ = __getitem__ = __eq__ = __ne__ = __hash__ = __repr__ = _look
    __lt__ = __le__ = __gt__ = __ge__ = _look


def _of_cells(holds: Code, slot: int, sieves: list[Sieve]) -> Sieve:
    """Most pieces may go in any free cell or in none, so one test often settles them all."""
    any_cell = _AnyCell()

    def sieve(s: State, v: Locals, cells: Items) -> Items:
        v[slot], rolls = any_cell, s.rolls
        try:
            passed = cells if cells and holds(s, v) else ()
            if s.rolls == rolls:
                return passed
        except _CellMatters:
            pass
        finally:
            v[slot] = None
        s.rolls = rolls
        for each in sieves:
            cells = each(s, v, cells)
        return cells

    return sieve
