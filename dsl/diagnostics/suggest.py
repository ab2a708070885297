"""Finds the word that a misspelling was meant to be."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .wording import either

_MOST_OPTIONS_LISTED = 24


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known word that `name` most likely misspells: case first, then a third of its letters."""
    return next(iter(alike(name, known)), None)


def alike(name: str, known: Iterable[str]) -> list[str]:
    """All the known words that `name` may misspell, the likeliest first."""
    return [word for _, word in _near(name, known)]


def is_certain(name: str, known: Iterable[str]) -> bool:
    """Whether the closest word is so close, and so far ahead, that nobody need be asked."""
    match _near(name, known):
        case [(0, _)]:
            return True
        case [(0, _), (second, _), *_]:
            return second > 0
        case [(slips, word), *others]:
            # "Stage 13" is likelier to be a new name than a slip for "Stage 1".
            same_digits = re.findall(r"\d+", name) == re.findall(r"\d+", word)
            alone = all(theirs > slips + 1 for theirs, _ in others)
            return same_digits and alone and len(word) >= (4 if slips == 1 else 6 * slips)
        case _:
            return False


def suggestion(name: str, known: Iterable[str], otherwise: str | None = None) -> str | None:
    words = list(dict.fromkeys(known))
    return advice(closest(name, words), words, otherwise)


def advice(meant: str | None, words: Sequence[str], otherwise: str | None) -> str | None:
    if meant:
        return f'did you mean "{meant}"?'
    if otherwise is None and 0 < len(words) <= _MOST_OPTIONS_LISTED:
        return f"use {either(words)}"
    return otherwise


def _near(name: str, known: Iterable[str]) -> list[tuple[int, str]]:
    """The words within reach, each with its number of slips, the likeliest first."""
    from rapidfuzz.distance import OSA  # Only runs that hold a mistake pay for this import.

    typed, reach = name.casefold(), max(1, len(name) // 3)
    near = [
        (slips, word)
        for word in known
        if word != name
        and (slips := OSA.distance(typed, word.casefold(), score_cutoff=reach)) <= reach
        # One letter put for another is no likeness.
        and slips < max(len(name), len(word))
    ]
    return sorted(near, key=lambda found: (found[0], _letters_apart(typed, found[1].casefold())))


def _letters_apart(a: str, b: str) -> int:
    """Two letters swapped are likelier than one lost or added, and that than one mistaken."""
    first, second = Counter(a), Counter(b)
    return ((first - second) + (second - first)).total()
