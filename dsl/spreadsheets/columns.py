"""Finds a sheet's header, and says what each of its columns is for."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from attrs import frozen

from .grid import Cell, Row, Sheet
from .kinds import Schema, plain

Role = Literal["name", "kind", "change", "rules", "english", "field", "effects"]
# The columns that are no field.
_SPECIAL: tuple[Role, ...] = ("name", "kind", "change", "rules", "english")
_ROWS_ABOVE_THE_HEADER = 100


@frozen
class Column:
    cell: Cell
    role: Role
    # A field's name, or the opening of the rule whose effects the column holds: `on hung`.
    name: str

    def of(self, row: Row) -> Cell:
        return row[self.cell.column]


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
    def fields(self) -> dict[str, Column]:
        return {column.name: column for column in self.having("field")}

    @cached_property
    def rule_columns(self) -> list[Column]:
        """The order of rules can matter, so it goes by the headings and not by their places."""
        numbered = sorted(self.having("rules"), key=lambda column: (len(column.name), column.name))
        return [*sorted(self.having("effects"), key=lambda column: column.name), *numbered]

    def has_component(self, row: Row) -> bool:
        """False if only the designer's own columns are filled, or the header is repeated."""
        read = self.having("name", "field", "rules", "effects")
        texts = [column.of(row).text for column in read]
        return any(texts) and texts != [column.cell.text for column in read]

    def repeats(self) -> Iterator[tuple[Column, Column]]:
        """Each column that has the job of an earlier one, with that one."""
        first: dict[tuple[Role, str], Column] = {}
        for column in self.having("name", "kind", "change", "field"):
            if (other := first.setdefault((column.role, column.name), column)) is not column:
                yield column, other


def heading_of(role: Role, schema: Schema) -> str:
    """A game may have a field called `rules`; then the field has the plain heading."""
    taken = any(plain(field.name) == role for kind in schema.kinds for field in kind.fields)
    return f"ludex {role}" if taken else role


def find_header(sheet: Sheet, schema: Schema) -> Header | None:
    """The first of the rows that have the most headings, since a title may hold one by chance."""
    known: dict[str, tuple[Role, str]] = {
        **{plain(f.name): ("field", f.name) for kind in schema.kinds for f in kind.fields},
        **{plain(heading_of(role, schema)): (role, role) for role in _SPECIAL},
    }
    headers = [_header(row, known, schema) for row in sheet.rows[:_ROWS_ABOVE_THE_HEADER]]
    best = max(headers, key=_merit, default=None)
    return best if best and best.columns else None


def _merit(header: Header) -> tuple[bool, int]:
    named = header.first("name") is not None
    jobs = len({(column.role, column.name) for column in header.columns})
    return named and jobs > 1, jobs + named


def _header(row: Row, known: dict[str, tuple[Role, str]], schema: Schema) -> Header:
    columns, others = list[Column](), list[Cell]()
    for cell in row.cells.values():
        # A unit or a hint may follow in brackets: `Cost ($)`.
        heading = plain(re.sub(r"\([^()]*\)$", "", cell.text))
        if heading in known:
            columns.append(Column(cell, *known[heading]))
        elif numbered := re.fullmatch(r"rules?_?([0-9]*)", heading):
            columns.append(Column(cell, "rules", f"rules{numbered[1]}"))
        elif opening := _opening(cell.text, schema):
            columns.append(Column(cell, "effects", opening))
        else:
            others.append(cell)
    if not any(column.role == "name" for column in columns):
        for cell in others:
            if _heads_names(cell.text, schema):
                others.remove(cell)
                columns.insert(0, Column(cell, "name", "name"))
                break
    return Header(row, tuple(columns), tuple(others))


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
        for word in known:
            # Beside `note`, a column of `notes` is meant to be something else.
            beside = plain(word) in present and heading.startswith(plain(word))
            if not beside and _is_slip(heading, plain(word)):
                yield cell, word
                break


def _is_slip(heading: str, word: str) -> bool:
    # Stricter than other suggestions, for here most words are no mistake: `code` is not `note`.
    reach = 2 if len(word) >= 8 else 1
    if abs(len(heading) - len(word)) > reach:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(heading, word) <= reach
