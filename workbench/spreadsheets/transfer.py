"""Whole files, from rules to a table and from a table to rules."""

import os
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, LudexError, suggestion
from ...dsl.format.formatter import format_text
from ...dsl.format.unparse import quoted
from ...dsl.ir.rules import Rules
from ...dsl.modules import files
from ...dsl.pipeline import check_rules, load_rules
from ...dsl.spreadsheets.account import SheetAccount
from ...dsl.spreadsheets.hints import Hint, Hints, Part, Table
from ...dsl.spreadsheets.kinds import Kind, Schema, schema_of
from ...dsl.spreadsheets.source_map import SpreadsheetSource
from ...dsl.syntax import ast as s
from ...dsl.translation import ENGLISH, Language
from ..authoring.authorship import added_or_changed
from ..files import write_whole
from .formats import as_csv, as_workbook
from .rows import page


class UnknownKind(ValueError):
    """The command line names a kind that the game does not have."""


@frozen
class Imported:
    new: list[str]
    changed: list[str]
    warnings: list[Diagnostic]
    account: Sequence[SheetAccount]


def export_table(
    rules: Rules,
    kind: str | None,
    output: Path,
    force: bool,
    own: bool = False,
    language: Language = ENGLISH,
) -> int:
    """Writes the components of a kind, or of all kinds, and says how many. Raises LudexError.

    With `own`, only those that the designer's files add or change, for a card-layout program.
    """
    schema = _schema(rules)
    kinds = [_kind(schema, kind)] if kind else schema.kinds
    names = {each.name for each in kinds}
    wanted = added_or_changed(rules) if own else rules.components
    components = [component for component in wanted if component.kind in names]
    if own and not components:
        message = f"these files add or change no {kinds[0].name if kind else 'component'}"
        help = "name your own file, or leave out --own"
        raise LudexError(Diagnostic("unwritable-file", message, help=help))
    if own:
        kinds = [each for each in kinds if any(c.kind == each.name for c in components)]
    suffix = output.suffix.lower()
    if suffix == ".xlsx":
        groups = [[each] for each in kinds] or [[]]
        content = as_workbook(
            [page(rules, schema, group, components, language) for group in groups]
        )
    else:
        separator = "\t" if suffix == ".tsv" else ","
        content = as_csv(
            page(rules, schema, kinds, components, language), separator, for_programs=own
        )
    _write(output, content, force)
    return len(components)


def import_table(
    table: Path,
    games: Sequence[str],
    kind: str | None,
    output: Path,
    force: bool,
    given: Sequence[Hint] = (),
    encoding: str | None = None,
) -> Imported:
    """Writes a table as a rules file, if it has no mistake. Raises LudexError."""
    table, rules = files.real(table), load_rules(*games)
    for path in (table, files.real(output)):
        if any(file.source.path == path for file in rules.files):
            message = f'"{files.display_name(path)}" is already a part of what --for names'
            raise LudexError(Diagnostic("duplicate", message, help="name the game without it"))
    asked = _kind(_schema(rules), kind).name if kind else None
    hints = Hints(tuple(given), encoding, usual=True, are_options=True)
    while True:
        checked = check_rules([*games, Table(table, asked, always_change=True, hints=hints)])
        declined = {**_failed_trials(checked.errors), **hints.declined}
        if declined == hints.declined:
            break
        hints = evolve(hints, declined=declined)
    own = [d for d in checked.diagnostics if d.span is None or d.span.source.path == table]
    if checked.errors:
        raise LudexError(*dict.fromkeys([*own, *checked.errors]))
    file = next(file for file in checked.sound().files if file.source.path == table)
    assert isinstance(file.source, SpreadsheetSource)
    uses = "\n".join(f"use {_module(game, output)}" for game in games)
    components = [file.source.text[block.span.start : block.span.end] for block in file.blocks]
    _write(output, format_text("\n\n".join([uses, *components])).encode(), force)
    return Imported(
        new=[_name(block) for block in file.blocks if isinstance(block, s.Definition)],
        changed=[_name(block.definition) for block in file.blocks if isinstance(block, s.Change)],
        warnings=own,
        account=file.source.account,
    )


def _failed_trials(errors: Sequence[Diagnostic]) -> dict[Part, str]:
    """A usual heading is only a guess at what its column holds. Where it leads to a mistake, the
    column is left and the designer is told why; so is a sheet that has only such headings."""
    failed: dict[Part, str] = {}
    for error in errors:
        if error.span and isinstance(source := error.span.source, SpreadsheetSource):
            cell = source.place_at(error.span.start).cell
            why = f"cell {cell.letters}{cell.row} would be a mistake: {error.message}"
            for sheet in source.account:
                trials = [column.cell.column for column in sheet.columns if column.is_trial]
                if sheet.name == cell.sheet and (cell.column in trials or sheet.is_trial):
                    failed.setdefault((sheet.name, cell.column * (cell.column in trials)), why)
    return failed


def _schema(rules: Rules) -> Schema:
    return schema_of(rules.definitions, [block for file in rules.files for block in file.blocks])


def _kind(schema: Schema, name: str) -> Kind:
    if kind := schema.kind_called(name):
        return kind
    help = suggestion(name, [kind.name for kind in schema.kinds]) or ""
    raise UnknownKind(f'there is no kind called "{name}". {help}'.strip())


def _name(definition: s.Definition | s.Action) -> str:
    return definition.name.text if definition.name else ""


def _module(game: str, output: Path) -> str:
    """How the new file's `use` line names a module or a file."""
    if game in files.shipped_modules() and not files.is_file(Path(game)):
        return game
    path, folder = files.real(game), files.real(output).parent
    # No relative path leads from one of Windows' drives to another.
    relative = os.path.relpath(path, folder) if path.anchor == folder.anchor else path
    return quoted(Path(relative).as_posix())


def _write(path: Path, content: bytes, force: bool) -> None:
    if files.exists(path) and not force:
        help = "choose another name, or add --force to replace it"
        raise LudexError(Diagnostic("unwritable-file", f'"{path}" already exists', help=help))
    write_whole(path, content)
