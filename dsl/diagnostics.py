"""Mistakes as data, and the one place that turns them into text."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from attrs import Factory, define, frozen

from .source import Span

_WIDEST_EXCERPT = 160


@frozen
class Diagnostic:
    code: str
    message: str
    span: Span | None = None
    help: str | None = None
    severity: Literal["error", "warning"] = "error"

    def as_json(self) -> dict[str, object]:
        span = self.span
        return {
            "code": self.code,
            "severity": self.severity,
            "message": self.message,
            "help": self.help,
            "file": span.source.name if span else None,
            "line": span.line if span else None,
            "column": span.column if span else None,
        }

    def __str__(self) -> str:
        lines = [f"{self.severity}[{self.code}]: {self.message}"]
        margin = "  "
        if self.span:
            number = f"{self.span.line:>2}"
            margin = " " * len(number)
            excerpt, carets = _underline(self.span)
            lines += [
                f"{margin}--> {self.span}",
                f"{margin} |",
                f"{number} | {excerpt}",
                f"{margin} | {carets}",
            ]
        if self.help:
            lines.append(f"{margin} = help: " + self.help.replace("\n", f"\n{margin}   "))
        return printable("\n".join(lines))


class LudexError(Exception):
    """Something is wrong with what a person gave Ludex; `diagnostics` says what and where."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class RulesError(LudexError):
    """The rules text has mistakes."""


@define
class Report:
    """Collects the diagnostics of one run, each once."""

    found: dict[Diagnostic, None] = Factory(dict[Diagnostic, None])
    # Words of lines that did not parse. They may have declared something, so a later
    # use of one of them is no second mistake.
    lost_words: set[str] = Factory(set[str])

    def add(self, diagnostic: Diagnostic) -> None:
        self.found[diagnostic] = None

    def error(self, code: str, message: str, span: Span | None, help: str | None = None) -> None:
        self.add(Diagnostic(code, message, span, help))

    def unknown(
        self,
        name: str,
        message: str,
        span: Span | None,
        known: Iterable[str],
        code: str = "unknown-name",
        otherwise: str | None = None,
    ) -> None:
        if name not in self.lost_words:
            self.error(code, message, span, suggestion(name, known, otherwise))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(
            self.found, key=lambda d: (d.span.source.name, d.span.start) if d.span else ("", 0)
        )

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.found)


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known word that `name` most likely misspells: case first, then a third of its letters."""
    from rapidfuzz.distance import OSA  # Only runs that hold a mistake pay for this import.

    reach = max(1, len(name) // 3) if len(name) > 1 else 0
    distances = {word: OSA.distance(name.casefold(), word.casefold()) for word in known}
    distances.pop(name, None)
    best = min(distances, key=distances.__getitem__, default=None)
    return best if best is not None and distances[best] <= reach else None


def suggestion(name: str, known: Iterable[str], otherwise: str | None = None) -> str | None:
    words = list(dict.fromkeys(known))
    if match := closest(name, words):
        return f'did you mean "{match}"?'
    if otherwise is None and 0 < len(words) <= 24:
        return f"use {either(words)}"
    return otherwise


def either(words: Sequence[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")


def printable(text: str) -> str:
    """Users' text with nothing left in it that a terminal would obey."""
    return "".join(
        "\ufffd" if _is_control(letter) and letter != "\n" else letter for letter in text
    )


def _is_control(letter: str) -> bool:
    reorders = "\u202a" <= letter <= "\u202e" or "\u2066" <= letter <= "\u2069"
    return reorders or unicodedata.category(letter) in ("Cc", "Cs")


def _underline(span: Span) -> tuple[str, str]:
    line = span.source.line(span.line).replace("\t", " ")
    start = span.column - 1
    skipped = max(0, start - _WIDEST_EXCERPT // 2) if len(line) > _WIDEST_EXCERPT else 0
    line, start = line[skipped : skipped + _WIDEST_EXCERPT], start - skipped
    marked = line[start : start + span.end - span.start].rstrip()
    return line, " " * _width(line[:start]) + "^" * max(1, _width(marked))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )
