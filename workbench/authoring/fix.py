"""`ludex check --fix`: writes the corrections that have only one reading."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...dsl.diagnostics import Diagnostic, Fix
from ...dsl.encoding.decoding import decoded
from ...dsl.source import Source, Span, tidy
from ..files import write_whole

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_LINE_END = re.compile("(\r\r?\n|\r|\n)")
_MARK = "\ufeff"


def correctable(diagnostics: Iterable[Diagnostic], allowed: set[Path]) -> dict[Fix, Diagnostic]:
    fixes = {each.fix: each for each in diagnostics if each.fix}
    return {
        fix: diagnostic
        for fix, diagnostic in fixes.items()
        if _is_writable(fix.span) and fix.span.source.path in allowed
    }


def write_fixes(fixes: Iterable[Fix]) -> list[Fix]:
    """Corrects the files that it can, and gives the fixes that it wrote. They are `apart`."""
    by_file: dict[Path | None, list[Fix]] = {}
    for fix in fixes:
        by_file.setdefault(fix.span.source.path, []).append(fix)
    written: list[Fix] = []
    for path, own in by_file.items():
        if path and (content := _corrected(path, own)):
            write_whole(path, content)
            written += own
    return written


def _is_writable(span: Span) -> bool:
    """One that spans lines would take the comments between them with it."""
    source = span.source
    is_one_line = "\n" not in source.text[span.start : span.end]
    return source.editable and not source.is_guess and is_one_line


def _corrected(path: Path, fixes: Sequence[Fix]) -> bytes | None:
    """The file with only the corrected lines changed: its encoding and line ends stay.

    None if it is no longer what was checked, or would not survive being written again.
    """
    source = fixes[0].span.source
    try:
        data = path.read_bytes()
    except OSError:
        return None
    for encoding in (*_ENCODINGS, decoded(data).encoding):
        try:
            text = data.decode(encoding)
            if tidy(text) == source.text:
                return _patched(text, source, fixes).encode(encoding)
        except UnicodeError:
            continue
    return None


def _patched(text: str, source: Source, fixes: Sequence[Fix]) -> str:
    parts = _LINE_END.split(text.removeprefix(_MARK))
    line_end = parts[1] if parts[1:] else "\n"
    lines: dict[int, str] = {}
    for fix in reversed(fixes):
        number, column = source.position(fix.span.start)
        line = lines.get(number, source.line(number))
        end = column - 1 + fix.span.end - fix.span.start
        lines[number] = line[: column - 1] + fix.text + line[end:]
    for number, line in lines.items():
        parts[2 * (number - 1)] = line.replace("\n", line_end)
    return _MARK * text.startswith(_MARK) + "".join(parts)
