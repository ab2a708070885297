"""The one place that runs lark on `grammar.lark`.

Building the parser's tables would be a third of a `ludex check`, so `grammar.json` holds them
ready made. After a change to the grammar, `python -m ludex.dsl.syntax.grammar` writes it again;
until then, and under another release of lark, they are built afresh in each run.
"""

import json
import zlib
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, cast

import lark
from attrs import frozen
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.grammar import Rule
from lark.lexer import PatternRE, PatternStr, TerminalDef

from .keywords import ALSO_NAMES, KEYWORDS

_GRAMMAR = Path(__file__).with_name("grammar.lark")
_TABLES = Path(__file__).with_name("grammar.json")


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
        if "NAME" in terminals:
            terminals -= {word.upper() for word in ALSO_NAMES}
        words = tuple(word for word in KEYWORDS if word.upper() in terminals)
        at_end = isinstance(error, UnexpectedToken) and cast(Token, error.token).type == "$END"  # pyright: ignore[reportUnknownMemberType]
        return Stumble(len(text) if at_end else error.pos_in_stream or 0, words)


def _expected(error: UnexpectedInput) -> set[str]:
    if isinstance(error, UnexpectedToken):
        return set(error.expected)
    return set(error.allowed or ()) if isinstance(error, UnexpectedCharacters) else set()


def tables_are_stale() -> bool:
    return _saved().get("grammar") != _checksum()


@cache
def _lark() -> Lark:
    if tables_are_stale() or _saved()["lark"] != lark.__version__:
        return _hastened(_built())
    return _hastened(Lark.load(_saved()))  # pyright: ignore[reportUnknownMemberType]


def _hastened(parser: Lark) -> Lark:
    """Each operand is handed up a dozen `?` rules, and lark would work out its place at each."""
    callbacks: dict[Any, Any] = getattr(parser, "_callbacks", {})
    for rule in parser.rules:
        only, *others = rule.expansion or [None]
        is_passed_up = rule.options.expand1 and not (rule.alias or rule.options.empty_indices)
        if is_passed_up and only and not (others or only.is_term or only.name.startswith("_")):
            callbacks[rule] = itemgetter(0)
    return parser


def _built() -> Lark:
    return Lark(
        _GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        start=["start", "expression", "effects"],
        propagate_positions=True,
        edit_terminals=_whole_words,
    )


@cache
def _saved() -> dict[str, Any]:
    def with_numbers(table: dict[str, Any]) -> dict[Any, Any]:
        return {int(key) if key.isdigit() else key: value for key, value in table.items()}

    return json.loads(_TABLES.read_bytes(), object_hook=with_numbers) if _TABLES.exists() else {}


def _checksum() -> int:
    return zlib.crc32(_GRAMMAR.read_text(encoding="utf-8").encode())


def _save() -> None:
    data, memo = _built().memo_serialize([TerminalDef, Rule])  # pyright: ignore[reportUnknownMemberType]
    data["options"] = {**data["options"], "edit_terminals": None}
    saved = {"grammar": _checksum(), "lark": lark.__version__, "data": data, "memo": memo}
    _TABLES.write_text(json.dumps(saved, separators=(",", ":")) + "\n", encoding="utf-8")


def _whole_words(terminal: TerminalDef) -> None:
    """Without a word boundary the contextual lexer would read `a order` as `a or der`."""
    if isinstance(terminal.pattern, PatternStr) and terminal.pattern.value.isalpha():
        terminal.pattern = PatternRE(terminal.pattern.value + r"\b", raw=terminal.pattern.raw)
        terminal.priority = 1


if __name__ == "__main__":
    _save()
