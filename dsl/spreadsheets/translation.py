"""From a spreadsheet to the syntax of its components."""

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
from .source_map import Draft, SpreadsheetSource


@frozen
class Table:
    """A spreadsheet, and how to read it. It can stand wherever a file's name can."""

    path: Path
    # The only kind to read, and that of the rows which do not say theirs.
    kind: str | None = None
    # Whether a row changes the component of its name without saying so in a `change` column.
    always_change: bool = False

    def __fspath__(self) -> str:
        return str(self.path)


def translate(
    spreadsheet: Table,
    sheets: Sequence[Sheet],
    before: Sequence[s.Block],
    after: Sequence[s.Block],
    report: Report,
) -> s.File:
    """`before` and `after` are the game's other blocks, on either side of the spreadsheet."""
    schema = schema_of(_merged([*before, *after]), [*before, *after])
    # What later files do to a component, they do after the spreadsheet.
    existing = _merged([*before, *(block for block in after if isinstance(block, Definition))])
    asked, draft = schema.kind_called(spreadsheet.kind) if spreadsheet.kind else None, Draft()
    writer = RowWriter(draft, schema, existing, asked, spreadsheet.always_change)
    for section in sections(sheets, spreadsheet.path.stem, asked, schema, draft):
        writer.write(section)
    if not writer.damaged and all(mistake.warning for mistake in draft.mistakes):
        # A spreadsheet that is only begun does no harm in a game, but importing it is a mistake.
        corner = Cell(sheets[0].name if sheets else "", 1, 1)
        message = f"this table holds no {asked.name if asked else 'component'}"
        help = "write a row for each, under a header that names the columns"
        draft.refuse(
            corner, "", "missing-field", message, help, warning=not spreadsheet.always_change
        )
    source = draft.finish(display_name(spreadsheet.path), spreadsheet.path)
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
    file: s.File, source: SpreadsheetSource, damaged: Mapping[int, bool], report: Report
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
    items: Sequence[s.Item], source: SpreadsheetSource, report: Report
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
