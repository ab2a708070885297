"""How headings are compared, and those that designers use, from `rules/headings.toml`."""

import re
from functools import cache
from typing import Any

from ..modules.files import SHIPPED


def plain(heading: str) -> str:
    """`Only if:` and `only_if` are one heading."""
    return re.sub(r"[\s_-]+", "_", heading.strip(" :*").casefold())


def singulars(word: str) -> tuple[str, ...]:
    """The plain word, and what it may be the plural of."""
    word = plain(word)
    return word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)


def synonyms(meaning: str) -> list[str]:
    return _table()["usual"].get(meaning, [])


def shared_with(field: str) -> str | None:
    return _table()["shared"].get(field)


def doubtful(heading: str) -> list[str]:
    """The fields that a track's name may stand for."""
    return _looked_up(heading, "doubtful")


def meanings(heading: str) -> list[str]:
    """What a usual heading may stand for, the likeliest first."""
    return _looked_up(heading, "usual")


def is_own(heading: str) -> bool:
    """Whether it plainly heads the designer's own records: `Artist`, `Playtest rating`."""
    words = re.findall(r"[^\W_]+|#", heading)
    return any(form in _table()["own"] for word in words for form in singulars(word))


def _looked_up(heading: str, section: str) -> list[str]:
    forms = set(singulars(heading))
    return [meaning for meaning, others in _forms(section).items() if forms & others]


@cache
def _forms(section: str) -> dict[str, set[str]]:
    return {
        meaning: {form for other in others for form in singulars(other)}
        for meaning, others in _table()[section].items()
    }


@cache
def _table() -> dict[str, Any]:
    import tomllib  # Only a game with a spreadsheet pays for it.

    return tomllib.loads((SHIPPED / "headings.toml").read_text(encoding="utf-8"))
