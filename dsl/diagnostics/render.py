"""The one place that lays a diagnostic out for a terminal."""

import unicodedata

from ..source import Span

_WIDEST_EXCERPT = 160


def render(headline: str, span: Span | None, help: str | None) -> str:
    lines = [headline]
    margin = "  "
    if span:
        number = f"{span.line:>2}"
        margin = " " * len(number)
        excerpt, carets = _underline(span)
        lines += [
            f"{margin}--> {span}",
            f"{margin} |",
            f"{number} | {excerpt}".rstrip(),
            f"{margin} | {carets}",
        ]
    if help:
        lines.append(f"{margin} = help: " + help.replace("\n", f"\n{margin}   "))
    return printable("\n".join(lines))


def printable(text: str) -> str:
    """Users' text with nothing left in it that a terminal would obey."""
    return "".join("\ufffd" if is_control(letter) and letter != "\n" else letter for letter in text)


def is_control(letter: str) -> bool:
    reorders = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
    return reorders or unicodedata.category(letter) in ("Cc", "Cs")


def _underline(span: Span) -> tuple[str, str]:
    line, start = span.excerpt
    line = line.replace("\t", " ")
    skipped = max(0, start - _WIDEST_EXCERPT // 2) if len(line) > _WIDEST_EXCERPT else 0
    line, start = line[skipped : skipped + _WIDEST_EXCERPT], start - skipped
    marked = line[start : start + span.end - span.start].rstrip()
    return line, " " * _width(line[:start]) + "^" * max(1, _width(marked))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )
