"""Plurals, articles and agreement: as much English as a card's face needs."""

import re
from collections.abc import Iterable

from ..diagnostics import either

YOU = "you"
_AFTER_YOU = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go"}
_AFTER_ANOTHER = {plain: third for third, plain in _AFTER_YOU.items()}
_MODALS = ("may", "must", "can", "cannot", "would", "will", "could", "should")
_POSSESSIVES = {YOU: "your", "it": "its", "they": "their", "this": "its"}
_IRREGULAR = {"person": "people", "die": "dice", "child": "children", "thief": "thieves"}
_AUXILIARY = re.compile(r"\b(?:may|must|is|are|would|will|could)\b")
_SLOT = re.compile(r"\{(\w+)\}('s| \w+)?")
_ADJECTIVE = re.compile(r"\ban? \{(\w+)\} (\w+)")
_PAST = {"is": "was", "are": "were", "has": "had", "have": "had", "own": "owned", "owns": "owned"}
# No rules file holds this character, since reading one takes it out.
_ROUGH = "\u2060"


def rough(text: str) -> str:
    """Marks words that are true, but no player's. Whatever they become a part of is so marked."""
    return text + _ROUGH


def is_rough(text: str) -> bool:
    return _ROUGH in text


def spaced(name: str) -> str:
    return name.replace("_", " ").strip() or name


def quoted(name: str) -> str:
    return f'"{name}"'


def plural(noun: str) -> str:
    if not noun.isascii():
        return noun
    if noun in _IRREGULAR:
        return _IRREGULAR[noun]
    if re.search(r"(?:s|x|z|ch|sh)$", noun):
        return noun + "es"
    return noun[:-1] + "ies" if re.search(r"[^aeiou]y$", noun) else noun + "s"


def singular(word: str) -> str:
    """Of a plural noun; or the bare form of a verb in -s."""
    if re.search(r"(?:ss|x|zz|ch|sh|[^aeiou]us)es$", word):
        return word[:-2]
    if re.search(r"\w[^aeiou]ies$", word):
        return word[:-3] + "y"
    irregular = (one for one, several in _IRREGULAR.items() if several == word)
    return next(irregular, word[:-1] if is_plural(word) else word)


def is_plural(phrase: str) -> bool:
    return re.search(r"[^sui']s$", phrase) is not None or phrase in _IRREGULAR.values()


def a(noun: str) -> str:
    if noun.startswith("other "):
        return "an" + noun
    return ("an " if re.match(r"(?!uni|use|eu|one\b)[aeiou]", noun, re.I) else "a ") + noun


def possessive(owner: str) -> str:
    return _POSSESSIVES.get(owner) or owner + ("'" if is_plural(owner) else "'s")


def does(subject: str, verb: str) -> str:
    """`verb` is in the third person: ("you", "owns") gives "you own"."""
    return f"{subject} {plain_verb(verb) if subject in (YOU, 'they') else verb}"


def plain_verb(verb: str) -> str:
    return _AFTER_YOU.get(verb) or singular(verb)


def third_person(verb: str) -> str:
    is_unchanged = verb in _MODALS or (verb.endswith(("ed", "ly")) and not verb.endswith("eed"))
    return verb if is_unchanged else _AFTER_ANOTHER.get(verb) or plural(verb)


def is_or_are(subject: str) -> str:
    """Going by the noun before the first "of", "for" or "that"."""
    head = re.split(r" (?:of|for|in|on|to|from|that|who|you)\b", subject)[0]
    return "are" if is_plural(head) and not subject.startswith("what ") else "is"


def in_the_past(clause: str) -> str | None:
    changed, count = re.subn(rf"\b(?:{'|'.join(_PAST)})\b", lambda verb: _PAST[verb[0]], clause)
    return changed if count else None


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    words = list(parts)
    return either(words, conjunction) if words else "nothing"


def negated(clause: str) -> str:
    if _AUXILIARY.search(clause):
        return _AUXILIARY.sub(r"\g<0> not", clause, count=1)
    if found := re.match(r"(you|they) (\w+)", clause):
        return f"{found[1]} do not {clause[found.start(2) :]}"
    if found := re.match(r"((?:the|that|your) \w+|this|it) (\w+s)\b(?!')(.*)", clause):
        return f"{found[1]} does not {plain_verb(found[2])}{found[3]}"
    return rough(f"it is not so that {clause}")


def filled(phrase: str, slots: dict[str, str]) -> str:
    """A phrase with its `{slots}` filled, and the word after each made to agree."""

    def fill(found: re.Match[str]) -> str:
        text, after = slots.get(found[1]), found[2] or ""
        if text is None:
            return rough(spaced(found[1])) + after
        if after == "'s":
            stands_alone = text == YOU and phrase[: found.start()].endswith(" of ")
            return (
                "yours" if stands_alone and _is_a_verb(phrase[found.end() :]) else possessive(text)
            )
        return does(text, after[1:]) if after else text

    def adjective(found: re.Match[str]) -> str:
        """As "an amber lantern", but "a lantern of that colour"."""
        text = slots.get(found[1], found[1])
        if text.startswith(("that ", "the ", "your ")):
            return f"{a(found[2])} of {{{found[1]}}}"
        return f"{a(text).partition(' ')[0]} {{{found[1]}}} {found[2]}"

    return _SLOT.sub(fill, _ADJECTIVE.sub(adjective, phrase))


def _is_a_verb(rest: str) -> bool:
    """Whether a phrase ends here or goes on with its verb, so that no noun follows."""
    return not rest or _AUXILIARY.match(rest.lstrip()) is not None


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capital(text.replace(_ROUGH, "")) + "."
