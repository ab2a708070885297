"""Draws rows of icons, and remembers what it drew for the key. Lengths are in ems."""

import math
import string

from attrs import Factory, define
from PIL import ImageColor

from ....dsl.diagnostics import Diagnostic, Report
from ....dsl.ir.rules import Icon, Rules
from ....dsl.source import Span
from ....dsl.translation import ENGLISH, Language
from .. import geometry
from ..drawing import PAPER, Drawing, Mark, Placed, Shape, Text, ink_on, scaled
from ..icons import SIDE, ground_of, icon_drawing
from ..text.fitting import label
from ..text.shaping import one_line, width_of
from .artwork import read_picture
from .pictograms import OR, Glyph, Operator, Row, Sign

ICON = 1.5
# An icon that holds an amount is larger, so that the figures are as easy to read as any.
_HOLDING = 1.85
_GAP, _PADDING = 0.14, 0.3
# Of a name in a row.
_WIDEST = 7.5
_RULED = "#8a8a8a"


@define
class Stamps:
    rules: Rules
    report: Report
    language: Language = ENGLISH
    # In the order in which they were first drawn.
    used: dict[Icon | Operator, None] = Factory(dict[Icon | Operator, None])

    def icon(self, icon: Icon, amount: str = "") -> Drawing:
        """A square of `SIDE`."""
        self.used[icon] = None
        picture = icon.picture and read_picture(icon.picture.value, icon.picture.span, self.report)
        colour = self.colour_of(icon) or PAPER
        drawing = icon_drawing(
            picture or icon.shape, icon.frame, colour, self.title(icon), bool(amount)
        )
        if not amount:
            return drawing
        marks = list(drawing.marks)
        is_busy = bool(picture or icon.frame)
        if is_busy:
            marks.append(Shape(geometry.moved(geometry.ellipse(17, 17), 3.5, 4.5), PAPER))
        ground = PAPER if is_busy else ground_of(icon.shape, colour)
        # In a window, a minus that touches the edge is lost in it.
        room = 15.5 if is_busy or ground == colour else 12.5
        marks.append(label(amount, SIDE / 2, 0.525 * SIDE, 13, room, True, ink_on(ground)))
        return Drawing(SIDE, SIDE, tuple(marks), drawing.title)

    def title(self, icon: Icon) -> str:
        if icon.sort == "sign":
            return icon.means
        return (self.language.name if icon.sort == "component" else self.language.word)(icon.name)

    def colour_of(self, icon: Icon) -> str | None:
        """Its own, or else its tag's."""
        tag = self.rules.tags.get(icon.name) if icon.sort == "tag" else None
        source = icon if icon.colour or tag is None else tag
        return checked_colour(source.colour, icon.name, source.span, self.report)

    def row(self, row: Row, scale: float = 1, widest: float = math.inf) -> Drawing:
        """One that says more than an amount lies on a plate, which holds it together."""
        line = self._line(row)
        if is_simple(row):
            return scaled(line, scale)
        lines = [line] if line.width <= widest else [*map(self._line, _folded(row))]
        return scaled(_on_a_plate(lines), scale)

    def on_colour(self, row: Row, scale: float = 1) -> Drawing:
        """A plain amount on a light ground of its own, so that it stands out from any band."""
        if not isinstance(row[0], Glyph):
            return scaled(_on_a_plate([self._line(row)]), 0.85 * scale)
        parts = [self.sign(sign) for sign in row]
        return scaled(_side_by_side([x if x.width > ICON else _lit(x) for x in parts]), scale)

    def _line(self, row: Row) -> Drawing:
        return _side_by_side([self.sign(sign) for sign in row])

    def sign(self, sign: Sign) -> Drawing:
        if isinstance(sign, Glyph):
            side = _HOLDING if sign.amount else ICON
            drawing = self.icon(sign.icon, sign.amount)
            return Drawing(side, side, (Placed(drawing, 0, 0, scale=side / SIDE),))
        if isinstance(sign, Operator):
            self.used[sign] = None
        text = one_line(sign if isinstance(sign, str) else sign.text)
        size = min(
            0.8 if text[1:].strip(string.digits) else 1, _WIDEST / (width_of(text, True) or 1)
        )
        line = Text(0, ICON / 2 + 0.35 * size, text, size, bold=True)
        return Drawing(size * width_of(text, True), ICON, (line,))


def is_simple(row: Row) -> bool:
    """An amount of one thing."""
    icons = {sign.icon for sign in row if isinstance(sign, Glyph)}
    return len(icons) == 1 and all(isinstance(sign, Glyph) for sign in row[1:])


def _folded(row: Row) -> list[Row]:
    """In two, with a list of alternatives kept whole on the second line."""
    for place, sign in enumerate(row[2:], 2):
        if isinstance(sign, Operator) and sign.text == OR:
            return [row[: place - 1], row[place - 1 :]]
    return [row]


def _side_by_side(parts: list[Drawing]) -> Drawing:
    x, height, marks = 0.0, max(part.height for part in parts), list[Mark]()
    for part in parts:
        marks.append(Placed(part, x, (height - part.height) / 2))
        x += part.width + _GAP
    return Drawing(x - _GAP, height, tuple(marks))


def _on_a_plate(lines: list[Drawing]) -> Drawing:
    width, y, marks = max(x.width for x in lines) + 2 * _PADDING, _PADDING / 2, list[Mark]()
    for line in lines:
        marks.append(Placed(line, (width - line.width) / 2, y))
        y += line.height + _PADDING / 2
    plate = Shape(geometry.rounded(width, y, 0.45), PAPER, _RULED, 0.05)
    return Drawing(width, y, (plate, *marks))


def _lit(icon: Drawing) -> Drawing:
    disc = Shape(geometry.rounded(_HOLDING, _HOLDING, 0.6), PAPER)
    inset = (_HOLDING - icon.width) / 2
    return Drawing(_HOLDING, _HOLDING, (disc, Placed(icon, inset, inset)))


def checked_colour(written: str, name: str, span: Span, report: Report) -> str | None:
    if not written:
        return None
    try:
        return "#" + bytes(ImageColor.getrgb(written.strip())[:3]).hex()
    except ValueError:
        message = f'"{written}" is no colour, so {name} is printed without one'
        help = 'write a colour as "#6aae5c", or by a name such as "teal"'
        report.add(Diagnostic("bad-colour", message, span, help, "warning"))
        return None
