"""`ludex test` and `ludex explain`."""

from typing import Annotated

import typer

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
def test(
    targets: Annotated[list[str] | None, typer.Argument(help="Files or folders.")] = None,
    keyword: Annotated[
        str, typer.Option("-k", help="Only scenarios with this in their name.")
    ] = "",
    update: Annotated[bool, typer.Option("--update", help="Write the golden transcripts.")] = False,
    output: FormatOption = Format.TEXT,
    players: Players = None,
    seed: Seed = None,
    settings: Settings = None,
) -> None:
    """Play scenarios, and compare them with their golden transcripts."""
    from ..testing import run_tests

    reports: list[dict[str, object]] = []
    for result in run_tests(existing(targets), keyword, update, options(players, seed, settings)):
        reports.append(result.as_json())
        if output == Format.TEXT:
            say(f"{'FAIL' if result.failures else 'ok  '} {result.name}")
            for failure in result.failures:
                say(f"{failure}\n")
    passed = sum(report["passed"] is True for report in reports)
    failed = len(reports) - passed
    if output == Format.JSON:
        say_json({"passed": passed, "failed": failed, "scenarios": reports})
    else:
        say(f"{passed} passed, {failed} failed" + ("" if reports else ": no scenario was found"))
    raise typer.Exit(AT_FAULT if failed or not reports else 0)
