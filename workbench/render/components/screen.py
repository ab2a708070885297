"""Faces for the table on a screen, where a piece has far less room than on paper."""

import math
from collections.abc import Callable, Iterator

from attrs import evolve

from ....dsl.diagnostics import Report
from ....dsl.ir import types as t
from ....dsl.ir.nodes import Constant
from ....dsl.ir.rules import Component
from .. import geometry
from ..drawing import Drawing
from .looks import LEAST_SIZE, Look

# In square millimetres. A larger piece is shown smaller, or it would crowd out the rest.
_ROOMIEST = 3100
_TIGHTER = 0.7
# The width and the height of a short card, as parts of its printed width.
_SHORT = 0.86, 0.91
_CELLS = ("covers", "notches")


def share_of(look: Look) -> float:
    """How much of its printed width it takes on the table."""
    box = geometry.bounds(look.outline())
    return min(1, math.sqrt(_ROOMIEST / (box.width * box.height)))


def laid_out(
    look: Look, draw: Callable[[Look], Drawing], is_short: bool = False
) -> tuple[Look, Drawing]:
    """As the smallest piece with room for it all, since its lettering then fills the most of it."""
    for size in _sizes(look, is_short):
        drawing = draw(small := _resized(look, size))
        if not any(found.code == "does-not-fit" for found in small.report.found):
            return small, drawing
    return look, draw(look)


def _sizes(look: Look, is_short: bool) -> Iterator[tuple[float, float]]:
    """Those smaller than the printed one that are worth a try."""
    share, (width, height) = share_of(look), look.size()
    if not look.has_effects_on_top:
        yield _TIGHTER * share * width, _TIGHTER * share * height
    elif is_short and height > width:
        # Such a card is made to be overlapped, so its lower half is all but empty.
        yield _SHORT[0] * share * width, _SHORT[1] * share * width
    if share < 1:
        yield share * width, share * height


def for_a_map(component: Component, outline: Component | None) -> Component:
    """As a hex; or with the cells of `outline`, which a large piece keeps when turned over."""
    fields = {name: held for name, held in component.fields.items() if name not in _CELLS}
    if outline:
        fields |= {name: held for name, held in outline.fields.items() if name in _CELLS}
    if component.printed("print_shape") != "hexagon":
        fields.pop("print_size", None)
    fields["print_shape"] = Constant(component.span, t.TEXT, "hexagon")
    return evolve(component, fields=fields)


def _resized(look: Look, size: tuple[float, float]) -> Look:
    more = max(1, LEAST_SIZE / min(size))
    sizes = tuple(dict.fromkeys(round(more * side) for side in size))
    fields = {
        **look.component.fields,
        "print_size": Constant(look.component.span, t.NUMBERS, sizes),
    }
    return Look(look.rules, evolve(look.component, fields=fields), Report(), look.language)
