"""`ludex translate`: starts a translation, or adds to one the rows that it lacks."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, LudexError, Report, RulesError, UnknownLanguage
from ...dsl.ir.rules import Rules
from ...dsl.modules import files
from ...dsl.spreadsheets.cells import unguarded
from ...dsl.spreadsheets.formats import WORKBOOK_BYTES
from ...dsl.spreadsheets.grid import Cell, Sheet
from ...dsl.translation import sheets
from ...dsl.translation.audit import Audit, identity
from ...dsl.translation.entries import TEXT, Entry, key_of
from ...dsl.translation.plurals import Plurals
from ..files import write_whole
from ..spreadsheets.amending import amended
from ..spreadsheets.formats import as_csv, as_workbook
from ..spreadsheets.rows import Page
from .authorship import is_all_shipped


@frozen
class Started:
    file: str
    added: int
    # Those that were there already among them.
    blank: int


def start_translation(
    rules: Rules, targets: Sequence[str], code: str, everything: bool, suffix: str
) -> Started:
    """Raises LudexError. All that is in the file stays as it is."""
    code, plurals = sheets.language_called(code)
    stem = _stem(targets)
    path = next(iter(sheets.paths_at(stem, code)), stem.with_name(f"{stem.name}.{code}{suffix}"))
    _refuse_what_cannot_be_written(path, rules)
    language = sheets.load_language(rules, code, may_be_empty=True)
    audit = Audit.of(rules, language, everything or is_all_shipped(rules))
    there = sheets.read(path, plurals, Report()) if files.exists(path) else []
    known, blank = set(map(identity, there)), audit.blank_rows()
    rows = [row for row in blank if identity(row) not in known]
    old = sheets.sheets_of(path) if files.exists(path) else []
    if old and (cells := list(_new_cells(old, rows, audit))):
        _refuse_a_guess(path, old[0])
        write_whole(path, amended(files.read_bytes(path, WORKBOOK_BYTES), cells))
    elif rows:
        write_whole(path, _started(_first_page(code, plurals, rows), path))
    return Started(files.display_name(path), len(rows), len(blank))


def translation_warnings(
    rules: Rules, code: str | None, near: Sequence[Path]
) -> Iterator[Diagnostic]:
    """Of that language, or else of each that a file `near` the rules is a translation into.

    Raises UnknownLanguage.
    """
    for each in [code] if code else _languages_of(near, rules):
        report = Report()
        try:
            language = sheets.load_language(rules, each, report)
        except RulesError:
            yield from report.diagnostics
        else:
            yield from report.diagnostics
            yield from Audit.of(rules, language, is_all_shipped(rules)).warnings()


def _languages_of(paths: Sequence[Path], rules: Rules) -> list[str]:
    codes: list[str] = []
    for path in paths:
        with suppress(UnknownLanguage):
            code, _ = sheets.language_called(path.suffixes[-2][1:])
            if path in sheets.paths_of(rules, code) and sheets.is_a_translation(path):
                codes.append(code)
    return list(dict.fromkeys(codes))


def _stem(targets: Sequence[str]) -> Path:
    """That of the first of the designer's own; with none, that of the first module."""
    own = [
        files.real(x) for x in targets if x not in files.shipped_modules() or files.is_file(Path(x))
    ]
    if not own:
        return files.real(targets[0])
    return (files.entry_of(own[0]) or own[0]).with_suffix("")


def _refuse_what_cannot_be_written(path: Path, rules: Rules) -> None:
    name = files.display_name(path)
    if any(file.source.path == path for file in rules.files):
        message = f'"{name}" holds components, and has the name that the translation needs'
        raise LudexError(Diagnostic("file-exists", message, help="rename it"))
    if files.zip_around(path) or path.is_relative_to(files.SHIPPED):
        message = f'"{name}" would lie in a zip file, or among the files of Ludex itself'
        raise LudexError(
            Diagnostic("unwritable-file", message, help="work on a copy in a folder of your own")
        )
    if path.suffix == ".ods":
        message = f'Ludex reads "{name}", but cannot add to it'
        raise LudexError(Diagnostic("unwritable-file", message, help="save it as .xlsx or .csv"))


def _refuse_a_guess(path: Path, sheet: Sheet) -> None:
    """Writing it would make a wrong guess last."""
    if sheet.guessed_encoding:
        message = f'"{files.display_name(path)}" is not UTF-8, so Ludex cannot safely add to it'
        help = 'save it as "CSV UTF-8" or as .xlsx'
        raise LudexError(Diagnostic("unwritable-file", message, help=help))


def _started(page: Page, path: Path) -> bytes:
    if path.suffix != ".csv":
        return as_workbook([page])
    # Without the mark, Excel would save the translator's letters in a code page.
    return BOM_UTF8 + as_csv(page, ",").removeprefix(BOM_UTF8)


def _first_page(code: str, plurals: Plurals, entries: Sequence[Entry]) -> Page:
    forms = "|".join(["form"] * len(plurals.categories))
    advice = [
        "Fill in the column `translation`. What you leave empty stays in English.",
        "Keep what is in braces as it is: {n} is any number, with its sign, and {name} a name.",
        f"After a number, write a word's forms as {{{forms}}}, for: {plurals.examples}",
    ]
    remarks = (Entry("#", line) for line in advice[: 2 + bool(plurals.categories[1:])])
    return Page(code, [[*sheets.HEADINGS], *([*_texts(x)] for x in (*remarks, *entries))])


def _texts(entry: Entry) -> tuple[str, ...]:
    """In the order of the headings."""
    return entry.what, entry.english, "", entry.where, entry.rules


def _new_cells(old: Sequence[Sheet], entries: Sequence[Entry], audit: Audit) -> Iterator[Cell]:
    """The new rows go at the foot of the first sheet."""
    now = {key_of(x.what, x.english): x.rules for x in audit.wanted if x.what == TEXT}
    for sheet in old:
        header = sheets.header_of(sheet)
        columns, width = sheets.columns_of(header), max(max(row.cells) for row in sheet.rows)
        # A column that the translator took out comes back when there is something to put in it.
        gone = (heading for heading in sheets.HEADINGS if heading not in columns)
        lacking = {heading: n for n, heading in enumerate(gone, width + 1)}
        columns |= lacking
        cells = list(_rules_noted(sheet, columns, now))
        for number, entry in enumerate(
            entries if sheet is old[0] else (), sheet.rows[-1].number + 1
        ):
            for heading, text in zip(sheets.HEADINGS, _texts(entry), strict=True):
                cells.append(Cell(sheet.name, number, columns[heading], text))
        if cells:
            yield from (Cell(sheet.name, header.number, n, x) for x, n in lacking.items())
            yield from cells


def _rules_noted(
    sheet: Sheet, columns: Mapping[str, int], now: Mapping[tuple[str, str], str]
) -> Iterator[Cell]:
    """An emptied cell under `rules` says that the text beside it is right for today's."""
    for row in sheet.rows:
        what, english, translation, _, rules = (row[columns[x]] for x in sheets.HEADINGS)
        said = now.get(key_of(what.text.casefold(), unguarded(english.text)))
        if said and said != unguarded(rules.text) and not (rules.text and translation.text):
            yield evolve(rules, text=said)
