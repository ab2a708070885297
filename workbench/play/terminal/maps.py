"""Zones that have a shape, drawn in characters: tableaux and hexes."""

import textwrap
from collections.abc import Iterator
from itertools import pairwise

from rich.cells import cell_len
from rich.color import Color, ColorParseError
from rich.style import Style
from rich.text import Text

from ....dsl.diagnostics import printable
from ....interpreter.queries import Cell
from ..labels import Face
from ..view import Slot, Zone

_PLAIN, _DIM, _BOLD = Style(), Style(dim=True), Style(bold=True)
_HEX = (
    "  _________",
    " /         \\",
    "/           \\",
    "\\           /",
    " \\_________/",
)
_ACROSS, _DOWN = 11, 2
_HALF_A_PIECE = range(5, 10)
# Pieces may lie a thousand million cells apart.
_WIDEST_GAP = 500


class Canvas:
    """Characters at any column and line. A wide one takes two columns."""

    def __init__(self) -> None:
        self._letters: dict[int, dict[int, tuple[str, Style]]] = {}

    def write(self, x: int, y: int, text: str, style: Style = _PLAIN) -> None:
        line = self._letters.setdefault(y, {})
        for letter in printable(text):
            width = cell_len(letter)
            if width == 0 and x - 1 in line:
                line[x - 1] = line[x - 1][0] + letter, style
            elif letter != " ":
                line |= {x + n: ("" if n else letter, style) for n in range(width)}
            x += width

    def centre(self, x: int, y: int, width: int, text: str, style: Style = _PLAIN) -> None:
        fitted = Text(printable(text))
        if fitted.cell_len > width:
            # A full stop, since a terminal that is not UTF-8 has no ellipsis.
            fitted.truncate(width - 1)
            fitted.append(".")
        self.write(x + (width - fitted.cell_len) // 2, y, fitted.plain, style)

    def lines(self) -> Iterator[Text]:
        filled = {y: line for y, line in self._letters.items() if line}
        left = min((min(line) for line in filled.values()), default=0)
        for y in sorted(filled):
            line = Text("  ")
            for before, x in pairwise([left - 1, *sorted(filled[y])]):
                line.append(" " * min(x - before - 1, _WIDEST_GAP))
                line.append(*filled[y][x])
            yield line


def style_of(face: Face) -> Style:
    try:
        return Style(color=Color.parse(face.colour), bold=True)
    except ColorParseError:
        return _BOLD


def tableau(zone: Zone, width: int) -> Iterator[Text]:
    across = max(slot.column for slot in zone.slots) + 2
    half = min(max((width - 2) // across, _HALF_A_PIECE[0]), _HALF_A_PIECE[-1])
    canvas, inner = Canvas(), 2 * half - 2
    for slot in zone.slots:
        x, y = slot.column * half, 2 * slot.row
        if not slot.filled:
            continue
        for line in (y, y + 1):
            canvas.write(x, line, f"[{' ' * inner}]", _DIM if slot.covered else _BOLD)
            canvas.write(x + 1, line, "" if slot.face else "/" * inner, _DIM)
        canvas.write(x + 1 + inner, y, "+" * bool(slot.carried), _BOLD)
        if face := slot.face:
            canvas.centre(x + 1, y, inner, face.name, style_of(face))
            canvas.centre(x + 1, y + 1, inner, " ".join([slot.place, *face.tags[:1]]), _DIM)
    return canvas.lines()


def hexes(zone: Zone) -> Iterator[Text]:
    canvas = Canvas()
    for x, y in (_corner(cell) for slot in zone.slots for cell in slot.cells):
        for down, line in enumerate(_HEX):
            canvas.write(x, y + down, line, _DIM)
    for cell in zone.free:
        x, y = _corner(cell)
        canvas.centre(x + 1, y + 2, _ACROSS, _coordinates(cell), _DIM)
    for slot in zone.slots:
        for cell in slot.cells:
            _label(canvas, cell, slot)
    return canvas.lines()


def _label(canvas: Canvas, cell: Cell, slot: Slot) -> None:
    (x, y), face = _corner(cell), slot.face
    signs = "*" * bool(slot.marks) + "+" * bool(slot.carried)
    canvas.centre(x + 2, y + 1, _ACROSS - 2, _coordinates(cell) + signs, _DIM)
    if face:
        first, *rest = textwrap.wrap(face.name, _ACROSS) or [""]
        canvas.centre(x + 1, y + 2, _ACROSS, first, style_of(face))
        canvas.centre(x + 1, y + 3, _ACROSS, " ".join(rest), style_of(face))
        canvas.centre(x + 2, y + 4, _ACROSS - 2, "".join(face.tags[:1]), _DIM)


def _corner(cell: Cell) -> tuple[int, int]:
    q, r = cell
    return _ACROSS * q, _DOWN * (2 * r + q)


def _coordinates(cell: Cell) -> str:
    return "({}, {})".format(*cell)
