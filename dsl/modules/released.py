"""The words that users' files have had to keep clear of from the start. All others are new.

`rules/released.json` has a table for the language and one for each shipped module. No table is
ever edited, since a word that joined one would take its name from the files that declare it.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..ir import builtins
from .files import SHIPPED

# A sort and a name: ("track", "glow"), ("function", "count").
Word = tuple[str, str]


def of_language() -> frozenset[Word]:
    return _record()["language"]


def is_released(sort: str, name: str) -> bool:
    """Whether the language has always had this word."""
    return (sort, name) in of_language()


def of_games(files: Iterable[Path]) -> set[Word]:
    """The words that these shipped files brought into a game when they were released."""
    keys = (path.relative_to(SHIPPED).as_posix() for path in files)
    return {word for key in keys for word in _record().get(key, ())}


def built_in_words() -> set[Word]:
    """Today's, released or not. The sort of a property is the type that has it."""
    tables: dict[str, Iterable[str]] = {
        "word": builtins.WORDS,
        "function": builtins.FUNCTION_NAMES,
        "field": [*builtins.COMMON_FIELDS, *builtins.KNOWN_FIELDS],
        **builtins.PROPERTIES,
    }
    return {(sort, name) for sort, names in tables.items() for name in names}


@cache
def _record() -> dict[str, frozenset[Word]]:
    tables: dict[str, dict[str, list[str]]] = json.loads((SHIPPED / "released.json").read_bytes())
    return {
        key: frozenset((sort, name) for sort, names in table.items() for name in names)
        for key, table in tables.items()
    }
