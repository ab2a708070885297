"""Text to an AST. A line that does not parse is reported and left out; the rest goes on."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from attrs import evolve

from .. import limits
from ..diagnostics import Report, RulesError
from ..source import Source, Span
from . import ast, grammar
from .blocks import EVERYTHING, NAMELESS, declared_in, split
from .builder import Builder
from .grammar import Stumble
from .lines import Line, joined, physical
from .recovery.errors import Mistake, Setting, diagnose, stumbled_on

# It starts with something like `use`, or ends like a file or a module, or is one word.
_MAY_BE_A_USE = re.compile(
    r'^(?:[use]{2,4}|\w?se|u\we|us\w)\b|\.[a-z_]+"?$|^"?[\w.]+"?$|\buse$', re.IGNORECASE
)


def parse(source: Source, report: Report) -> ast.File:
    blocks: list[ast.Block] = []
    for lines in split(source, report):
        if report.full:
            report.error("syntax", "the rest was not read", lines[0].span(source))
            report.lost_words.add(EVERYTHING)
            break
        try:
            built = _build(lines, source)
            block = _salvage(lines, built, source, report) if isinstance(built, Stumble) else built
        except RulesError as error:
            report.add(error.diagnostics[0])
            block = _lose(lines, lines[0], report)
        if block:
            blocks.append(block)
    return ast.File(source, tuple(blocks))


def parse_fragment(text: str, start: str) -> Any:
    """One `expression` or `effects`, as a program gives it. Raises RulesError."""
    source, report = Source("<text>", text), Report()
    lines = list(joined(physical(source, report))) or [Line.at(0, "")]
    built = _build(lines, source, start)
    if isinstance(built, Stumble):
        report.add(stumbled_on(*_place(built.position, lines), source))
    if report.failed:
        raise RulesError(*report.diagnostics)
    return built


def parse_within(span: Span) -> Any:
    """The expression that stands there, inside a text. Raises RulesError."""
    lines = [Line.at(span.start, span.source.text[span.start : span.end])]
    built = _build(lines, span.source, "expression")
    if isinstance(built, Stumble):
        raise RulesError(stumbled_on(*_place(built.position, lines), span.source))
    return built


def _build(lines: list[Line], source: Source, start: str = "start") -> ast.Block | Stumble:
    tree = grammar.read("\n".join(line.text for line in lines), start)
    if isinstance(tree, Stumble):
        return tree
    starts = _starts(lines)

    def locate(position: int) -> int:
        number = bisect_right(starts, position) - 1
        return lines[number].offset(position - starts[number])

    return Builder(source, locate).build(tree)


def _starts(lines: list[Line]) -> list[int]:
    """Where each line starts in the text that lark is given."""
    return [0, *accumulate(len(line.text) + 1 for line in lines[:-1])]


def _place(position: int, lines: list[Line]) -> tuple[Line, int]:
    starts = _starts(lines)
    number = bisect_right(starts, position) - 1
    return lines[number], position - starts[number]


def _salvage(
    lines: list[Line], stumble: Stumble, source: Source, report: Report
) -> ast.Block | None:
    """Reports each wrong line of a block, and builds what the others say."""
    kept: list[Line] = []
    around: list[Line] = []
    whole, place = True, 0
    while place < len(lines) and not report.full:
        if report.reread > limits.REREAD_TOKENS:
            # Past this, a block gets one message, where the parser first stumbled.
            if whole:
                report.add(stumbled_on(*_place(stumble.position, lines), source))
            return _lose(lines, lines[0], report)
        line = lines[place]
        setting = Setting(source, report, around, kept[-1] if kept else None, lines, place)
        mistake = diagnose(line, setting)
        if mistake:
            _report(mistake, line, report)
        if mistake and not mistake.mended:
            end = _end_of(place, lines)
            lost = [*_take_back(line, kept, around), *lines[place:end]]
            if mistake.nameless:
                report.lost_words.add(NAMELESS)
            if not kept:
                return _lose(lines, lines[0], report)
            _lose(lost, lines[0], report)
            whole, place = False, end
            continue
        line = mistake.mended if mistake and mistake.mended else line
        kept.append(line)
        around = around[: len(around) + min(0, line.opens)] + [line] * line.opens
        place += 1
    built = _build(kept or lines, source)
    if not isinstance(built, Stumble):
        return built if whole else _damaged(built)
    if whole:
        report.add(stumbled_on(*_place(built.position, kept or lines), source))
    return _lose(lines, lines[0], report)


def _report(mistake: Mistake, line: Line, report: Report) -> None:
    """What an earlier pass made of this line may be the cause, and is then message enough."""
    span = mistake.diagnostic.span
    earlier = (each.span for each in report.found if each.code == "syntax")
    if not any(s and span and s.source is span.source and s.start == line.end for s in earlier):
        report.add(mistake.diagnostic)


def _end_of(place: int, lines: list[Line]) -> int:
    """Where the lines end that make no sense without the one at `place`."""
    first, end = lines[place], place + 1
    depth = first.opens + first.code.startswith("}")
    while end < len(lines) and (depth > 0 or lines[end].hangs_from(first)):
        depth += lines[end].opens
        end += 1
    return end


def _take_back(line: Line, kept: list[Line], around: list[Line]) -> list[Line]:
    """A lost line that closes braces takes with it the lines from where they were opened."""
    if not around or (line.opens >= 0 and not line.code.startswith("}")):
        return []
    start = kept.index(around.pop())
    taken, kept[start:] = kept[start:], []
    return taken


def _lose(lines: list[Line], header: Line, report: Report) -> None:
    report.lost_words.update(declared_in(lines, header))
    if lines == [header] and _MAY_BE_A_USE.search(header.text.strip()):
        report.lost_words.add(EVERYTHING)


def _damaged(block: ast.Block) -> ast.Block:
    match block:
        case ast.Definition():
            return evolve(block, damaged=True)
        case ast.Change(definition=ast.Definition() as definition):
            return evolve(block, definition=evolve(definition, damaged=True))
        case _:
            return block
