"""Splits a file into top-level blocks, so that a mistake in one cannot spill into the next."""

import re
from collections.abc import Iterator

from attrs import define, frozen

from .source import Source

TEXT = r'"(?:[^"\\\n]|\\.)*"'
_TEXT_OR_COMMENT = re.compile(rf"({TEXT})|#.*")
_TEXT = re.compile(TEXT)
_ALWAYS_CONTINUES = re.compile(r"(?:and|or|else|then|where|by)\b|[{)\]]")
_UNFINISHED = re.compile(r"(?:[,=+\-*/:]|\b(?:and|or|then|else|where|by))$")
_KEYWORDS = "use|change|tag|group|kind|track|zone|event|setting|value|step|scenario"
_HEADER = re.compile(rf"(?:{_KEYWORDS}) +[\w\"]|remove +\w+ +\"|\w+ +{TEXT} *\{{")


@define
class Line:
    """One item's worth of text: a line and those that continue it, with comments blanked."""

    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def code(self) -> str:
        """The line without the words in quotes, which may hold any bracket."""
        return _TEXT.sub('""', self.text).strip()

    @property
    def opens(self) -> int:
        code = self.code
        return code.count("{") - code.count("}")


@frozen
class Chunk:
    """The lines of one top-level block."""

    lines: list[Line]

    @property
    def unclosed(self) -> int:
        return sum(line.opens for line in self.lines)


def split(source: Source) -> Iterator[Chunk]:
    lines: list[Line] = []
    depth = 0
    for line in _joined(_physical(source)):
        if lines and not _belongs(line, lines, depth):
            yield Chunk(lines)
            lines, depth = [], 0
        lines.append(line)
        depth += line.opens
    if lines:
        yield Chunk(lines)


def _physical(source: Source) -> Iterator[Line]:
    for start, text in zip(source.line_starts, source.text.split("\n"), strict=True):
        if "#" in text:
            text = _TEXT_OR_COMMENT.sub(lambda found: found[1] or "", text)
        if text := text.rstrip():
            yield Line(start, text)


def _joined(lines: Iterator[Line]) -> Iterator[Line]:
    parts: list[Line] = []
    brackets = 0
    for line in lines:
        if parts and not _continues(line, parts, brackets):
            yield _join(parts)
            parts, brackets = [], 0
        parts.append(line)
        code = line.code
        brackets += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
    if parts:
        yield _join(parts)


def _continues(line: Line, parts: list[Line], brackets: int) -> bool:
    if _ALWAYS_CONTINUES.match(line.text, line.indent):
        return True
    # Indentation decides, so that a lost bracket or value is reported on its own line.
    if line.indent <= parts[0].indent or parts[-1].text.endswith("{"):
        return False
    return brackets > 0 or _UNFINISHED.search(parts[-1].text[-6:]) is not None


def _join(parts: list[Line]) -> Line:
    """Spaces stand in for what lay between the parts, so that offsets stay true."""
    ends = [*(part.start for part in parts[1:]), parts[-1].end]
    padded = (part.text.ljust(end - part.start) for part, end in zip(parts, ends, strict=True))
    return Line(parts[0].start, "".join(padded))


def _belongs(line: Line, block: list[Line], depth: int) -> bool:
    margin = block[0].indent
    if _HEADER.match(line.text, line.indent) and (depth <= 0 or line.indent <= margin):
        return False
    if depth > 0:
        return True
    # A brace is missing or spare: keep what looks like the block's body with it.
    return line.indent > margin or line.code.startswith("}")
