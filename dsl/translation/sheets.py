"""Finds and reads a language's spreadsheets. That of `tiles.rules` is `tiles.pl.csv`, beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from attrs import evolve

from ..diagnostics import Diagnostic, Report, RulesError, UnknownLanguage, either
from ..ir.rules import Rules
from ..modules import files
from ..source import Span
from ..spreadsheets.cells import unguarded
from ..spreadsheets.formats import read_table
from ..spreadsheets.grid import Cell, Row, Sheet
from ..spreadsheets.source_map import Draft
from .entries import PHRASE, TEXT, Entry
from .language import Language
from .mistakes import mistake_in, of_unused_sorts
from .plurals import Plurals, plurals_of

HEADINGS = WHAT, ENGLISH, TRANSLATION, WHERE, RULES = (
    "what", "English", "translation", "where", "rules",
)  # fmt: skip
# Ludex's own phrases lie with the games, as if they were those of a rules file of this name.
OWN_PHRASES = files.SHIPPED / "ludex"
SUFFIXES = (".csv", ".xlsx", ".ods")
_ROWS_ABOVE_THE_HEADER = 20
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?", re.I | re.ASCII)


def load_language(
    rules: Rules, code: str, report: Report | None = None, may_be_empty: bool = False
) -> Language:
    """Raises UnknownLanguage, or RulesError. Warnings go to the report."""
    code, plurals = language_called(code)
    paths, report = paths_of(rules, code), report or Report()
    language = Language(code, plurals, [x for path in paths for x in read(path, plurals, report)])
    for entry, (message, help) in of_unused_sorts(list(language.entries.values())):
        report.error("bad-translation", message, entry.span, help)
    if report.failed:
        raise RulesError(*report.diagnostics)
    if not (paths or may_be_empty or language.is_english):
        message = f'{rules.name} has no translation into "{code}"'
        help = f"start one with `ludex translate RULES --language {code}`"
        raise UnknownLanguage(Diagnostic("unknown-name", message, None, help))
    return language


def language_called(code: str) -> tuple[str, Plurals]:
    """Its code as a file's name has it, and its plurals. Raises UnknownLanguage."""
    if found := _CODE.fullmatch(code.strip()):
        language, script, region = found.groups("")
        usual = "-".join(filter(None, [language.lower(), script.title(), region.upper()]))
        if plurals := plurals_of(usual):
            return usual, plurals
    help = "give its short code, such as pl for Polish, de for German or pt-BR for Brazilian"
    raise UnknownLanguage(Diagnostic("unknown-name", f'there is no language "{code}"', None, help))


def stems_of(rules: Rules) -> list[Path]:
    """Where translations may lie, without their endings. A user's own come last.

    Nobody writes among the shipped games, so theirs may also be `MODULE.pl.csv` in this folder.
    """
    paths = [file.source.path for file in rules.files if file.source.path]
    shipped = [path for path in paths if path.is_relative_to(files.SHIPPED)]
    modules = [name for name, entry in files.shipped_modules().items() if entry in shipped]
    own = [path.with_suffix("") for path in paths if path not in shipped]
    here = [files.real(name) for name in modules]
    return [*dict.fromkeys([OWN_PHRASES, *(path.with_suffix("") for path in shipped), *here, *own])]


def paths_of(rules: Rules, code: str) -> list[Path]:
    """Those of `pt` serve `pt-BR` too."""
    codes = dict.fromkeys([code.partition("-")[0], code])
    found = (path for stem in stems_of(rules) for each in codes for path in paths_at(stem, each))
    tables = {file.source.path for file in rules.files}
    return [path for path in found if path not in tables]


def paths_at(stem: Path, code: str) -> list[Path]:
    paths = (stem.with_name(f"{stem.name}.{code}{suffix}") for suffix in SUFFIXES)
    return [path for path in paths if files.exists(path)]


def is_a_translation(path: Path) -> bool:
    """Whether it has any of the headings. One that cannot be read is taken for one."""
    try:
        return any(map(_has_headings, sheets_of(path)))
    except files.Unreadable:
        return True


def _has_headings(sheet: Sheet) -> bool:
    return bool({WHAT, TRANSLATION} & columns_of(header_of(sheet)).keys())


@cache
def own_phrases() -> list[Entry]:
    """Ludex's own words, with no translation. Each shipped language has a row for all of them."""
    path = min(OWN_PHRASES.parent.glob(f"{OWN_PHRASES.name}.*.csv"))
    _, plurals = language_called(path.suffixes[0][1:])
    rows = (row for row in read(path, plurals, Report()) if not row.has_gaps)
    return [Entry(row.what, row.english, "", "Ludex") for row in rows]


def read(path: Path, plurals: Plurals, report: Report) -> list[Entry]:
    """The rows, those that are not filled in among them, but not those with a mistake."""
    name = files.display_name(path)
    try:
        sheets = sheets_of(path)
    except files.Unreadable as error:
        report.error(error.code, f'cannot read "{name}": {error}', None)
        return []
    draft = Draft()
    rows = [row for sheet in sheets for row in _rows(sheet, draft)]
    places = [
        draft.write(" ".join(cell.text.split()) or entry.english, cell, TRANSLATION)
        for entry, cell in rows
    ]
    source = draft.finish(name, path, ())
    for each in draft.mistakes:
        span = Span(source, each.place.start, each.place.end)
        (report.warn if each.warning else report.error)(each.code, each.message, span, each.help)
    entries: list[Entry] = []
    first: dict[tuple[str, str], Entry] = {}
    for (unplaced, _), place in zip(rows, places, strict=True):
        entry = evolve(unplaced, span=Span(source, place.start, place.end))
        if mistake := entry.translation and mistake_in(entry, first.get(entry.key), plurals):
            report.error("bad-translation", mistake[0], entry.span, mistake[1])
            continue
        if entry.translation:
            first.setdefault(entry.key, entry)
        entries.append(entry)
    return entries


def sheets_of(path: Path) -> list[Sheet]:
    """Beside a translation, a sheet with no column for one is the translator's own.

    Raises Unreadable.
    """
    filled = [sheet for sheet in read_table(path) if sheet.rows]
    return [*filter(_has_headings, filled)] or filled


def header_of(sheet: Sheet) -> Row:
    """A title may stand above it."""
    return max(sheet.rows[:_ROWS_ABOVE_THE_HEADER], key=lambda row: len(columns_of(row)))


def columns_of(header: Row) -> dict[str, int]:
    known = {heading.casefold(): heading for heading in HEADINGS}
    found = ((known.get(cell.text.casefold()), column) for column, cell in header.cells.items())
    return {heading: column for heading, column in found if heading}


def _rows(sheet: Sheet, draft: Draft) -> Iterator[tuple[Entry, Cell]]:
    header = header_of(sheet)
    rows = [row for row in sheet.rows if row.number > header.number]
    columns = columns_of(header)
    if lacking := [each for each in (WHAT, ENGLISH, TRANSLATION) if each not in columns]:
        message = f"there is no heading {either([f'`{each}`' for each in lacking])}"
        help = "keep the headings that `ludex translate` writes, in English"
        draft.refuse(header.first, "", "bad-translation", message, help)
        return
    if sheet.guessed_encoding:
        cells = (cell for row in rows for cell in row.cells.values() if not cell.text.isascii())
        message = f"this file is not UTF-8; it was guessed to be {sheet.guessed_encoding}"
        help = 'save it as "CSV UTF-8" or as .xlsx'
        draft.warn(next(cells, header.first), "guessed-encoding", message, help)
    for row in rows:
        if not row[columns[WHAT]].text.startswith("#"):
            yield from _row(row, header, columns, draft)


def _row(
    row: Row, header: Row, columns: Mapping[str, int], draft: Draft
) -> Iterator[tuple[Entry, Cell]]:
    what, english, translation, where, rules = (
        unguarded(row[columns.get(heading, 0)].text) for heading in HEADINGS
    )
    cell = row[columns[TRANSLATION]]
    if cell.fault:
        help = "type an apostrophe before it, so that the spreadsheet takes it for text"
        draft.refuse(cell, TRANSLATION, "bad-translation", f"this cell holds {cell.fault}", help)
    elif not cell.sheet and row.width > header.width and max(row.cells) > header.width:
        message = "this row has more cells than there are headings"
        help = "put a text that has a comma in double quotes"
        draft.refuse(row[max(row.cells)], "", "bad-translation", message, help)
    elif translation and not english:
        message, help = "this row does not say what it translates", "fill in its English"
        draft.refuse(cell, TRANSLATION, "bad-translation", message, help)
    elif english:
        what = " ".join(what.casefold().split()) or PHRASE
        # Only a text has lines.
        translation = (
            translation.replace("\t", " ") if what == TEXT else " ".join(translation.split())
        )
        yield Entry(what, english, translation, where, rules), cell
