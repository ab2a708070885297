"""Reads .xlsx files: the values that their cells show."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from ..modules.files import Unreadable
from .grid import DATE, UNSAVED, Allowance, Content, Sheet, Spans, unmerged

_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ROW = re.compile(rb"<(?:\w+:)?row(\s[^<>]*|/?)>")
# How a workbook writes what XML cannot hold, and an underscore that would look like this.
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005f|FFF[EF])_")
# Strict Open XML is the same format under other names, which openpyxl does not know.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_TIMES = (datetime.date, datetime.time, datetime.timedelta)


def read_workbook(parts: Mapping[str, bytes]) -> tuple[Sheet, ...]:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as copy:
        for name, xml in parts.items():
            xml = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml)
            # openpyxl would undo this escape in some strings and not in others.
            copy.writestr(name, xml.replace(b"_x005F_", b"_x005f_"))
    with warnings.catch_warnings():
        # They are about what openpyxl would lose if it saved the workbook.
        warnings.simplefilter("ignore")
        sheets = tuple(_sheets(zipfile.ZipFile(packed)))
    if not sheets:
        raise Unreadable("no sheet of it can be found; save it again as a plain .xlsx")
    return sheets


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
        filled = tuple(allowance.rows_of(sheet.title, unmerged(lines, _spans(xml))))
        is_hidden = sheet.sheet_state != "visible"
        yield Sheet(sheet.title, filled, is_hidden, frozenset(_hidden_rows(xml)))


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
            return str(typed.value), UNSAVED
        return "", None
    if isinstance(value, bool):
        return str(value).lower(), None
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides the noise of its arithmetic.
        return f"{value:.15g}", None
    if isinstance(value, _TIMES):
        return str(value).removesuffix(" 00:00:00"), DATE
    return _unescaped(str(value)), None


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: "" if found[1] == "000D" else chr(int(found[1], 16)), text)


def _spans(xml: bytes) -> Spans:
    spans = Spans()
    for merged in _MERGED.findall(xml):
        column, top, _, bottom = range_boundaries(merged.decode())
        assert column and top and bottom
        spans.setdefault(top, {})[column - 1] = bottom
    return spans


def _hidden_rows(xml: bytes) -> Iterator[int]:
    number = 0
    for attributes in _ROW.findall(xml):
        stated = re.search(rb'\sr="([0-9]+)"', attributes)
        number = int(stated[1]) if stated else number + 1
        if re.search(rb'\shidden="(?:1|true)"', attributes):
            yield number
