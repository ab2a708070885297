"""Compiles what goes through a list: `sum(... for ...)`, `best(... by ...)`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ..dsl.ir import nodes as c
from ..dsl.ir.types import blank
from .columns import column
from .errors import too_long
from .model.state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler

Items = Sequence[Any]


def each(node: c.Each, compiler: Compiler) -> Code:
    source, span, (body, *more) = compiler.code(node.source), node.span, node.bodies
    measure = c.Builtin(span, node.type, "[]", node.bodies) if more else body
    results = column(measure, node.variable, compiler)

    def worked_out(s: State, v: Locals, items: Items) -> list[Any]:
        s.work_left -= len(items)
        if s.work_left < 0:
            raise too_long(span)
        return results(s, v, items)

    if node.function in _TOTALS:
        total = _TOTALS[node.function]
        return lambda s, v: total(worked_out(s, v, source(s, v)))
    if node.function == "joined":
        return lambda s, v: _joined(s, worked_out(s, v, source(s, v)))
    nothing = blank(node.type)
    rank, others = _RANKINGS[node.function], compiler.row(node.arguments)

    def ranked(s: State, v: Locals) -> Any:
        items = source(s, v)
        if not items:
            return nothing
        return rank(items, worked_out(s, v, items), *others(s, v))

    return ranked


def _joined(s: State, parts: list[Items]) -> Items:
    s.spend(sum(map(len, parts)))
    return [*chain.from_iterable(parts)]


def cheapest(needed: Items, rates: list[int], alternatives: Sequence[Items], waived: int) -> int:
    """What is left to pay when each list of alternatives supplies one needed item, and `waived`
    more cost nothing.

    Giving the dearest items first to whatever can supply them is optimal, because the sets of
    items that can be supplied together form a matroid.
    """
    if not (alternatives or waived > 0):
        return sum(rates)
    supplying: dict[int, Any] = {}
    dearest_first = sorted(zip(rates, needed, strict=True), key=itemgetter(0), reverse=True)
    bought: list[int] = []
    for rate, item in dearest_first:
        if not _supply(item, alternatives, supplying, set()):
            bought.append(rate)
    return sum(bought[max(0, waived) :])


def _supply(
    item: Any, alternatives: Sequence[Items], supplying: dict[int, Any], tried: set[int]
) -> bool:
    """Finds the item a supplier, moving others to new suppliers if need be."""
    for supplier, options in enumerate(alternatives):
        if item in options and supplier not in tried:
            tried.add(supplier)
            if supplier not in supplying or _supply(
                supplying[supplier], alternatives, supplying, tried
            ):
                supplying[supplier] = item
                return True
    return False


_TOTALS: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum,
    "min": lambda numbers: min(numbers, default=0),
    "max": lambda numbers: max(numbers, default=0),
    "any": any,
    "all": all,
    "list": lambda values: values,
}


def _extreme(pick: Callable[[list[Any]], Any], items: Items, measures: list[Any]) -> Any:
    return items[measures.index(pick(measures))]


def _top(items: Items, measures: list[Any]) -> Items:
    greatest = max(measures)
    return [item for item, measure in zip(items, measures, strict=True) if measure == greatest]


def _sorted(items: Items, measures: list[Any]) -> Items:
    return [items[n] for n in sorted(range(len(items)), key=measures.__getitem__)]


_RANKINGS: dict[str, Callable[..., Any]] = {
    "best": partial(_extreme, max),
    "worst": partial(_extreme, min),
    "top": _top,
    "sorted": _sorted,
    "cheapest": cheapest,
}
