"""Pages as CSV or as a workbook. In both, text stays text."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.spreadsheets.cells import guarded
from .rows import Page, Value

# Excel's own limits.
_CELL_LENGTH = 32_767
_TITLE_LENGTH = 31
_WIDEST_COLUMN = 60


def as_csv(page: Page, separator: str) -> bytes:
    text = io.StringIO()
    rows = ([guarded(v) if isinstance(v, str) else v for v in row] for row in page.rows)
    csv.writer(text, delimiter=separator).writerows(rows)
    # Excel needs the mark to read accents. Other programs may trip on it, so plain text has none.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def as_workbook(pages: Sequence[Page]) -> bytes:
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for page in pages:
        _fill(workbook.create_sheet(page.title[:_TITLE_LENGTH]), page)
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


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
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if isinstance(value, int):
        cell.value = value
    elif len(value) >= _CELL_LENGTH or ILLEGAL_CHARACTERS_RE.search(value):
        message = f'the text of "{name}" is too long for a workbook, or holds a control character'
        raise LudexError(Diagnostic("unwritable-file", message, help="export it to .csv"))
    elif value:
        # Here the cell's type keeps it text, and only an apostrophe of its own needs another.
        cell.value = guarded(value) if value.startswith("'") else value
        cell.data_type = "s"
        cell.quotePrefix = guarded(value) != value
