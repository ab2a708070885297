"""Fills the middle of a face: its picture, its rows of icons, its sentences and its note."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from attrs import evolve

from ....dsl.diagnostics import Diagnostic
from ....dsl.english.lines import Line
from ..drawing import FAINT, INK, Bitmap, Drawing, Mark, Picture, Placed, mixed
from ..geometry import Box
from ..icons import SIDE, watermark
from ..text.fitting import LEGIBLE, Block, Paragraph, Parts, Room, centred
from .blanks import Blank
from .contents import Contents
from .looks import Look
from .pictograms import Glyph, Row
from .stamps import Stamps, is_simple

_WORDS, _ICONS = 3.2, 4.6
# A row on a plate, beside a plain amount.
_PLATE = 0.8
# In ems, the longest row that is never folded.
_FOLDED = 9
# The text takes room from the picture to stay this part of its size.
_COMFORTABLE = 0.7


def body_of(
    look: Look,
    blank: Blank,
    contents: Contents,
    taken: Sequence[Box],
    top: float,
    bottom: float,
    ground: str | None = None,
) -> Block:
    """With the `ground` that it lies on, a body that has nothing to say shows its tag's shape."""
    bitmap = look.picture()
    if ground and not (contents.facts or contents.body or contents.note or bitmap):
        return Block(tuple(_watermark(look, blank, top, bottom, ground)), bottom)
    # Icons that have a whole piece to themselves, or a large one, are drawn larger.
    is_alone = not (contents.lines or contents.facts or (taken and not blank.square))
    is_roomy = not bitmap and (is_alone or bottom - top > 55 * blank.unit)
    size = _ICONS * blank.unit * (1.5 if is_roomy else 1)

    def poured(widest: float, *more: Paragraph) -> Block:
        paragraphs = [*_paragraphs(look, contents, blank.unit, size, widest), *more]
        return _with_picture(paragraphs, bitmap, blank, taken, top, bottom)

    def best(*more: Paragraph) -> Block:
        """Long rows are folded if that lets them be much larger."""
        flat = poured(math.inf, *more)
        if not contents.rows or (flat.whole and flat.scale > 0.9):
            return flat
        folded = poured(_FOLDED, *more)
        return folded if (folded.whole, folded.scale) > (flat.whole, 1.1 * flat.scale) else flat

    block = best(Paragraph(contents.note, max(LEGIBLE, 2.1 * blank.unit), False, FAINT, 0.8))
    if not contents.note or (block.whole and block.least >= LEGIBLE):
        return block
    held, name = look.component.fields["note"], look.component.name
    message = f'the note of "{name}" does not fit on its face, and is left off'
    help = "give it a larger print_size, shorten the note, or make it a # comment"
    span = look.component.span if isinstance(held, tuple) else held.span
    look.report.add(Diagnostic("does-not-fit", message, span, help, "warning"))
    return best()


def band_of(look: Look, rows: Sequence[Row], size: float, width: float) -> Paragraph:
    """Rows for a band of colour, side by side as far as there is room."""
    stamps, widest = look.stamps, width / (size * _PLATE * _COMFORTABLE)
    drawn = (stamps.on_colour(x) if is_simple(x) else stamps.row(x, _PLATE, widest) for x in rows)
    return Paragraph(spaced_out(drawn), size)


def sentences_of(look: Look, lines: Iterable[Line], unit: float) -> list[Paragraph]:
    return [Paragraph(_parts(line, look.stamps), _WORDS * unit, gap=0.45) for line in lines]


def _paragraphs(
    look: Look, contents: Contents, unit: float, size: float, widest: float
) -> Iterator[Paragraph]:
    """Plain amounts stand side by side, and each plate has a line to itself."""
    stamps = look.stamps
    yield from (Paragraph(fact, _WORDS * unit, True, gap=0.3) for fact in contents.facts)
    for are_plain, alike in groupby(contents.body, lambda x: isinstance(x, tuple) and is_simple(x)):
        run = evolve(contents, body=list(alike))
        if are_plain:
            yield Paragraph(spaced_out(_padded(stamps.row(row)) for row in run.rows), size, gap=0.1)
            continue
        for each in run.body:
            if isinstance(each, Line):
                yield from sentences_of(look, [each], unit)
            else:
                yield Paragraph((stamps.row(each, _PLATE, widest),), size, gap=0.1)


def _padded(amount: Drawing) -> Drawing:
    """So that its figure is not taken for that of the icon before."""
    return Drawing(amount.width + 0.5, amount.height, (Placed(amount, 0.25, 0),))


def spaced_out(drawings: Iterable[Drawing]) -> Parts:
    return tuple(part for drawing in drawings for part in (" ", drawing))[1:]


def _parts(line: Line, stamps: Stamps) -> Parts:
    def drawn(name: str, word: str) -> str | Drawing:
        icon = stamps.rules.drawn_icon(name)
        return stamps.row((Glyph(icon),), 0.85) if icon else word

    return tuple(x if isinstance(x, str) else drawn(x.name, x.word) for x in line.parts)


def _with_picture(
    paragraphs: list[Paragraph],
    bitmap: Bitmap | None,
    blank: Blank,
    taken: Sequence[Box],
    top: float,
    bottom: float,
) -> Block:
    blocks: list[Block] = []
    for share in (0.8, 0.65, 0.5, 0.3) if bitmap else (0.5, 0.3):
        room, start, pictures = blank.room(*taken), top, list[Picture]()
        # Text squeezes between a square piece's bottom corners only as a last resort.
        is_last = share < 0.5 or not blank.square
        end = min([bottom, *(box.top for box in taken if box.top > top and not is_last)])
        if bitmap:
            is_alone = not any(paragraph.text for paragraph in paragraphs)
            box, beside = _picture_box(room, top, end, 1 if is_alone else share)
            pictures = [_contained(bitmap, box)]
            room, start = (blank.room(*taken, box), top) if beside else (room, box.bottom + 1)
        block = _set_out(paragraphs, room, start, end)
        blocks.append(evolve(block, marks=(*pictures, *block.marks)))
        if block.whole and block.scale >= (1 if share > 0.5 else _COMFORTABLE):
            break
    return blocks[-1]


def _set_out(paragraphs: list[Paragraph], room: Room, top: float, bottom: float) -> Block:
    """A long, low piece has few lines, so its rows and its sentences run on rather than shrink."""
    block = centred(paragraphs, room, top, bottom)
    if (block.whole and block.scale == 1) or not _is_long_and_low(room, top, bottom):
        return block
    styles = groupby(paragraphs, lambda paragraph: evolve(paragraph, text=""))
    run_on = [
        evolve(style, text=tuple(_joined(alike, "; " if style.bold else " ")))
        for style, alike in styles
    ]
    return max(block, centred(run_on, room, top, bottom), key=lambda b: (b.whole, b.scale))


def _joined(paragraphs: Iterable[Paragraph], between: str) -> Iterator[str | Drawing]:
    for index, paragraph in enumerate(paragraphs):
        yield from [between] if index else ()
        yield from [paragraph.text] if isinstance(paragraph.text, str) else paragraph.text


def _is_long_and_low(room: Room, top: float, bottom: float) -> bool:
    left, right = room.across(top, bottom)
    return right - left > 4 * (bottom - top)


def _picture_box(room: Room, top: float, bottom: float, share: float) -> tuple[Box, bool]:
    """Above the text; but on a long, low piece, beside it."""
    left, right = room.across(top, bottom)
    if _is_long_and_low(room, top, bottom) and share < 1:
        return Box(left, top, left + 0.4 * share * (right - left), bottom), True
    bottom = top + share * (bottom - top)
    left, right = room.across(top, bottom)
    return Box(left, top, max(left, right), max(top, bottom)), False


def _contained(bitmap: Bitmap, box: Box) -> Picture:
    width = max(0.1, min(box.width, box.height * bitmap.aspect))
    height = width / bitmap.aspect
    x, y = box.left + (box.width - width) / 2, box.top + (box.height - height) / 2
    return Picture(x, y, width, height, bitmap)


def _watermark(look: Look, blank: Blank, top: float, bottom: float, ground: str) -> Iterator[Mark]:
    icons = (look.rules.drawn_icon(word) for word in (*look.tags(), look.component.kind))
    side = min(0.85 * (bottom - top), 0.45 * blank.box.width)
    shape = next((icon.shape for icon in icons if icon and icon.shape), None)
    if shape and side > 8 * blank.unit:
        drawing = watermark(shape, mixed(ground, INK, 0.1), ground)
        x, y = (blank.box.width - side) / 2, (top + bottom - side) / 2
        yield Placed(drawing, x, y, scale=side / SIDE)
