"""The role of each word, to colour it by. A line is read alone, so an editor can keep the rest."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ...dsl.source import tidy
from ...dsl.syntax.keywords import KEYWORDS
from ...dsl.syntax.typography import TEXT
from .cursor import NAME
from .glossary import Glossary


class Role(StrEnum):
    COMMENT = "comment"
    TEXT = "text"
    NUMBER = "number"
    KEYWORD = "keyword"
    FIELD = "field"
    # What a piece is: a kind, a tag, or one of a field's options.
    TRAIT = "trait"
    # What happens, or is worked out: an event, a step, an action or a function.
    DEED = "deed"
    # What holds something: a track, a zone, a counter, a setting or a player.
    HOLDER = "holder"


class Token(NamedTuple):
    # In letters of the line as it was given.
    start: int
    end: int
    role: Role


_TOKEN = re.compile(rf'(?P<comment>#.*)|(?P<text>{TEXT}|".*)|(?P<number>[0-9]+)|{NAME}')
_FIELD = re.compile(rf"(?:^|[{{,])\s*({NAME})\s*:")
_KEYWORDS = frozenset([*KEYWORDS, "true", "false", "none", "it"])
_ROLES = {
    **dict.fromkeys(["kind", "tag", "group", "word"], Role.TRAIT),
    **dict.fromkeys(["event", "step", "action", "function", "effect"], Role.DEED),
    **dict.fromkeys(["field", "property"], Role.FIELD),
}


def tokens(line: str, glossary: Glossary | None) -> Iterator[Token]:
    """A word that the game does not have is left plain, so a slip shows before it is checked."""
    fields = {found.start(1) for found in _FIELD.finditer(line)}
    for found in _TOKEN.finditer(line):
        if found.lastgroup:
            yield Token(*found.span(), Role(found.lastgroup))
        elif role := _role(tidy(found[0]), found.start() in fields, glossary):
            yield Token(*found.span(), role)


def _role(word: str, stands_as_a_field: bool, glossary: Glossary | None) -> Role | None:
    sorts = glossary.sorts.get(word, ()) if glossary else ()
    if stands_as_a_field and ("field" in sorts or not (sorts or word in _KEYWORDS)):
        return Role.FIELD
    if word in _KEYWORDS:
        return Role.KEYWORD
    roles = [_ROLES.get(sort, Role.HOLDER) for sort in sorts]
    return min(roles, key=lambda role: role == Role.FIELD, default=None)
