"""What can go wrong in play. Each leaves the game as it was."""

from ..dsl.diagnostics import Diagnostic, LudexError
from ..dsl.source import Span


class SetupError(LudexError):
    """The game cannot be set up as asked: a wrong setting, or a piece that cannot be put."""


class IllegalMove(LudexError):
    """The rules do not allow the move; the message names the condition that failed."""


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


def too_long(span: Span | None) -> Fault:
    return Fault("endless", "this goes on too long without a decision", span)


class GameOver(Exception):
    """Not an error: `end` stops everything at once, however deep in a rule it stands."""
