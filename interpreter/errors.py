"""What can go wrong in play. Each leaves the game as it was."""

from collections.abc import Generator
from contextlib import contextmanager
from typing import NamedTuple

from ..dsl.diagnostics import Diagnostic, LudexError
from ..dsl.source import Span


class SetupError(LudexError):
    """The game cannot be set up as asked: a wrong setting, or a piece that cannot be put."""


class Reason(NamedTuple):
    """One line on why a condition fails, with the rule that it quotes, if any."""

    text: str
    rule: Span | None = None


class IllegalMove(LudexError):
    """The rules do not allow the move; the message names the condition that failed."""

    # The message, then the lines of its help.
    reasons: tuple[Reason, ...] = ()


class UnclearMove(IllegalMove):
    """The words could mean several different moves."""


class PlayError(LudexError):
    """A rule went wrong while it ran: it divided by zero, or it never stopped."""


class SavedGameError(LudexError):
    """A saved game is damaged, too new, or was played under other rules."""


class Fault(Exception):
    """A PlayError on its way out. Each rule that it passes adds itself to the chain."""

    def __init__(self, code: str, message: str, span: Span | None = None) -> None:
        self.code = code
        self.message = message
        self.span = span
        self.chain: list[tuple[str, Span]] = []

    def as_error(self) -> PlayError:
        outermost_first = self.chain[::-1]
        rules = list(dict.fromkeys(outermost_first))
        lines = [f"{who}: `{span.text[:70]}` at {span}" for who, span in rules]
        if len(rules) < len(outermost_first):
            lines.append("and round again")
        span = self.span or (self.chain[0][1] if self.chain else None)
        help = "the chain of rules:\n" + "\n".join(lines) if lines else None
        return PlayError(Diagnostic(self.code, self.message, span, help))


def refusal(*reasons: str | Reason | None) -> IllegalMove:
    """The first reason is the message, and the others are its help."""
    first, *others = (Reason(x) if isinstance(x, str) else x for x in reasons if x)
    help = "\n".join(reason.text for reason in others) or None
    error = IllegalMove(Diagnostic("illegal-move", first.text, None, help))
    error.reasons = (first, *others)
    return error


@contextmanager
def reporting() -> Generator[None]:
    """Turns whatever goes wrong in the rules into a PlayError."""
    try:
        yield
    except Fault as fault:
        raise fault.as_error() from None
    except RecursionError:
        message = "these rules go too deep: one of them depends on itself"
        raise PlayError(Diagnostic("endless", message)) from None


class GameOver(Exception):
    """Not an error: `end` stops everything at once, however deep in a rule it stands."""
