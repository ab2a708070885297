"""From a spreadsheet to the syntax of its components."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from attrs import evolve

from ..diagnostics import Diagnostic, Report
from ..encoding.doubts import doubt
from ..modules.files import display_name
from ..modules.overrides import Definition, gather
from ..source import Span
from ..syntax import ast as s
from ..syntax.cache import parse_once
from .columns import column_for, headings_in
from .grid import Cell, Sheet
from .headings import plain
from .hints import NOTHING, Hints, Table
from .kinds import Schema, schema_of
from .leftovers import Leftovers
from .rows import RowWriter
from .sheets import Section, Survey
from .source_map import Draft, SpreadsheetSource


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
    hints = spreadsheet.hints
    survey = Survey(sheets, spreadsheet.path.stem, asked, schema, hints)
    leftovers, sections = Leftovers(draft, schema, hints), list(survey.sections(draft))
    read = {each.sheet: leftovers.of_section(each, writer.write(each)) for each in sections}
    account = [
        read.get(sheet) or leftovers.of_sheet(sheet, survey) for sheet in sheets if sheet.rows
    ]
    _check_hints(hints, sheets, schema, report)
    _warn_of_a_guess(sheets, sections, hints, draft)
    if not writer.damaged and all(mistake.warning for mistake in draft.mistakes):
        # A spreadsheet that is only begun does no harm in a game, but importing it is a mistake.
        corner = Cell(sheets[0].name if sheets else "", 1, 1)
        message = f"this table holds no {asked.name if asked else 'component'}"
        help = "write a row for each, under a header that names the columns"
        draft.refuse(
            corner, "", "missing-field", message, help, warning=not spreadsheet.always_change
        )
    source = draft.finish(display_name(spreadsheet.path), spreadsheet.path, account)
    file = parse_once(source, report)
    for mistake in draft.mistakes:
        span = Span(file.source, mistake.place.start, mistake.place.end)
        severity = "warning" if mistake.warning else "error"
        report.add(Diagnostic(mistake.code, mistake.message, span, mistake.help, severity))
    report.lost_words.update(writer.lost_names)
    return s.File(file.source, tuple(_components(file, source, writer.damaged, report)))


def _check_hints(
    hints: Hints,
    sheets: Sequence[Sheet],
    schema: Schema,
    report: Report,
) -> None:
    subjects = {
        "sheet": [sheet.name for sheet in sheets if sheet.name],
        "column": [cell.text for sheet in sheets for cell in headings_in(sheet)],
    }
    kinds = [kind.name for kind in schema.kinds]
    fields = [field.name for kind in schema.kinds for field in kind.fields]
    for hint in hints.given:
        if hint.meaning == NOTHING:
            continue
        if hint.sort == "sheet" and not schema.kind_called(hint.meaning):
            message = f'there is no kind called "{hint.meaning}"'
            report.unknown(hint.meaning, message, hint.span, kinds, is_option=True)
        elif hint.sort == "column" and not column_for(Cell("", 1, 1), hint.meaning, schema, "hint"):
            known = ["name", "kind", "rules", *fields, *schema.tracks]
            message = f'a column cannot be read as "{hint.meaning}"'
            help = 'give a field, name, kind, rules, none, "on EVENT" or "on EVENT: TRACK"'
            report.unknown(hint.meaning, message, hint.span, known, otherwise=help, is_option=True)
        elif plain(hint.subject) not in map(plain, subjects[hint.sort]):
            message = f'the table has no {hint.sort} "{hint.subject}"'
            help = f"spell it as the table does, or take this {hint.sort} out"
            report.unknown(
                hint.subject,
                message,
                hint.span,
                subjects[hint.sort],
                otherwise=help,
                is_option=True,
            )


def _warn_of_a_guess(
    sheets: Sequence[Sheet], sections: Sequence[Section], hints: Hints, draft: Draft
) -> None:
    for sheet in sheets:
        if encoding := sheet.guessed_encoding:
            names = (s.header.having("name")[0].of(row) for s in sections for row in s.rows)
            others = (cell for row in sheet.rows for cell in row.cells.values())
            doubtful = (cell for cell in chain(names, others) if not cell.text.isascii())
            cell = next(doubtful, Cell("", 1, 1))
            help = (
                f"if that is right, {hints.adding(hints.encoding_wording(encoding))}; "
                'if not, name the right one there, or save the table as "CSV UTF-8"'
            )
            draft.warn(cell, "guessed-encoding", doubt(encoding, cell.text), help)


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
        if place.is_field:
            field_place = place
        yield item
