"""The forms that a word takes after a number, by Unicode's rules for each language."""

from collections.abc import Callable, Iterable
from functools import cache

from attrs import frozen

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_TRIED = range(200)
_EXAMPLES = 4


@frozen
class Forms:
    """`{apple|apples}`, which agrees with the last number before it."""

    words: tuple[str, ...]


@frozen
class Number:
    text: str


Part = str | Forms | Number


@frozen
class Plurals:
    category_of: Callable[[int], str]
    # Those that an ordinary whole number can have, in the order in which forms are written.
    categories: tuple[str, ...]

    def joined(self, parts: Iterable[Part]) -> str:
        count, text = 1, ""
        for part in parts:
            match part:
                case Number():
                    count, text = abs(int(part.text)), text + part.text
                case Forms():
                    text += self._form(part.words, count)
                case str():
                    text += part
        return text

    @property
    def examples(self) -> str:
        """The numbers that each form is for: "1 | 0, 2, 3, 4"."""
        alike = ([n for n in _TRIED if self.category_of(n) == each] for each in self.categories)
        return " | ".join(", ".join(map(str, numbers[:_EXAMPLES])) for numbers in alike)

    def _form(self, words: tuple[str, ...], count: int) -> str:
        """French has a form for millions alone, which nobody is asked for: they take the last."""
        return dict(zip(self.categories, words, strict=False)).get(
            self.category_of(count), words[-1]
        )


ENGLISH_PLURALS = Plurals(lambda count: "one" if count == 1 else "other", ("one", "other"))


@cache
def plurals_of(code: str) -> Plurals | None:
    """None if there is no such language."""
    from babel import Locale, UnknownLocaleError

    try:
        rule = Locale.parse(code, sep="-").plural_form
    except (ValueError, UnknownLocaleError):
        return None
    found = set(map(rule, _TRIED))
    return Plurals(rule, tuple(each for each in _CATEGORIES if each in found))
