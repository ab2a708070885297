"""Moves and changes in a scenario's notation, with their names and words in another language."""

import re

from ...dsl.format.unparse import quoted
from ...dsl.spreadsheets.cells import unquoted
from ...dsl.translation import ENGLISH, Language
from ...dsl.translation.entries import ACTION, WORD
from .redact import HIDDEN

_PART = re.compile(rf'"(?:[^"\\\n]|\\.)*"|{HIDDEN}|is shown to|won by|[^\W\d]\w*')


def translated(text: str, language: Language, is_a_move: bool = False) -> str:
    """It has been through the redactor, which knows the pieces by the names in the rules."""

    def part(found: re.Match[str]) -> str:
        if found[0][0] == '"':
            return quoted(language.name(unquoted(found[0])))
        entry = language.entry(ACTION if is_a_move and not found.start() else WORD, found[0])
        return entry.translation if entry else found[0]

    return text if language is ENGLISH else _PART.sub(part, text)
