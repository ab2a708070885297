"""What everything is called in one language. Whatever it lacks stays in English."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from ..english.inflect import capital, singular, spaced
from .entries import ACTION, ENDING, LUDEX, NAME, TEXT, WORD, Entry, key_of
from .patterns import BRACES, Patterns, Said, capitalised
from .plurals import ENGLISH_PLURALS, Forms, Number, Part, Plurals

_STOPS = (".", "!", "?", "。", "।", "؟")


class Language:
    def __init__(self, code: str, plurals: Plurals, entries: Iterable[Entry] = ()) -> None:
        """Of two rows for one thing, the later holds."""
        self.code, self.plurals = code, plurals
        self.entries = {entry.key: entry for entry in entries if entry.translation}
        self._said: dict[str, Said | None] = {}

    @property
    def is_english(self) -> bool:
        return self.code.partition("-")[0] == "en"

    def entry(self, what: str, english: str) -> Entry | None:
        found = self.entries.get(key_of(what, english))
        return found or (self.entry(WORD, english) if what in (ACTION, ENDING) else None)

    def name(self, name: str) -> str:
        """Of a component, a game or an expansion."""
        return self._or(NAME, name, name)

    def word(self, word: str, what: str = WORD) -> str:
        """A tag, a track, a kind or any other word of the rules, as it stands alone."""
        return self._or(what, word, spaced(word))

    def counted(self, number: int, word: str) -> str:
        """The form that a word has after a number, without the number."""
        english = f"{number} {singular(spaced(word)) if abs(number) == 1 else spaced(word)}"
        said = self.sentence(english)
        is_usable = self.said(english) or not self.entry(WORD, word)
        start, _, form = said.partition(" ")
        return form if is_usable and start == str(number) else self.word(word)

    def text(self, text: str) -> str:
        return self._or(TEXT, text, text)

    def phrase(self, english: str, /, **slots: object) -> str:
        """Ludex's own words, as `phrase("{n} {piece|pieces}", n=3)`."""
        entry = self.entry(LUDEX, english)
        parts: list[Part] = []
        for n, part in enumerate(BRACES.split(entry.translation if entry else english)):
            if n % 2 == 0:
                parts.append(part)
            elif "|" in part:
                parts.append(Forms(tuple(part.split("|"))))
            else:
                value = slots[part]
                parts.append(Number(str(value)) if type(value) is int else str(value))
        return (self.plurals if entry else ENGLISH_PLURALS).joined(parts)

    def sentence(self, english: str) -> str:
        """One that was made from the rules, or a part of one."""
        if (said := self.said(english)) is None:
            return english
        if not english.endswith("."):
            return self.plurals.joined(said.parts)
        text = self.plurals.joined(capitalised(said.parts))
        return text if text.endswith(_STOPS) else f"{text}."

    def can_say(self, sentence: str) -> bool:
        return self.is_english or self.said(sentence) is not None

    def said(self, sentence: str) -> Said | None:
        if self is not ENGLISH and sentence not in self._said:
            self._said[sentence] = self._patterns.say(sentence, self._quoted, self._conjunction)
        return self._said.get(sentence)

    @cached_property
    def _patterns(self) -> Patterns:
        return Patterns(self.entries.values())

    def _quoted(self, name: str) -> str:
        """A sentence has a component's name in quotes, or an action's with a capital."""
        action = self.entry(ACTION, name[:1].lower() + name[1:])
        return self._or(NAME, name, capital(action.translation) if action else name)

    def _conjunction(self, word: str) -> str:
        return self.phrase("or") if word == "or" else self.phrase("and")

    def _or(self, what: str, english: str, otherwise: str) -> str:
        entry = self.entry(what, english)
        return entry.translation if entry else otherwise


ENGLISH = Language("en", ENGLISH_PLURALS)
