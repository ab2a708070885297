"""The one model behind every picture. Lengths are millimetres, and y grows downwards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import field, frozen

Point = tuple[float, float]
Ring = tuple[Point, ...]
# A ring inside another is a hole.
Outline = tuple[Ring, ...]

INK = "#1c1c1c"
FAINT = "#5f5f5f"
PAPER = "#ffffff"


@frozen
class Shape:
    outline: Outline
    fill: str | None = None
    stroke: str | None = None
    weight: float = 0.2
    dashed: bool = False


@frozen
class Curve:
    """An SVG path. Its strokes have round ends and corners."""

    path: str
    fill: str | None = None
    stroke: str | None = None
    weight: float = 0.2


@frozen
class Line:
    start: Point
    end: Point
    weight: float = 0.15


@frozen
class Text:
    """One line, from the left end of its baseline."""

    x: float
    y: float
    text: str
    size: float
    bold: bool = False
    colour: str = INK


@frozen(eq=False)
class Bitmap:
    data: bytes = field(repr=False)
    media_type: str
    # Its width over its height.
    aspect: float


@frozen
class Picture:
    x: float
    y: float
    width: float
    height: float
    bitmap: Bitmap


@frozen
class Placed:
    """A drawing with its origin at (x, y), turned clockwise about it by `angle` degrees."""

    drawing: Drawing
    x: float
    y: float
    angle: float = 0
    scale: float = 1


Mark = Shape | Curve | Line | Text | Picture | Placed


@frozen(eq=False)
class Drawing:
    """Its marks, the lowest first. A bleed lies outside the width and the height."""

    width: float
    height: float
    marks: tuple[Mark, ...] = field(repr=False)
    title: str = ""


def scaled(drawing: Drawing, scale: float) -> Drawing:
    placed = Placed(drawing, 0, 0, scale=scale)
    return Drawing(scale * drawing.width, scale * drawing.height, (placed,))


def letters_in(marks: Iterable[Mark], scale: float = 1) -> Iterator[tuple[str, float]]:
    """Each line of text, with the size at which it is printed."""
    for mark in marks:
        if isinstance(mark, Text) and mark.text:
            yield mark.text, mark.size * scale
        elif isinstance(mark, Placed):
            yield from letters_in(mark.drawing.marks, scale * mark.scale)


def mixed(colour: str, other: str, share: float) -> str:
    """A `#rrggbb` colour with a share of another in it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def ink_on(colour: str, dark_below: float = 0.28) -> str:
    """Black or white, whichever stands out from a `#rrggbb` colour, also when printed in grey."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > dark_below else PAPER
