"""What a game's files say of their own words, in the comment directly above a declaration.

    # A player has passed the start.
    # Reads: {player} passes the start
    event lap(player)

The `Reads:` line is how the word is put on a component's face. The rest is its meaning.
"""

from ..source import Span

_READS = "Reads:"


def meaning(span: Span) -> str:
    """The meaning of what is declared at `span`, on one line. Empty if there is no comment."""
    return " ".join(line for line in _above(span) if line and not line.startswith(_READS))


def reading(span: Span) -> str | None:
    phrases = (line.removeprefix(_READS) for line in _above(span) if line.startswith(_READS))
    return next(phrases, "").strip().removesuffix(".") or None


def _above(span: Span) -> list[str]:
    lines: list[str] = []
    for number in range(span.line - 1, 0, -1):
        line = span.source.line(number).strip()
        if not line.startswith("#"):
            break
        lines.append(line.lstrip("#").strip())
    return lines[::-1]
