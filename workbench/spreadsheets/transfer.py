"""Whole files, from rules to a table and from a table to rules."""

import os
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, LudexError, suggestion
from ...dsl.format.formatter import format_text
from ...dsl.format.unparse import quoted
from ...dsl.ir.rules import Rules
from ...dsl.modules import files
from ...dsl.pipeline import check_rules, load_rules
from ...dsl.spreadsheets.kinds import Kind, Schema, schema_of
from ...dsl.spreadsheets.translation import Table
from ...dsl.syntax import ast as s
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


def export_table(targets: Sequence[str], kind: str | None, output: Path, force: bool) -> int:
    """Writes the components of a kind, or of all kinds, and says how many. Raises LudexError."""
    rules = load_rules(*targets)
    schema = _schema(rules)
    kinds = [_kind(schema, kind)] if kind else schema.kinds
    suffix = output.suffix.lower()
    if suffix == ".xlsx":
        sheets = [page(rules, schema, [each]) for each in kinds]
        content = as_workbook(sheets or [page(rules, schema, [])])
    else:
        content = as_csv(page(rules, schema, kinds), "\t" if suffix == ".tsv" else ",")
    _write(output, content, force)
    names = {each.name for each in kinds}
    return sum(component.kind in names for component in rules.components)


def import_table(
    table: Path, games: Sequence[str], kind: str | None, output: Path, force: bool
) -> Imported:
    """Writes a table as a rules file, if it has no mistake. Raises LudexError."""
    table, rules = files.real(table), load_rules(*games)
    for path in (table, files.real(output)):
        if any(file.source.path == path for file in rules.files):
            message = f'"{files.display_name(path)}" is already a part of what --for names'
            raise LudexError(Diagnostic("duplicate", message, help="name the game without it"))
    asked = _kind(_schema(rules), kind).name if kind else None
    checked = check_rules([*games, Table(table, asked, always_change=True)])
    own = [d for d in checked.diagnostics if d.span is None or d.span.source.path == table]
    if checked.errors:
        raise LudexError(*dict.fromkeys([*own, *checked.errors]))
    file = next(file for file in checked.sound().files if file.source.path == table)
    uses = "\n".join(f"use {_module(game, output)}" for game in games)
    components = [file.source.text[block.span.start : block.span.end] for block in file.blocks]
    _write(output, format_text("\n\n".join([uses, *components])).encode(), force)
    return Imported(
        new=[_name(block) for block in file.blocks if isinstance(block, s.Definition)],
        changed=[_name(block.definition) for block in file.blocks if isinstance(block, s.Change)],
        warnings=own,
    )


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
