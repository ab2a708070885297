"""`ludex export` and `ludex import`."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ...dsl.diagnostics import LudexError, either, plural, printable
from ...dsl.encoding.decoding import is_encoding
from ...dsl.source import tidy
from ...dsl.spreadsheets.headings import plain
from ...dsl.spreadsheets.hints import Hint, Sort, no_such_encoding
from .common import Format, FormatOption, LanguageOption, existing, fail, say, say_json
from .loading import language_of, load_telling_doubts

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
    own: Annotated[
        bool, typer.Option("--own", help="Only what your own files add or change.")
    ] = False,
    force: Force = False,
    output: FormatOption = Format.TEXT,
    code: LanguageOption = None,
) -> None:
    """Write components to a spreadsheet, a row for each."""
    from ..spreadsheets.transfer import export_table

    _require_suffix(file, ".csv", ".tsv", ".xlsx")
    with _reporting(output):
        rules = load_telling_doubts(existing(targets))
        count = export_table(rules, kind, file, force, own, language_of(rules, code, output))
    if output == Format.JSON:
        say_json({"file": str(file), "components": count})
    else:
        say(f"Wrote {plural(count, 'component')} to {file}")


@app.command("import")
def import_(
    table: Annotated[
        Path, typer.Argument(help="A CSV, .xlsx or .ods file.", exists=True, dir_okay=False)
    ],
    games: Annotated[
        list[str],
        typer.Option("--for", help="The game; repeat it for an expansion.", metavar="RULES"),
    ],
    file: Annotated[Path, typer.Option("--output", "-o", help="The .rules file to write.")],
    kind: Kind = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", help="What a column holds, or none.", metavar="HEADING=FIELD"),
    ] = None,
    sheets: Annotated[
        list[str] | None,
        typer.Option("--sheet", help="What a sheet holds, or none.", metavar="NAME=KIND"),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option("--encoding", help="That of a CSV file, if not UTF-8.", metavar="NAME"),
    ] = None,
    force: Force = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Write a spreadsheet's rows as a rules file."""
    from ..spreadsheets import account
    from ..spreadsheets.transfer import import_table

    _require_suffix(file, ".rules")
    hints = [*_hints("column", columns or []), *_hints("sheet", sheets or [])]
    if encoding is not None and not is_encoding(encoding):
        raise typer.BadParameter(printable(no_such_encoding(encoding)), param_hint="--encoding")
    with _reporting(output):
        imported = import_table(table, existing(games), kind, file, force, hints, encoding)
    if output == Format.JSON:
        warnings = [warning.as_json() for warning in imported.warnings]
        names = {"new": imported.new, "changed": imported.changed}
        read = list(map(account.as_json, imported.account))
        say_json({"file": str(file), **names, "sheets": read, "diagnostics": warnings})
    else:
        for warning in imported.warnings:
            say(f"{warning}\n")
        for sheet in imported.account:
            say(f"{account.as_text(sheet)}\n")
        new, changed = plural(len(imported.new), "new component"), len(imported.changed)
        say(f"Wrote {file}: {new}, {plural(changed, 'change')} to existing ones")


def _hints(sort: Sort, options: Sequence[str]) -> Iterator[Hint]:
    seen: set[str] = set()
    for option in options:
        subject, _, meaning = (part.strip() for part in tidy(option).rpartition("="))
        if not (subject and meaning) or plain(subject) in seen:
            message = f'give each {sort} once, as in "Its name=what it holds"'
            raise typer.BadParameter(message, param_hint=f"--{sort}")
        seen.add(plain(subject))
        yield Hint(sort, subject, meaning)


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
