"""`ludex fmt`: the one layout.

It moves only white space, so no comment and no bracket can be lost. Authors keep their own line
breaks inside an expression, and a body that they wrote on one line stays on one.
"""

from collections.abc import Iterator

from attrs import Factory, define

from ..diagnostics import Diagnostic, Report, RulesError
from ..source import Source, Span, tidy
from ..syntax import ast as s
from ..syntax.blocks import split
from ..syntax.parser import parse
from .tokens import Token, tokens_of
from .unparse.blocks import INDENT


@define
class _Line:
    tokens: list[Token] = Factory(list[Token])
    # A comment at its end, or the comment that is all there is of it.
    comment: str = ""
    blank_before: bool = False
    level: int = 0

    def starts(self, *texts: str) -> bool:
        return bool(self.tokens) and self.tokens[0].text in texts

    def ends(self, text: str) -> bool:
        return bool(self.tokens) and self.tokens[-1].text == text

    def __str__(self) -> str:
        code = "".join(" " * token.space_before + token.text for token in self.tokens).lstrip()
        text = INDENT * self.level + "  ".join(filter(None, [code, self.comment]))
        return "\n" * self.blank_before + text + "\n"


def format_text(text: str, name: str = "<text>") -> str:
    """Raises RulesError if the text does not parse; mistakes of any other sort do not matter."""
    file = _parsed(Source(name, tidy(text)))
    tokens = tokens_of(file)
    if stray := next((token for token in tokens if token.text == '"'), None):
        span = Span(file.source, stray.start, stray.start + 1)
        raise RulesError(Diagnostic("syntax", "this quote is not closed on its line", span))
    lines = _lines(tokens)
    _indent(lines, _item_starts(file.source))
    _space_out(lines)
    formatted = "".join(map(str, lines))
    if formatted != file.source.text:
        _make_sure(file, formatted)
    return formatted


def _parsed(source: Source) -> s.File:
    report = Report()
    file = parse(source, report)
    if report.failed:
        raise RulesError(*report.diagnostics)
    return file


def _make_sure(file: s.File, formatted: str) -> None:
    """Indentation can decide where an item ends, so the result is read back before it is used."""
    if parse(Source("", formatted), Report()) != file:
        message = "this file cannot be laid out without changing what it says"
        help = "give each item a line of its own, and indent a line that continues another"
        raise RulesError(Diagnostic("syntax", message, Span(file.source, 0, 0), help))


def _item_starts(source: Source) -> set[int]:
    return {line.start + line.indent for block in split(source, Report()) for line in block}


def _lines(tokens: list[Token]) -> list[_Line]:
    _place_braces(tokens)
    lines: list[_Line] = []
    for token in tokens:
        if token.breaks or not lines:
            lines.append(_Line(blank_before=token.breaks > 1))
        if token.is_comment:
            lines[-1].comment = token.text
        else:
            lines[-1].tokens.append(token)
    return lines


def _place_braces(tokens: list[Token]) -> None:
    """A body is on one line, or else its braces end a line and start one."""
    opened: list[tuple[int, int]] = []
    breaks = 0
    for place, token in enumerate(tokens):
        if token.text == "{" and not tokens[place - 1].is_comment:
            token.breaks = 0
        breaks += token.breaks
        if token.text == "{":
            opened.append((place, breaks))
        elif token.text == "}":
            start, breaks_before = opened.pop()
            if start + 1 == place:
                breaks -= token.breaks
                token.breaks = 0
            elif breaks > breaks_before:
                token.breaks = 1
                if not tokens[start + 1].is_comment:
                    tokens[start + 1].breaks = 1


def _indent(lines: list[_Line], item_starts: set[int]) -> None:
    # For each open bracket: the level of its closing line, and the item that was under way.
    opened: list[tuple[str, int, int]] = []
    item = 0
    for number, line in enumerate(lines):
        if not line.tokens:
            continue
        first, (bracket, outer, _) = line.tokens[0], opened[-1] if opened else ("{", -1, 0)
        if line.starts(")", "]", "}"):
            line.level = outer
        elif bracket != "{":
            line.level = outer + 1
        elif first.start in item_starts or _follows_a_brace(lines, number):
            line.level = item = outer + 1
        elif line.starts("{") or (line.starts("else") and not first.in_expression):
            line.level = item
        else:
            line.level = item + 1
        for token in line.tokens:
            if token.text in ("(", "[", "{"):
                opened.append((token.text, item if token.text == "{" else line.level, item))
            elif token.text in (")", "]", "}"):
                item = opened.pop()[2]
    level = 0
    for line in reversed(lines):
        if line.tokens:
            level = line.level + line.starts(")", "]", "}")
        else:
            line.level = level


def _follows_a_brace(lines: list[_Line], number: int) -> bool:
    above = (lines[n] for n in range(number - 1, -1, -1) if lines[n].tokens)
    return next(above, _Line()).ends("{")


def _space_out(lines: list[_Line]) -> None:
    """No blank line at either end of a body, and one around each top-level block with a body."""
    for above, line in zip([_Line(), *lines], lines, strict=False):
        if above.ends("{") or line.starts("}"):
            line.blank_before = False
    for first, last in _long_blocks(lines):
        while first > 0 and not (lines[first].blank_before or lines[first - 1].tokens):
            first -= 1
        for line in (lines[first], *lines[last + 1 : last + 2]):
            line.blank_before = True
    for line in lines[:1]:
        line.blank_before = False


def _long_blocks(lines: list[_Line]) -> Iterator[tuple[int, int]]:
    first = 0
    for number, line in enumerate(lines):
        if line.tokens and line.level == 0 and not line.starts("}", ")", "]", "{", "else"):
            first = number
        goes_on = any(below.starts("else") for below in lines[number + 1 : number + 2])
        if line.level == 0 and line.starts("}") and not (line.ends("{") or goes_on):
            yield first, number
