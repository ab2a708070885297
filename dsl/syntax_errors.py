"""Says what the parser stumbled on, in a designer's words."""

import re

from lark import Lark, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from .diagnostics import Diagnostic, closest, either
from .source import Source, Span

_WORD = re.compile(r'\w+|"[^"\n]*"|\S')
_PHRASES = {
    "NAME": "a word",
    "NUMBER": "a number",
    "TEXT": "a name in quotes",
    "SEAT": "a player such as P1",
    "_END": "the end of the line",
}
_LOOKALIKES = {
    "\u201c": 'use a straight quote: "',
    "\u201d": 'use a straight quote: "',
    "\u201e": 'use a straight quote: "',
    "'": 'names go in double quotes: "',
    "\u2018": 'names go in double quotes: "',
    "\u2019": 'names go in double quotes: "',
    "\u2212": "use a plain minus: -",
    "\u2013": "use a plain minus: -",
    "\u2014": "use a plain minus: -",
    "$": "write the number alone, without $",
    ";": "start a new line, or join effects with a comma",
}
# What most likely is missing, when several things could come next.
_LIKELIEST = (")", "]", ":", "{", "to", "in", "then", "else", "=", "per", "until", "of")


def explain(
    error: UnexpectedInput, lark: Lark, source: Source, offset: int, text: str
) -> Diagnostic:
    position = _position(error, text)
    word = _WORD.match(text, position)
    found = word[0] if word else ""
    start = min(offset + position, len(source.text))
    span = Span(source, start, start + len(found))
    if found == '"' or _line_at(text, position).replace('\\"', "").count('"') % 2:
        return Diagnostic(
            "syntax", "a quote is missing on this line", span, 'names go between " and "'
        )
    if found in _LOOKALIKES:
        return Diagnostic("syntax", f"{found} cannot stand here", span, _LOOKALIKES[found])

    wanted = _wanted(error, lark)
    where = f"before {_quoted(found)}" if found else "at the end of this line"
    if meant := closest(found, (word for word in wanted if word.isalpha() and found.isalpha())):
        return Diagnostic(
            "syntax", f'"{found}" cannot stand here', span, f'did you mean "{meant}"?'
        )
    if "a number" in wanted and "a word" in wanted:
        return Diagnostic("syntax", f"a value is missing {where}", span)
    if missing := next((word for word in _LIKELIEST if word in wanted), None):
        return Diagnostic(
            "syntax", f'"{missing}" is missing {where}', span, f'add "{missing}" here'
        )
    if "the end of the line" in wanted or not wanted:
        return Diagnostic(
            "syntax", f"{_quoted(found)} cannot stand here", span, "each item takes its own line"
        )
    phrases = sorted(word if " " in word else f'"{word}"' for word in wanted)
    return Diagnostic(
        "syntax", f"something is missing {where}", span, f"expected {either(phrases)}"
    )


def _position(error: UnexpectedInput, text: str) -> int:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":  # pyright: ignore[reportUnknownMemberType]
        return len(text.rstrip())
    return error.pos_in_stream or 0


def _line_at(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]


def _quoted(found: str) -> str:
    return found if found.startswith('"') else f'"{found}"'


def _wanted(error: UnexpectedInput, lark: Lark) -> set[str]:
    # `accepts` tries each terminal; `expected` also holds those of merged LALR states.
    parser = (
        error.interactive_parser
        if isinstance(error, UnexpectedToken | UnexpectedCharacters)
        else None
    )
    names: set[str] = parser.accepts() if parser else set()  # pyright: ignore[reportUnknownVariableType]
    return {
        _PHRASES.get(name) or (lark.get_terminal(name).pattern.raw or "").strip('"')
        for name in names - {"$END", "COMPARE"}
    }
