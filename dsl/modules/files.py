"""All that rules can reach on a disk: rules files and tables, to read."""

import os
import stat
import unicodedata
from functools import lru_cache
from pathlib import Path

from .. import limits
from ..encoding.decoding import Decoded, decoded

SHIPPED = Path(__file__).resolve().parents[2] / "rules"
# A folder is used through the one of these that it holds, which names the folder's other files.
ENTRY_FILES = ("game.rules", "expansion.rules")
SUFFIXES = (".rules", ".scenario")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".ods")
# An editor has every file of the game read at each key.
_decoded = lru_cache(maxsize=64)(decoded)


class Unreadable(ValueError):
    """Its text completes `cannot read "lanterns.csv": ...`."""

    code = "unreadable-file"


class TooLarge(Unreadable):
    code = "limit"


@lru_cache(maxsize=1)
def shipped_modules() -> dict[str, Path]:
    entries = sorted(path for name in ENTRY_FILES for path in SHIPPED.rglob(name))
    return {_module_name(path.parent): path for path in entries}


def _module_name(folder: Path) -> str:
    """A folder ends in `_` where Windows reserves its module's name, as it does `aux`."""
    return ".".join(part.removesuffix("_") for part in folder.relative_to(SHIPPED).parts)


def entry_of(folder: Path) -> Path | None:
    entries = (folder / name for name in ENTRY_FILES)
    return next((entry for entry in entries if is_file(entry) and is_rules(real(entry))), None)


def real(path: str | Path) -> Path:
    """Without links, so that a file has one name and its suffix is its own."""
    # Path.resolve raises on a loop of links before Python 3.13.
    return Path(os.path.realpath(path))


def named(folder: Path, written: str) -> Path:
    """The file that rules in a folder mean by a path, on whichever system they were written."""
    path = folder
    for part in Path(written.replace("\\", "/")).parts:
        # Text is read with its accents composed, but a Mac may have stored the name without.
        apart = path / unicodedata.normalize("NFD", part)
        path = apart if not exists(path / part) and exists(apart) else path / part
    return real(path)


def is_rules(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES


def exists(path: Path) -> bool:
    return _mode(path) != 0


def is_file(path: Path) -> bool:
    return stat.S_ISREG(_mode(path))


def is_folder(path: Path) -> bool:
    return stat.S_ISDIR(_mode(path))


def _mode(path: Path) -> int:
    # Path.exists and its kin raise on a name that is too long, and rules may give any name.
    try:
        return path.stat().st_mode
    except (OSError, ValueError):
        return 0


def usable_in(folder: Path) -> list[str]:
    """The names of the files there that `use` can load."""
    try:
        return sorted(path.name for path in folder.iterdir() if is_rules(path) or is_table(path))
    except (OSError, ValueError):
        return []


def display_name(path: Path) -> str:
    """A path as its owner would type it from here."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def read_bytes(path: Path, limit: int) -> bytes:
    """Raises Unreadable."""
    try:
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise Unreadable("it is not an ordinary file")
        if status.st_size > limit:
            raise TooLarge(f"it is larger than {limit // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(error.strerror) from None


def read_text(path: Path) -> Decoded:
    """Raises Unreadable."""
    read = _decoded(read_bytes(path, limits.FILE_BYTES))
    if "\0" in read.text:
        raise Unreadable("it is not a text file")
    return read
