"""An error that is the command line's fault, and so exits with 2."""

import typer

from ...dsl.diagnostics import LudexError, printable


def misused(error: LudexError) -> typer.BadParameter:
    """Raise what it returns."""
    wrong = error.diagnostics[0]
    return typer.BadParameter(printable("; ".join(filter(None, [wrong.message, wrong.help]))))
