"""What a game's files say of their own words, in the comment directly above a declaration.

    # A player has passed the start.
    # Reads: {player} passes the start
    event lap(player)

The `Reads:` line is how the word is put on a component's face. The rest is its meaning.
"""

import re

from ..source import Span

_READS = "Reads:"


def meaning(span: Span) -> str:
    """The meaning of what is declared at `span`, on one line. Empty if there is no comment."""
    return " ".join(line for line in _above(span) if line and not line.startswith(_READS))


def reading(span: Span) -> str | None:
    phrases = (line.removeprefix(_READS) for line in _above(span) if line.startswith(_READS))
    return re.sub(r"(?<!\.)\.$", "", next(phrases, "").strip()) or None


def step_reading(span: Span, is_heard: bool) -> str | None:
    """Last words in square brackets are true when a rule runs the step, but not of every run."""
    phrase = reading(span)
    return phrase and re.sub(r" \[([^][]*)\]$", "" if is_heard else r" \1", phrase)


def _above(span: Span) -> list[str]:
    lines: list[str] = []
    text, column = span.excerpt
    start = span.start - column
    # In `kind a { b: number }` the comment is the kind's, not the field's.
    while start > 0 and "{" not in text[:column]:
        line, length = span.source.excerpt(start - 1)
        if not line.lstrip().startswith("#"):
            break
        lines.append(line.strip().lstrip("#").strip())
        start -= length + 1
    return lines[::-1]
