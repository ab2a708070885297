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


def read_table(path: Path, encoding: str | None = None) -> tuple[Sheet, ...]:
    """Raises Unreadable."""
    return _sheets(read_bytes(path, WORKBOOK_BYTES), encoding)


@lru_cache(maxsize=4)
def _sheets(data: bytes, encoding: str | None) -> tuple[Sheet, ...]:
    if data.startswith(_OLD_OFFICE):
        raise Unreadable("it is an .xls file or has a password; save it as a plain .xlsx")
    if data.startswith(_ZIP):
        return _unpacked(data)
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"it is larger than {limits.FILE_BYTES // 1_000_000} MB")
    return (read_delimited(data, encoding),)


def _unpacked(data: bytes) -> tuple[Sheet, ...]:
    # Importing openpyxl takes as long as a check, so each reader waits until it is needed.
    from .archives import xml_parts

    try:
        parts = xml_parts(data)
        if "content.xml" in parts:
            from .opendocument import read_opendocument

            return tuple(read_opendocument(parts["content.xml"]))
        from .workbooks import read_workbook

        return read_workbook(parts)
    except Unreadable:
        raise
    except Exception:  # zipfile, zlib, expat and openpyxl each have many ways to fail on damage.
        raise Unreadable("it is damaged, has a password, or is not an .xlsx or .ods file") from None
