"""From a file to its sheets. What it holds decides how it is read, not its name."""

from functools import lru_cache
from pathlib import Path

from .. import limits
from ..modules.files import TooLarge, Unreadable, read_bytes
from .delimited import read_delimited
from .grid import Sheet

# A workbook may well hold each card's art.
WORKBOOK_BYTES = 100_000_000
_ZIP = b"PK\3\4"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_table(path: Path) -> tuple[Sheet, ...]:
    """Raises Unreadable."""
    return _sheets(read_bytes(path, WORKBOOK_BYTES))


@lru_cache(maxsize=4)
def _sheets(data: bytes) -> tuple[Sheet, ...]:
    if data.startswith(_OLD_OFFICE):
        raise Unreadable("it is an .xls file or has a password; save it as a plain .xlsx")
    if data.startswith(_ZIP):
        from .workbooks import read_workbook  # Importing openpyxl takes as long as a check.

        return read_workbook(data)
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"it is larger than {limits.FILE_BYTES // 1_000_000} MB")
    return (read_delimited(data),)
