"""`ludex translate`: starts a translation, or adds to one the rows that it lacks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, LudexError, Report, RulesError, UnknownLanguage
from ...dsl.ir.rules import Rules
from ...dsl.modules import files
from ...dsl.spreadsheets.cells import unguarded
from ...dsl.spreadsheets.formats import read_table
from ...dsl.translation import sheets
from ...dsl.translation.audit import Audit, identity
from ...dsl.translation.entries import TEXT, Entry, key_of
from ...dsl.translation.plurals import Plurals
from ..files import write_whole
from ..spreadsheets.formats import as_csv, as_workbook
from ..spreadsheets.rows import Page, Value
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
    """Raises LudexError. What is in the file stays, with any columns of the translator's own."""
    code, plurals = sheets.language_called(code)
    stem = _stem(targets)
    path = next(iter(sheets.paths_at(stem, code)), stem.with_name(f"{stem.name}.{code}{suffix}"))
    _refuse_what_cannot_be_written(path, rules)
    language = sheets.load_language(rules, code, may_be_empty=True)
    audit = Audit.of(rules, language, everything or is_all_shipped(rules))
    there = sheets.read(path, plurals, Report()) if files.exists(path) else []
    known, blank = set(map(identity, there)), audit.blank_rows()
    rows = [row for row in blank if identity(row) not in known]
    old = _pages(path) if files.exists(path) else []
    pages = [Page(page.title, [*map(list, page.rows)]) for page in old] or [
        _first_page(code, plurals)
    ]
    _note_the_rules(pages, audit)
    _add(pages[0], rows)
    if pages != old and (old or rows):
        is_csv = path.suffix == ".csv"
        write_whole(path, as_csv(pages[0], ",") if is_csv else as_workbook(pages))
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


def _first_page(code: str, plurals: Plurals) -> Page:
    forms = "|".join(["form"] * len(plurals.categories))
    advice = [
        "Fill in the column `translation`. What you leave empty stays in English.",
        "Keep what is in braces as it is: {n} is any number, with its sign, and {name} a name.",
        f"After a number, write a word's forms as {{{forms}}}, for: {plurals.examples}",
    ]
    rows: list[list[Value]] = [["#", line] for line in advice[: 2 + bool(plurals.categories[1:])]]
    return Page(code, [list(sheets.HEADINGS), *rows])


def _pages(path: Path) -> list[Page]:
    pages: list[Page] = []
    for sheet in (sheet for sheet in read_table(path) if sheet.rows):
        width = max(max(row.cells) for row in sheet.rows)
        header = sheets.header_of(sheet)
        # A title above the headings goes under them, as a remark.
        rows = [header, *(row for row in sheet.rows if row is not header)]
        page = Page(
            sheet.name, [[unguarded(row[n].text) for n in range(1, width + 1)] for row in rows]
        )
        what = _column(page, sheets.WHAT)
        for title in page.rows[1 : 1 + sheet.rows.index(header)]:
            title[what] = f"# {title[what]}".strip()
        pages.append(page)
    return pages


def _column(page: Page, heading: str) -> int:
    """It is added if the translator has taken it out."""
    headings = [str(each).casefold() for each in page.rows[0]]
    if heading.casefold() not in headings:
        page.rows[0].append(heading)
        return len(headings)
    return headings.index(heading.casefold())


def _note_the_rules(pages: Sequence[Page], audit: Audit) -> None:
    """An emptied cell under `rules` says that the text beside it is right for today's."""
    now = {key_of(x.what, x.english): x.rules for x in audit.wanted if x.what == TEXT}
    for page in pages:
        what, english, translation, _, rules = (_column(page, each) for each in sheets.HEADINGS)
        for row in page.rows[1:]:
            row += [""] * (len(page.rows[0]) - len(row))
            if not (row[rules] and row[translation]):
                row[rules] = now.get(key_of(str(row[what]), str(row[english])), row[rules])


def _add(page: Page, entries: Sequence[Entry]) -> None:
    columns = [_column(page, heading) for heading in sheets.HEADINGS]
    for entry in entries:
        cells = dict(
            zip(columns, (entry.what, entry.english, "", entry.where, entry.rules), strict=True)
        )
        page.rows.append([cells.get(n, "") for n in range(len(page.rows[0]))])
