"""Mistakes as data, and the exceptions that carry them."""

from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

from ..source import Span
from .render import render


@frozen
class Fix:
    """`text` takes the place of `span`. As a diagnostic's `fix`, it has only one reading."""

    span: Span
    text: str


@frozen
class Offer:
    """The edit that a message proposes, and what to say instead if it proves no better."""

    edit: Fix
    otherwise: "Diagnostic"


@frozen
class Diagnostic:
    code: str
    message: str
    span: Span | None = None
    help: str | None = None
    severity: Literal["error", "warning"] = "error"
    fix: Fix | None = None
    offer: Offer | None = field(default=None, eq=False)

    def as_json(self) -> dict[str, object]:
        return {
            "code": self.code,
            "severity": self.severity,
            "message": self.message,
            "help": self.help,
            **(self.span.as_json() if self.span else dict.fromkeys(["file", "line", "column"])),
        }

    def __str__(self) -> str:
        return render(f"{self.severity}[{self.code}]: {self.message}", self.span, self.help)


class LudexError(Exception):
    """Something is wrong with what a person gave Ludex; `diagnostics` says what and where."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class RulesError(LudexError):
    """The rules text has mistakes."""


class UnknownLanguage(LudexError):
    """A language is asked for that there is not, or that the game is not translated into."""


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """By file and place. Those that have no place go last."""
    return sorted(
        diagnostics, key=lambda d: (0, d.span.source.name, d.span.start) if d.span else (1, "", 0)
    )


def respelling(span: Span, name: str, meant: str) -> Fix | None:
    written = span.source.text[span.start : span.end]
    return Fix(span, written.replace(name, meant)) if written in (name, f'"{name}"') else None
