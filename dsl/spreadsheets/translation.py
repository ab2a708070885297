"""From a table to the syntax of its components."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from ..diagnostics import Diagnostic, Report
from ..modules.files import display_name
from ..modules.overrides import Definition, gather
from ..source import Span
from ..syntax import ast as s
from ..syntax.cache import parse_once
from .grid import Cell, Sheet
from .kinds import plain, schema_of
from .rows import RowWriter
from .sheets import sections
from .source_map import Draft, TableSource


@frozen
class Table:
    """A table, and how to read it. It can stand wherever a file's name can."""

    path: Path
    # The only kind to read, and that of the rows which do not say theirs.
    kind: str | None = None
    # Whether a row changes the component of its name without saying so in a `change` column.
    always_change: bool = False

    def __fspath__(self) -> str:
        return str(self.path)


def translate(
    table: Table,
    sheets: Sequence[Sheet],
    before: Sequence[s.Block],
    after: Sequence[s.Block],
    report: Report,
) -> s.File:
    """`before` and `after` are the game's other blocks, on either side of the table's place."""
    schema = schema_of(_merged([*before, *after]), [*before, *after])
    # What later files do to a component, they do after the table.
    existing = _merged([*before, *(block for block in after if isinstance(block, Definition))])
    asked, draft = schema.kind_called(table.kind) if table.kind else None, Draft()
    writer = RowWriter(draft, schema, existing, asked, table.always_change)
    for section in sections(sheets, table.path.stem, asked, schema, draft):
        writer.write(section)
    if not writer.damaged and all(mistake.warning for mistake in draft.mistakes):
        # A table that is only begun does no harm in a game, but importing it is a mistake.
        corner = Cell(sheets[0].name if sheets else "", 1, 1)
        message = f"this table holds no {asked.name if asked else 'component'}"
        help = "write a row for each, under a header that names the columns"
        draft.refuse(corner, "", "missing-field", message, help, warning=not table.always_change)
    source = draft.finish(display_name(table.path), table.path)
    file = parse_once(source, report)
    for mistake in draft.mistakes:
        span = Span(file.source, mistake.place.start, mistake.place.end)
        severity = "warning" if mistake.warning else "error"
        report.add(Diagnostic(mistake.code, mistake.message, span, mistake.help, severity))
    report.lost_words.update(writer.lost_names)
    return s.File(file.source, tuple(_components(file, source, writer.damaged, report)))


def _merged(blocks: Sequence[s.Block]) -> Mapping[tuple[str, str], Definition]:
    # The mistakes in these are reported when the whole game is gathered.
    return gather(blocks, lambda later, earlier: True, Report())


def _components(
    file: s.File, source: TableSource, damaged: Mapping[int, bool], report: Report
) -> Iterator[s.Block]:
    """One block for each row, and no other, whatever its cells say."""
    for block in file.blocks:
        definition = block.definition if isinstance(block, s.Change) else block
        if not (isinstance(definition, s.Definition) and block.span.start in damaged):
            report.error("misplaced", "a table holds only components", block.span)
            continue
        items = tuple(_within_their_cells(definition.items, source, report))
        is_damaged = definition.damaged or damaged[block.span.start]
        definition = evolve(definition, items=items, damaged=is_damaged)
        yield evolve(block, definition=definition) if isinstance(block, s.Change) else definition


def _within_their_cells(
    items: Sequence[s.Item], source: TableSource, report: Report
) -> Iterator[s.Item]:
    """`7, copies: 9` is two items of the language, but a cell under a field holds that field."""
    field_place = None
    for item in items:
        place = source.place_at(item.span.start)
        if place is field_place:
            help = "give each field a column of its own"
            report.error("syntax", "this cell holds more than its field", item.span, help)
            continue
        if isinstance(item, s.Field) and plain(place.heading).startswith(plain(item.name.text)):
            field_place = place
        yield item
