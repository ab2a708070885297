"""Bounds the work of checking, which a short file can otherwise multiply without end."""

from collections.abc import Collection

from attrs import define

from . import limits
from .diagnostics import Diagnostic, RulesError
from .source import Span

# About so many of each take as long as checking one word, number or operator.
_NAMES_TO_A_PART = 25
_LETTERS_TO_A_PART = 20
# Spellings are compared this many letters at a time.
_LETTERS_AT_ONCE = 64


class OverBudget(RulesError):
    """The check stops here."""


@define
class Budget:
    """Whatever can take longer than reading its own text is paid for here, in parts."""

    spent: float = 0
    # Where the work has got to.
    _span: Span | None = None

    def spend(self, parts: float, span: Span | None = None) -> None:
        self.spent += parts
        self._span = span or self._span
        if self.spent > limits.CHECKING:
            message = "these rules take too much work to check"
            help = "the check stopped here: use fewer names, smaller groups or less nesting"
            raise OverBudget(Diagnostic("limit", message, self._span, help))

    def look_through(self, names: int, span: Span | None = None) -> None:
        self.spend(names / _NAMES_TO_A_PART, span)

    def write(self, letters: int, span: Span | None = None) -> None:
        """A message can list any number of names."""
        self.spend(letters / _LETTERS_TO_A_PART, span)

    def compare(self, name: str, known: Collection[str], span: Span | None = None) -> None:
        """For finding which of the `known` a name may misspell."""
        self.write(sum(map(len, known)) * (1 + len(name) // _LETTERS_AT_ONCE), span)
