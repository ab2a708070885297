"""Reads .ods files: the values that their cells show.

The libraries that read them do not say which rows are hidden, merged or in error.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from ..modules.files import TooLarge, Unreadable
from .grid import CELLS, DATE, UNSAVED, Allowance, Content, Sheet, Spans, unmerged

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}"
    for part in ("office", "style", "table", "text")
)
_EMPTY: Content = ("", None)
_MOST_SPACES = 100


def read_opendocument(content: bytes) -> Iterator[Sheet]:
    root, allowance = fromstring(content), Allowance()
    tables = root.findall(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table")
    if not tables:
        raise Unreadable("it is an OpenDocument file, but no spreadsheet")
    hidden_styles = {
        style.get(f"{_STYLE}name")
        for style in root.iter(f"{_STYLE}style")
        if style.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None
    }
    for table in tables:
        name, hidden, spans = table.get(f"{_TABLE}name", ""), set[int](), Spans()
        rows = tuple(allowance.rows_of(name, unmerged(_lines(table, hidden, spans), spans)))
        is_hidden = table.get(f"{_TABLE}style-name") in hidden_styles
        yield Sheet(name, rows, is_hidden, frozenset(hidden))


def _lines(table: Element, hidden: set[int], spans: Spans) -> Iterator[list[Content]]:
    """Notes each hidden row and merged cell before it gives that line."""
    given = number = 0
    for row in table.iter(f"{_TABLE}table-row"):
        line = _line(row, number + 1, spans)
        first, number = number + 1, number + _count(row, "rows-repeated")
        # Empty rows are written out to the end of the grid, so they wait for one that is filled.
        while line and given < number:
            given += 1
            if given >= first and row.get(f"{_TABLE}visibility", "visible") != "visible":
                hidden.add(given)
            yield list(line) if given >= first else []


def _line(row: Element, number: int, spans: Spans) -> list[Content]:
    line: list[Content] = []
    width = 0
    for cell in row:
        content = _content(cell) if cell.tag == f"{_TABLE}table-cell" else _EMPTY
        start, width = width, width + _count(cell, "columns-repeated")
        if content != _EMPTY:
            if width > CELLS:
                raise TooLarge(f"it has more than {CELLS:,} cells")
            line += [_EMPTY] * (start - len(line)) + [content] * (width - start)
            if (height := _count(cell, "rows-spanned")) > 1:
                spans.setdefault(number, {})[start] = number + height - 1
    return line


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", "1")))


def _content(cell: Element) -> Content:
    paragraphs = cell.findall(f"{_TEXT}p")
    shown = "\n".join("".join(_pieces(paragraph)) for paragraph in paragraphs)
    match cell.get(f"{_OFFICE}value-type"):
        case "float" | "currency" | "percentage" if not shown.startswith(("#", "Err:")):
            return f"{float(cell.get(f'{_OFFICE}value', '')):.15g}", None
        case "boolean":
            return cell.get(f"{_OFFICE}boolean-value", shown), None
        case "date" | "time":
            return shown or cell.get(f"{_OFFICE}date-value", "a date"), DATE
        case None if not paragraphs and (formula := cell.get(f"{_TABLE}formula")):
            return formula, UNSAVED
        case _ if shown.startswith("Err:") and cell.get(f"{_TABLE}formula"):
            return "#ERROR!", None
        case _:
            return shown or cell.get(f"{_OFFICE}string-value", ""), None


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag == f"{_TEXT}s":
            yield " " * min(int(child.get(f"{_TEXT}c", "1")), _MOST_SPACES)
        elif child.tag in (f"{_TEXT}line-break", f"{_TEXT}tab"):
            yield "\t" if child.tag.endswith("tab") else "\n"
        else:
            yield from _pieces(child)
        yield child.tail or ""
