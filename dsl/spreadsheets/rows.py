"""Writes each row of a sheet as a component, in rules text."""

import re
from collections.abc import Mapping
from textwrap import indent

from attrs import Factory, define

from ..diagnostics import a_or_an, either, suggestion
from ..format.unparse import text_of
from ..modules.overrides import Definition, Key
from ..syntax import ast as s
from . import cells, everyday
from .changing import items_of, removals
from .columns import Column, Header, unhinted
from .grid import BadCell, Cell, Row
from .kinds import TEXT, Field, Kind, Schema, plain_changes
from .likeness import respelt
from .sheets import Section
from .source_map import Draft


@define
class RowWriter:
    draft: Draft
    schema: Schema
    existing: Mapping[Key, Definition]
    # Rows of other kinds are left out.
    asked: Kind | None
    # Whether a row changes the component of its name without saying so in a `change` column.
    always_change: bool
    # Where each row's text starts, and whether a mistake kept one of its cells out of it.
    damaged: dict[int, bool] = Factory(dict[int, bool])
    # Those of rows that were left out, so that a use of one is no second mistake.
    lost_names: set[str] = Factory(set[str])
    _taken: frozenset[str] = frozenset()
    _first_rows: dict[Key, Cell] = Factory(dict[Key, Cell])
    _missing_columns: set[tuple[Cell, str]] = Factory(set[tuple[Cell, str]])

    def write(self, section: Section) -> dict[Row, Kind]:
        """Gives the rows that it read."""
        header = section.header
        rows = {
            row: kind
            for row in section.rows
            if header.has_component(row) and not self._overflows(row, header)
            if (kind := self._kind(row, section))
        }
        names = header.having("name")[0]
        lost = (names.of(row).text for row in section.rows if row not in rows)
        # An empty name would stand for any name, and excuse every unknown word.
        self.lost_names.update(filter(None, lost))
        self._taken = self._taken | self.schema.names | {names.of(row).text for row in rows}
        read = {row: kind for row, kind in rows.items() if self.asked in (None, kind)}
        for row, kind in read.items():
            if name := self._name(row, header, kind):
                self._refuse_strays(row, header, kind)
                self._component(row, header, kind, name)
        return read

    def _refuse_strays(self, row: Row, header: Header, kind: Kind) -> None:
        """Where kinds share a sheet, one's column is not the designer's own in another's row."""
        own = {field.name for field in kind.fields}
        for column in header.having("field"):
            cell = column.of(row)
            if column.name not in own and cell.text and not everyday.is_blank(cell.text):
                message = f'{a_or_an(kind.name)} has no field "{column.name}"'
                self._refuse(cell, column, "unknown-field", message, "clear this cell")

    def _overflows(self, row: Row, header: Header) -> bool:
        """In CSV, a separator that is not in quotes shifts the rest of its row along."""
        last = row[max(row.cells)]
        if row.sheet or last.column <= header.row.width:
            return False
        help = 'put a cell that holds a comma between quotes: "a, b"'
        self.draft.refuse(last, "", "syntax", "this row has more cells than the header", help)
        return True

    def _kind(self, row: Row, section: Section) -> Kind | None:
        column = section.header.first("kind")
        if column is None:
            return section.kind
        cell, names = column.of(row), [kind.name for kind in self.schema.kinds]
        kind = self.schema.kind_called(cell.text) if cell.text else section.kind
        if kind is None and cell.text:
            message = f'there is no kind called "{cell.text}"'
            self._refuse(cell, column, "unknown-name", message, suggestion(cell.text, names))
        elif kind is None:
            self._refuse(
                cell, column, "missing-field", "this row has no kind", suggestion("", names)
            )
        return kind

    def _name(self, row: Row, header: Header, kind: Kind) -> str | None:
        """In quotes."""
        column = header.having("name")[0]
        cell = column.of(row)
        if not cell.text:
            help = "give it one, or clear the row"
            self._refuse(cell, column, "missing-field", f"this {kind.name} has no name", help)
            return None
        name = self._text(cell, column)
        if name is None:
            return None
        first = self._first_rows.setdefault((kind.name, name), cell)
        if first is not cell:
            where = f"row {first.row}" + (
                f' of "{first.sheet}"' if first.sheet != cell.sheet else ""
            )
            message = f"there is already the {kind.name} {name}, in {where}"
            self._refuse(cell, column, "duplicate", message, "rename one, or raise its copies")
            return None
        return name

    def _component(self, row: Row, header: Header, kind: Kind, name: str) -> None:
        column = header.having("name")[0]
        cell = column.of(row)
        old = self.existing.get((kind.name, cells.unquoted(name)))
        old = old if isinstance(old, s.Definition) else None
        if old and not self._may_change(row, header):
            message = f"there is already the {kind.name} {name}, at {old.span}"
            help = 'rename one, or to alter that one write yes in a column called "change"'
            self._refuse(cell, column, "duplicate", message, help)
            return
        opening = f"{'change ' if old else ''}{kind.name} {name} {{"
        start = self.draft.write(opening, cell, column.cell.text).start
        mistakes, length = len(self.draft.mistakes), self.draft.length
        complete = old is not None or self._has_what_it_needs(row, header, kind, name)
        self._fields(row, header, kind, old)
        self._rules(row, header, old)
        is_empty = complete and self.draft.length == length
        self.draft.write("}", cell, column.cell.text)
        self.damaged[start] = not complete or len(self.draft.mistakes) > mistakes
        if is_empty and (old or self._has_unread_cells(row, header)):
            what = "changes nothing in" if old else "gives nothing but a name to"
            help = "fill in a cell under a heading that is read, or clear the row"
            self.draft.warn(cell, "empty-row", f"this row {what} the {kind.name} {name}", help)
        if old is None:
            self._warn_if_respelt(row, header, kind, cells.unquoted(name))

    def _warn_if_respelt(self, row: Row, header: Header, kind: Kind, name: str) -> None:
        if any(cells.is_no(column.of(row).text) for column in header.having("change")):
            return
        if other := respelt(name, (each for sort, each in self.existing if sort == kind.name)):
            message = f'"{name}" is a new {kind.name}, one slip away from "{other}"'
            help = 'to alter that one, spell it the same; else write no in a column called "change"'
            self.draft.warn(header.having("name")[0].of(row), "similar-name", message, help)
        elif not header.first("kind") and (namesake := self._kind_with(name)):
            message = (
                f'"{name}" is a new {kind.name}, but there is {a_or_an(namesake)} of that name'
            )
            help = f'say which it is in a column called "kind": {namesake} or {kind.name}'
            self.draft.warn(header.having("name")[0].of(row), "similar-name", message, help)

    def _kind_with(self, name: str) -> str | None:
        return next((k.name for k in self.schema.kinds if (k.name, name) in self.existing), None)

    def _has_unread_cells(self, row: Row, header: Header) -> bool:
        return any(row[cell.column].text for cell in header.others)

    def _may_change(self, row: Row, header: Header) -> bool:
        marks = [column.of(row).text for column in header.having("change")]
        return self.always_change or any(map(cells.is_yes, marks))

    def _has_what_it_needs(self, row: Row, header: Header, kind: Kind, name: str) -> bool:
        complete, present = True, header.fields
        fields = {field.name: field for field in kind.fields}
        for alternatives in kind.required:
            columns = [column for field in alternatives for column in present.get(field, [])]
            if any(self._plainly(c.of(row), c, fields[c.name]) for c in columns):
                continue
            complete, names = False, either([f'"{field}"' for field in alternatives])
            corner = header.having("name")[0].cell
            if columns:
                message = f"the {kind.name} {name} has no {names}"
                self._refuse(columns[0].of(row), columns[0], "missing-field", message, "fill it in")
            elif (corner, names) not in self._missing_columns:
                self._missing_columns.add((corner, names))
                message = f"there is no column called {names}, which every {kind.name} needs"
                self.draft.refuse(corner, "", "missing-field", message, "add it to the header")
        return complete

    def _fields(self, row: Row, header: Header, kind: Kind, old: s.Definition | None) -> None:
        """In the kind's order, so that the text does not depend on that of the columns."""
        written = {i.name.text for i in old.items if isinstance(i, s.Field)} if old else set[str]()
        for field in kind.fields:
            columns = header.fields.get(field.name, [])
            texts = {c: text for c in columns if (text := self._text(c.of(row), c, field))}
            if texts:
                self._field(row, field, texts)
            elif columns and field.name in written and field.default is not None:
                self._field(row, field, {columns[0]: f"{field.name}: {field.default}"})

    def _field(self, row: Row, field: Field, texts: dict[Column, str]) -> None:
        """The columns of one list are written on one line."""
        label = f"{field.name}: "
        parts = [each for each in texts.items() if each[1] != f"{label}none"]
        parts = parts or list(texts.items())[:1]
        for place, (column, text) in enumerate(parts, 1):
            text = indent(text, "  ") if place == 1 else text.removeprefix(label)
            end = "\n" if place == len(parts) else ", "
            self.draft.write(text, column.of(row), column.cell.text, is_field=True, end=end)

    def _rules(self, row: Row, header: Header, old: s.Definition | None) -> None:
        rules = {c: text for c in header.rule_columns if (text := self._text(c.of(row), c))}
        rules = self._changes(row, header, "\n".join(rules.values())) | rules
        if old and (column := header.first("rules")):
            lines = indent("\n".join(rules.values()), "  ")
            self._item("\n".join(removals(old, lines)), column.of(row), column)
        for column, text in rules.items():
            self._item(text, column.of(row), column)

    def _changes(self, row: Row, header: Header, rules: str) -> dict[Column, str]:
        """The rules that the columns of amounts stand for, but for what `rules` already say."""
        columns = sorted(header.having("track"), key=lambda column: column.name)
        amounts = {c: text for c in columns if (text := self._text(c.of(row), c))}
        changes = plain_changes(items_of(indent(rules, "  "))) if amounts and rules else ()
        said = {f"on {event}: {track}": text_of(effect) for event, track, effect in changes}
        firsts: dict[str, Column] = {}
        written: dict[Column, str] = {}
        for column, amount in amounts.items():
            opening, _, track = column.name.rpartition(": ")
            other = said.get(column.name)
            if other is None:
                first = firsts.setdefault(opening, column)
                start = f"{written[first]}," if first in written else f"{opening}:"
                written[first] = f"{start} {track} {amount}"
            elif other.replace(" ", "") != track + amount:
                message = f"the rules of this row already say `{opening}: {other}`"
                self._refuse(column.of(row), column, "clash", message, "say it in one place")
        return written

    def _text(self, cell: Cell, column: Column, field: Field | None = None) -> str | None:
        """None if the cell says nothing, or has a mistake."""
        try:
            if cell.fault:
                help = "format the cell as text or as a number, and type its value again"
                raise BadCell("wrong-type", f"this cell holds {cell.fault}", help)
            if column.role == "name":
                return cells.name_text(cells.unguarded(cell.text))
            if not (text := self._plainly(cell, column, field)):
                return None
            if field:
                self._warn_of_brackets(cell, field, text)
                return cells.field_text(field, text)
            if column.role == "track":
                return cells.amount_text(text)
            if column.role == "effects":
                return cells.with_effects(column.name, text)
            return cells.rules_text(text)
        except BadCell as bad:
            # Such a column was once not read, and a sheet that loaded then still does.
            if field is TEXT:
                message = f"{bad.message}, so the face has the words that are made from its rules"
                self.draft.warn(cell, "left-out", message, bad.help)
            else:
                self._refuse(cell, column, bad.code, bad.message, bad.help)
            return None

    def _warn_of_brackets(self, cell: Cell, field: Field, text: str) -> None:
        """As rules text `(2)` is 2, and it must stay so, but accountants' formats show -2 so."""
        if field.holds == "number" and (found := re.fullmatch(r"\(([1-9][0-9]*)\)", text)):
            message = f"{text} is read as {found[1]}, but may stand for -{found[1]}"
            self.draft.warn(cell, "doubtful-cell", message, f"write {found[1]} or -{found[1]}")

    def _plainly(self, cell: Cell, column: Column, field: Field | None) -> str:
        text = cells.unguarded(cell.text)
        if column.role == "effects" or (field and field.holds == "effects"):
            text = everyday.as_effects(text, self.schema)
        if not text or field is None:
            return "" if everyday.is_blank(text) and text not in self._taken else text
        if column.known_by != "heading" and field.is_list:
            text = everyday.repeated(field, unhinted(column.cell.text), text)
        return everyday.plainly(field, text, self._taken)

    def _item(self, text: str | None, cell: Cell, column: Column) -> None:
        if text:
            self.draft.write(indent(text, "  "), cell, column.cell.text)

    def _refuse(
        self, cell: Cell, column: Column, code: str, message: str, help: str | None
    ) -> None:
        self.draft.refuse(cell, column.cell.text, code, message, help)
