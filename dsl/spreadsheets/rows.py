"""Writes each row of a sheet as a component, in rules text."""

from collections.abc import Mapping
from textwrap import indent

from attrs import Factory, define

from ..diagnostics import a_or_an, either, suggestion
from ..modules.overrides import Definition, Key
from ..syntax import ast as s
from . import cells
from .changing import removals
from .columns import Column, Header
from .grid import BadCell, Cell, Row
from .kinds import Field, Kind, Schema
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
    _first_rows: dict[Key, Cell] = Factory(dict[Key, Cell])
    _missing_columns: set[tuple[Cell, str]] = Factory(set[tuple[Cell, str]])

    def write(self, section: Section) -> None:
        header = section.header
        rows = {
            row: kind
            for row in section.rows
            if header.has_component(row) and not self._overflows(row, header)
            if (kind := self._kind(row, section))
        }
        names = header.having("name")[0]
        self.lost_names.update(names.of(row).text for row in section.rows if row not in rows)
        # Where kinds share a sheet, one's column is not the designer's own in another's row.
        shared = {field.name for kind in set(rows.values()) for field in kind.fields}
        for row, kind in rows.items():
            if self.asked in (None, kind) and (name := self._name(row, header, kind)):
                self._refuse_strays(row, header, kind, shared)
                self._component(row, header, kind, name)

    def _refuse_strays(self, row: Row, header: Header, kind: Kind, shared: set[str]) -> None:
        strays = shared - {field.name for field in kind.fields}
        for name, column in header.fields.items():
            if name in strays and (cell := column.of(row)).text:
                message = f'{a_or_an(kind.name)} has no field "{name}"'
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
        mistakes = len(self.draft.mistakes)
        complete = old is not None or self._has_what_it_needs(row, header, kind, name)
        self._fields(row, header, kind, old)
        self._rules(row, header, old)
        self.draft.write("}", cell, column.cell.text)
        self.damaged[start] = not complete or len(self.draft.mistakes) > mistakes

    def _may_change(self, row: Row, header: Header) -> bool:
        marks = [column.of(row).text for column in header.having("change")]
        return self.always_change or any(map(cells.is_yes, marks))

    def _has_what_it_needs(self, row: Row, header: Header, kind: Kind, name: str) -> bool:
        complete, present = True, header.fields
        for alternatives in kind.required:
            columns = [present[field] for field in alternatives if field in present]
            if any(column.of(row).text for column in columns):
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
        present = header.fields
        written = {i.name.text for i in old.items if isinstance(i, s.Field)} if old else set[str]()
        for field in kind.fields:
            if (column := present.get(field.name)) is None:
                continue
            cell = column.of(row)
            if cell.text:
                self._item(self._text(cell, column, field), cell, column)
            elif field.name in written and field.default is not None:
                self._item(f"{field.name}: {field.default}", cell, column)

    def _rules(self, row: Row, header: Header, old: s.Definition | None) -> None:
        rules = [
            (text, cell, column)
            for column in header.rule_columns
            if (cell := column.of(row)).text and (text := self._text(cell, column))
        ]
        if old and (column := header.first("rules")):
            lines = indent("\n".join(text for text, _, _ in rules), "  ")
            self._item("\n".join(removals(old, lines)), column.of(row), column)
        for rule in rules:
            self._item(*rule)

    def _text(self, cell: Cell, column: Column, field: Field | None = None) -> str | None:
        text = cells.unguarded(cell.text)
        try:
            if cell.fault:
                help = "format the cell as text or as a number, and type its value again"
                raise BadCell("wrong-type", f"this cell holds {cell.fault}", help)
            if column.role == "name":
                return cells.name_text(text)
            if field:
                return cells.field_text(field, text)
            if column.role == "effects":
                return cells.with_effects(column.name, text)
            return cells.rules_text(text)
        except BadCell as bad:
            self._refuse(cell, column, bad.code, bad.message, bad.help)
            return None

    def _item(self, text: str | None, cell: Cell, column: Column) -> None:
        if text:
            self.draft.write(indent(text, "  "), cell, column.cell.text)

    def _refuse(
        self, cell: Cell, column: Column, code: str, message: str, help: str | None
    ) -> None:
        self.draft.refuse(cell, column.cell.text, code, message, help)
