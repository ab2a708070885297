"""Which sheets of a spreadsheet hold components, and of what kind."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import evolve, frozen

from ..diagnostics import either
from .columns import Column, Header, column_for, find_header, misspelt
from .everyday import sharing
from .grid import Row, Sheet
from .headings import plain
from .hints import NOTHING, Hints
from .kinds import REMARKS, Kind, Schema
from .source_map import Draft
from .usual import SOME_FIELD, Reader


@frozen
class Section:
    """A sheet that holds components."""

    sheet: Sheet
    header: Header
    # Those below the header.
    rows: Sequence[Row]
    # For the rows that do not say their own.
    kind: Kind | None
    # Those of all its rows.
    kinds: Sequence[Kind]
    is_trial: bool


@frozen
class Survey:
    sheets: Sequence[Sheet]
    # The file's name.
    title: str
    asked: Kind | None
    schema: Schema
    hints: Hints

    def sections(self, draft: Draft) -> Iterator[Section]:
        for sheet in self._chosen:
            header, named = self._headers[sheet], self._named(sheet)
            asked = self.asked
            if asked and named not in (None, asked) and not (header and header.first("kind")):
                continue
            if header is None or header.first("name") is None:
                self._refuse_nameless(sheet, header, draft)
                continue
            section = self._section(sheet, header, named or asked)
            if _is_sound(section, self.schema, self.hints, draft):
                yield section

    def is_trial(self, sheet: Sheet) -> bool:
        """Whether only usual headings speak for it, beside sheets that need none."""
        return bool(self._certain) and sheet not in self._certain

    def is_suspect(self, sheet: Sheet) -> bool:
        """Whether a sheet that was not chosen plainly holds game data."""
        if sheet in self._chosen or len(sheet.rows) < 2:
            return False
        if self._is_usual(sheet) or self.is_sideways(sheet):
            return True
        header = self._headers[sheet] or _bare_header(sheet)
        reader = Reader(header, _below(sheet, header), self.schema.kinds, self.schema)
        suspected = [reader.suspicion(cell) for cell in header.others]
        signs = {column.meaning for column in header.having("field", "rules", "effects")}
        signs = (signs | set(filter(None, suspected))) - REMARKS
        has_rules = any(sign == "rules" or sign.startswith("on ") for sign in suspected if sign)
        # Under headings in another language, nothing tells one column of numbers from the next.
        has_numbers = suspected.count(SOME_FIELD) > 1 and any(
            map(reader.holds_names, header.others)
        )
        return has_rules or has_numbers or len(signs) + bool(self.schema.kinds_in(sheet.name)) > 1

    def is_sideways(self, sheet: Sheet) -> bool:
        """Whether the headings run down its first column, with a component in each other one."""
        firsts = [row.first for row in sheet.rows if len(row.cells) > 1]
        columns = (column_for(cell, cell.text, self.schema, "heading") for cell in firsts)
        jobs = {column.job for column in columns if column and column.name not in REMARKS}
        return ("name", "name") in jobs and len(jobs) > 2

    def names_in(self, sheet: Sheet) -> Column | None:
        header = self._headers[sheet]
        return header and header.first("name")

    @cached_property
    def _headers(self) -> dict[Sheet, Header | None]:
        found = {sheet: find_header(sheet, self.schema, self.hints) for sheet in self.sheets}
        return {
            sheet: header
            and Reader(
                header, _below(sheet, header), self.schema.kinds, self.schema
            ).with_one_text()
            for sheet, header in found.items()
        }

    @cached_property
    def _candidates(self) -> list[Sheet]:
        return [s for s in self.sheets if s.rows and self.hints.meaning("sheet", s.name) != NOTHING]

    @cached_property
    def _certain(self) -> list[Sheet]:
        """The sheets that are read whether or not the usual headings are."""
        certain = list(filter(self._holds_components, self._candidates))
        return certain or [sheet for sheet in self._candidates[:1] if self._has_names(sheet)]

    @cached_property
    def _chosen(self) -> list[Sheet]:
        takes_usual = self.hints.usual or not self._certain
        chosen = [
            sheet
            for sheet in self._candidates
            if sheet in self._certain
            or (
                takes_usual and self._is_usual(sheet) and (sheet.name, 0) not in self.hints.declined
            )
        ]
        return chosen or self._candidates[:1]

    def _has_names(self, sheet: Sheet) -> bool:
        names = self.names_in(sheet)
        return bool(names and names.known_by != "usual")

    def _holds_components(self, sheet: Sheet) -> bool:
        if self.hints.meaning("sheet", sheet.name) or self.schema.kind_called(sheet.name):
            return True
        header = self._headers[sheet]
        if header is None or not (self._has_names(sheet) or any(misspelt(header, ["name"]))):
            return False
        return _has_more_than_names(header)

    def _is_usual(self, sheet: Sheet) -> bool:
        header = self._headers[sheet]
        if header is None or header.first("name") is None:
            return False
        return _has_more_than_names(self._with_usual(sheet, header, self.schema.kinds))

    def _named(self, sheet: Sheet) -> Kind | None:
        hinted = self.hints.meaning("sheet", sheet.name)
        return _only(self.schema.kinds_in(hinted or sheet.name))

    def _section(self, sheet: Sheet, header: Header, kind: Kind | None) -> Section:
        rows, every = _below(sheet, header), self.schema.kinds
        usual = self._with_usual(sheet, header, every)
        # A header with no field fits a kind with no fields, which is seldom what is meant.
        if not header.fields and (self.hints.usual or not self._has_names(sheet)):
            kind = kind or self._implied(usual)
        kind = kind or self._implied(header)
        if kind is None and not header.first("kind"):
            kind = self._implied(usual)
        if self.hints.usual:
            header = header.taking([c for c in usual.having("kind") if c.known_by == "usual"])
        said = [column.of(row).text for column in header.having("kind") for row in rows]
        found = [kind] if kind and not all(said or [""]) else []
        found += filter(None, map(self.schema.kind_called, [text for text in said if text]))
        kinds = list(dict.fromkeys(found)) or every
        header = header.within(kinds)
        if self.hints.usual:
            header = self._with_usual(sheet, header, kinds)
        columns = (part for each in header.columns for part in self._parts(each, rows, kinds))
        header = evolve(header, columns=tuple(columns))
        return Section(sheet, header, rows, kind, kinds, self.is_trial(sheet))

    def _parts(self, column: Column, rows: Sequence[Row], kinds: Sequence[Kind]) -> list[Column]:
        """A column is two if any of its cells lists words beside the number."""
        fields = [field for kind in kinds for field in kind.fields]
        field = next((f for f in fields if column.job == ("field", f.name)), None)
        shared = field and sharing(field, fields, self.schema.names)
        if not (shared and any(shared.parts(column.of(row).text) for row in rows)):
            return [column]
        words = Column(column.cell, "field", shared.words.name, "hint", shared)
        return [evolve(column, sharing=shared), words]

    def _with_usual(self, sheet: Sheet, header: Header, kinds: Sequence[Kind]) -> Header:
        offers = Reader(header, _below(sheet, header), kinds, self.schema).offers()
        declined = self.hints.declined
        return header.taking([c for c in offers if (sheet.name, c.cell.column) not in declined])

    def _implied(self, header: Header) -> Kind | None:
        """By the heading over the names, else the file's name, else the only kind that fits."""
        names, schema = header.having("name")[0].cell.text, self.schema
        fitting = [
            kind
            for kind in schema.kinds
            if set(header.fields) <= {field.name for field in kind.fields}
            and all(set(header.fields) & set(alternatives) for alternatives in kind.required)
        ]
        by_names = schema.kinds_in(names) if header.having("name")[0].known_by != "usual" else []
        return _only(by_names) or _only(schema.kinds_in(self.title)) or _only(fitting)

    def _refuse_nameless(self, sheet: Sheet, header: Header | None, draft: Draft) -> None:
        header = header or _bare_header(sheet)
        cell = next(iter(header.others), header.row.first)
        help = (
            "the header is the row that names the columns, such as: name, copies, tags, rules; "
            "if this column has the names, "
            + self.hints.adding(self.hints.wording("column", cell.text[:40], "name"))
        )
        if slip := next(misspelt(header, ["name"]), None):
            cell, help = slip[0], 'did you mean "name"?'
        draft.refuse(cell, "", "missing-field", 'there is no column called "name"', help)


def _below(sheet: Sheet, header: Header) -> list[Row]:
    return [row for row in sheet.rows if row.number > header.row.number]


def _bare_header(sheet: Sheet) -> Header:
    """Where no heading is known, the first row that is more than a title."""
    row = next((row for row in sheet.rows if len(row.cells) > 1), sheet.rows[0])
    return Header(row, (), tuple(row.cells.values()))


def _has_more_than_names(header: Header) -> bool:
    # A list of playtesters has names too, and perhaps a `note`.
    return bool(header.having("kind", "rules", "effects", "track") or set(header.fields) - REMARKS)


def _only(kinds: list[Kind]) -> Kind | None:
    return kinds[0] if len(kinds) == 1 else None


def _is_sound(section: Section, schema: Schema, hints: Hints, draft: Draft) -> bool:
    header = section.header
    lists = {field.name for kind in section.kinds for field in kind.fields if field.is_list}
    repeats = list(header.repeats(lists))
    for column, other in repeats:
        message = f'there are two columns called "{plain(column.name)}"'
        help = f"keep this one or column {other.cell.letters}"
        draft.refuse(column.cell, "", "repeated-field", message, help)
    if section.kind is None and header.first("kind") is None:
        choice = either([each.name for each in schema.kinds] or ["a kind"])
        help = f'name the sheet or the file after the kind, or add a column "kind" with {choice}'
        help += ", or add --kind" * hints.are_options
        message = "nothing says what kind of component these rows are"
        draft.refuse(header.having("name")[0].cell, "", "missing-field", message, help)
        return False
    return not repeats
