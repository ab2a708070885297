"""All that rules can reach on a disk: rules files and tables, to read.

A zip file counts as a folder, so `winter.zip/tiles.rules` is a path like any other.
"""

import os
import stat
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from .. import limits
from ..encoding.decoding import Decoded, decoded
from .faults import TooLarge as TooLarge
from .faults import Unreadable as Unreadable

if TYPE_CHECKING:
    from .zips import Name, Zip

SHIPPED = Path(__file__).resolve().parents[2] / "rules"
# A folder is used through the one of these that it holds, which names the folder's other files.
ENTRY_FILES = ("game.rules", "expansion.rules")
SUFFIXES = (".rules", ".scenario")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".ods")
# An editor has every file of the game read at each key.
_decoded = lru_cache(maxsize=64)(decoded)


# When a file last changed, its size and its number on the disk.
Stamp = tuple[int, int, int]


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
    path = Path(os.path.realpath(path))
    if (place := _in_a_zip(path)) and (name := place[1].find(place[2])):
        return place[0].joinpath(*name)
    return path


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


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def exists(path: Path) -> bool:
    return _mode(path) != 0


def is_file(path: Path) -> bool:
    return stat.S_ISREG(_mode(path))


def is_folder(path: Path) -> bool:
    return stat.S_ISDIR(_mode(path))


def _mode(path: Path) -> int:
    """A zip that cannot be opened stays a file, so that reading it says why."""
    if place := _in_a_zip(path):
        _, archive, inner = place
        name = archive.find(inner)
        return 0 if name is None else stat.S_IFREG if name in archive.files else stat.S_IFDIR
    return status.st_mode if (status := _status(path)) else 0


def _status(path: Path) -> os.stat_result | None:
    # Path.exists and its kin raise on a name that is too long, and rules may give any name.
    try:
        return path.stat()
    except (OSError, ValueError):
        return None


def stamp(path: Path) -> Stamp | None:
    """It changes whenever the file does, or the zip that holds it."""
    status = _status(zip_around(path) or path)
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)


def zip_around(path: Path) -> Path | None:
    """The zip file on the disk that a path is, or leads into."""
    if ".zip" not in str(path).lower():
        return None
    named = ((each, _status(each)) for each in (path, *path.parents) if is_zip(each))
    return next((each for each, status in named if status and stat.S_ISREG(status.st_mode)), None)


def _in_a_zip(path: Path) -> "tuple[Path, Zip, Name] | None":
    if (file := zip_around(path)) is None:
        return None
    archive = _opened(file, stamp(file))
    return (
        None if isinstance(archive, Unreadable) else (file, archive, path.relative_to(file).parts)
    )


@lru_cache(maxsize=8)
def _opened(file: Path, _stamp: Stamp | None) -> "Zip | Unreadable":
    # Most games have no zip, and every command would wait for this import.
    from .zips import opened

    try:
        return opened(_from_the_disk(file, limits.ZIP_BYTES))
    except Unreadable as error:
        return error


def walk(folder: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, from the top down. It enters no zip but one that it starts in."""
    if (place := _in_a_zip(folder)) is None:
        yield from ((Path(parent), folders, files) for parent, folders, files in os.walk(folder))
    elif (home := place[1].find(place[2])) is not None:
        inside = [name[len(home) :] for name in place[1].files if name[: len(home)] == home]
        folders = sorted({name[0] for name in inside if name[1:]})
        yield folder, folders, [name[0] for name in inside if len(name) == 1]
        for name in folders:
            yield from walk(folder / name)


def usable_in(folder: Path) -> list[str]:
    """The names of the files there that `use` can load."""
    try:
        paths = [Path(name) for _, _, names in islice(walk(folder), 1) for name in names]
    except ValueError:
        return []
    return sorted(path.name for path in paths if is_rules(path) or is_table(path) or is_zip(path))


def display_name(path: Path) -> str:
    """A path as its owner would type it from here."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def read_bytes(path: Path, limit: int) -> bytes:
    """Raises Unreadable."""
    if (file := zip_around(path)) is None:
        return _from_the_disk(path, limit)
    if isinstance(archive := _opened(file, stamp(file)), Unreadable):
        raise type(archive)(*archive.args)
    name = archive.find(path.relative_to(file).parts)
    if name is None or name not in archive.files:
        raise Unreadable("the zip holds no such file")
    return archive.read(name, limit)


def _from_the_disk(path: Path, limit: int) -> bytes:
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
