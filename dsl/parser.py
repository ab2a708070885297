"""Text to `syntax`. A line that does not parse is reported and left out; the rest goes on."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve
from lark import Lark, UnexpectedInput
from lark.lexer import PatternRE, PatternStr, TerminalDef

from . import syntax
from .blocks import TEXT, Chunk, Line, split
from .builder import Builder
from .diagnostics import Report, RulesError
from .source import Source, Span
from .syntax_errors import explain

_MOST_MISTAKES_IN_A_BLOCK = 10


def parse(source: Source, report: Report) -> syntax.File:
    blocks = (_parse_block(source, chunk, report) for chunk in split(source))
    return syntax.File(source, tuple(block for block in blocks if block is not None))


def parse_fragment(text: str, start: str) -> Any:
    """One `expression` or `effects`, as a program gives it. Raises RulesError."""
    source = Source("<text>", text)
    lines = [line for chunk in split(source) for line in chunk.lines] or [Line(0, "")]
    offset, code = lines[0].start, _text(lines)
    try:
        return Builder(source, offset).build(_lark().parse(code, start=start))  # pyright: ignore[reportUnknownMemberType]
    except UnexpectedInput as error:
        raise RulesError(explain(error, _lark(), source, offset, code)) from None


@cache
def _lark() -> Lark:
    return Lark(
        Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        start=["start", "expression", "effects"],
        propagate_positions=True,
        edit_terminals=_whole_words,
    )


def _whole_words(terminal: TerminalDef) -> None:
    """Without a word boundary the contextual lexer would read `a order` as `a or der`."""
    if isinstance(terminal.pattern, PatternStr) and terminal.pattern.value.isalpha():
        terminal.pattern = PatternRE(terminal.pattern.value + r"\b", raw=terminal.pattern.raw)
        terminal.priority = 1


def _parse_block(source: Source, chunk: Chunk, report: Report) -> syntax.Block | None:
    lines, unclosed = chunk.lines, chunk.unclosed
    offset = lines[0].start
    for _ in range(_MOST_MISTAKES_IN_A_BLOCK):
        text = _text(lines) + "\n}" * unclosed
        try:
            block = Builder(source, offset).build(_lark().parse(text, start="start"))  # pyright: ignore[reportUnknownMemberType]
        except RulesError as error:
            report.add(error.diagnostics[0])
            break
        except UnexpectedInput as error:
            diagnostic = explain(error, _lark(), source, offset, text)
            report.add(diagnostic)
            assert diagnostic.span is not None
            lost = _lost_with(diagnostic.span.start, lines)
            if lines[0] in lost or unclosed:
                break
            _forget(lost, report)
            lines = [line for line in lines if line not in lost]
        else:
            if unclosed > 0:
                _report_unclosed(source, lines, report)
            return block if lines is chunk.lines else _damaged(block)
    _forget(lines, report)
    return None


def _text(lines: list[Line]) -> str:
    """The lines at their true distances from the first."""
    parts = [lines[0].text]
    for above, line in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        parts += ["\n".ljust(line.start - above.end), line.text]
    return "".join(parts)


def _lost_with(offset: int, lines: list[Line]) -> list[Line]:
    """The line at `offset`, with everything inside the braces that it opens or closes."""
    first = last = max(n for n, line in enumerate(lines) if line.start <= offset or n == 0)
    depth = lines[first].opens
    while (depth < 0 or lines[first].code.startswith("}")) and first > 0:
        first -= 1
        depth += lines[first].opens
    while depth > 0 and last + 1 < len(lines):
        last += 1
        depth += lines[last].opens
    return lines[first : last + 1]


def _forget(lines: list[Line], report: Report) -> None:
    for line in lines:
        report.lost_words.update(re.findall(r"\w+", line.text))
        report.lost_words.update(text[1:-1] for text in re.findall(TEXT, line.text))
    # With a quote missing, the name is whatever stands between the kind and the brace.
    report.lost_words.add(lines[0].text.strip().partition(" ")[2].strip('"{ '))


def _report_unclosed(source: Source, lines: list[Line], report: Report) -> None:
    # The brace that lacks its partner is the last one whose closing line is indented otherwise.
    opened: list[Line] = []
    culprit = None
    for line in lines:
        if line.code.startswith("}") and opened:
            opener = opened.pop()
            if culprit is None and opener.indent > line.indent:
                culprit = opener
        if line.code.endswith("{") or line.opens > 0:
            opened.append(line)
    line = culprit or (opened[-1] if opened else lines[0])
    brace = line.start + max(0, line.text.rfind("{"))
    span = Span(source, brace, brace + 1)
    report.error("syntax", 'this "{" is never closed', span, 'add "}" after its last line')


def _damaged(block: syntax.Block) -> syntax.Block | None:
    match block:
        case syntax.Definition():
            return evolve(block, damaged=True)
        case syntax.Change(definition=syntax.Definition() as definition):
            return evolve(block, definition=evolve(definition, damaged=True))
        case _:
            return block
