"""Pours paragraphs into an outline of any shape, as large as they will go."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from attrs import evolve, frozen

from ..drawing import INK, Outline, Text
from ..geometry import Box, bounds, crossings
from .shaping import one_line, width_of

# About 4.3 points: the least that a home printer keeps legible.
SMALLEST = 1.5
_LEADING = 1.22
_FINEST_ROW, _MOST_ROWS = 0.25, 600
_STARTS = 24
_SPLIT_BELOW = 0.55
# More letters than the largest face holds, so that a huge text costs no more than a long one.
_MOST_LETTERS = 4_000
# Chinese and Japanese break between any two letters, but not before their punctuation.
_WIDE = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_IDEOGRAPH = f"[{_WIDE}][\u3001\u3002\u30fc\uff01-\uff1f]*"
# An amount stays on one line with what it counts, and a last number with the word before.
_WORD = re.compile(f"(?:{_IDEOGRAPH}|(?:[-+]?[0-9]+ )?[^ {_WIDE}]+(?: [-+]?[0-9]+[.]$)?) ?")


@frozen
class Paragraph:
    text: str
    size: float
    bold: bool = False
    colour: str = INK
    # The space above it, in its own lines.
    gap: float = 0


@frozen
class Block:
    lines: tuple[Text, ...]
    bottom: float
    # Its size, as a part of the size that was asked for.
    scale: float = 1
    whole: bool = True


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
    paragraphs = [evolve(p, text=one_line(p.text[:_MOST_LETTERS])) for p in paragraphs]
    largest, scale = max((paragraph.size for paragraph in paragraphs), default=0), 1.0
    # Where the outline is not square, a line's width depends on where it starts.
    starts = [top + (bottom - top) * step / _STARTS for step in range(_STARTS // 2 + 1)]
    while largest * scale > SMALLEST:
        split = scale < _SPLIT_BELOW
        blocks = {y: _poured(paragraphs, room, y, bottom, scale, split) for y in starts}
        if fitting := [(y, block) for y, block in blocks.items() if block.whole]:
            return min(fitting, key=lambda fit: abs(fit[0] - top - (bottom - fit[1].bottom)))[1]
        scale *= 0.93
    block = _poured(paragraphs, room, top, bottom, scale, split=True)
    if block.whole or not block.lines:
        return block
    *lines, last = block.lines
    return evolve(block, lines=(*lines, evolve(last, text=last.text[:-3] + "…")))


def label(
    text: str, x: float, y: float, size: float, width: float, bold: bool = False, colour: str = INK
) -> Text:
    """One line with its middle at (x, y), made smaller if it would be wider than `width`."""
    text = one_line(text[:200])
    size = min(size, width / max(width_of(text, bold), 0.1))
    return Text(x - size * width_of(text, bold) / 2, y + 0.35 * size, text, size, bold, colour)


def _poured(
    paragraphs: Sequence[Paragraph], room: Room, y: float, bottom: float, scale: float, split: bool
) -> Block:
    lines: list[Text] = []
    for paragraph in paragraphs:
        size, bold = max(SMALLEST, paragraph.size * scale), paragraph.bold
        words = _WORD.findall(paragraph.text)
        y += paragraph.gap * size if lines else 0
        while words:
            if y + _LEADING * size > bottom:
                return Block(tuple(lines), y, scale, whole=False)
            left, right = room.across(y, y + _LEADING * size)
            ems = (right - left) / size
            if split and width_of(words[0].rstrip(), bold) > ems:
                words[:1] = _letters(words[0])
            count = _how_many_fit(words, bold, ems)
            # A short last word is given company, unless the line ends well as it is.
            if count == len(words) - 1 > 2 and words[-2].rstrip()[-1] not in ":;":
                count -= _how_many_fit(words[-2:], bold, 0.7 * ems) == 2
            if count == 0 and not split:
                return Block(tuple(lines), y, scale, whole=False)
            if count == 0:
                y += 2 * room.step
                continue
            text, words = "".join(words[:count]).rstrip(), words[count:]
            x = (left + right - size * width_of(text, bold)) / 2
            lines.append(Text(x, y + 0.95 * size, text, size, bold, paragraph.colour))
            y += _LEADING * size
    return Block(tuple(lines), y, scale)


def _how_many_fit(words: Sequence[str], bold: bool, ems: float) -> int:
    for count, word in enumerate(words):
        if width_of(word.rstrip(), bold) > ems:
            return count
        ems -= width_of(word, bold)
    return len(words)


def _letters(word: str) -> Iterator[str]:
    """Each letter, with its accents."""
    start = 0
    for index, letter in enumerate(word[1:], 1):
        if not unicodedata.category(letter).startswith("M"):
            yield word[start:index]
            start = index
    yield word[start:]
