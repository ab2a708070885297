"""A report as one page of HTML, which needs no other file and runs no script."""

from html import escape

from ....dsl.diagnostics import printable
from ..findings import Findings
from ..tune import Tuning
from .charts import Chart
from .model import CAUTION, Lead, Section, outline
from .text import is_figures

_STYLE = """
:root { color-scheme: light dark; --ink: #22262b; --soft: #646c76; --rule: #e1e4e8;
  --paper: #fff; --up: #1f6fb2; --down: #c2511d; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e8eb; --soft: #9aa3ad; --rule: #353b43;
  --paper: #191c20; --up: #6cb2ee; --down: #f0935f; } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin: 0; } h2 { font-size: 1.1rem; margin: 2.2rem 0 .3rem; }
p { color: var(--soft); max-width: 48rem; margin: .3rem 0; }
.answer { color: var(--ink); font-size: 1.15rem; font-weight: 600; margin-top: 2.2rem; }
ul { max-width: 46rem; margin: .4rem 0 .8rem; } .own { font-weight: 700; }
section { overflow-x: auto; } pre { white-space: pre-wrap; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 0 .9rem 0 0; white-space: nowrap; height: 24px; }
th { color: var(--soft); font-weight: 500; border-bottom: 1px solid var(--rule); }
tbody tr:hover { background: var(--rule); } .figure { text-align: right; }
svg { display: block; } text { fill: var(--soft); font-size: 11px; text-anchor: middle; }
.grid { stroke: var(--rule); } .zero { stroke: var(--soft); }
.up { color: var(--up); } .down { color: var(--down); } .level { color: var(--soft); }
g path { stroke: currentColor; stroke-width: 2; } circle { fill: currentColor; }
.bar { fill: var(--up); stroke: var(--paper); } .band { fill: var(--up); opacity: .15; }
"""


def page(report: Findings | Tuning, command: str = "") -> str:
    said = outline(report)
    made_by = f"<p>Made by <code>{_safe(command)}</code></p>" if command else ""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{_safe(said.title)}</title><style>{_STYLE}</style></head>\n<body>"
        f"<h1>{_safe(said.title)}</h1><p>{_safe(said.summary)}</p>{made_by}<p>{CAUTION}</p>\n"
        + "\n".join([*map(_lead, said.leads), *map(_section, said.sections)])
        + "\n</body></html>\n"
    )


def _lead(lead: Lead) -> str:
    details = "".join(f"<li>{_safe(detail)}</li>" for detail in lead.details)
    chart = lead.chart and f"{_table(lead.chart)}<p>{_safe(lead.chart.note)}</p>"
    said = f'<p class="answer">{_safe(lead.sentence)}</p>' + f"<ul>{details}</ul>" * bool(details)
    return f"<section>{said}{chart or ''}</section>"


def _section(section: Section) -> str:
    note = f"<p>{_safe(section.note)}</p>" if section.note else ""
    passages = (f"<pre>{_safe(row.cells[0])}</pre>" for row in section.rows)
    body = _table(section) if section.headings else "".join(passages)
    return f"<section><h2>{_safe(section.title)}</h2>{note}{body}</section>"


def _table(section: Section) -> str:
    columns = zip(*(row.cells for row in section.rows), strict=True)
    looks = [
        ' class="figure"' if n and is_figures(cells) else "" for n, cells in enumerate(columns)
    ]
    chart = Chart(section) if any(row.drawn for row in section.rows) else None

    def line(tag: str, cells: list[str], drawing: str, is_stressed: bool = False) -> str:
        boxes = [f"<{tag}{look}>{_safe(c)}</{tag}>" for c, look in zip(cells, looks, strict=True)]
        opening = '<tr class="own">' if is_stressed else "<tr>"
        return f"{opening}{''.join(boxes)}<{tag}>{drawing}</{tag}></tr>\n"

    head = line("th", [*section.headings], chart.axis() if chart else "")
    rows = (
        line(
            "td",
            [*row.cells],
            chart.draw(row.drawn) if chart and row.drawn else "",
            row.is_stressed,
        )
        for row in section.rows
    )
    return f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"


def _safe(words: str) -> str:
    return escape(printable(words))
