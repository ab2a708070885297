"""Draws an icon, from the shapes that come with Ludex or from a designer's own picture."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...dsl.checker.icons import shapes
from .drawing import INK, PAPER, Bitmap, Curve, Drawing, Mark, Picture, Placed, ink_on

# Every icon is a square of this side, until it is placed.
SIDE = 24
_THIN, _THICK = 1.15, 2.1
# The part of a frame that the shape on it takes.
_FRAMED = 0.63
# A small dark figure is lost sooner than a letter is.
_DARK = 0.38
_CIRCLE = re.compile(r"O(\S+) (\S+) (\S+)")


@lru_cache(maxsize=1024)
def icon_drawing(
    shape: str | Bitmap, frame: str, colour: str, title: str, is_bare: bool = False
) -> Drawing:
    """`is_bare` leaves out the details, to make room for an amount."""
    marks = [*_layers(frame, colour, is_bare=True)]
    if isinstance(shape, Bitmap):
        width, height = SIDE * min(1, shape.aspect), SIDE / max(1, shape.aspect)
        inner = [Picture((SIDE - width) / 2, (SIDE - height) / 2, width, height, shape)]
    else:
        inner = [
            *(
                _silhouette(shape, ink_on(colour, _DARK), colour)
                if frame
                else _layers(shape, colour, is_bare)
            )
        ]
    if not frame:
        return Drawing(SIDE, SIDE, tuple(inner), title)
    inset = SIDE * (1 - _FRAMED) / 2
    framed = Placed(Drawing(SIDE, SIDE, tuple(inner)), inset, inset, scale=_FRAMED)
    return Drawing(SIDE, SIDE, (*marks, framed), title)


def watermark(shape: str, ink: str, ground: str) -> Drawing:
    return Drawing(SIDE, SIDE, tuple(_silhouette(shape, ink, ground)))


def ground_of(shape: str, colour: str) -> str:
    """The colour in the middle of a shape, on which an amount would be written."""
    fills = [paint for paint, _ in _paths(shape) if paint in ("body", "light")]
    return colour if fills[-1:] == ["body"] else PAPER


def _layers(shape: str, colour: str, is_bare: bool) -> Iterator[Mark]:
    for paint, path in _paths(shape):
        if paint in ("body", "light"):
            yield Curve(path, colour if paint == "body" else PAPER, INK, _THIN)
        elif paint == "dark":
            yield Curve(path, INK)
        elif paint == "line":
            yield Curve(path, stroke=INK, weight=_THICK)
        elif not is_bare:
            yield Curve(path, stroke=INK, weight=_THIN)


def _silhouette(shape: str, ink: str, ground: str) -> Iterator[Mark]:
    """In one colour, since on a frame it is too small for outlines."""
    layers = _paths(shape)
    inner = ground if any(paint == "body" for paint, _ in layers) else ink
    for paint, path in layers:
        if paint == "line":
            yield Curve(path, stroke=ink, weight=1.5 * _THICK)
        elif paint == "detail":
            yield Curve(path, stroke=inner, weight=1.4 * _THIN)
        else:
            yield Curve(path, ink if paint == "body" else inner)


def _paths(shape: str) -> list[tuple[str, str]]:
    layers = (layer.partition(" ") for layer in shapes().get(shape, ()))
    return [(paint, _CIRCLE.sub(_as_arcs, path)) for paint, _, path in layers]


def _as_arcs(circle: re.Match[str]) -> str:
    x, y, radius = map(float, circle.groups())
    left, right = (f"{x + side * radius:g} {y:g}" for side in (-1, 1))
    half = f"A{radius:g} {radius:g} 0 0 1 "
    return f"M{left}{half}{right}{half}{left}Z"
