"""Draws what stands in one corner of a face."""

from collections.abc import Iterable
from itertools import groupby

from .. import geometry
from ..drawing import INK, PAPER, Drawing, Mark, Placed, Shape, scaled
from ..text.fitting import LEGIBLE, label
from ..text.shaping import one_line, width_of
from .contents import Corner
from .looks import Badge
from .stamps import Stamps, is_simple

_GAP = 0.5


def corner_drawing(corner: Corner, stamps: Stamps, size: float, width: float) -> Drawing | None:
    """Plain amounts stand side by side, and each plate has a line to itself."""
    lines: list[Drawing | None] = []
    for is_plain, alike in groupby(corner, lambda x: isinstance(x, Badge) or is_simple(x)):
        drawn = [
            _badge(x, size, width) if isinstance(x, Badge) else stamps.row(x, size) for x in alike
        ]
        drawn = [scaled(x, width / x.width) if x.width > 1.2 * width else x for x in drawn]
        lines.append(packed(drawn, width if is_plain else 0))
    return packed(filter(None, lines), 0)


def packed(drawings: Iterable[Drawing], width: float) -> Drawing | None:
    """On as many lines as `width` needs."""
    marks, x, y, bottom, right = list[Mark](), 0.0, 0.0, 0.0, 0.0
    for drawing in drawings:
        if x and x + drawing.width > width:
            x, y = 0, bottom + _GAP
        # Icons of two sizes on one line share their middle.
        dip = max(0.0, (bottom - y - drawing.height) / 2) if x else 0
        marks.append(Placed(drawing, x, y + dip))
        right, bottom = max(right, x + drawing.width), max(bottom, y + drawing.height)
        x += drawing.width + _GAP
    return Drawing(right, bottom, tuple(marks)) if marks else None


def _badge(badge: Badge, size: float, most: float) -> Drawing:
    """A value that has no icon, over its field's name."""
    small, size = min(LEGIBLE, 0.7 * size), 0.85 * size
    wide = max(size * width_of(one_line(badge.value), True), small * width_of(badge.caption, False))
    height = 1.45 * size + 1.4 * small
    width = min(max(height, wide + 0.6 * size), max(most, 1.4 * height))
    room = width - 0.4 * size
    marks = (
        Shape(geometry.rounded(width, height, 0.3 * height), PAPER, INK, 0.05 * size),
        label(badge.value, width / 2, 0.75 * size, size, room, bold=True),
        label(badge.caption, width / 2, height - 0.95 * small, small, room),
    )
    return Drawing(width, height, marks)
