"""Tells a slip of the pen from another word. It is stricter than a did-you-mean, for here most
words are no mistake: `code` is not `note`."""

import re
from collections.abc import Iterable
from functools import lru_cache

_NUMBERING = re.compile(r"[0-9]+|\b(?:[IVX]+|[A-Z])$")
_SHORTEST_NAME = 5


def is_slip(heading: str, word: str) -> bool:
    return _within(heading, word, 2 if len(word) >= 8 else 1)


def respelt(name: str, names: Iterable[str]) -> str | None:
    """The name that this one is another spelling of. `Stage 2` is no slip for `Stage 1`."""
    letters = _letters(name)
    for other in names:
        theirs = _letters(other)
        reach = 1 if min(len(letters), len(theirs)) >= _SHORTEST_NAME else 0
        if letters and _within(letters, theirs, reach):
            is_numbered = _NUMBERING.findall(name) != _NUMBERING.findall(other)
            if letters == theirs or not is_numbered:
                return other
    return None


@lru_cache(maxsize=4096)
def _letters(name: str) -> str:
    return re.sub(r"[\s'\u2019.,-]", "", name.casefold())


def _within(first: str, second: str, slips: int) -> bool:
    if abs(len(first) - len(second)) > slips:
        return False
    # A slip changes at most two of the letters that a word has, and this test needs no import.
    if len(set(first) ^ set(second)) > 2 * slips:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(first, second) <= slips
