"""`ludex check`."""

from typing import Annotated

import typer

from ...dsl.diagnostics import plural
from .common import (
    AT_FAULT,
    Format,
    FormatOption,
    Players,
    Seed,
    Settings,
    existing,
    options,
    say,
    say_json,
)

app = typer.Typer()


@app.command()
def check(
    targets: Annotated[list[str] | None, typer.Argument(help="Modules, files or folders.")] = None,
    output: FormatOption = Format.TEXT,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Report every mistake in rules files."""
    from ..checking import check

    findings = check(existing(targets), options(players, seed, settings))
    if output == Format.JSON:
        say_json({"diagnostics": [diagnostic.as_json() for diagnostic in findings.diagnostics]})
    else:
        for diagnostic in findings.diagnostics:
            say(f"{diagnostic}\n")
        errors = sum(diagnostic.severity == "error" for diagnostic in findings.diagnostics)
        warnings = len(findings.diagnostics) - errors
        say(f"{plural(errors, 'error')}, {plural(warnings, 'warning')}")
    raise typer.Exit(AT_FAULT if findings.failed else 0)
