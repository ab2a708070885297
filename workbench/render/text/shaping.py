"""Turns a line of text in any script into glyphs, from left to right. Lengths are in ems."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from attrs import frozen

from ....dsl.diagnostics import is_control
from .fonts import Font, font_for, harfbuzz

# The room for a letter that no font has.
MISSING_WIDTH = 0.9
# Without these, most scripts set one glyph for each letter, which a PDF can hold as plain text.
_FEATURES = {"kern": False, "liga": False}


class Glyph(NamedTuple):
    number: int
    x: float
    y: float


@frozen
class Run:
    """A stretch of one script in one font, or in none."""

    text: str
    font: Font | None
    width: float
    glyphs: tuple[Glyph, ...] = ()
    # Whether its glyphs are simply those of its letters, side by side.
    plain: bool = False
    backwards: bool = False


def one_line(text: str) -> str:
    """Users' text without what XML forbids, or what would reorder the words around it."""
    kept = (letter for letter in text if letter.isspace() or not _is_unprintable(letter))
    return " ".join("".join(kept).split())


def width_of(text: str, bold: bool) -> float:
    return sum(run.width for run in runs_of(text, bold))


def missing_from(text: str) -> str:
    """The letters that no installed font has."""
    return "".join(run.text for run in runs_of(one_line(text), False) if run.font is None)


def reads_backwards(text: str) -> bool:
    return next(filter(None, map(_direction, text)), "L") == "R"


@lru_cache(maxsize=1 << 14)
def runs_of(text: str, bold: bool) -> tuple[Run, ...]:
    runs: list[tuple[int, Run]] = []
    marked = zip(text, _levels(text), _scripts(text), strict=True)
    for (level, _), group in groupby(marked, key=lambda mark: mark[1:]):
        stretch = "".join(letter for letter, _, _ in group)
        runs += [(level, _shaped(part, font, level)) for font, part in _by_font(stretch, bold)]
    for depth in (2, 1):
        groups = groupby(runs, key=lambda run, depth=depth: run[0] >= depth)
        runs = [run for deep, group in groups for run in list(group)[:: -1 if deep else 1]]
    return tuple(run for _, run in runs)


def _by_font(text: str, bold: bool) -> Iterator[tuple[Font | None, str]]:
    """One font for all the letters if there is one, so that a word does not change its looks."""
    main = font_for("".join(sorted(set(filter(str.isalpha, text)))), bold)

    def font_of(letter: str) -> Font | None:
        fits = main and (main.has(letter) or _is_unseen(letter))
        return main if fits else font_for("" if _is_unseen(letter) else letter, bold)

    return ((font, "".join(letters)) for font, letters in groupby(text, font_of))


def _shaped(text: str, font: Font | None, level: int) -> Run:
    if font is None:
        return Run(text, None, MISSING_WIDTH * len(text), backwards=level == 1)
    buffer = harfbuzz.Buffer()
    buffer.add_str(text)
    buffer.direction = "rtl" if level == 1 else "ltr"
    buffer.guess_segment_properties()
    harfbuzz.shape(font.shaper, buffer, _FEATURES)
    x, glyphs, plain = 0, list[Glyph](), level != 1
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        glyphs.append(Glyph(info.codepoint, (x + at.x_offset) / font.em, at.y_offset / font.em))
        usual = font.shaper.get_glyph_h_advance(info.codepoint)
        plain = plain and (at.x_offset, at.y_offset, at.x_advance) == (0, 0, usual)
        x += at.x_advance
    plain = plain and [glyph.number for glyph in glyphs] == list(map(font.glyph, text))
    return Run(text, font, x / font.em, tuple(glyphs), plain, level == 1)


def _levels(text: str) -> list[int]:
    """Unicode's bidirectional levels, without embeddings: 1 runs from right to left."""
    base = "R" if reads_backwards(text) else "L"
    sides, last = list[str | None](), base
    for letter in text:
        last = _direction(letter) or last
        follows = letter.isdigit() or unicodedata.bidirectional(letter) == "NSM"
        sides.append(last if follows else _direction(letter))
    levels, last = list[int](), base
    for index, letter in enumerate(text):
        last = sides[index] or last
        side = last if last == next(filter(None, sides[index:]), base) else base
        levels.append(1 if side == "R" and not letter.isdigit() else 2 * ("R" in (side, base)))
    return levels


def _scripts(text: str) -> Iterator[str]:
    """A letter's name begins with its script. Spaces and signs go with the letter before."""
    script = "LATIN"
    for letter in text:
        script = unicodedata.name(letter, "").partition(" ")[0] if letter.isalpha() else script
        yield script


def _direction(letter: str) -> str | None:
    return {"L": "L", "R": "R", "AL": "R"}.get(unicodedata.bidirectional(letter))


def _is_unseen(letter: str) -> bool:
    return unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f"


def _is_unprintable(letter: str) -> bool:
    return is_control(letter) or letter in "\ufffe\uffff"
