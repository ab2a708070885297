"""Pages as CSV or as a workbook. In both, text stays text."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.spreadsheets.cells import guarded
from .rows import Page, Value

# Excel's own limits.
_CELL_LENGTH = 32_767
_TITLE_LENGTH = 31
_WIDEST_COLUMN = 60
# XML cannot hold these two, and Excel reads `_x0041_` as "A" unless its underscore is escaped.
_NEEDS_ESCAPE = re.compile("[\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def as_csv(page: Page, separator: str, for_programs: bool = False) -> bytes:
    text, guard = io.StringIO(), _guarded_unseen if for_programs else guarded
    rows = ([guard(v) if isinstance(v, str) else v for v in row] for row in page.rows)
    csv.writer(text, delimiter=separator).writerows(rows)
    # Excel needs the mark to read accents. Other programs take it for part of the first heading.
    is_marked = not (for_programs or text.getvalue().isascii())
    return text.getvalue().encode("utf-8-sig" if is_marked else "utf-8")


def _guarded_unseen(text: str) -> str:
    """A tab keeps a spreadsheet from running a cell too, and a layout program trims it off."""
    return f"\t{text}" if guarded(text) != text and not text.startswith("'") else guarded(text)


def as_workbook(pages: Sequence[Page]) -> bytes:
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for page in pages:
        _fill(workbook.create_sheet(_title(page.title, workbook.sheetnames)), page)
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def _title(wanted: str, others: Sequence[str]) -> str:
    """Excel tells no case apart in the names of sheets, and keeps "History" for itself."""
    taken = {"history", *(other.casefold() for other in others)}
    units = (wanted or "Sheet").encode("utf-16-le")
    ends = ["", *(f" ({number})" for number in range(2, len(taken) + 2))]
    titles = (
        units[: 2 * (_TITLE_LENGTH - len(end))].decode("utf-16-le", "ignore") + end for end in ends
    )
    return next(title for title in titles if title.casefold() not in taken)


def _fill(sheet: Any, page: Page) -> None:
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    wrapped, bold = Alignment(vertical="top", wrap_text=True), Font(bold=True)
    for column, values in enumerate(zip(*page.rows, strict=True), 1):
        # In a column of text, what a designer types next is not taken for a formula or a date.
        is_text = not any(isinstance(value, int) for value in values)
        for row, value in enumerate(values, 1):
            cell = sheet.cell(row, column)
            cell.alignment, cell.number_format = wrapped, "@" if is_text else "General"
            _put(cell, value, page.rows[row - 1][0])
        sheet.cell(1, column).font = bold
        widest = max(len(line) for value in values for line in str(value).split("\n"))
        sheet.column_dimensions[get_column_letter(column)].width = min(widest + 3, _WIDEST_COLUMN)
    sheet.freeze_panes = "B2"


def _put(cell: Any, value: Value, name: Value) -> None:
    if isinstance(value, int):
        cell.value = value
    elif value:
        cell.value = workbook_text(value, name)
        cell.data_type = "s"
        cell.quotePrefix = guarded(value) != value


def workbook_text(value: str, name: Value) -> str:
    """As a cell of the row of that name holds it. Raises LudexError."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if len(value) >= _CELL_LENGTH or ILLEGAL_CHARACTERS_RE.search(value):
        message = f'the text of "{name}" is too long for a workbook, or holds a control character'
        raise LudexError(Diagnostic("unwritable-file", message, help="export it to .csv"))
    # Here the cell's type keeps it text, and only an apostrophe of its own needs another.
    text = guarded(value) if value.startswith("'") else value
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
