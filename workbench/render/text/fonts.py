"""Finds an installed font for any letter. ReportLab's own Vera serves where there is none."""

import os
import re
from functools import cache, lru_cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

# HarfBuzz is compiled and ships no type stubs.
harfbuzz: Any = import_module("uharfbuzz")

# The regular and the bold file of the families that suit small print, the best first.
_FAVOURITES = (
    ("notosans-regular", "notosans-bold"),
    ("segoeui", "segoeuib"),
    ("arial", "arial bold"),
    ("liberationsans-regular", "liberationsans-bold"),
    ("dejavusans", "dejavusans-bold"),
    ("vera", "verabd"),
)
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")


class Font:
    def __init__(self, path: Path) -> None:
        self.path = path
        face = harfbuzz.Face(harfbuzz.Blob.from_file_path(str(path)))
        self.family: str = face.get_name(harfbuzz.OTNameIdPredefined.FONT_FAMILY) or ""
        self.em: int = face.upem
        self.shaper: Any = harfbuzz.Font(face)
        self._has: dict[str, bool] = {}

    def glyph(self, letter: str) -> int | None:
        return self.shaper.get_nominal_glyph(ord(letter))

    def strokes(self, glyph: int) -> list[tuple[float, ...]]:
        """A glyph's path in font units: a move or a line has 2 numbers, a curve 6, a close 0."""
        pen = _Pen()
        self.shaper.draw_glyph_with_pen(glyph, pen)
        return pen.strokes

    def has(self, letter: str) -> bool:
        if letter not in self._has:
            # Colour emoji fonts list letters for which they hold only bitmaps.
            glyph = self.glyph(letter)
            self._has[letter] = bool(glyph and (letter.isspace() or self.strokes(glyph)))
        return self._has[letter]


class _Pen:
    """Takes the calls of fontTools' pen protocol, and makes every curve a cubic."""

    def __init__(self) -> None:
        self.strokes: list[tuple[float, ...]] = []

    def lineTo(self, point: tuple[float, float]) -> None:
        self.strokes.append(point)

    moveTo = lineTo

    def curveTo(self, *points: tuple[float, float]) -> None:
        self.strokes.append(tuple(number for point in points for number in point))

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:
        x, y = control
        *_, from_x, from_y = self.strokes[-1]
        first = (from_x + 2 * x) / 3, (from_y + 2 * y) / 3
        self.curveTo(first, ((end[0] + 2 * x) / 3, (end[1] + 2 * y) / 3), end)

    def closePath(self) -> None:
        self.strokes.append(())


def font_folders() -> list[Path]:
    """Where Linux, macOS and Windows keep fonts, unless LUDEX_FONTS names other folders."""
    if (chosen := os.environ.get("LUDEX_FONTS")) is not None:
        return [Path(folder) for folder in chosen.split(os.pathsep) if folder]
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    folders = (
        *("~/.fonts", "~/.local/share/fonts", "$XDG_DATA_HOME/fonts"),
        *(f"{folder}/fonts" for folder in shared),
        *("~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"),
        *("$WINDIR/Fonts", "$LOCALAPPDATA/Microsoft/Windows/Fonts"),
    )
    return [Path(os.path.expandvars(os.path.expanduser(folder))) for folder in folders]  # noqa: PTH111


def vera(bold: bool = False) -> Path:
    return Path(str(files("reportlab") / "fonts" / ("VeraBd.ttf" if bold else "Vera.ttf")))


@lru_cache(maxsize=4096)
def font_for(letters: str, bold: bool) -> Font | None:
    """The best font that has all these letters."""
    fonts = filter(None, map(_opened, _ranked(bold)))
    return next((font for font in fonts if all(map(font.has, letters))), None)


@cache
def _ranked(bold: bool) -> list[Path]:
    favourites = [pair[bold] for pair in _FAVOURITES]

    def rank(path: Path) -> tuple[object, ...]:
        name = path.stem.lower()
        return (
            favourites.index(name) if name in favourites else len(favourites),
            bool(re.search("italic|oblique|mono|thin|light", name)),
            "sans" not in name,
            ("bold" in name) != bold,
            len(name),
            path,
        )

    found = [
        Path(parent, name)
        for folder in font_folders()
        for parent, _, names in os.walk(folder)
        for name in names
        # macOS's Last Resort has a box for every letter.
        if name.lower().endswith(_SUFFIXES) and not name.lower().startswith("lastresort")
    ]
    return sorted([*found, vera(bold)], key=rank)


@cache
def _opened(path: Path) -> Font | None:
    try:
        return Font(path) if path.is_file() else None
    except (harfbuzz.HarfBuzzError, OSError, UnicodeError):
        return None
