"""What `where`, the comprehensions and the rankings make of a list and a result for each item."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress
from operator import itemgetter
from typing import Any

from ...dsl import limits
from ...dsl.ir.nodes import Each
from ...dsl.ir.types import blank
from .machine import EFFECT, Machine, too_many_items, within

Items = tuple[Any, ...]


def _joined(m: Machine, node: Each, items: Items, lists: list[Items]) -> Items:
    if sum(map(len, lists)) > limits.ITEMS:
        raise too_many_items(node.span)
    return _listed(m, node, items, chain.from_iterable(lists))


def _listed(m: Machine, node: Each, items: Items, values: Iterable[Any]) -> Items:
    m.touch(made := tuple(values), node.type, node.span)
    return made


def _best(m: Machine, node: Each, items: Items, measures: list[Any]) -> Any:
    return items[measures.index(max(measures))] if items else blank(node.type)


def _worst(m: Machine, node: Each, items: Items, measures: list[Any]) -> Any:
    return items[measures.index(min(measures))] if items else blank(node.type)


def _top(m: Machine, node: Each, items: Items, measures: list[Any]) -> Items:
    greatest = max(measures, default=None)
    return tuple(compress(items, [measure == greatest for measure in measures]))


def _sorted(m: Machine, node: Each, items: Items, measures: list[Any]) -> Items:
    m.spend(len(items) * len(items).bit_length() // 4, node.span)
    return tuple([items[n] for n in sorted(range(len(items)), key=measures.__getitem__)])


def _cheapest(
    m: Machine, node: Each, needed: Items, rates: list[int], alternatives: Items, waived: int
) -> int:
    """What is left to pay when each list of alternatives supplies one needed item, and `waived`
    more cost nothing.

    Giving the dearest items first to whatever can supply them is optimal, because the sets of
    items that can be supplied together form a matroid.
    """
    suppliers = [frozenset(options) for options in alternatives]
    supplying: dict[int, Any] = {}
    bought = [
        rate
        for rate, item in sorted(zip(rates, needed, strict=True), key=itemgetter(0), reverse=True)
        if not _supply(m, node, item, suppliers, supplying)
    ]
    return within(limits.SUM, sum(bought[max(0, waived) :]), node.span)


def _supply(
    m: Machine,
    node: Each,
    item: Any,
    suppliers: Sequence[frozenset[Any]],
    supplying: dict[int, Any],
) -> bool:
    """Finds the item a supplier, handing others on to new suppliers if need be."""
    # For each item in want of a supplier, the one that it would free, and who wants that one.
    frees: dict[Any, tuple[int, Any] | None] = {item: None}
    wanting = [item]
    for wanted in wanting:
        m.spend(EFFECT + len(suppliers), node.span)
        for supplier, options in enumerate(suppliers):
            if wanted not in options:
                continue
            if supplier not in supplying:
                link = supplier, wanted
                while link:
                    supplier, supplying[supplier] = link
                    link = frees[supplying[supplier]]
                return True
            if (other := supplying[supplier]) not in frees:
                frees[other] = supplier, wanted
                wanting.append(other)
    return False


# pyright: reportUnknownLambdaType=false, reportUnknownMemberType=false
# pyright: reportUnknownArgumentType=false
ITERATIONS: dict[str, Callable[..., Any]] = {
    "where": lambda m, node, items, holds: tuple(compress(items, holds)),
    "list": _listed,
    "joined": _joined,
    "sum": lambda m, node, items, numbers: within(limits.SUM, sum(numbers), node.span),
    "min": lambda m, node, items, numbers: min(numbers, default=0),
    "max": lambda m, node, items, numbers: max(numbers, default=0),
    "any": lambda m, node, items, holds: any(holds),
    "all": lambda m, node, items, holds: all(holds),
    "best": _best,
    "worst": _worst,
    "top": _top,
    "sorted": _sorted,
    "cheapest": _cheapest,
}
