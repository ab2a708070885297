"""Faces for the table on a screen, where a piece has far less room than on paper."""

import math
from collections.abc import Callable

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
_CELLS = ("covers", "notches")


def share_of(look: Look) -> float:
    """How much of its printed width it takes on the table."""
    box = geometry.bounds(look.outline())
    return min(1, math.sqrt(_ROOMIEST / (box.width * box.height)))


def laid_out(look: Look, draw: Callable[[Look], Drawing]) -> tuple[Look, Drawing]:
    """As the smallest piece with room for it all, since its lettering then fills the most of it.

    A band of effects is made no tighter, or it would grow down under the cards that overlap it.
    """
    share = share_of(look)
    for part in (share,) if look.has_effects_on_top else (_TIGHTER * share, share):
        if part < 1:
            drawing = draw(small := _resized(look, part))
            if not any(found.code == "does-not-fit" for found in small.report.found):
                return small, drawing
    return look, draw(look)


def for_a_map(component: Component, outline: Component | None) -> Component:
    """As a hex; or with the cells of `outline`, which a large piece keeps when turned over."""
    fields = {name: held for name, held in component.fields.items() if name not in _CELLS}
    if outline:
        fields |= {name: held for name, held in outline.fields.items() if name in _CELLS}
    if component.printed("print_shape") != "hexagon":
        fields.pop("print_size", None)
    fields["print_shape"] = Constant(component.span, t.TEXT, "hexagon")
    return evolve(component, fields=fields)


def _resized(look: Look, part: float) -> Look:
    part = max(part, LEAST_SIZE / min(look.size()))
    sizes = tuple(dict.fromkeys(round(part * side) for side in look.size()))
    fields = {
        **look.component.fields,
        "print_size": Constant(look.component.span, t.NUMBERS, sizes),
    }
    return Look(look.rules, evolve(look.component, fields=fields), Report(), look.language)
