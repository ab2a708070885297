"""The one place that runs lark on `grammar.lark`."""

from functools import cache, lru_cache
from pathlib import Path
from typing import cast

from attrs import frozen
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.lexer import PatternRE, PatternStr, TerminalDef


@frozen
class Stumble:
    """Where a text stops making sense, and keywords that might have stood there."""

    position: int
    keywords: tuple[str, ...]


# An edit to a file leaves all its blocks but one as they were.
@lru_cache(maxsize=1024)
def read(text: str, start: str = "start") -> Tree[Token] | Stumble:
    return attempt(text, start)


def attempt(text: str, start: str = "start") -> Tree[Token] | Stumble:
    try:
        return _lark().parse(text, start=start)  # pyright: ignore[reportUnknownMemberType]
    except UnexpectedInput as error:
        terminals = _expected(error)
        words = tuple(word for name, word in _keywords().items() if name in terminals)
        at_end = isinstance(error, UnexpectedToken) and cast(Token, error.token).type == "$END"  # pyright: ignore[reportUnknownMemberType]
        return Stumble(len(text) if at_end else error.pos_in_stream or 0, words)


def keywords() -> list[str]:
    return list(_keywords().values())


def _expected(error: UnexpectedInput) -> set[str]:
    if isinstance(error, UnexpectedToken):
        return set(error.expected)
    return set(error.allowed or ()) if isinstance(error, UnexpectedCharacters) else set()


@cache
def _keywords() -> dict[str, str]:
    written = {each.name: (each.pattern.raw or "").strip('"') for each in _lark().terminals}
    return {name: word for name, word in sorted(written.items()) if word.isalpha()}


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
