"""`ludex fmt`: brings files into the one layout."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.encoding.decoding import Decoded, decoded
from ...dsl.encoding.doubts import refuse_guess
from ...dsl.format.formatter import format_text
from ...dsl.modules.files import SUFFIXES
from ..files import rules_files, write_whole

_LOST = "\ufffd"


@frozen
class Formatted:
    file: str
    changed: bool = False
    diagnostics: tuple[Diagnostic, ...] = ()


def format_files(targets: Sequence[str], write: bool) -> Iterator[Formatted]:
    """A file that cannot be read or parsed is reported and left as it is; the others go on."""
    found = (
        file
        for target in map(Path, targets)
        for file in (rules_files(target) if target.is_dir() else [target])
    )
    for path in dict.fromkeys(found):
        try:
            read = _read(path)
            formatted = format_text(read.text, str(path))
            if write and formatted != read.text:
                refuse_guess(str(path), read)
                _replace(path, formatted)
            yield Formatted(str(path), formatted != read.text)
        except LudexError as error:
            yield Formatted(str(path), diagnostics=error.diagnostics)


def _read(path: Path) -> Decoded:
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        raise _refusal(path, "it is not a .rules or .scenario file")
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise _refusal(path, f"it is larger than {limits.FILE_BYTES // 1_000_000} MB")
        data = path.read_bytes()
    except OSError as error:
        raise _refusal(path, error.strerror or "it cannot be opened") from None
    read = decoded(data)
    if "\0" in read.text:
        raise _refusal(path, "it is not a text file")
    if read.text.count(_LOST) > data.count(_LOST.encode()):
        raise _refusal(path, "some of its letters would be lost; save it as UTF-8 first")
    return read


def _replace(path: Path, text: str) -> None:
    # Replacing a file needs no leave from the file itself, so ask for it.
    if not os.access(path, os.W_OK):
        raise LudexError(Diagnostic("unwritable-file", f'cannot write "{path}": it is read-only'))
    write_whole(path, text)


def _refusal(path: Path, reason: str) -> LudexError:
    return LudexError(Diagnostic("unreadable-file", f'cannot format "{path}": {reason}'))
