"""Splits a file into top-level blocks, so that a mistake in one cannot spill into the next."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from .. import limits
from ..diagnostics import Report
from ..source import Source, Span
from . import keywords
from .lines import Line, joined, physical
from .recovery.braces import balanced

# What starts a block wherever it stands, and what does so outside all braces.
HEADER = re.compile(
    rf'{keywords.pattern(keywords.BLOCKS)}\s+[\w"]'
    r'|remove\s+\w+\s+"|(?!(?:if|as|repeat)\b)\w+\s+""\s*(?:\{|$)'
)
_RULE = re.compile(rf"(?:{keywords.pattern(keywords.ITEMS)}|remove)\s")
_LONG_LINE = re.compile(rf"^.{{{limits.LINE_CHARACTERS + 1}}}", re.MULTILINE)

# Stands among the lost words for a declaration whose very name is missing.
NAMELESS = ""
# Stands among them when anything at all may have been declared, as by a lost `use` line.
EVERYTHING = "*"


def split(source: Source, report: Report) -> Iterator[list[Line]]:
    if source.text.count("\n") > limits.LINES:
        _refuse(f"a file may have {limits.LINES:,} lines", Span(source, 0, 0), report)
        return
    if long := _LONG_LINE.search(source.text):
        span = Span(source, long.start(), long.start() + 1)
        _refuse(f"a line may have {limits.LINE_CHARACTERS:,} characters", span, report)
        return
    for rough in _grouped(physical(source, report), _looks_inside):
        if sum(len(line.text) for line in rough) > limits.BLOCK_CHARACTERS:
            message = f"a block may have {limits.BLOCK_CHARACTERS:,} characters"
            _refuse(message, rough[0].span(source), report)
            continue
        lines = list(joined(balanced(rough, source, report)))
        if long := next((each for each in lines if len(each.text) > limits.LINE_CHARACTERS), None):
            message = f"a line may have {limits.LINE_CHARACTERS:,} characters, however it is broken"
            _refuse(message, long.span(source), report)
        else:
            yield from _grouped(lines, _is_inside)


def declared_in(lines: Sequence[Line], header: Line) -> set[str]:
    """What these lines of a block may declare, as far as can be told without parsing them."""
    # The words of these are all names. A group and a type may go on for several lines.
    if re.match(r"(?:\w+\s+)?(?:tag|group|kind|setting)\b", header.code):
        return {word for line in lines for word in re.findall(r"\w+", line.code)}
    words: set[str] = set()
    for line in lines:
        if line is header and '"' in line.text.partition("{")[0]:
            words.add(line.text.partition("{")[0].strip().split(maxsplit=1)[-1].strip('" '))
        elif line is header or re.match(r"(?:let|counter|action)\b|[\w\s]+=(?!=)", line.code):
            words.update(re.findall(r"\w+", re.split(r"[=({]", line.code)[0]))
    return words


def _refuse(message: str, span: Span, report: Report) -> None:
    report.error("limit", message, span, "split it into smaller ones")
    report.lost_words.add(EVERYTHING)


def _grouped(
    lines: Iterable[Line], belongs: Callable[[Line, Line, int], bool]
) -> Iterator[list[Line]]:
    block: list[Line] = []
    depth = 0
    for line in lines:
        if block and not belongs(line, block[0], depth):
            yield block
            block, depth = [], 0
        block.append(line)
        depth += line.opens
    if block:
        yield block


def _looks_inside(line: Line, header: Line, depth: int) -> bool:
    """A brace may be missing or spare, so the look of a line counts as much as its depth."""
    if (depth <= 0 or line.indent <= header.indent) and HEADER.match(line.code):
        return False
    return depth > 0 or line.hangs_from(header) or line.code[0] == "}"


def _is_inside(line: Line, header: Line, depth: int) -> bool:
    return depth > 0 or (line.hangs_from(header) and not _RULE.match(line.code))
