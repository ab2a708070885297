"""Golden files: the transcripts of a file's scenarios, kept beside it."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.encoding.decoding import decode
from ...dsl.modules.files import Unreadable, display_name, exists, is_file, read_bytes
from ..files import write_whole

_HEADING = "== "
_MOST_BYTES = 1_000_000_000
_MOST_LINES_OF_DIFFERENCE = 40


def golden_path(file: Path) -> Path:
    return file.with_suffix(".golden")


def read_golden(path: Path) -> dict[str, list[str]] | None:
    """Each scenario's lines, by its name. None if there is no such file."""
    if not exists(path):
        return None
    try:
        text = decode(read_bytes(path, _MOST_BYTES)) if is_file(path) else ""
    except Unreadable as error:
        message = f'cannot read "{display_name(path)}": {error}'
        raise LudexError(Diagnostic("unreadable-file", message)) from None
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in text.split("\n"):
        if line.startswith(_HEADING):
            lines = sections[line.removeprefix(_HEADING).strip()] = []
        elif line.strip():
            lines.append(line.rstrip())
    return sections


def write_golden(path: Path, sections: Mapping[str, Sequence[str]]) -> None:
    parts = ("\n".join([_HEADING + name, *lines, ""]) for name, lines in sections.items())
    write_whole(path, "\n".join(parts))


def difference(expected: Sequence[str], actual: Sequence[str]) -> str:
    lines = list(difflib.unified_diff(expected, actual, "golden", "now", n=2, lineterm=""))
    more = ["..."] if len(lines) > _MOST_LINES_OF_DIFFERENCE else []
    return "\n".join([*lines[:_MOST_LINES_OF_DIFFERENCE], *more])
