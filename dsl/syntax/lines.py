"""A file as lines: comments blanked, and each line joined with those that continue it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from attrs import define

from ..diagnostics import Report
from ..source import Source, Span
from . import keywords
from .typography import TEXT, straightened

# After a quote that is never closed, a "#" may well belong to the name.
_COMMENT = re.compile(rf'({TEXT}|".*)|#.*')
_TEXT = re.compile(rf'{TEXT}|(".*)')
_TOKEN = re.compile(r'#.*|"[^"\n]*"?|\w+|\S')
_JOINING = keywords.pattern(keywords.CONTINUATIONS)
ALWAYS_CONTINUES = re.compile(rf"{_JOINING}\b|[{{)\]]")
_UNFINISHED = re.compile(rf"(?:[,=+\-*/%:]|\b{_JOINING})$")


@define(eq=False)
class Line:
    # Its place in the source. The text of a line that has been mended may be longer than that.
    start: int
    end: int
    text: str
    indent: int
    # The text without its margin, and without the words in quotes, which may hold any bracket.
    code: str
    # How many more braces it opens than it closes.
    opens: int
    # If it has been mended, how many characters at its end are as they were written.
    tail: int = 0

    @classmethod
    def at(cls, start: int, text: str, end: int | None = None) -> Line:
        code = (_TEXT.sub(lambda found: found[1] or '""', text) if '"' in text else text).strip()
        indent, opens = len(text) - len(text.lstrip()), code.count("{") - code.count("}")
        return cls(start, start + len(text) if end is None else end, text, indent, code, opens)

    def mended(self, text: str) -> Line:
        line = Line.at(self.start, text, self.end)
        same = map(str.__eq__, reversed(text), reversed(self.text))
        line.tail = sum(takewhile(bool, same))
        return line

    def offset(self, column: int) -> int:
        """Where in the source a column of the text is."""
        from_end = len(self.text) - column
        return self.end - from_end if from_end < self.tail else min(self.start + column, self.end)

    def span(self, source: Source, start: int | None = None, end: int | None = None) -> Span:
        """The place of the text between two columns; with none, of the whole line."""
        first = self.start + (self.indent if start is None else start)
        last = self.end if end is None else self.start + end
        return Span(source, min(first, self.end), min(last, self.end))

    @property
    def always_continues(self) -> bool:
        return ALWAYS_CONTINUES.match(self.code) is not None

    def hangs_from(self, above: Line) -> bool:
        return self.indent > above.indent or self.always_continues


def count_tokens(text: str) -> int:
    return sum(not found[0].startswith("#") for found in _TOKEN.finditer(text))


def physical(source: Source, report: Report) -> Iterator[Line]:
    for start, text in zip(source.line_starts, source.text.split("\n"), strict=True):
        text = straightened(text, start, source, report)
        if "#" in text:
            text = _COMMENT.sub(lambda found: found[1] or "", text)
        if text := text.rstrip():
            yield Line.at(start, text)


def joined(lines: Iterable[Line]) -> Iterator[Line]:
    parts: list[Line] = []
    brackets = 0
    for line in lines:
        if parts and not _continues(line, parts, brackets):
            yield join(parts)
            parts, brackets = [], 0
        parts.append(line)
        brackets += sum(map(line.code.count, "([")) - sum(map(line.code.count, ")]"))
    if parts:
        yield join(parts)


def join(parts: Sequence[Line]) -> Line:
    """Spaces stand in for what lay between the parts, so that offsets stay true."""
    if len(parts) == 1:
        return parts[0]
    ends = [*(part.start for part in parts[1:]), parts[-1].end]
    padded = (part.text.ljust(end - part.start) for part, end in zip(parts, ends, strict=True))
    line = Line.at(parts[0].start, "".join(padded), parts[-1].end)
    line.opens = sum(part.opens for part in parts)
    return line


def _continues(line: Line, parts: list[Line], brackets: int) -> bool:
    if parts[-1].code.count('"') % 2:
        return False
    if line.always_continues:
        return True
    # Indentation decides, so that a lost bracket or value is reported on its own line.
    if line.indent <= parts[0].indent or parts[-1].text.endswith("{"):
        return False
    return brackets > 0 or _UNFINISHED.search(parts[-1].text[-6:]) is not None
