"""Finds designers' files, and writes them whole or not at all."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..dsl.diagnostics import Diagnostic, LudexError
from ..dsl.modules.files import SUFFIXES, is_table, usable_in, walk, zip_around

_NOT_A_DESIGNERS = ("node_modules", "__pycache__", "site-packages")
_DEVICES = re.compile(r"co(n|nin\$|nout\$|m[\d¹²³])|prn|aux|nul|lpt[\d¹²³]", re.IGNORECASE)


def rules_files(folder: Path) -> Iterator[Path]:
    """Every .rules and .scenario file under a folder, in a fixed order."""
    for parent, folders, files in walk(folder):
        folders[:] = sorted(
            f for f in folders if not f.startswith(".") and f not in _NOT_A_DESIGNERS
        )
        for name in sorted(files):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def sheets_beside(paths: Iterable[Path]) -> list[Path]:
    """The spreadsheets that may be these files' translations: `a.pl.csv` for `a.rules`."""
    stems = {path.with_suffix("") for path in paths}
    tables = (folder / name for folder in {x.parent for x in stems} for name in usable_in(folder))
    return sorted(
        x
        for x in tables
        if x.suffixes[1:] and x.with_suffix("").with_suffix("") in stems and is_table(x)
    )


def is_a_device(name: str) -> bool:
    """Whether Windows keeps this name for itself, with whatever suffix."""
    return bool(_DEVICES.fullmatch(name.partition(".")[0].rstrip()))


def write_whole(path: Path, content: str | bytes) -> None:
    """A reader, or a crash, sees the old file or the new one and nothing between."""
    target = Path(os.path.realpath(path))
    if zip_around(target.parent):
        message = f'cannot write "{path}": it lies in a zip file'
        raise LudexError(Diagnostic("unwritable-file", message, help="unpack the zip first"))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        message = f'cannot write "{path}": {error.strerror}'
        raise LudexError(Diagnostic("unwritable-file", message)) from None
    finally:
        if os.path.exists(draft):  # noqa: PTH110
            draft.unlink()
