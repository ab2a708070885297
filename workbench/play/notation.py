"""Moves and values in a scenario's notation, with their names and words in another language."""

import re
from typing import Any

from ...dsl.format.unparse import quoted
from ...dsl.ir.types import Player
from ...dsl.spreadsheets.cells import unquoted
from ...dsl.translation import ENGLISH, Language
from ...dsl.translation.entries import ACTION, WORD
from ...interpreter.queries import Piece, Position
from .redact import HIDDEN, sees

_PART = re.compile(rf'"(?:[^"\\\n]|\\.)*"|{HIDDEN}|[^\W\d]\w*')


def shown(s: Position, viewer: Player, value: Any) -> str:
    """A value as the language writes it, but for the pieces that the viewer cannot see."""
    if isinstance(value, Piece) and not sees(s, viewer, value):
        return HIDDEN
    items: Any = value
    if isinstance(value, list | tuple) and any(not isinstance(item, int) for item in items):
        return "[" + ", ".join(shown(s, viewer, item) for item in items) + "]"
    return s.show(value)


def translated(text: str, language: Language, is_a_move: bool = False) -> str:
    """It has been through the redactor, which knows the pieces by the names in the rules."""

    def part(found: re.Match[str]) -> str:
        if found[0][0] == '"':
            return quoted(language.name(unquoted(found[0])))
        entry = language.entry(ACTION if is_a_move and not found.start() else WORD, found[0])
        return entry.translation if entry else found[0]

    return text if language is ENGLISH else _PART.sub(part, text)
