"""Reads .xlsx files: the values that their cells show."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from ..modules.files import TooLarge, Unreadable
from .grid import Allowance, Content, Sheet

# The pictures in a workbook are never unpacked, so they count only towards the file's size.
UNPACKED_BYTES = 20_000_000
PARTS = 5_000
# The time goes with the number of XML tags, and openpyxl is slowest over those of styles.
TAGS = 1_500_000
STYLE_TAGS = 200_000
SHEETS = 100
_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
_DOCUMENT_TYPE = re.compile(rb"!\0?D\0?O\0?C\0?T\0?Y\0?P\0?E")
_TIMES = (datetime.date, datetime.time, datetime.timedelta)


def read_workbook(data: bytes) -> tuple[Sheet, ...]:
    try:
        with warnings.catch_warnings():
            # They are about what openpyxl would lose if it saved the workbook.
            warnings.simplefilter("ignore")
            return tuple(_sheets(_without_media(data)))
    except Unreadable:
        raise
    except Exception:  # zipfile, zlib, expat and openpyxl each have many ways to fail on damage.
        raise Unreadable("it is damaged, or is not an .xlsx workbook") from None


def _without_media(data: bytes) -> zipfile.ZipFile:
    """A copy that holds only the XML, once its size is known to be harmless."""
    original = zipfile.ZipFile(io.BytesIO(data))
    parts = {p.filename: p for p in original.infolist() if p.filename.endswith((".xml", ".rels"))}
    if len(parts) > PARTS or sum(part.file_size for part in parts.values()) > UNPACKED_BYTES:
        raise TooLarge(f"unpacked, it is larger than {UNPACKED_BYTES // 1_000_000} MB")
    packed, tags, sheets = io.BytesIO(), 0, 0
    with zipfile.ZipFile(packed, "w") as copy:
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable("it is packed in a way that no spreadsheet uses")
            # Without a size to stop at, zipfile would unpack a part that lies about its own.
            xml = original.open(part).read(part.file_size)
            if _DOCUMENT_TYPE.search(xml):
                raise Unreadable("it declares XML entities, which no spreadsheet does")
            copy.writestr(name, xml)
            tags, sheets = tags + xml.count(b"<"), sheets + len(_SHEET.findall(xml))
            if sheets > SHEETS:
                raise TooLarge(f"it has more than {SHEETS} sheets")
            if tags > TAGS or (name == "xl/styles.xml" and xml.count(b"<") > STYLE_TAGS):
                raise TooLarge("it has too many cells or styles; copy the rows to a new workbook")
    return zipfile.ZipFile(packed)


def _sheets(archive: zipfile.ZipFile) -> Iterator[Sheet]:
    allowance = Allowance()
    values, formulas = _open(archive, data_only=True), None
    for sheet in values.worksheets:
        # A read-only sheet has no public way to its merged cells.
        xml = archive.read(sheet._worksheet_path)
        if _FORMULA.search(xml):
            formulas = formulas or _open(archive, data_only=False)
            rows = zip(_rows(sheet), _rows(formulas[sheet.title]), strict=True)
        else:
            rows = ((row, row) for row in _rows(sheet))
        lines = (list(map(_content, shown, typed)) for shown, typed in rows)
        yield Sheet(sheet.title, tuple(allowance.rows_of(sheet.title, _unmerged(lines, xml))))


def _open(archive: zipfile.ZipFile, data_only: bool) -> Any:
    assert archive.fp is not None
    return openpyxl.load_workbook(archive.fp, read_only=True, data_only=data_only, keep_links=False)


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs state a sheet's size wrongly, and rows past it would be lost.
    sheet.reset_dimensions()
    return sheet.iter_rows()


def _content(shown: Any, typed: Any) -> Content:
    value = shown.value
    if value is None:
        if typed.data_type == "f" and shown.data_type != "str":
            return str(typed.value), "a formula that was saved without its result"
        return "", None
    if isinstance(value, bool):
        return str(value).lower(), None
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides the noise of its arithmetic.
        return f"{value:.15g}", None
    if isinstance(value, _TIMES):
        return str(value).removesuffix(" 00:00:00"), "a date or a time"
    return str(value).replace("_x000D_", ""), None


def _unmerged(lines: Iterator[list[Content]], xml: bytes) -> Iterator[list[Content]]:
    """A cell that is merged down a column speaks for each of its rows."""
    starts: dict[int, dict[int, int]] = {}
    for merged in _MERGED.findall(xml):
        column, top, _, bottom = range_boundaries(merged.decode())
        assert column and top and bottom
        starts.setdefault(top, {})[column - 1] = bottom
    carried: dict[int, tuple[int, Content]] = {}
    for number, line in enumerate(lines, 1):
        if any(text for text, _ in line):
            carried = {at: held for at, held in carried.items() if held[0] >= number}
            line += [("", None)] * (max(carried, default=-1) + 1 - len(line))
            for at, (_, content) in carried.items():
                line[at] = content
        for at, bottom in starts.get(number, {}).items():
            if at < len(line):
                carried[at] = bottom, line[at]
        yield line
