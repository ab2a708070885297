"""Lays out a component's face and its back."""

import math
from collections.abc import Iterator, Sequence

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, Report
from ...dsl.english import describe
from ...dsl.rules import Component, Rules
from . import geometry
from .drawing import FAINT, INK, PAPER, Bitmap, Drawing, Mark, Outline, Picture, Shape, Text, ink_on
from .fitting import Block, Paragraph, Room, centred, fitted, label, room_in
from .geometry import Box
from .lettering import missing_from
from .looks import PLAIN, Badge, Look, spoken
from .svg import svg_of

# Text gives up its note, and then some of the picture, to stay this large.
_COMFORTABLE = 2.2


def face_svg(rules: Rules, component: Component) -> str:
    """A component's face at true size. What cannot be drawn, like a lost picture, is left out."""
    return svg_of(draw_face(Look(rules, component, Report())), margin=0.5)


@frozen
class Blank:
    """A piece of card before anything is printed on it."""

    outline: Outline
    square: bool
    bleed: float = 0

    @property
    def box(self) -> Box:
        return geometry.bounds(self.outline)

    @property
    def unit(self) -> float:
        """How much larger than on a small card its lettering is."""
        side = min(math.sqrt(self.box.width * self.box.height), 1.2 * self.box.height)
        return min(1.4, max(0.55, side / 53))

    def room(self, *taken: Box) -> Room:
        return room_in(self.outline, 2.2 * self.unit, taken)

    def painted(self, colours: Sequence[str], down_to: float = math.inf) -> Iterator[Shape]:
        """Upright stripes that run out into the bleed."""
        edge = geometry.grown(self.outline, self.bleed)
        for index, colour in enumerate(colours):
            left = self.box.width * index / len(colours) if index else -math.inf
            yield Shape(geometry.inside(edge, Box(left, -math.inf, math.inf, down_to)), colour)

    def corners(self, badges: Sequence[Badge | None]) -> dict[Box, Badge]:
        """A square piece has four. Another has its two ends, and two places at its foot."""
        room, side = self.room(), 8.6 * self.unit
        inset, gap = 1.8 * self.unit, 0.4 * self.unit
        if self.square:
            xs = inset, self.box.width - inset - side
            places = [(x, y) for y in (inset, self.box.height - inset - side) for x in xs]
        else:
            y, foot = (room.top + room.bottom - side) / 2, room.bottom - side
            left, right = room.across(y + 0.35 * side, y + 0.65 * side)
            middle = sum(room.across(foot, room.bottom)) / 2
            places = [(left - gap, y), (right + gap - side, y)]
            places += [(middle - side - gap, foot), (middle + gap, foot)]
        return {
            Box(x - gap, y - gap, x + side + gap, y + side + gap): badge
            for (x, y), badge in zip(places, badges, strict=False)
            if badge
        }

    def drawing(self, marks: Sequence[Mark], title: str) -> Drawing:
        return Drawing(self.box.width, self.box.height, tuple(marks), title)


def draw_face(look: Look, bleed: float = 0) -> Drawing:
    blank = Blank(look.outline(), look.shape == "rectangle", bleed)
    marks = _face(look, blank, look.corners(), look.facts())
    # With a bleed, the cut marks alone guide a straight cut, and no line is left on the piece.
    if not (bleed and blank.square):
        marks.append(Shape(blank.outline, stroke=FAINT))
    return blank.drawing(marks, look.component.name)


def draw_back(look: Look, bleed: float = 0) -> Drawing:
    """It has no line round it: a printer that is a little out would show one on every piece."""
    blank = Blank(geometry.mirrored(look.outline()), look.shape == "rectangle", bleed)
    shown, badges, tags = look.back()
    kind = spoken(look.component.kind)
    if shown:
        other = Look(look.rules, shown, look.report)
        return blank.drawing(_face(other, blank, badges, [], is_back=True), kind)
    colour = (look.colours_of(tags) or [PLAIN])[0]
    ink, unit, room = ink_on(colour), blank.unit, blank.room()
    words = [
        Paragraph(kind.upper(), 5 * unit, True, ink),
        *(
            Paragraph(f"{caption} {value}".upper(), 6.5 * unit, True, ink)
            for caption, value in badges
        ),
        *(Paragraph(spoken(tag).upper(), 4 * unit, False, ink) for tag in tags),
        Paragraph(look.rules.name, 2.4 * unit, colour=ink, gap=1),
    ]
    lines = centred(words, room, room.top, room.bottom).lines
    return blank.drawing([*blank.painted([colour]), *lines], kind)


def badge_marks(box: Box, badge: Badge) -> list[Mark]:
    side = 0.915 * box.width
    x, y = box.left + box.width / 2, box.top + box.width / 2
    disc = geometry.moved(geometry.ellipse(side, side), x - side / 2, y - side / 2)
    return [
        Shape(disc, PAPER, INK, 0.025 * side),
        label(badge.value, x, y - 0.11 * side, 0.48 * side, 0.74 * side, bold=True),
        label(badge.caption, x, y + 0.23 * side, 0.2 * side, 0.68 * side),
    ]


def _face(
    look: Look,
    blank: Blank,
    badges: Sequence[Badge | None],
    facts: list[str],
    is_back: bool = False,
) -> list[Mark]:
    component, colours, unit = look.component, look.colours(), blank.unit
    corners = blank.corners(badges)
    room, ink = blank.room(*corners), ink_on(colours[0])
    tags = " · ".join(map(spoken, look.tags() or [component.kind])).upper()
    share = 0.42 if blank.box.width < 3 * blank.box.height else 0.5
    heading = [
        Paragraph(tags, 1.9 * unit, colour=ink),
        Paragraph(component.name, 4.3 * unit, True, ink),
    ]
    head = fitted(heading, room, room.top, room.top + share * (room.bottom - room.top))
    high = [box.bottom for box in corners if blank.square and box.top < room.top]
    band = max([head.bottom, *high]) + 0.9 * unit

    marks: list[Mark] = [*blank.painted([PAPER]), *blank.painted(colours, band)]
    if is_back:
        marks += blank.painted(colours)
    paragraphs = [
        *(Paragraph(fact, 3 * unit, True, gap=0.3) for fact in facts),
        *(Paragraph(line, 3 * unit, gap=0.45) for line in describe(look.rules, component)),
    ]
    picture, body = _body(look, blank, list(corners), paragraphs, band + 1.2 * unit)
    marks += [*picture, *head.lines, *body.lines]
    marks += [mark for corner in corners.items() for mark in badge_marks(*corner)]
    _warn(look, [mark for mark in marks if isinstance(mark, Text)], head.whole and body.whole)
    return marks


def _body(
    look: Look, blank: Blank, taken: list[Box], paragraphs: list[Paragraph], top: float
) -> tuple[list[Picture], Block]:
    note = Paragraph(str(look.component.printed("note") or ""), 2.1 * blank.unit, False, FAINT, 0.8)
    bitmap, attempts = look.picture(), list[tuple[list[Picture], Block]]()
    for share, words in ((0.5, [*paragraphs, note]), (0.5, paragraphs), (0.3, paragraphs)):
        room, start, pictures = blank.room(*taken), top, list[Picture]()
        if bitmap:
            box, beside = _picture_box(room, top, share if any(p.text for p in words) else 1)
            pictures = [_contained(bitmap, box)]
            room, start = (blank.room(*taken, box), top) if beside else (room, box.bottom + 1)
        attempts.append((pictures, block := centred(words, room, start, room.bottom)))
        if block.whole and 3 * block.scale >= _COMFORTABLE:
            break
    return attempts[-1]


def _picture_box(room: Room, top: float, share: float) -> tuple[Box, bool]:
    """Above the text; but on a long, low piece, beside it."""
    left, right = room.across(top, room.bottom)
    if right - left > 4 * (room.bottom - top):
        return Box(left, top, left + 0.4 * share * (right - left), room.bottom), True
    bottom = top + share * (room.bottom - top)
    left, right = room.across(top, bottom)
    return Box(left, top, max(left, right), max(top, bottom)), False


def _contained(bitmap: Bitmap, box: Box) -> Picture:
    width = max(0.1, min(box.width, box.height * bitmap.aspect))
    height = width / bitmap.aspect
    x, y = box.left + (box.width - width) / 2, box.top + (box.height - height) / 2
    return Picture(x, y, width, height, bitmap)


def _warn(look: Look, lines: Sequence[Text], whole: bool) -> None:
    span, name = look.component.span, look.component.name
    if not whole:
        message = f'the text of "{name}" does not fit on its face, and is cut short'
        help = "give it a larger print_size, or say less"
        look.report.add(Diagnostic("does-not-fit", message, span, help, "warning"))
    if missing := list(dict.fromkeys("".join(missing_from(line.text) for line in lines))):
        letters = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing[:5])
        more = f" and {len(missing) - 5} more" if missing[5:] else ""
        message = f'no installed font has {letters}{more}, so "{name}" has empty boxes on it'
        help = "install a font for this script, such as one of the Noto family"
        look.report.add(Diagnostic("missing-font", message, span, help, "warning"))
