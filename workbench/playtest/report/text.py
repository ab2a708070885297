"""A report for the terminal, or for a spreadsheet."""

import csv
import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len

from ..findings import Findings
from ..tune import Tuning
from .model import CAUTION, Lead, Section, outline

_WIDTH = 96
_FIGURE = re.compile(r"[-+]?[0-9][-+0-9.,% ]*(to [-+0-9.,%]+)?|")
_COMPONENT_COLUMNS = (
    "name", "kind", "effect", "low", "high", "mean", "joint_low", "joint_high", "verdict",
    "pairs", "offered", "taken",
)  # fmt: skip
_SWEEP_COLUMNS = ("value", "effect", "low", "high", "verdict", "pairs", "taken")


def text(report: Findings | Tuning) -> str:
    said = outline(report, short=True)
    sections = ("\n".join(_lines(section)) for section in said.sections)
    heading = "\n".join([said.title, *_wrapped(said.summary)])
    parts = [*map(_lead, said.leads), heading, *sections, "\n".join(_wrapped(CAUTION))]
    return "\n\n".join(parts) + "\n"


def _lead(lead: Lead) -> str:
    # Options stay on one line, to be copied.
    sentence, *options = re.split(r"(?<= with) (?=--)", lead.sentence, maxsplit=1)
    details = (line for detail in lead.details for line in _wrapped(detail, "  - ", "    "))
    return "\n".join([*_wrapped(sentence), *(f"  {each}" for each in options), *details])


def _wrapped(words: str, first: str = "", later: str = "") -> list[str]:
    return textwrap.wrap(
        words, _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )


def _lines(section: Section) -> Iterator[str]:
    yield section.title
    if section.headings:
        yield from _aligned(section.headings, [row.cells for row in section.rows])
    else:
        yield from (textwrap.indent(row.cells[0], "  ") for row in section.rows)
    yield from _wrapped(section.note, "  ", "  ")


def _aligned(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    columns: list[list[str]] = []
    for column in zip(headings, *rows, strict=True):
        width, right = max(map(cell_len, column)), bool(columns) and is_figures(column[1:])
        pads = [" " * (width - cell_len(cell)) for cell in column]
        columns.append([p + c if right else c + p for c, p in zip(column, pads, strict=True)])
    for line in zip(*columns, strict=True):
        yield ("  " + "  ".join(line)).rstrip()


def is_figures(cells: Sequence[str]) -> bool:
    return all(_FIGURE.fullmatch(cell) for cell in cells)


def table(report: Findings | Tuning) -> str:
    """CSV: a row for each component, or for each value tried."""
    data, out = report.as_json(), io.StringIO()
    is_sweep = isinstance(report, Tuning)
    columns = _SWEEP_COLUMNS if is_sweep else _COMPONENT_COLUMNS
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*columns, "unit", "wins", "wins_low", "wins_high"])
    for row in data["values" if is_sweep else "components"]:
        cells = (_inert(row[column]) for column in columns)
        writer.writerow([*cells, report.unit, *row["wins"].values()])
    return out.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell
