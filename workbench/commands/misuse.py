"""An error that is the command line's fault, and so exits with 2."""

from collections.abc import Generator
from contextlib import contextmanager

import typer

from ...dsl.diagnostics import LudexError, UnknownLanguage, printable


def misused(error: LudexError) -> typer.BadParameter:
    """Raise what it returns."""
    wrong = error.diagnostics[0]
    return typer.BadParameter(printable("; ".join(filter(None, [wrong.message, wrong.help]))))


@contextmanager
def known_language() -> Generator[None]:
    try:
        yield
    except UnknownLanguage as error:
        raise misused(error) from None
