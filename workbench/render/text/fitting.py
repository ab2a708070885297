"""Pours paragraphs into an outline of any shape, as large as they will go."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from attrs import evolve, frozen

from ..drawing import INK, Drawing, Mark, Outline, Placed, Text, letters_in
from ..geometry import Box, bounds, crossings
from .shaping import one_line, reads_backwards, width_of

# About 4.3 points: the least that a home printer keeps legible.
SMALLEST = 1.5
# The least that a player reads across a table without picking the piece up.
LEGIBLE = 2.0
_LEADING = 1.22
_FINEST_ROW, _MOST_ROWS = 0.25, 600
_STARTS = 24
_ENDLESS = 1e6
_SPLIT_BELOW = 0.55
# More letters than the largest face holds, so that a huge text costs no more than a long one.
MOST_LETTERS = 4_000
# Chinese and Japanese break between any two letters, but not before their punctuation.
_WIDE = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_IDEOGRAPH = f"[{_WIDE}][\u3001\u3002\u30fc\uff01-\uff1f]*"
# An amount stays on one line with what it counts, and a last number with the word before.
_WORD = re.compile(f"(?:{_IDEOGRAPH}|(?:[-+]?[0-9]+ )?[^ {_WIDE}]+(?: [-+]?[0-9]+[.]$)?) ?")
# While a paragraph is broken into lines, a letter of private use stands for each drawing.
_FIRST_STAND_IN = 0x100000
_STAND_IN = re.compile("([\U00100000-\U0010ffff])")

# A drawing among the words is measured in ems.
Parts = tuple[str | Drawing, ...]


@frozen
class Paragraph:
    text: str | Parts
    size: float
    bold: bool = False
    colour: str = INK
    # The space above it, in its own lines.
    gap: float = 0


@frozen
class Block:
    marks: tuple[Mark, ...]
    bottom: float
    # Its size, as a part of the size that was asked for.
    scale: float = 1
    whole: bool = True

    @property
    def least(self) -> float:
        """The size of its smallest letters."""
        return min((size for _, size in letters_in(self.marks)), default=math.inf)


@frozen
class _Copy:
    """A paragraph as one string, ready to be measured."""

    style: Paragraph
    text: str
    drawings: tuple[Drawing, ...]

    @classmethod
    def of(cls, paragraph: Paragraph) -> "_Copy":
        parts = [paragraph.text] if isinstance(paragraph.text, str) else paragraph.text
        text, drawings = "", list[Drawing]()
        for part in parts[:MOST_LETTERS]:
            if isinstance(part, str):
                text += _STAND_IN.sub("\ufffd", part[:MOST_LETTERS])
            else:
                text += chr(_FIRST_STAND_IN + len(drawings))
                drawings.append(part)
        return cls(paragraph, one_line(text[:MOST_LETTERS]), tuple(drawings))

    def parts(self, text: str) -> list[str | Drawing]:
        if not self.drawings:
            return [text]
        return [
            self.drawings[ord(part) - _FIRST_STAND_IN] if place % 2 else part
            for place, part in enumerate(_STAND_IN.split(text))
            if part
        ]

    def width(self, text: str) -> float:
        bold = self.style.bold
        return sum(width_of(x, bold) if isinstance(x, str) else x.width for x in self.parts(text))

    def leading(self, text: str) -> float:
        heights = (part.height + 0.15 for part in self.parts(text) if isinstance(part, Drawing))
        return max([_LEADING, *heights])

    def set(self, text: str, x: float, middle: float, size: float) -> Iterator[Mark]:
        style = self.style
        for part in self.parts(text)[:: -1 if reads_backwards(_STAND_IN.sub("", text)) else 1]:
            if isinstance(part, Drawing):
                yield Placed(part, x, middle - size * part.height / 2, scale=size)
                x += size * part.width
                continue
            # SVG would stretch a line over the spaces at its ends.
            spaces = (part.endswith if reads_backwards(part) else part.startswith)(" ")
            left = x + spaces * size * width_of(" ", style.bold)
            if words := part.strip():
                yield Text(left, middle + 0.34 * size, words, size, style.bold, style.colour)
            x += size * width_of(part, style.bold)


@frozen(eq=False)
class Room:
    """The widest free stretch of an outline at each height."""

    rows: tuple[tuple[float, float], ...]
    step: float
    # Teeth and tips above and below these are too narrow to write in.
    top: float
    bottom: float

    def across(self, top: float, bottom: float) -> tuple[float, float]:
        rows = self.rows[max(0, int(top / self.step)) : math.ceil(bottom / self.step)] or [(0, 0)]
        return max(left for left, _ in rows), min(right for _, right in rows)


@lru_cache(maxsize=256)
def room_in(outline: Outline, margin: float, taken: tuple[Box, ...] = ()) -> Room:
    """The outline lies at the origin."""
    height = bounds(outline).bottom
    step = max(_FINEST_ROW, height / _MOST_ROWS)
    heights = [(row + 0.5) * step for row in range(math.ceil(height / step))]
    open_rows = [crossings(outline, y) for y in heights]
    widths = [max((right - left for left, right in row), default=0) for row in open_rows]
    wide = [y for y, width in zip(heights, widths, strict=True) if width >= 0.45 * max(widths)]
    rows: list[tuple[float, float]] = []
    for y, row in zip(heights, open_rows, strict=True):
        free = [(left + margin, right - margin) for left, right in row]
        for box in (box for box in taken if box.top <= y <= box.bottom):
            before = [(left, min(right, box.left)) for left, right in free]
            free = [*before, *((max(left, box.right), right) for left, right in free)]
        rows.append(max(free, key=lambda stretch: stretch[1] - stretch[0], default=(0, 0)))
    return Room(tuple(rows), step, wide[0] + 0.8 * margin, wide[-1] - 0.8 * margin)


def centred(paragraphs: Sequence[Paragraph], room: Room, top: float, bottom: float) -> Block:
    """As large as will fit, and as near the middle as the outline allows.

    A long word is split before it gets tiny. What does not fit at the least size is cut off.
    """
    copies = [copy for copy in map(_Copy.of, paragraphs) if copy.text]
    largest, scale = max((copy.style.size for copy in copies), default=0), 1.0
    # Where the outline is not square, a line's width depends on where it starts.
    starts = [top + (bottom - top) * step / _STARTS for step in range(_STARTS // 2 + 1)]
    while largest * scale > SMALLEST:
        split = scale < _SPLIT_BELOW
        blocks = {y: _poured(copies, room, y, bottom, scale, split) for y in starts}
        if fitting := [(y, block) for y, block in blocks.items() if block.whole]:
            return min(fitting, key=lambda fit: abs(fit[0] - top - (bottom - fit[1].bottom)))[1]
        scale *= 0.93
    block = _poured(copies, room, top, bottom, scale, split=True)
    if block.whole or not (block.marks and isinstance(last := block.marks[-1], Text)):
        return block
    return evolve(block, marks=(*block.marks[:-1], evolve(last, text=last.text[:-3] + "…")))


def ragged(paragraph: Paragraph, width: float) -> Drawing:
    """A paragraph of a page: at its own size, flush with the side that it is read from."""
    room = Room(((0, width),), _ENDLESS, 0, _ENDLESS)
    copy = _Copy.of(paragraph)
    side = float(reads_backwards(_STAND_IN.sub("", copy.text)))
    block = _poured([copy], room, 0, _ENDLESS, 1, split=True, side=side)
    return Drawing(width, block.bottom, block.marks)


def label(
    text: str, x: float, y: float, size: float, width: float, bold: bool = False, colour: str = INK
) -> Text:
    """One line with its middle at (x, y), made smaller if it would be wider than `width`."""
    text = one_line(text[:200])
    size = min(size, width / max(width_of(text, bold), 0.1))
    return Text(x - size * width_of(text, bold) / 2, y + 0.35 * size, text, size, bold, colour)


def _poured(
    copies: Sequence[_Copy],
    room: Room,
    y: float,
    bottom: float,
    scale: float,
    split: bool,
    side: float = 0.5,
) -> Block:
    marks: list[Mark] = []
    # Small print stays legible for as long as the large does.
    least = max(SMALLEST, min(LEGIBLE, scale * max((x.style.size for x in copies), default=0)))
    for copy in copies:
        size, words = max(least, copy.style.size * scale), _WORD.findall(copy.text)
        y += copy.style.gap * size if marks else 0
        while words:
            height = size * copy.leading("".join(words))
            left, right = room.across(y, y + height)
            ems = (right - left) / size
            if split and copy.width(words[0].rstrip()) > ems:
                words[:1] = _letters(words[0])
            count = _how_many_fit(words, copy, ems)
            # A short last word is given company, unless the line ends well as it is.
            if side and count == len(words) - 1 > 2 and words[-2].rstrip()[-1] not in ":;":
                count -= _how_many_fit(words[-2:], copy, 0.7 * ems) == 2
            text = "".join(words[:count]).rstrip()
            height = size * copy.leading(text)
            if y + height > bottom or (count == 0 and not split):
                return Block(tuple(marks), y, scale, whole=False)
            if count == 0:
                y += 2 * room.step
                continue
            x = left + side * (right - left - size * copy.width(text))
            marks += copy.set(text, x, y + height / 2, size)
            y, words = y + height, words[count:]
    return Block(tuple(marks), y, scale)


def _how_many_fit(words: Sequence[str], copy: _Copy, ems: float) -> int:
    for count, word in enumerate(words):
        if copy.width(word.rstrip()) > ems:
            return count
        ems -= copy.width(word)
    return len(words)


def _letters(word: str) -> Iterator[str]:
    """Each letter, with its accents."""
    start = 0
    for index, letter in enumerate(word[1:], 1):
        if not unicodedata.category(letter).startswith("M"):
            yield word[start:index]
            start = index
    yield word[start:]
