"""Tells of what was not read: a warning where it plainly is game data, and an account of it all."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from ..diagnostics import plural
from .account import ColumnAccount, SheetAccount
from .columns import Column, heading_of, misspelt
from .grid import Cell, Row, Sheet
from .hints import NOTHING, Hints
from .kinds import Kind, Schema
from .sheets import Section, Survey
from .source_map import Draft
from .usual import Reader

_MOST_LISTED = 5


@frozen
class Leftovers:
    draft: Draft
    schema: Schema
    hints: Hints

    def of_section(self, section: Section, read: Mapping[Row, Kind]) -> SheetAccount:
        """`read` are the rows that gave a component."""
        header, sheet = section.header, section.sheet
        used: dict[int, list[Column]] = {}
        for column in header.columns:
            if column.role != "english":
                used.setdefault(column.cell.column, []).append(column)
        filled = {number for row in (header.row, *section.rows) for number in row.cells}
        left = [header.row[number] for number in sorted(filled - used.keys())]
        suspects = self._warn_of_columns(section, left)
        self._warn_of_rows(section, suspects)
        self._warn_of_hidden(sheet, read)
        needed = {name for kind in section.kinds for names in kind.required for name in names}
        columns = [
            *(ColumnAccount(cell, None) for cell in left),
            *(
                ColumnAccount(
                    c.cell,
                    ", ".join(each.meaning for each in (c, *more)),
                    c.known_by == "usual" and c.role != "name" and c.name not in needed,
                )
                for c, *more in used.values()
            ),
        ]
        return SheetAccount(
            sheet.name,
            is_read=True,
            is_trial=section.is_trial,
            kinds=tuple(dict.fromkeys(kind.name for kind in read.values())),
            columns=tuple(sorted(columns, key=lambda column: column.cell.column)),
            left_rows=tuple(r.number for r in sheet.rows if r not in read and r is not header.row),
        )

    def of_sheet(self, sheet: Sheet, survey: Survey) -> SheetAccount:
        if survey.is_suspect(sheet) and self.hints.meaning("sheet", sheet.name) is None:
            kinds = [kind.name for kind in self.schema.kinds_in(sheet.name)]
            mistake = self.hints.declined.get((sheet.name, 0))
            why = f"since {mistake}" if mistake else "but it seems to hold components"
            wording = self.hints.wording("sheet", sheet.name, next(iter(kinds), "KIND"))
            steps = self.hints.adding(wording)
            if survey.is_sideways(sheet):
                steps = "transpose it, so that each component has a row"
            elif survey.names_in(sheet) is None:
                steps += f", with {self.hints.wording('column', 'HEADING', 'name')} for its names"
            own = self.hints.wording("sheet", sheet.name, NOTHING)
            help = f"to read it, {steps}; if it is your own, {own}"
            message = f'the sheet "{sheet.name}" is not read, {why}'
            self.draft.warn(sheet.rows[0].first, "left-out", message, help)
        return SheetAccount(sheet.name, is_trial=survey.is_trial(sheet))

    def _warn_of_columns(self, section: Section, left: Sequence[Cell]) -> list[Cell]:
        header = section.header
        reader = Reader(header, section.rows, section.kinds, self.schema)
        offered = reader.offers()
        offers = {column.cell: column.meaning for column in offered}
        slips = dict(misspelt(header, self._headings(section)))
        for cell, meant in slips.items():
            message = f'the column "{cell.text}" is not read, but looks like a misspelt field'
            self.draft.warn(cell, "unknown-field", message, f'did you mean "{meant}"?')
        # In CSV, a cell past the header's end is a mistake of its row.
        unnamed = [c for c in left if not c.text and (c.sheet or c.column <= header.row.width)]
        suspects = {
            cell: meaning
            for cell in left
            if (cell in header.others or cell in unnamed) and cell not in slips
            if (meaning := offers.get(cell) or reader.suspicion(cell))
        }
        for cell, meaning in suspects.items():
            is_offer = cell in offers and not self.hints.usual
            is_ready, rival = reader.is_ready(cell, meaning), reader.rival(cell, offered)
            self._warn_of_column(cell, meaning, is_offer, is_ready, rival)
        return list(suspects)

    def _warn_of_column(
        self, cell: Cell, meaning: str, is_offer: bool, is_ready: bool, rival: str | None
    ) -> None:
        mistake = self.hints.declined.get((cell.sheet, cell.column))
        why = f"since {mistake}" if mistake else "but it seems to hold game data"
        if not cell.text:
            message = f"column {cell.letters} has no heading and is not read, {why}"
            self.draft.warn(cell, "left-out", message, "give it a heading")
            return
        wording = self.hints.wording("column", cell.text, meaning)
        if is_offer:
            wording += " or `headings: usual`"
        elif rival:
            wording = f"{self.hints.wording('column', cell.text, rival)} or {wording}"
        own = self.hints.wording("column", cell.text, NOTHING)
        steps = self.hints.adding(wording)
        if mistake:
            steps = f"mend that cell and {steps}"
        elif not is_ready:
            form = "rules, `on EVENT: EFFECTS`," if meaning == "rules" else f"`{meaning}` has them"
            steps = f"write its cells as {form} and {steps}"
        help = f"to read it, {steps}; if it is your own, {own}"
        heading = " ".join(cell.text.split())
        self.draft.warn(cell, "left-out", f'the column "{heading}" is not read, {why}', help)

    def _headings(self, section: Section) -> list[str]:
        known = [field.name for kind in section.kinds for field in kind.fields]
        known += [heading_of(role, self.schema) for role in ("name", "rules")]
        known += [] if section.kind else [heading_of("kind", self.schema)]
        known += [f"on {event}" for form, event in sorted(self.schema.openings) if form == "on"]
        return list(dict.fromkeys(known))

    def _warn_of_rows(self, section: Section, suspects: Sequence[Cell]) -> None:
        header = section.header
        headings = [*suspects, *(column.cell for column in header.having("kind"))]
        for row in section.rows:
            cells = [row[h.column] for h in headings if row[h.column].text not in ("", h.text)]
            if cells and not header.has_component(row):
                message = "this row comes to nothing: it has no name, and no cell that is read"
                self.draft.warn(cells[0], "empty-row", message, "give it a name, or clear it")

    def _warn_of_hidden(self, sheet: Sheet, read: Mapping[Row, Kind]) -> None:
        hidden = [row for row in read if sheet.is_hidden or row.number in sheet.hidden_rows]
        # A sheet may have been given its kind only to have it read, which says nothing of its rows.
        can_be_meant = sheet.is_hidden or bool(self.schema.kinds_in(sheet.name))
        if not hidden or (can_be_meant and self.hints.meaning("sheet", sheet.name)):
            return
        if sheet.is_hidden:
            message = f'the sheet "{sheet.name}" is hidden, but its rows are in the game'
            leave = self.hints.adding(self.hints.wording("sheet", sheet.name, NOTHING))
        else:
            numbers = ", ".join(str(row.number) for row in hidden[:_MOST_LISTED])
            more = " and more" * (len(hidden) > _MOST_LISTED)
            message = f"the game has {plural(len(hidden), 'hidden row')} in it: {numbers}{more}"
            leave = "delete them, or set their copies to 0"
        keep = self.hints.wording("sheet", sheet.name, read[hidden[0]].name)
        help = f"to leave them out, {leave}; to keep them, unhide them"
        help += f" or add {keep}" * can_be_meant
        self.draft.warn(hidden[0].first, "hidden-rows", message, help)
