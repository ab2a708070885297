"""A noun with all that is said of it, which can be counted, picked from or gone through."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attrs import evolve, frozen

from .inflect import a, does, is_plural, listed, plain_verb, plural, singular

IN_PLAY = "in play"
_SINGULAR_VERB = re.compile(
    r"(?:(?<= that )|(?<= who ))(?:is|has|does|belongs|owns|raises|lowers)\b"
)


@frozen
class Holder:
    """Whose they are: "you own", "you have"; or, with no verb, the piece that they are on."""

    name: str
    verb: str = ""

    def __str__(self) -> str:
        return does(self.name, self.verb) if self.verb else f"on {self.name}"

    @property
    def has(self) -> str:
        verb = self.verb or "has"
        if self.name == "an opponent":
            return f"your opponents {plain_verb(verb)}"
        return does(self.name, verb)


@frozen
class Things:
    """before + sorts + noun + holder + after: "lit", "amber" or "jade", "lantern", "you own"."""

    noun: str
    before: tuple[str, ...] = ()
    sorts: tuple[str, ...] = ()
    holder: Holder | None = None
    after: tuple[str, ...] = ()
    # Sorts that are nouns themselves, such as kinds, need no other.
    sorts_are_nouns: bool = False
    # It is not counted in ones, as "glow" is not.
    is_mass: bool = False
    # Each of them is some player's.
    is_owned: bool = False
    # If there can be only one, and it has a name: "your opponent".
    name: str | None = None

    @classmethod
    def measured_in(cls, unit: str, holder: Holder | None) -> Things:
        return cls(singular(unit), holder=holder, is_mass=not is_plural(unit))

    @property
    def one(self) -> str:
        return self._phrase(self.sorts if self.sorts_are_nouns else self._sorted(self.noun))

    @property
    def many(self) -> str:
        if self.is_mass:
            return self.one
        nouns = map(plural, self.sorts) if self.sorts_are_nouns else self._sorted(plural(self.noun))
        return _SINGULAR_VERB.sub(lambda verb: plain_verb(verb[0]), self._phrase(nouns))

    @property
    def each(self) -> str:
        return self.name or f"each {self.one}"

    @property
    def any(self) -> str:
        return self.name or (f"any {self.one}" if self.is_mass else a(self.one))

    @property
    def all(self) -> str:
        return self.name or f"the {self.many}"

    @property
    def short(self) -> str:
        """The noun by which one of them is recalled."""
        return self.sorts[0] if self.sorts_are_nouns and len(self.sorts) == 1 else self.noun

    @property
    def unheld(self) -> Things:
        return evolve(self, holder=None, is_owned=False)

    @property
    def taken(self) -> Things:
        """As what something is picked from: "a lantern from the river"."""
        after = (re.sub(r"^[io]n (?=the |your )", "from ", each) for each in self.after[:1])
        return evolve(self, after=(*after, *self.after[1:]))

    def counted(self, number: object) -> str:
        return f"{number} {self.one if str(number) == '1' else self.many}"

    def that(self, qualifier: str) -> Things:
        return evolve(self, after=(*self.after, qualifier), name=None)

    def being(self, adjective: str) -> Things:
        return evolve(self, before=(adjective, *self.before), name=None)

    def held_by(self, name: str, verb: str) -> Things:
        after = tuple(each for each in self.after if each != IN_PLAY)
        return evolve(self, holder=Holder(name, verb), after=after)

    def _sorted(self, noun: str) -> list[str]:
        return [f"{listed(self.sorts, 'or')} {noun}" if self.sorts else noun]

    def _phrase(self, nouns: Iterable[str]) -> str:
        holder = [str(self.holder)] if self.holder else []
        return " ".join([*self.before, listed(nouns, "or"), *holder, *self.after])
