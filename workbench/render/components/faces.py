"""Lays out a component's face and its back. One drawing serves paper, deck sheets and screens."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from ....dsl.diagnostics import Diagnostic, Report
from ....dsl.ir.rules import Component, Rules
from ....dsl.source import Span
from ....dsl.translation import ENGLISH, Language
from .. import geometry
from ..drawing import FAINT, INK, PAPER, Curve, Drawing, Mark, Shape, ink_on, letters_in, mixed
from ..geometry import Box
from ..svg import svg_of
from ..text.fitting import LEGIBLE, Block, Paragraph, Room, centred
from ..text.shaping import missing_from
from .blanks import Blank
from .bodies import band_of, body_of, sentences_of, spaced_out
from .contents import Contents, Corner, contents_of
from .corners import corner_drawing, packed
from .looks import PLAIN, Look
from .pictograms import Glyph
from .stamps import Stamps

# How much white is in the colour behind the rules, on a face and on a back.
_TINT, _BACK_TINT = 0.85, 0.5
# The parts of a card's height that a band of effects may take, and in units the least.
_BANDS, _LEAST_BAND = (0.24, 0.33, 0.45), 12


def face_svg(
    rules: Rules, component: Component, language: Language = ENGLISH, is_placed: bool = False
) -> str:
    """A component's face at true size. What cannot be drawn, like a lost picture, is left out.

    A placed piece is seen small, so it gives the room of its corners and its note to its rules.
    """
    look = Look(rules, component, Report(), language)
    return svg_of(draw_face(look, is_placed=is_placed), margin=0.5)


def icon_svg(rules: Rules, word: str, language: Language = ENGLISH) -> str | None:
    """The icon of a track, a tag or any other word, if it has one. A page may give it any size."""
    if (icon := rules.drawn_icon(word)) is None:
        return None
    return svg_of(Stamps(rules, Report(), language).icon(icon), margin=0.6)


def draw_face(look: Look, bleed: float = 0, is_placed: bool = False) -> Drawing:
    blank = Blank(look.outline(), look.shape == "rectangle", bleed)
    contents = contents_of(look)
    if is_placed:
        contents = evolve(contents, corners=[], note="")
    marks = [*_face(look, blank, contents, _TINT), *_notches(look, blank, is_back=False)]
    # With a bleed, the cut marks alone guide a straight cut, and no line is left on the piece.
    if not (bleed and blank.square):
        marks.append(Shape(blank.outline, stroke=FAINT))
    return blank.drawing(marks, look.name)


def draw_back(look: Look, bleed: float = 0, is_neutral: bool = False) -> Drawing:
    """It has no line round it: a printer that is a little out would show one on every piece.

    A neutral back gives away nothing but the kind.
    """
    blank = Blank(geometry.mirrored(look.outline()), look.shape == "rectangle", bleed)
    shown, badges, tags = (None, [], []) if is_neutral else look.back()
    kind = look.language.word(look.component.kind)
    if shown:
        other = evolve(look, component=shown)
        corners: list[Corner] = [[*(badge.rows or [badge])] for badge in badges]
        contents = evolve(contents_of(other), corners=corners, facts=[], note="")
        marks = [*_face(other, blank, contents, _BACK_TINT), *_notches(look, blank, is_back=True)]
        return blank.drawing(marks, kind)
    colour = (look.colours_of(tags) or [PLAIN])[0]
    ink, unit, room = ink_on(colour), blank.unit, blank.room()
    titles = [str(badge) for badge in badges] or [kind]
    icons, words = look.icons_and_words(tags)
    paragraphs = [
        *(Paragraph(title.upper(), 6.5 * unit, True, ink) for title in titles),
        Paragraph(spaced_out(look.stamps.row((Glyph(x),)) for x in icons), 8 * unit, gap=0.3),
        *(Paragraph(word.upper(), 3.4 * unit, colour=ink) for word in words + [kind] * any(badges)),
    ]
    block = centred(paragraphs, room, room.top, room.bottom)
    return blank.drawing([*blank.painted([colour]), *block.marks], kind)


def _face(look: Look, blank: Blank, contents: Contents, tint: float) -> list[Mark]:
    ground = mixed(look.paints()[0], PAPER, tint)
    lay_out = _with_effects_on_top if look.has_effects_on_top else _with_name_on_top
    shapes, blocks = lay_out(look, blank, contents, ground)
    marks = [*blank.painted([ground]), *shapes, *(x for block in blocks for x in block.marks)]
    _warn(look, marks, all(block.whole for block in blocks))
    return marks


def _with_name_on_top(
    look: Look, blank: Blank, contents: Contents, ground: str
) -> tuple[list[Mark], list[Block]]:
    unit = blank.unit
    widest = blank.box.width / 4 if blank.square else 9 * unit
    drawings = [corner_drawing(x, look.stamps, 4 * unit, widest) for x in contents.corners]
    heading, band = _heading(look, blank, blank.in_corners(drawings)[1] if blank.square else [])
    corners, taken = blank.in_corners(drawings, 0 if blank.square else band)
    body = body_of(look, blank, contents, taken, band + 1.2 * unit, blank.room().bottom)
    return [*blank.painted(look.paints(), band)], [*heading, corners, body]


def _heading(look: Look, blank: Blank, taken: Sequence[Box]) -> tuple[list[Block], float]:
    """The tags and the name, and the foot of their band, which is level across a deck."""
    room, unit, ink = blank.room(*taken), blank.unit, ink_on(look.paints()[0])
    icons, words = look.type_line()
    row = [look.stamps.on_colour((Glyph(icon),)) for icon in icons]
    tags = [
        Paragraph(spaced_out(row), 3.3 * unit),
        Paragraph(", ".join(words).upper(), max(LEGIBLE, 2.3 * unit), colour=ink),
    ]
    name = Paragraph(look.name, 4.4 * unit, True, ink)
    height, width = room.bottom - room.top, blank.box.width
    if width > 3 * blank.box.height:
        # A long, low piece has one line for them all.
        band = room.top + 7.5 * unit
        title = " · ".join([f" {look.name}", *map(str.upper, words)])
        line = evolve(name, text=(*spaced_out(row), title), size=4.4 * unit)
        return [centred([line], room, room.top - unit, band)], band + 0.5 * unit
    above = [box for box in taken if box.top < height / 3]
    if above and width < 6 * above[0].width < 1.3 * height:
        # There is no room for a name between the corners of a narrow card.
        top = max(box.bottom for box in above)
        band = top + 7.5 * unit
        blocks = [centred(tags, room, room.top, top), centred([name], room, top, band)]
        return blocks, band + 0.5 * unit
    depth = (10.5 if blank.square else 12) + 3 * bool(icons) + 2 * bool(icons and words)
    band = room.top + min(depth * unit, 0.42 * height)
    block = centred([*tags, name], room, room.top, band)
    if not block.whole or block.least < LEGIBLE:
        band = room.top + 0.55 * height
        block = centred([*tags, name], room, room.top, band)
    return [block], band + 0.7 * unit


def _with_effects_on_top(
    look: Look, blank: Blank, contents: Contents, ground: str
) -> tuple[list[Mark], list[Block]]:
    """For cards that overlap: all that they do shows in the band, and the name is at the foot."""
    unit, height, stamps = blank.unit, blank.box.height, look.stamps
    words = look.type_line()[1]
    tabs, taken = _tabs(look, blank)
    top, band, rest = _band(look, blank, contents, blank.room(*taken))

    depth = 10.5 * unit if words else min(10.5 * unit, 0.19 * height)
    foot, ink = height - depth, ink_on(look.paints()[0])
    title = [
        Paragraph(", ".join(words).upper(), max(LEGIBLE, 2.3 * unit), colour=ink),
        Paragraph(look.name, 4.2 * unit, True, ink),
    ]
    name = centred(title, blank.room(), foot + 0.4 * unit, height - 1.2 * unit)
    widest = blank.box.width - 2 * blank.inset
    widest /= max(1, *(sum(map(bool, contents.corners[n : n + 2])) for n in (0, 2)))
    drawings = [corner_drawing(x, stamps, 4 * unit, widest) for x in contents.corners]
    corners, taken = blank.in_corners(drawings, band, foot)
    start = max([band, *(box.bottom for box in taken if box.top < band + blank.inset)]) + unit
    body = body_of(look, blank, rest, taken, start, foot - unit, ground)
    stripes: list[Mark] = [
        *blank.painted(look.paints(), band),
        *blank.painted(look.paints(), top=foot),
    ]
    return stripes, [tabs, top, corners, body, name]


def draw_band(look: Look) -> Drawing:
    """Of a card that has its effects on top, what shows when it is tucked away; and its name."""
    blank = Blank(look.outline(), True)
    tabs, taken = _tabs(look, blank)
    top, band, _ = _band(look, blank, contents_of(look), blank.room(*taken))
    foot = band + 7 * blank.unit
    name = centred([Paragraph(look.name, 5 * blank.unit, True)], blank.room(), band, foot)
    outline = geometry.rectangle(blank.box.width, foot)
    ground = Shape(outline, mixed(look.paints()[0], PAPER, _TINT))
    marks = (ground, *blank.painted(look.paints(), band), *tabs.marks, *top.marks, *name.marks)
    return Drawing(blank.box.width, foot, (*marks, Shape(outline, stroke=FAINT)), look.name)


def _tabs(look: Look, blank: Blank) -> tuple[Block, list[Box]]:
    """Its tags' icons at one end of the band, and its own at the other."""
    icons, stamps, unit = look.type_line()[0], look.stamps, blank.unit
    ends = (
        [stamps.on_colour((Glyph(x),), 2.9 * unit) for x in icons if (x.sort == "component") == own]
        for own in (False, True)
    )
    return blank.in_corners([packed(end, 0) for end in ends], -0.3 * unit)


def _band(
    look: Look, blank: Blank, contents: Contents, room: Room
) -> tuple[Block, float, Contents]:
    """The icons, or else a few words. It gives the band's foot, and what is left for the body."""
    unit = blank.unit

    def tried(paragraphs: list[Paragraph]) -> list[tuple[Block, float]]:
        feet = [share * blank.box.height for share in _BANDS]
        feet = [foot for foot in feet if foot >= min(_LEAST_BAND * unit, feet[-1])]
        return [(centred(paragraphs, room, unit, foot - unit), foot) for foot in feet]

    if contents.lines and not contents.rows:
        ink = ink_on(look.paints()[0])
        words = [evolve(x, colour=ink, bold=True) for x in sentences_of(look, contents.lines, unit)]
        for block, foot in tried(words)[:2]:
            if block.whole and block.scale > 0.85:
                return block, foot, evolve(contents, body=[])
    bands = tried([band_of(look, contents.rows, 5.6 * unit, blank.box.width)])
    block, foot = next((x for x in bands if x[0].whole and x[0].scale > 0.72), bands[-1])
    return block, foot, evolve(contents, body=[*contents.lines])


def _notches(look: Look, blank: Blank, is_back: bool) -> Iterator[Mark]:
    """A heavy line along each side that a neighbour touches."""
    for ends in look.notches(1.4 * blank.unit):
        points = (f"{blank.box.width - x if is_back else x:.2f} {y:.2f}" for x, y in ends)
        yield Curve("M" + "L".join(points), stroke=INK, weight=1.1 * blank.unit)


def _warn(look: Look, marks: Sequence[Mark], whole: bool) -> None:
    span, name = look.component.span, look.component.name
    lines = list(letters_in(marks))
    help = "give it a larger print_size, or say less"
    if not whole:
        message = f'the text of "{name}" does not fit on its face, and is cut short'
        look.report.add(Diagnostic("does-not-fit", message, span, help, "warning"))
    elif (least := min((size for _, size in lines), default=LEGIBLE)) < LEGIBLE - 0.005:
        message = f'"{name}" has letters of only {least // 0.1 / 10} mm, which are hard to read'
        look.report.add(Diagnostic("does-not-fit", message, span, help, "warning"))
    if warning := empty_boxes(marks, f'"{name}"', span):
        look.report.add(warning)


def empty_boxes(marks: Iterable[Mark], what: str, span: Span | None) -> Diagnostic | None:
    missing = list(dict.fromkeys("".join(missing_from(text) for text, _ in letters_in(marks))))
    if not missing:
        return None
    letters = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing[:5])
    more = f" and {len(missing) - 5} more" if missing[5:] else ""
    message = f"no installed font has {letters}{more}, so {what} has empty boxes on it"
    help = "install a font for this script, such as one of the Noto family"
    return Diagnostic("missing-font", message, span, help, "warning")
