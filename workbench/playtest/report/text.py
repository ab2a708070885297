"""A report for the terminal, or for a spreadsheet."""

import csv
import io
import re
import textwrap
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ..stats.findings import Findings
from ..tune import Tuning
from .model import CAUTION, Section, outline

_WIDTH = 96
_FIGURE = re.compile(r"[-+]?[0-9][-+0-9.,% ]*(to [-+0-9.,%]+)?|")
_COMPONENT_COLUMNS = (
    "name", "kind", "effect", "low", "high", "mean", "joint_low", "joint_high", "verdict",
    "pairs", "offered", "taken",
)  # fmt: skip
_SWEEP_COLUMNS = ("value", "effect", "low", "high", "verdict", "pairs", "taken")


def text(report: Findings | Tuning) -> str:
    said = outline(report, short=True)
    parts = [f"{said.title}\n{said.summary}", *("\n".join(_lines(s)) for s in said.sections)]
    return "\n\n".join([*parts, textwrap.fill(CAUTION, _WIDTH)]) + "\n"


def _lines(section: Section) -> Iterator[str]:
    yield section.title
    if section.headings:
        yield from _aligned(section.headings, [row.cells for row in section.rows])
    else:
        yield from (textwrap.indent(row.cells[0], "  ") for row in section.rows)
    yield from textwrap.wrap(
        section.note, _WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )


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
    writer.writerow([*columns, "unit"])
    for row in data["values" if is_sweep else "components"]:
        writer.writerow([*(_inert(row[column]) for column in columns), report.unit])
    return out.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell


@contextmanager
def progress_bar(games: int) -> Generator[Callable[[int], None]]:
    """On standard error. Where that is a log and not a terminal, a line for each tenth."""
    console, tenths = Console(stderr=True), set[int]()

    def note(done: int) -> None:
        if (tenth := 10 * done // games) not in tenths:
            tenths.add(tenth)
            console.out(f"Played {done:,} of {games:,}", highlight=False)

    if not console.is_terminal:
        yield note
        return
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=games)
        yield lambda done: bar.update(task, completed=done)
