"""What a designer is told of a file whose encoding was guessed."""

import re

from attrs import evolve

from ..diagnostics import Diagnostic, LudexError
from ..source import Source, Span
from .decoding import Decoded

_NAME = re.compile(r'"(?P<it>[^"\n]*)"|#.*')
_WORD = re.compile(r"(?P<it>\b\w*[^\0-\x7f]\w*|[^\0-\x7f])")
_LONGEST_SHOWN = 40


def doubt(encoding: str, words: str) -> str:
    shown = " ".join(words[:_LONGEST_SHOWN].split())
    return f'this file is not UTF-8; it was guessed to be {encoding}, in which this reads "{shown}"'


def warning(source: Source, encoding: str) -> Diagnostic:
    """It points at the first name that depends on the guess."""
    names = (name for name in _NAME.finditer(source.text) if not (name["it"] or "").isascii())
    found = next(names, None) or _WORD.search(source.text)
    span = Span(source, *(found.span("it") if found else (0, 0)))
    message = doubt(encoding, span.text)
    help = (
        f"if that is right, add the line `# encoding: {encoding}`; "
        "if not, name the right one there, or save the file as UTF-8"
    )
    return Diagnostic("guessed-encoding", message, span, help, "warning")


def refuse_guess(name: str, read: Decoded) -> None:
    """For whoever would write a file's text. Raises LudexError."""
    if read.is_guess:
        found = warning(Source(name, read.text), read.encoding)
        message = f"nothing is written on a guess: {found.message}"
        raise LudexError(evolve(found, code="unwritable-file", message=message, severity="error"))
