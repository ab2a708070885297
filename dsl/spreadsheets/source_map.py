"""The rules text that stands for a spreadsheet, and the cell behind each part of it."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from attrs import Factory, define, field, frozen

from ..source import Source
from .account import SheetAccount
from .grid import Cell

_ASIDE = "  #| "
_LONGEST_ASIDE = 100


@frozen
class Place:
    """The text from `start` to `end` was written for this cell."""

    start: int
    end: int
    cell: Cell
    heading: str
    # Whether the cell stands under a field's heading, and so may hold only that field.
    is_field: bool = False


@frozen(eq=False)
class SpreadsheetSource(Source):
    """Its lines and columns are the spreadsheet's rows and columns."""

    places: tuple[Place, ...] = field(default=(), repr=False)
    account: tuple[SheetAccount, ...] = field(default=(), repr=False)

    editable: ClassVar[bool] = False

    def place_at(self, offset: int) -> Place:
        after = bisect_right(self.places, offset, key=lambda place: place.start)
        return self.places[max(0, after - 1)]

    def excerpt(self, offset: int) -> tuple[str, int]:
        line, start = super().excerpt(offset)
        shown = line.removeprefix(_ASIDE).lstrip()
        return shown, max(0, start - (len(line) - len(shown)))

    def position(self, offset: int) -> tuple[int, int]:
        cell = self.place_at(offset).cell
        return cell.row, cell.column

    def line(self, number: int) -> str:
        """No line of a spreadsheet is text that a person wrote."""
        return ""

    def place(self, offset: int) -> str:
        place = self.place_at(offset)
        cell = place.cell
        sheet = f', sheet "{cell.sheet}"' if cell.sheet else ""
        heading = f" ({place.heading})" if place.heading else ""
        return f"{self.name}{sheet}, row {cell.row}, column {cell.letters}{heading}"

    def place_as_json(self, offset: int) -> dict[str, object]:
        place = self.place_at(offset)
        cell = place.cell
        return super().place_as_json(offset) | {
            "sheet": cell.sheet or None,
            "row": cell.row,
            "cell": f"{cell.letters}{cell.row}",
            "heading": place.heading or None,
        }


@frozen
class Mistake:
    """A diagnostic whose source is still being written."""

    place: Place
    code: str
    message: str
    help: str | None
    warning: bool


@define
class Draft:
    """A SpreadsheetSource in the making."""

    parts: list[str] = Factory(list[str])
    places: list[Place] = Factory(list[Place])
    mistakes: list[Mistake] = Factory(list[Mistake])
    length: int = 0

    def write(
        self, text: str, cell: Cell, heading: str = "", is_field: bool = False, end: str = "\n"
    ) -> Place:
        self.places.append(Place(self.length, self.length + len(text), cell, heading, is_field))
        self.parts.append(text + end)
        self.length += len(text) + len(end)
        return self.places[-1]

    def refuse(
        self,
        cell: Cell,
        heading: str,
        code: str,
        message: str,
        help: str | None = None,
        warning: bool = False,
    ) -> None:
        """Reports a cell. It is written as a comment, which gives the message a line to show."""
        line = self.write(_ASIDE + " ".join(cell.text[:_LONGEST_ASIDE].split()), cell, heading)
        place = Place(line.start + len(_ASIDE), line.end, cell, heading)
        self.mistakes.append(Mistake(place, code, message, help, warning))

    def warn(self, cell: Cell, code: str, message: str, help: str) -> None:
        self.refuse(cell, "", code, message, help, warning=True)

    def finish(self, name: str, path: Path, account: Sequence[SheetAccount]) -> SpreadsheetSource:
        places = self.places or [Place(0, 0, Cell("", 1, 1), "")]
        return SpreadsheetSource(name, "".join(self.parts), path, tuple(places), tuple(account))
