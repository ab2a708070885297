"""What became of each sheet, column and row of a spreadsheet."""

from attrs import frozen

from .grid import Cell


@frozen
class ColumnAccount:
    # Its heading, which may be empty.
    cell: Cell
    # None if it was left.
    meaning: str | None
    # Whether only a usual heading says so, and the sheet can do without it.
    is_trial: bool = False


@frozen
class SheetAccount:
    name: str
    is_read: bool = False
    # Whether it is read only for its usual headings, and the spreadsheet can do without it.
    is_trial: bool = False
    kinds: tuple[str, ...] = ()
    columns: tuple[ColumnAccount, ...] = ()
    # Those that hold something and gave no component: titles, totals, other kinds.
    left_rows: tuple[int, ...] = ()
