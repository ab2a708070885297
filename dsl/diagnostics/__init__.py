"""Mistakes as data, and the one place that turns them into text."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from attrs import Factory, define, frozen

from .. import limits
from ..source import Span
from .suggest import alike, closest, is_certain

_WIDEST_EXCERPT = 160
_MOST_OPTIONS_LISTED = 24


@frozen
class Fix:
    """A correction that has only one reading: `text` takes the place of `span`."""

    span: Span
    text: str


@frozen
class Diagnostic:
    code: str
    message: str
    span: Span | None = None
    help: str | None = None
    severity: Literal["error", "warning"] = "error"
    fix: Fix | None = None

    def as_json(self) -> dict[str, object]:
        return {
            "code": self.code,
            "severity": self.severity,
            "message": self.message,
            "help": self.help,
            **(self.span.as_json() if self.span else dict.fromkeys(["file", "line", "column"])),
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
                f"{number} | {excerpt}".rstrip(),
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


@frozen
class Unknown:
    """A name that nothing declares, and the declared ones that are like it."""

    name: str
    alike: tuple[str, ...]


@define
class Report:
    """Collects the diagnostics of one run, each once."""

    found: dict[Diagnostic, None] = Factory(dict[Diagnostic, None])
    # What lines that did not parse may have declared. A use of one of these is no second mistake.
    lost_words: set[str] = Factory(set[str])
    # Kept for `blame`, which looks for the one mistake behind several unknown names.
    unknowns: dict[Diagnostic, Unknown] = Factory(dict[Diagnostic, Unknown])
    # Counts the hidden and the repeated too, so a pass can tell whether a part was sound.
    errors: int = 0

    def add(self, diagnostic: Diagnostic) -> None:
        self.errors += diagnostic.severity == "error"
        if not self.full:
            self.found[diagnostic] = None
        elif diagnostic.severity == "error":
            self.found[_TOO_MANY] = None

    def error(
        self,
        code: str,
        message: str,
        span: Span | None,
        help: str | None = None,
        fix: Fix | None = None,
    ) -> None:
        self.add(Diagnostic(code, message, span, help, fix=fix))

    def warn(self, code: str, message: str, span: Span | None, help: str | None = None) -> None:
        if len(self.found) < limits.MISTAKES // 2:  # Warnings must leave room for errors.
            self.add(Diagnostic(code, message, span, help, "warning"))

    def unknown(
        self,
        name: str,
        message: str,
        span: Span | None,
        known: Iterable[str],
        code: str = "unknown-name",
        otherwise: str | None = None,
    ) -> None:
        """Reports a name that is none of the `known`. `otherwise` helps if none is like it."""
        if code in ("unknown-name", "unknown-field") and name in self.lost_words:
            self.errors += 1
            return
        words = [] if self.full else list(dict.fromkeys(known))
        near = alike(name, words)
        meant = near[0] if near else None
        fix = respelling(span, name, meant) if span and meant and is_certain(name, near) else None
        diagnostic = Diagnostic(code, message, span, _advice(meant, words, otherwise), fix=fix)
        self.add(diagnostic)
        if diagnostic in self.found:
            self.unknowns[diagnostic] = Unknown(name, tuple(near))

    @property
    def full(self) -> bool:
        return len(self.found) >= limits.MISTAKES

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return in_order(self.found)

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.found)


_TOO_MANY = Diagnostic(
    "limit", f"there are more than {limits.MISTAKES} mistakes", None, "mend these and check again"
)


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """By file and place. Those that have no place go last."""
    return sorted(
        diagnostics, key=lambda d: (0, d.span.source.name, d.span.start) if d.span else (1, "", 0)
    )


def respelling(span: Span, name: str, meant: str) -> Fix | None:
    written = span.source.text[span.start : span.end]
    return Fix(span, written.replace(name, meant)) if written in (name, f'"{name}"') else None


def suggestion(name: str, known: Iterable[str], otherwise: str | None = None) -> str | None:
    words = list(dict.fromkeys(known))
    return _advice(closest(name, words), words, otherwise)


def _advice(meant: str | None, words: Sequence[str], otherwise: str | None) -> str | None:
    if meant:
        return f'did you mean "{meant}"?'
    if otherwise is None and 0 < len(words) <= _MOST_OPTIONS_LISTED:
        return f"use {either(words)}"
    return otherwise


def either(words: Sequence[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def a_or_an(noun: str) -> str:
    return ("an " if noun[0] in "aeiou" else "a ") + noun


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")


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
