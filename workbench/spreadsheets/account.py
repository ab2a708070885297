"""What `import` says of each sheet: which column became which field, and all that it left."""

from collections.abc import Sequence
from itertools import groupby

from ...dsl.spreadsheets.account import ColumnAccount, SheetAccount


def as_text(sheet: SheetAccount) -> str:
    title = f'Sheet "{sheet.name}"' if sheet.name else "The table"
    if not sheet.is_read:
        return f"{title}: not read"
    labels = [f"{column.cell.letters} {_heading(column)}" for column in sheet.columns]
    width = max(map(len, labels))
    lines = [
        f"  {label:{width}}  {f'-> {column.meaning}' if column.meaning else 'not read'}"
        for label, column in zip(labels, sheet.columns, strict=True)
    ]
    if sheet.left_rows:
        lines.append(f"  rows not read: {_ranges(sheet.left_rows)}")
    return "\n".join([f"{title}: {', '.join(sheet.kinds) or 'no component'}", *lines])


def as_json(sheet: SheetAccount) -> dict[str, object]:
    columns = [
        {"column": each.cell.letters, "heading": each.cell.text or None, "read_as": each.meaning}
        for each in sheet.columns
    ]
    about = {"sheet": sheet.name or None, "read": sheet.is_read, "kinds": sheet.kinds}
    return {**about, "columns": columns, "left_rows": sheet.left_rows}


def _heading(column: ColumnAccount) -> str:
    text = " ".join(column.cell.text.split())
    return f'"{text}"' if text else "(no heading)"


def _ranges(numbers: Sequence[int]) -> str:
    runs = groupby(enumerate(numbers), key=lambda each: each[1] - each[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in spans)
