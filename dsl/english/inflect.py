"""Plurals, articles and agreement: as much English as a card's face needs."""

import re
from collections.abc import Iterable

from ..diagnostics import either

YOU = "you"
_AFTER_YOU = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go"}
_POSSESSIVES = {YOU: "your", "it": "its", "they": "their", "this": "this piece's"}
_AUXILIARY = re.compile(r"\b(?:may|must|is|are|would|will|could)\b")
_SLOT = re.compile(r"\{(\w+)\}('s| \w+)?")


def spaced(name: str) -> str:
    return name.replace("_", " ").strip() or name


def quoted(name: str) -> str:
    return f'"{name}"'


def plural(noun: str) -> str:
    if not noun.isascii():
        return noun
    if re.search(r"(?:s|x|z|ch|sh)$", noun):
        return noun + "es"
    return noun[:-1] + "ies" if re.search(r"[^aeiou]y$", noun) else noun + "s"


def singular(word: str) -> str:
    """Of a plural noun; or the bare form of a verb in -s."""
    if re.search(r"(?:ss|x|zz|ch|sh)es$", word):
        return word[:-2]
    if re.search(r"\w[^aeiou]ies$", word):
        return word[:-3] + "y"
    return word[:-1] if is_plural(word) else word


def is_plural(phrase: str) -> bool:
    return re.search(r"[^sui']s$", phrase) is not None


def a(noun: str) -> str:
    if noun.startswith("other "):
        return "an" + noun
    return ("an " if re.match(r"(?!uni|use|eu|one\b)[aeiou]", noun, re.I) else "a ") + noun


def possessive(owner: str) -> str:
    return _POSSESSIVES.get(owner) or owner + ("'" if is_plural(owner) else "'s")


def does(subject: str, verb: str) -> str:
    """`verb` is in the third person: ("you", "owns") gives "you own"."""
    if subject == YOU:
        verb = _AFTER_YOU.get(verb) or singular(verb)
    return f"{subject} {verb}"


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    words = list(parts)
    return either(words, conjunction) if words else "nothing"


def negated(clause: str) -> str:
    if _AUXILIARY.search(clause):
        return _AUXILIARY.sub(r"\g<0> not", clause, count=1)
    return f"it is not so that {clause}"


def filled(phrase: str, slots: dict[str, str]) -> str:
    """A phrase with its `{slots}` filled, and the word after each made to agree."""

    def fill(found: re.Match[str]) -> str:
        text, after = slots.get(found[1]), found[2] or ""
        if text is None:
            return found[0]
        if after == "'s":
            stands_alone = text == YOU and phrase[: found.start()].endswith(" of ")
            return (
                "yours" if stands_alone and _is_a_verb(phrase[found.end() :]) else possessive(text)
            )
        return does(text, after[1:]) if after else text

    return _SLOT.sub(fill, phrase)


def _is_a_verb(rest: str) -> bool:
    """Whether a phrase ends here or goes on with its verb, so that no noun follows."""
    return not rest or _AUXILIARY.match(rest.lstrip()) is not None


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "."
