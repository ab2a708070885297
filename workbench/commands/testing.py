"""`ludex test` and `ludex explain`."""

from pathlib import Path
from typing import Annotated

import typer

from ...dsl.diagnostics import LudexError, printable
from ..options import Options
from .common import (
    AT_FAULT,
    Format,
    FormatOption,
    Players,
    Seed,
    Settings,
    existing,
    fail,
    options,
    say,
    say_json,
)

app = typer.Typer()

Keyword = Annotated[
    str, typer.Option("-k", help="Only scenarios with this in their name.", metavar="TEXT")
]


@app.command()
def test(
    targets: Annotated[list[str] | None, typer.Argument(help="Files or folders.")] = None,
    keyword: Keyword = "",
    update: Annotated[bool, typer.Option("--update", help="Write the golden transcripts.")] = False,
    coverage: Annotated[
        bool, typer.Option("--coverage", help="List your rules that no scenario has fired.")
    ] = False,
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Coverage of all the shipped rules too.")
    ] = False,
    watching: Annotated[
        bool, typer.Option("--watch", help="Run again whenever a file is saved.")
    ] = False,
    output: FormatOption = Format.TEXT,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Play scenarios, and compare them with their golden transcripts."""
    paths, given = existing(targets), options(players, seed, settings)

    def run() -> bool:
        return _test(paths, keyword, update, coverage or shipped, shipped, output, given)

    if watching:
        from ..authoring.watch import watch

        watch(paths, run)
    elif not run():
        raise typer.Exit(AT_FAULT)


def _test(
    paths: list[str],
    keyword: str,
    update: bool,
    measured: bool,
    shipped: bool,
    output: Format,
    given: Options,
) -> bool:
    from ..scenarios import coverage
    from ..scenarios.suite import run_tests

    heard = coverage.Coverage() if measured else None
    reports: list[dict[str, object]] = []
    for result in run_tests(paths, keyword, update, given, heard):
        reports.append(result.as_json())
        if output == Format.TEXT:
            say(f"{'FAIL' if result.failures else 'ok  '} {result.name}")
            for failure in result.failures:
                say(f"{failure}\n")
    passed = sum(report["passed"] is True for report in reports)
    failed = len(reports) - passed
    files = heard.files(shipped) if heard else []
    if output == Format.JSON:
        more = {"coverage": coverage.as_json(files)} if heard else {}
        say_json({"passed": passed, "failed": failed, "scenarios": reports, **more})
    else:
        if heard:
            say("\n" + "\n".join(coverage.as_text(files)))
        say(f"{passed} passed, {failed} failed" + ("" if reports else ": no scenario was found"))
    return bool(reports) and not failed


@app.command()
def explain(
    targets: Annotated[list[str], typer.Argument(help="A file with scenarios.", metavar="FILE")],
    keyword: Keyword = "",
    picture: Annotated[
        Path | None,
        typer.Option("--picture", help="Also draw the last position.", metavar="FILE.svg"),
    ] = None,
    output: FormatOption = Format.TEXT,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Say why each number moved, and why a move is illegal."""
    from ..scenarios import explain as explaining

    if picture and picture.suffix.lower() != ".svg":
        raise typer.BadParameter("the picture's name must end in .svg", param_hint="--picture")
    try:
        explanations = explaining.explain(
            existing(targets), keyword, options(players, seed, settings)
        )
        drawn = picture and explaining.write_picture(explanations, picture)
    except LudexError as error:
        raise fail(error, output) from None
    if output == Format.JSON:
        say_json({"scenarios": [explanation.as_json() for explanation in explanations]})
    else:
        say("\n\n".join(map(str, explanations)))
    if drawn:
        typer.echo(printable(f'wrote {picture}: "{drawn}"'), err=True)
    raise typer.Exit(AT_FAULT if any(each.outcome.failure for each in explanations) else 0)
