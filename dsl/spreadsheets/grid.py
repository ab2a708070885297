"""The cells of a spreadsheet, as text, whichever format they came in."""

from collections.abc import Iterable, Iterator
from string import ascii_uppercase

from attrs import frozen

from ..modules.files import TooLarge
from ..source import tidy

ROWS = 50_000
CELLS = 2_000_000
CHARACTERS = 5_000_000

# A cell's text and its fault.
Content = tuple[str, str | None]
DATE = "a date or a time"
UNSAVED = "a formula that was saved without its result"
# Merged cells: by their first row, then by their column from 0, their last row.
Spans = dict[int, dict[int, int]]


class BadCell(Exception):
    """A cell cannot be what its column holds. Whoever catches this knows which cell it is."""

    def __init__(self, code: str, message: str, help: str) -> None:
        self.code, self.message, self.help = code, message, help


@frozen
class Cell:
    # Empty in a CSV file, which has no sheets.
    sheet: str
    row: int
    column: int
    text: str = ""
    # What the spreadsheet holds here in place of a value, such as "a date".
    fault: str | None = None

    @property
    def letters(self) -> str:
        """The column as a spreadsheet names it: A, B ... Z, AA."""
        letters, number = "", self.column
        while number:
            number, letter = divmod(number - 1, len(ascii_uppercase))
            letters = ascii_uppercase[letter] + letters
        return letters


@frozen(eq=False)
class Row:
    sheet: str
    number: int
    # Those that hold something, by column.
    cells: dict[int, Cell]
    # How many were written, the empty ones included.
    width: int

    @property
    def first(self) -> Cell:
        return next(iter(self.cells.values()))

    def __getitem__(self, column: int) -> Cell:
        return self.cells.get(column) or Cell(self.sheet, self.number, column)


@frozen(eq=False)
class Sheet:
    name: str
    # Without the empty ones.
    rows: tuple[Row, ...]
    is_hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    # That of a CSV file, if it had to be guessed.
    guessed_encoding: str | None = None

    @property
    def size(self) -> int:
        return sum(len(cell.text) for row in self.rows for cell in row.cells.values())


class Allowance:
    """Counts what a spreadsheet has held so far, to stop at a limit and not after it."""

    def __init__(self) -> None:
        self.rows = self.cells = self.characters = 0

    def rows_of(self, sheet: str, lines: Iterable[list[Content]]) -> Iterator[Row]:
        """The rows that hold something."""
        for number, line in enumerate(lines, 1):
            self.cells += len(line) + 1
            self.characters += sum(len(text) for text, _ in line)
            self._enforce()
            tidied = ((tidy(text).strip() if text else "", fault) for text, fault in line)
            cells = {
                column: Cell(sheet, number, column, text, fault)
                for column, (text, fault) in enumerate(tidied, 1)
                if text
            }
            if cells:
                self.rows += 1
                yield Row(sheet, number, cells, len(line))

    def _enforce(self) -> None:
        for used, limit, what in (
            (self.rows, ROWS, "rows"),
            (self.cells, CELLS, "cells"),
            (self.characters, CHARACTERS, "characters"),
        ):
            if used > limit:
                raise TooLarge(f"it has more than {limit:,} {what}")


def unmerged(lines: Iterable[list[Content]], spans: Spans) -> Iterator[list[Content]]:
    """A cell that is merged down a column speaks for each of its rows."""
    carried: dict[int, tuple[int, Content]] = {}
    for number, line in enumerate(lines, 1):
        if any(text for text, _ in line):
            carried = {at: held for at, held in carried.items() if held[0] >= number}
            line += [("", None)] * (max(carried, default=-1) + 1 - len(line))
            for at, (_, content) in carried.items():
                line[at] = content
        for at, bottom in spans.get(number, {}).items():
            if at < len(line):
                carried[at] = bottom, line[at]
        yield line
