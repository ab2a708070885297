"""The `ludex` command. Exit status: 0 fine, 1 the rules are at fault, 2 the command line is."""

import io
import os
import sys
from typing import Annotated

import typer

from .dsl.diagnostics import LudexError, printable
from .workbench.commands import (
    authoring,
    checking,
    lsp,
    playing,
    playtesting,
    printing,
    spreadsheets,
    testing,
)
from .workbench.commands.common import fail

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for family in (checking, testing, authoring, spreadsheets, playtesting, playing, printing, lsp):
    app.add_typer(family.app)


def _say_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"ludex {version('ludex')}")
        raise typer.Exit


@app.callback()
def ludex(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_say_version, is_eager=True, help="Say the version."),
    ] = False,
) -> None:
    """Write a board game's components as text, check them, and play them."""


def main() -> None:
    # Names may be in any script, and the terminal may not be. A file or a pipe can hold them all.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    try:
        try:
            app()
        except LudexError as error:
            sys.exit(fail(error).exit_code)
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Python would try the failed output again as it exits, and complain of that too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if isinstance(error, BrokenPipeError) else printable(f"error: {error}"))
