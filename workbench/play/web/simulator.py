"""A process that runs one play-test for the page, and so can be ended at any moment.

It reads an `Order` as a line of JSON, and writes a line for each piece of news. Any further line
that it reads is a Ctrl-C. It ends with its input, and so with the server, however that goes.
"""

import json
import os
import shlex
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, TextIO

from attrs import evolve, frozen

from ....dsl.diagnostics import LudexError
from ....dsl.format.unparse import quoted
from ....dsl.pipeline import check_rules
from ...options import Options
from ...playtest.findings import Findings
from ...playtest.progress import Cancel, Progress, Stage
from ...playtest.report.bars import in_words
from ...playtest.report.charts import Chart
from ...playtest.report.model import CAUTION, Section, outline
from ...playtest.report.text import is_figures
from ...playtest.simulate import Method, play_test
from ...playtest.workers.batches import Effort
from ...playtest.workers.garbage import seldom_collecting

Json = dict[str, Any]
_NICENESS = 5


@frozen
class Order:
    """The arguments of `ludex simulate`."""

    targets: list[str]
    players: int | None
    settings: dict[str, str]
    games: int | None = None
    focus: str | None = None
    pairs: int | None = None

    @property
    def command(self) -> str:
        given = [("players", self.players), *(("set", "=".join(x)) for x in self.settings.items())]
        given += [("focus", self.focus), ("pairs", self.pairs), ("games", self.games)]
        flags = (x for flag, value in given if value is not None for x in (f"--{flag}", str(value)))
        # Double quotes, which every shell understands.
        words = (x if shlex.quote(x) == x else quoted(x) for x in (*self.targets, *flags))
        return " ".join(["ludex simulate", *words])


def main() -> None:
    orders, news = _take_pipes()
    order, cancelled = Order(**json.loads(orders.readline())), threading.Event()
    threading.Thread(target=_listen, args=[orders, cancelled], daemon=True).start()
    if sys.platform != "win32":
        os.nice(_NICENESS)

    def tell(**said: object) -> None:
        with suppress(OSError):
            print(json.dumps(said), file=news, flush=True)

    def watch(now: Progress) -> None:
        if cancelled.is_set():
            raise Cancel
        share = now.done / now.total if now.total else None
        has_figures = now.stage in (Stage.PLAYING, Stage.PRICING)
        tell(progress={"text": in_words(now), "share": share, "has_figures": has_figures})

    options = Options(order.players, None, order.settings)
    method = Method(options, bots=(), pairs=order.pairs, focus=order.focus)
    try:
        with seldom_collecting():
            rules = check_rules(order.targets, warnings=False).playable()
            found = play_test(rules, method, Effort(order.games, watcher=watch))
            tell(ending={"report": _report(found)})
    except LudexError as error:
        tell(ending={"diagnostics": [each.as_json() for each in error.diagnostics]})


def _take_pipes() -> tuple[TextIO, TextIO]:
    """Or workers and compilers would inherit them, and on Windows hang while one is being read."""
    pipes = open(os.dup(0), encoding="ascii"), open(os.dup(1), "w", encoding="ascii")  # noqa: PTH123, SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def _listen(orders: TextIO, cancelled: threading.Event) -> None:
    for _ in orders:
        cancelled.set()
    if sys.platform != "win32":
        # The group holds the compiler too.
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _report(found: Findings) -> Json:
    said = outline(evolve(found, bots_note=None))
    answers = [
        {
            "sentence": lead.sentence,
            "why": lead.details,
            "chart": lead.chart and _table(lead.chart),
            "name": answer.name,
            "games_needed": answer.games_needed,
            "focus": "" if answer.is_opponent else f"{answer.kind}:{answer.name}",
        }
        for lead, answer in zip(said.leads, found.answers, strict=True)
    ]
    return {
        "title": said.title,
        "summary": said.summary,
        "interrupted": found.interrupted,
        "bots_note": found.bots_note,
        "caution": CAUTION,
        "answers": answers,
        "troubled": found.troubled,
        "troubles": list({each.text: each.diagnostic for each in found.troubles}.values()),
        "tables": [_table(section) for section in said.sections if section.headings],
    }


def _table(section: Section) -> Json:
    chart = Chart(section) if any(row.drawn for row in section.rows) else None
    columns = zip(*(row.cells for row in section.rows), strict=True)
    rows = [
        {
            "cells": row.cells,
            "is_stressed": row.is_stressed,
            "drawing": chart and row.drawn and chart.draw(row.drawn),
        }
        for row in section.rows
    ]
    return {
        "title": section.title,
        "note": section.note,
        "headings": section.headings,
        "are_figures": [n > 0 and is_figures(cells) for n, cells in enumerate(columns)],
        "axis": chart and chart.axis(),
        "rows": rows,
    }


if __name__ == "__main__":
    main()
