"""Finds a sheet's header, and says what each of its columns is for."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from attrs import evolve, frozen

from . import headings
from .everyday import Sharing
from .grid import Cell, Row, Sheet
from .headings import plain
from .hints import NOTHING, Hints
from .kinds import TEXT, Kind, Schema
from .likeness import is_slip

Role = Literal["name", "kind", "change", "rules", "english", "field", "effects", "track"]
KnownBy = Literal["heading", "hint", "usual"]
# The columns that are no field.
_SPECIAL: tuple[Role, ...] = ("name", "kind", "change", "rules", "english")
_ROWS_ABOVE_THE_HEADER = 100
# What `export --language` adds. Like `english`, these are never read.
TRANSLATED = {each: f"translated {each}" for each in ("name", "kind", "tags", "text", "note")}


@frozen
class Column:
    cell: Cell
    role: Role
    # A field's name, or the opening of the rule whose effects the column holds: `on hung`. For
    # a column of amounts, the opening and the track: `on hung: glow`.
    name: str
    known_by: KnownBy = "heading"
    # If its cells hold two fields, there is a Column for each.
    sharing: Sharing | None = None

    @property
    def job(self) -> tuple[Role, str]:
        return self.role, self.name

    @property
    def meaning(self) -> str:
        """As a hint would give it."""
        return "rules" if self.role == "rules" else self.name

    def of(self, row: Row) -> Cell:
        cell = row[self.cell.column]
        if self.sharing is None or cell.text == self.cell.text:
            return cell
        number, words = self.sharing.parts(cell.text) or (cell.text, "")
        is_number = self.name == self.sharing.number.name
        return evolve(cell, text=number) if is_number else evolve(cell, text=words, fault=None)


@frozen
class Header:
    row: Row
    columns: tuple[Column, ...]
    # The designer's own columns.
    others: tuple[Cell, ...]

    def having(self, *roles: Role) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def first(self, role: Role) -> Column | None:
        return next(iter(self.having(role)), None)

    @cached_property
    def fields(self) -> dict[str, list[Column]]:
        """Several columns may fill one list."""
        fields: dict[str, list[Column]] = {}
        for column in self.having("field"):
            fields.setdefault(column.name, []).append(column)
        return fields

    def taking(self, columns: Sequence[Column]) -> "Header":
        """With these readings of some of the designer's own columns."""
        taken = {column.cell for column in columns}
        others = tuple(cell for cell in self.others if cell not in taken)
        return Header(self.row, (*self.columns, *columns), others)

    def within(self, kinds: Sequence[Kind]) -> "Header":
        """A field that none of these kinds has is the designer's own column."""
        fields = {field.name for kind in kinds for field in kind.fields}
        foreign = [column for column in self.having("field") if column.name not in fields]
        columns = tuple(column for column in self.columns if column not in foreign)
        return Header(self.row, columns, (*self.others, *(column.cell for column in foreign)))

    @cached_property
    def rule_columns(self) -> list[Column]:
        """The order of rules can matter, so it goes by the headings and not by their places."""
        numbered = sorted(self.having("rules"), key=lambda column: (len(column.name), column.name))
        return [*sorted(self.having("effects"), key=lambda column: column.name), *numbered]

    def has_component(self, row: Row) -> bool:
        """False if only the designer's own columns are filled, or the header is repeated."""
        read = self.having("name", "field", "rules", "effects", "track")
        texts = [column.of(row).text for column in read]
        return any(texts) and texts != [column.cell.text for column in read]

    def repeats(self, lists: Container[str]) -> Iterator[tuple[Column, Column]]:
        """Each column that has the job of an earlier one, with that one."""
        first: dict[tuple[Role, str], Column] = {}
        for column in self.having("name", "kind", "change", "field"):
            if column.known_by != "heading" and column.name in lists:
                continue
            if (other := first.setdefault(column.job, column)) is not column:
                yield column, other


def heading_of(role: Role, schema: Schema) -> str:
    """A game may have a field called `rules`; then the field has the plain heading."""
    taken = any(plain(field.name) == role for kind in schema.kinds for field in kind.fields)
    return f"ludex {role}" if taken else role


def unhinted(heading: str) -> str:
    """A unit or a hint may follow in brackets: `Cost ($)`."""
    return re.sub(r"\([^()]*\)$", "", heading).strip()


def find_header(sheet: Sheet, schema: Schema, hints: Hints) -> Header | None:
    """The first of the rows that have the most headings, since a title may hold one by chance."""
    headers = [_header(row, schema, hints) for row in sheet.rows[:_ROWS_ABOVE_THE_HEADER]]
    best = max(headers, key=_merit, default=None)
    if best and not _merit(best)[0]:
        best = max((_with_usual_name(each, schema) for each in headers), key=_usual_merit)
    return best if best and best.columns else None


def headings_in(sheet: Sheet) -> list[Cell]:
    """The cells that may be headings."""
    return [cell for row in sheet.rows[:_ROWS_ABOVE_THE_HEADER] for cell in row.cells.values()]


def column_for(cell: Cell, meaning: str, schema: Schema, known_by: KnownBy) -> Column | None:
    """The column that a hint or a usual heading makes of a cell. None if it means nothing."""
    if job := _job(schema.heading_for(meaning), schema):
        is_more_rules = job[0] == "rules"
        return Column(
            cell, job[0], f"rules {plain(cell.text)}" if is_more_rules else job[1], known_by
        )
    opening, _, written = meaning.rpartition(":")
    track = next((each for each in schema.tracks if plain(each) == plain(written)), None)
    events = (kind.event_for(track) for kind in schema.kinds if track)
    opening = _opening(opening or f"on {next(filter(None, events), '')}", schema)
    return Column(cell, "track", f"{opening}: {track}", known_by) if track and opening else None


def _merit(header: Header) -> tuple[bool, int]:
    named = header.first("name") is not None
    jobs = len({column.job for column in header.columns})
    return named and jobs > 1, jobs + named


def _usual_merit(header: Header) -> tuple[bool, int]:
    named = header.first("name") is not None
    usual = sum(bool(headings.meanings(unhinted(cell.text))) for cell in header.others)
    jobs = len({column.job for column in header.columns}) + usual
    return named and jobs > 1, jobs + named


def _header(row: Row, schema: Schema, hints: Hints) -> Header:
    columns, others = list[Column](), list[Cell]()
    for cell in row.cells.values():
        if meaning := hints.meaning("column", cell.text):
            if meaning != NOTHING and (column := column_for(cell, meaning, schema, "hint")):
                columns.append(column)
        elif job := _job(cell.text, schema):
            columns.append(Column(cell, *job))
        else:
            others.append(cell)
    header = Header(row, tuple(columns), tuple(others))
    names = next((cell for cell in others if _heads_names(cell.text, schema)), None)
    if names and not header.first("name"):
        return header.taking([Column(names, "name", "name")])
    return header


def _job(text: str, schema: Schema) -> tuple[Role, str] | None:
    heading = plain(unhinted(text))
    if job := _known(schema).get(heading):
        return job
    if heading in map(plain, TRANSLATED.values()):
        return "english", heading
    if numbered := re.fullmatch(r"rules?_?([0-9]*)", heading):
        return "rules", f"rules{numbered[1]}"
    return ("effects", opening) if (opening := _opening(text, schema)) else None


@lru_cache(maxsize=4)
def _known(schema: Schema) -> dict[str, tuple[Role, str]]:
    fields = (field.name for kind in schema.kinds for field in kind.fields)
    return {
        **{plain(schema.heading_for(name)): ("field", name) for name in fields},
        **{plain(heading_of(role, schema)): (role, role) for role in _SPECIAL},
    }


def _with_usual_name(header: Header, schema: Schema) -> Header:
    if header.first("name"):
        return header
    texts = {cell: plain(unhinted(cell.text)) for cell in header.others}
    titles = {f"{plain(kind.name)}_title" for kind in schema.kinds}
    names = [
        *(c for word in headings.synonyms("name") for c in texts if texts[c] == plain(word)),
        *(c for c in texts if texts[c] in titles),
        *(c for c in texts if texts[c].endswith("_name") and not headings.is_own(c.text)),
    ]
    return header.taking([Column(cell, "name", "name", "usual") for cell in names[:1]])


def _heads_names(heading: str, schema: Schema) -> bool:
    """`Lantern` or `Lantern name`, but not a title such as `Lanterns`."""
    word = plain(heading).removesuffix("_name")
    return any(plain(kind.name) == word for kind in schema.kinds)


def _opening(heading: str, schema: Schema) -> str | None:
    """`On hung` opens a rule in a game with that event. `On hold` is the designer's own."""
    found = re.fullmatch(r"(\w+)\s+(\w+)([^{}#:]*):?", heading)
    if found:
        form, rest = found[1].casefold(), found[3].casefold() if heading.isupper() else found[3]
        for word in (found[2], found[2].casefold()):
            if (form, word) in schema.openings:
                return " ".join(f"{form} {word}{rest}".split())
    return None


def misspelt(header: Header, known: list[str]) -> Iterator[tuple[Cell, str]]:
    """The designer's own columns that are a slip away from a known one, each with that one."""
    present = {plain(column.name) for column in header.columns}
    for cell in header.others:
        heading = plain(cell.text)
        # A column of `Test` or `Next` is no slip.
        for word in (each for each in known if each != TEXT.name):
            # Beside `note`, a column of `notes` is meant to be something else.
            beside = plain(word) in present and heading.startswith(plain(word))
            if not beside and heading != plain(word) and is_slip(heading, plain(word)):
                yield cell, word
                break
