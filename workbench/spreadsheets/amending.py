"""Writes some cells of a spreadsheet that somebody else has saved, and leaves all else as it is."""

import csv
import io
import posixpath
from collections.abc import Iterator, Sequence
from xml.dom.minidom import Document, Element, parseString
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZipFile

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.encoding.decoding import decoded
from ...dsl.spreadsheets.cells import guarded
from ...dsl.spreadsheets.delimited import layout_of, records_of
from ...dsl.spreadsheets.grid import Cell
from .formats import workbook_text

# What says where a row or a cell is, and which style a cell has.
_PLACE, _STYLE = "r", "s"


def amended(data: bytes, cells: Sequence[Cell]) -> bytes:
    """Of a file that `read_table` has read. Raises LudexError."""
    if not cells[0].sheet:
        return _delimited(data, cells)
    try:
        return _workbook(data, cells)
    except (KeyError, ValueError, ExpatError):
        message = "Ludex reads this workbook, but cannot add to it"
        help = "save it again as a plain .xlsx"
        raise LudexError(Diagnostic("unwritable-file", message, help=help)) from None


def _delimited(data: bytes, cells: Sequence[Cell]) -> bytes:
    declaration, separator, body = layout_of(decoded(data, None).text)
    records = list(records_of(body, separator))
    width = max(*map(len, records), *(cell.column for cell in cells))
    records += [[] for _ in range(max(cell.row for cell in cells) - len(records))]
    for cell in cells:
        record = records[cell.row - 1]
        record += [""] * (width - len(record))
        record[cell.column - 1] = guarded(cell.text)
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(records)
    return (declaration + text.getvalue()).encode("utf-8-sig")


def _workbook(data: bytes, cells: Sequence[Cell]) -> bytes:
    """Saving it through openpyxl would drop the results of its formulas, and its pictures."""
    packed = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(packed, "w", ZIP_DEFLATED) as new:
        titles = dict(_sheet_parts(old))
        for name in dict.fromkeys(old.namelist()):
            its = [cell for cell in cells if cell.sheet == titles.get(name)]
            new.writestr(name, _sheet(old.read(name), its) if its else old.read(name))
    return packed.getvalue()


def _sheet_parts(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """The name of each sheet's part, and its title."""
    [book] = (x for x, sort in _related(archive, "").values() if sort.endswith("/officeDocument"))
    parts = _related(archive, book)
    for sheet in _all(parseString(archive.read(book)), "sheet"):
        key = next(value for name, value in sheet.attributes.items() if name.endswith(":id"))
        yield parts[key][0], sheet.getAttribute("name")


def _related(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By its key, each part that this one refers to, and of what sort it is."""
    folder, name = posixpath.split(part)
    links = parseString(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        x.getAttribute("Id"): (
            posixpath.normpath(posixpath.join(folder, x.getAttribute("Target"))).lstrip("/"),
            x.getAttribute("Type"),
        )
        for x in _all(links, "Relationship")
    }


def _sheet(xml: bytes, cells: Sequence[Cell]) -> bytes:
    # Unlike ElementTree, minidom keeps the prefixes, to which Excel's attributes refer.
    document = parseString(xml)
    [table] = _all(document, "sheetData")
    rows = _numbered(table, "row")

    def made(tag: str) -> Element:
        return document.createElementNS(
            table.namespaceURI, table.tagName[: -len("sheetData")] + tag
        )

    for cell in sorted(cells, key=lambda cell: cell.row):
        row = rows.get(cell.row) or _insert(table, rows, cell.row, made("row"))
        row.setAttribute(_PLACE, str(cell.row))
        there, new, inline, text = _numbered(row, "c"), made("c"), made("is"), made("t")
        above = _numbered(rows[cell.row - 1], "c") if cell.row - 1 in rows else {}
        # With the style comes the format that keeps "+1 coin" from being taken for a formula.
        if (model := there.get(cell.column) or above.get(cell.column)) and model.hasAttribute(
            _STYLE
        ):
            new.setAttribute(_STYLE, model.getAttribute(_STYLE))
        new.setAttribute(_PLACE, f"{cell.letters}{cell.row}")
        if cell.text:
            new.setAttribute("t", "inlineStr")
            text.appendChild(document.createTextNode(workbook_text(cell.text, cell.text[:40])))
            new.appendChild(inline).appendChild(text)
        if cell.column in there:
            row.replaceChild(new, there[cell.column])
        else:
            _insert(row, there, cell.column, new)
    for size in _all(document, "dimension"):
        last = max(column for row in rows.values() for column in _numbered(row, "c"))
        size.setAttribute("ref", f"A1:{Cell('', 0, last).letters}{max(rows)}")
    return document.toxml("utf-8")


def _all(parent: Document | Element, tag: str) -> list[Element]:
    return list(parent.getElementsByTagNameNS("*", tag))


def _numbered(parent: Element, tag: str) -> dict[int, Element]:
    """A row or a cell that does not state its place follows the one before it."""
    from openpyxl.utils.cell import coordinate_to_tuple

    found, number = dict[int, Element](), 0
    for each in _all(parent, tag):
        place = each.getAttribute(_PLACE) or str(number + 1)
        number = int(place) if place.isdigit() else coordinate_to_tuple(place)[1]
        found[number] = each
    return found


def _insert(parent: Element, there: dict[int, Element], number: int, new: Element) -> Element:
    following = min((each for each in there if each > number), default=None)
    parent.insertBefore(new, None if following is None else there[following])
    there[number] = new
    return new
