"""Compiles `where`. Each part of the condition sifts the whole list before the next one does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress, repeat
from typing import TYPE_CHECKING, Any, NoReturn

from ..dsl.ir import nodes as c
from .columns import column
from .errors import too_long
from .model.state import MARKED, Code, Locals, State
from .nodes import Remembered
from .operators import PLAIN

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
            raise too_long(span)
        for sieve in sieves:
            items = sieve(s, v, items)
        return items

    return select


def _sieves(condition: c.Expression, item: c.Variable, compiler: Compiler) -> list[Sieve]:
    program = compiler.program
    is_safe = program.reader.is_safe

    def is_fixed(node: c.Expression) -> bool:
        return item not in c.variables(node) and is_safe(node)

    match condition:
        case c.Builtin(name="and", arguments=(a, b)) if is_safe(a):
            return _sieves(a, item, compiler) + _sieves(b, item, compiler)
        case c.Tagged(piece=c.Local() as piece) if piece.variable is item:
            return [_with_tags(condition.tags)]
        case c.Builtin(name="not", arguments=(c.Counter(piece=c.Local() as piece, name=name),)) if (
            piece.variable is item
            and not (program.counters[name] or name in program.counters_with_own_starts)
        ):
            return [_unmarked(name)]
        case c.Builtin(name=name, arguments=(a, b)) if name in _MIRRORED and a.type.base != "list":
            if is_fixed(b):
                return [_compared(a, PLAIN[name], compiler.code(b), item, compiler)]
            if is_fixed(a):
                return [_compared(b, PLAIN[_MIRRORED[name]], compiler.code(a), item, compiler)]
        case _:
            pass
    verdicts = column(condition, item, compiler)
    return [lambda s, v, items: [*compress(items, verdicts(s, v, items))]]


def _unmarked(name: str) -> Sieve:
    def sieve(s: State, v: Locals, pieces: Items) -> Items:
        marked = s.marks.get(MARKED)
        return [p for p in pieces if not (p in marked and s.counter(p, name))] if marked else pieces

    return sieve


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

    def by_measure(s: State, v: Locals, items: Items) -> Items:
        return [*compress(items, map(passes, measures(s, v, items), repeat(mark(s, v))))]

    match measure:
        case Remembered(
            for_ever=True, inputs=(c.Builtin(name="standing", arguments=(c.Local() as piece,)),)
        ) if piece.variable is item:
            table = compiler.program.tables[measure.name]
        case _:
            return by_measure

    # Prices are of this sort, and are compared at every decision.
    def by_table(s: State, v: Locals, pieces: Items) -> Items:
        spots, against = s.spots, mark(s, v)
        try:
            return [piece for piece in pieces if passes(table[spots[piece]], against)]
        except KeyError:
            return by_measure(s, v, pieces)

    return by_table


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
