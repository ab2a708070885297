"""Reads CSV, with whichever separator a spreadsheet or a person chose."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from ..encoding.decoding import WrongEncoding, decoded
from ..modules.files import Unreadable
from .grid import Allowance, Content, Sheet

_SEPARATORS = ",;\t|"
# Excel obeys this line and does not show it, so it is not counted as a row.
_DECLARED = re.compile(r'"?sep=(.)"?\s*?\n', re.IGNORECASE)
_ROWS_TO_JUDGE_BY = 100


def read_delimited(data: bytes, encoding: str | None) -> Sheet:
    try:
        read = decoded(data, encoding)
    except WrongEncoding as error:
        raise Unreadable(str(error)) from None
    text = read.text
    if "\0" in text:
        raise Unreadable("it is not a text file")
    _, separator, text = layout_of(text)
    rows = tuple(Allowance().rows_of("", _lines(text, separator)))
    return Sheet("", rows, guessed_encoding=read.encoding if read.is_guess else None)


def layout_of(text: str) -> tuple[str, str, str]:
    """The line that declares the separator, if there is one; the separator; and the rows."""
    if (declared := _DECLARED.match(text)) and declared[1] in _SEPARATORS:
        return declared[0], declared[1], text[declared.end() :]
    return "", max(_SEPARATORS, key=lambda separator: _merit(text, separator)), text


def records_of(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _merit(text: str, separator: str) -> tuple[int, ...]:
    """Rules are full of commas, so the header decides; csv.Sniffer would go by the rules."""
    try:
        records = list(islice(records_of(text, separator, strict=False), _ROWS_TO_JUDGE_BY))
    except csv.Error:
        return ()
    words = [[cell.strip().casefold() for cell in record if cell.strip()] for record in records]
    headers = [len(record) for record in words if "name" in record]
    headings = [sum(word.isidentifier() for word in record) for record in words]
    # Under other headings, the right separator is the one that parts the most rows.
    parted = sum(len(record) > 1 for record in records)
    return max(headers, default=0), parted, max(headings, default=0)


def _lines(text: str, separator: str) -> Iterator[list[Content]]:
    row = 1
    try:
        for record in records_of(text, separator):
            yield [(cell, None) for cell in record]
            row += 1
    except csv.Error as error:
        if "limit" in str(error):
            raise Unreadable(f"a cell of row {row} is too long, or lacks a quote") from None
        raise Unreadable(
            f"the quotes of row {row} do not match; a cell that starts with a quote must end "
            'with one, and a quote inside it is written twice: ""'
        ) from None
