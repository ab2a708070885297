"""`ludex check`."""

import atexit
import gc
from enum import StrEnum
from typing import Annotated

import typer

from ...dsl.diagnostics import printable, suggestion
from .common import AT_FAULT, Players, Seed, Settings, existing, options, say, say_json
from .misuse import known_language

app = typer.Typer()


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


@app.command()
def check(
    targets: Annotated[list[str] | None, typer.Argument(help="Modules, files or folders.")] = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Write the corrections that have only one reading.")
    ] = False,
    code: Annotated[
        str | None,
        typer.Option("--explain", help="Show what a diagnostic's code means.", metavar="CODE"),
    ] = None,
    watching: Annotated[
        bool, typer.Option("--watch", help="Check again whenever a file is saved.")
    ] = False,
    output: Annotated[
        CheckFormat,
        typer.Option("--format", help="Text for people, JSON for programs, github for Actions."),
    ] = CheckFormat.TEXT,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
    language: Annotated[
        str | None,
        typer.Option("--language", help="Check the translation into this one.", metavar="CODE"),
    ] = None,
) -> None:
    """Report every mistake in rules files."""
    if code is not None:
        _explain(code, output)
        return
    from ..authoring import check as checking

    # Else Python spends a good part of the run on its way out, taking the rules apart.
    atexit.register(gc.freeze)
    paths, given = existing(targets), options(players, seed, settings)

    def run() -> bool:
        with known_language():
            findings = (checking.check_and_fix if fix else checking.check)(paths, given, language)
        if output == CheckFormat.JSON:
            say_json(findings.as_json())
        else:
            say(findings.as_text() if output == CheckFormat.TEXT else findings.as_github())
        return not findings.errors

    if watching:
        from ..authoring.watch import watch

        watch(paths, run)
    elif not run():
        raise typer.Exit(AT_FAULT)


def _explain(name: str, output: CheckFormat) -> None:
    from ..authoring.diagnostic_docs import codes

    if name not in codes():
        hint = suggestion(name, codes(), otherwise="The codes are: " + ", ".join(codes()))
        message = printable(f'there is no code "{name}". {hint}')
        raise typer.BadParameter(message, param_hint="--explain")
    if output == CheckFormat.JSON:
        say_json(codes()[name].as_json())
    else:
        say(codes()[name])
