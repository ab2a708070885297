"""`ludex export` and `ludex import`."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.diagnostics import LudexError, either, plural, printable
from .common import Format, FormatOption, existing, fail, say, say_json

app = typer.Typer()

Kind = Annotated[
    str | None, typer.Option("--kind", help="Only components of this kind.", metavar="KIND")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]


@app.command()
def export(
    targets: Annotated[list[str], typer.Argument(help="Modules or files.")],
    file: Annotated[Path, typer.Option("--output", "-o", help="A .csv, .tsv or .xlsx file.")],
    kind: Kind = None,
    force: Force = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Write components to a spreadsheet, a row for each."""
    from ..spreadsheets.transfer import export_table

    _require_suffix(file, ".csv", ".tsv", ".xlsx")
    with _reporting(output):
        count = export_table(existing(targets), kind, file, force)
    if output == Format.JSON:
        say_json({"file": str(file), "components": count})
    else:
        say(f"Wrote {plural(count, 'component')} to {file}")


@app.command("import")
def import_(
    table: Annotated[
        Path, typer.Argument(help="A CSV or .xlsx file.", exists=True, dir_okay=False)
    ],
    games: Annotated[
        list[str],
        typer.Option("--for", help="The game; repeat it for an expansion.", metavar="RULES"),
    ],
    file: Annotated[Path, typer.Option("--output", "-o", help="The .rules file to write.")],
    kind: Kind = None,
    force: Force = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Write a spreadsheet's rows as a rules file."""
    from ..spreadsheets.transfer import import_table

    _require_suffix(file, ".rules")
    with _reporting(output):
        imported = import_table(table, existing(games), kind, file, force)
    if output == Format.JSON:
        warnings = [warning.as_json() for warning in imported.warnings]
        names = {"new": imported.new, "changed": imported.changed}
        say_json({"file": str(file), **names, "diagnostics": warnings})
    else:
        for warning in imported.warnings:
            say(f"{warning}\n")
        new, changed = plural(len(imported.new), "new component"), len(imported.changed)
        say(f"Wrote {file}: {new}, {plural(changed, 'change')} to existing ones")


def _require_suffix(file: Path, *suffixes: str) -> None:
    if file.suffix.lower() not in suffixes:
        raise typer.BadParameter(f"its name must end in {either(suffixes)}", param_hint="--output")


@contextmanager
def _reporting(output: Format) -> Generator[None]:
    from ..spreadsheets.transfer import UnknownKind

    try:
        yield
    except UnknownKind as error:
        raise typer.BadParameter(printable(str(error)), param_hint="--kind") from None
    except LudexError as error:
        raise fail(error, output) from None
