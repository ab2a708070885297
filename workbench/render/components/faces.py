"""Lays out a component's face and its back."""

from collections.abc import Sequence
from itertools import groupby

from attrs import evolve

from ....dsl.diagnostics import Diagnostic, Report
from ....dsl.english import describe
from ....dsl.ir.rules import Component, Rules
from .. import geometry
from ..drawing import FAINT, PAPER, Bitmap, Drawing, Mark, Picture, Shape, Text, ink_on
from ..geometry import Box
from ..svg import svg_of
from ..text.fitting import Block, Paragraph, Room, centred
from ..text.shaping import missing_from
from .blanks import Blank
from .looks import PLAIN, Badge, Look, spoken

_BODY_SIZE = 3.1
# The text gives up its note, and then some of the picture, to stay this part of its size.
_COMFORTABLE = 0.7


def face_svg(rules: Rules, component: Component) -> str:
    """A component's face at true size. What cannot be drawn, like a lost picture, is left out."""
    return svg_of(draw_face(Look(rules, component, Report())), margin=0.5)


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
    titles = [str(badge) for badge in badges] or [kind]
    under = [*tags, kind] if badges else tags
    words = [
        *(Paragraph(title.upper(), 6.5 * unit, True, ink) for title in titles),
        Paragraph(" ".join(map(spoken, under)).upper(), 3.4 * unit, colour=ink),
    ]
    lines = centred(words, room, room.top, room.bottom).lines
    return blank.drawing([*blank.painted([colour]), *lines], kind)


def _face(
    look: Look,
    blank: Blank,
    badges: Sequence[Badge | None],
    facts: Sequence[str],
    is_back: bool = False,
) -> list[Mark]:
    colours, size = look.colours(), _BODY_SIZE * blank.unit
    taken = blank.taken_by(badges)
    heading, band = _heading(look, blank, taken, has_corners=bool(badges))
    paragraphs = [
        *(Paragraph(fact, size, True, gap=0.3) for fact in facts),
        *(Paragraph(line, size, gap=0.45) for line in describe(look.rules, look.component)),
    ]
    pictures, body = _body(look, blank, taken, paragraphs, band + 1.2 * blank.unit)
    marks: list[Mark] = [
        *blank.painted([_paler(colours[0]) if is_back else PAPER]),
        *blank.painted(colours, band),
        *pictures,
        *(line for block in (*heading, body) for line in block.lines),
        *blank.badges(badges),
    ]
    whole = all(block.whole for block in (*heading, body))
    _warn(look, [mark for mark in marks if isinstance(mark, Text)], whole)
    return marks


def _heading(
    look: Look, blank: Blank, taken: Sequence[Box], has_corners: bool
) -> tuple[list[Block], float]:
    """The tags and the name, and the foot of their band, which is level across a deck."""
    room, unit, ink = blank.room(*taken), blank.unit, ink_on(look.colours()[0])
    tags = Paragraph(look.type_line().upper(), 2.2 * unit, colour=ink)
    name = Paragraph(look.component.name, 4.4 * unit, True, ink)
    height, corner = room.bottom - room.top, blank.corners[0]
    if blank.square and has_corners and blank.box.width < 6 * corner.width < 1.2 * height:
        # There is no room for a name between the corners of a narrow card.
        band = corner.bottom + 7.5 * unit
        above = centred([tags], room, corner.top, corner.bottom)
        return [above, centred([name], room, corner.bottom + 0.3, band)], band + 0.5 * unit
    band = room.top + min((10 if blank.square else 13.5) * unit, 0.42 * height)
    block = centred([tags, name], room, room.top, band)
    if not block.whole:
        band = room.top + 0.6 * height
        block = centred([tags, name], room, room.top, band)
    return [block], band + 0.7 * unit


def _body(
    look: Look, blank: Blank, taken: Sequence[Box], paragraphs: list[Paragraph], top: float
) -> tuple[list[Picture], Block]:
    note = Paragraph(str(look.component.printed("note") or ""), 2.1 * blank.unit, False, FAINT, 0.8)
    bitmap, attempts = look.picture(), list[tuple[list[Picture], Block]]()
    for share, words in ((0.5, [*paragraphs, note]), (0.5, paragraphs), (0.3, paragraphs)):
        room, start, pictures = blank.room(*taken), top, list[Picture]()
        if bitmap:
            box, beside = _picture_box(room, top, share if any(p.text for p in words) else 1)
            pictures = [_contained(bitmap, box)]
            room, start = (blank.room(*taken, box), top) if beside else (room, box.bottom + 1)
        # Text squeezes between a square piece's bottom corners only as a last resort.
        is_last = share < 0.5 or not blank.square
        bottom = min([room.bottom, *(box.top for box in taken if box.top > top and not is_last)])
        attempts.append((pictures, block := _set_out(words, room, start, bottom)))
        if block.whole and block.scale >= _COMFORTABLE:
            break
    return attempts[-1]


def _set_out(paragraphs: list[Paragraph], room: Room, top: float, bottom: float) -> Block:
    """A long, low piece has few lines, so its sentences run on rather than shrink."""
    block = centred(paragraphs, room, top, bottom)
    if (block.whole and block.scale >= _COMFORTABLE) or not _is_long_and_low(room, top):
        return block
    styles = groupby(paragraphs, lambda paragraph: evolve(paragraph, text=""))
    run_on = [
        evolve(style, text=("; " if style.bold else " ").join(each.text for each in alike))
        for style, alike in styles
    ]
    return max(block, centred(run_on, room, top, bottom), key=lambda b: (b.whole, b.scale))


def _is_long_and_low(room: Room, top: float) -> bool:
    left, right = room.across(top, room.bottom)
    return right - left > 4 * (room.bottom - top)


def _picture_box(room: Room, top: float, share: float) -> tuple[Box, bool]:
    """Above the text; but on a long, low piece, beside it."""
    left, right = room.across(top, room.bottom)
    if _is_long_and_low(room, top):
        return Box(left, top, left + 0.4 * share * (right - left), room.bottom), True
    bottom = top + share * (room.bottom - top)
    left, right = room.across(top, bottom)
    return Box(left, top, max(left, right), max(top, bottom)), False


def _contained(bitmap: Bitmap, box: Box) -> Picture:
    width = max(0.1, min(box.width, box.height * bitmap.aspect))
    height = width / bitmap.aspect
    x, y = box.left + (box.width - width) / 2, box.top + (box.height - height) / 2
    return Picture(x, y, width, height, bitmap)


def _paler(colour: str) -> str:
    return "#" + bytes((part + 255) // 2 for part in bytes.fromhex(colour[1:])).hex()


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
