"""A play-test that the page has asked for. It runs for as long as the page asks after it."""

import json
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import asdict

from ....dsl.ir.rules import Rules
from ....dsl.modules.files import Stamp, stamp
from ....dsl.pipeline import check_rules
from ..saves import edition_of
from . import simulator
from .simulator import Order

Json = dict[str, Any]
# A page cannot ask while the browser shows one of its own questions.
PATIENCE_SECONDS = 30
_SECONDS_TO_SUM_UP = 20
# The wait is here, since a tab in the background may use its timers only once a minute.
_SECONDS_BETWEEN_NEWS = 0.25
REPLACED = "It was stopped: another simulation has been started, or Ludex was started again."
_CANCELLED = "It was cancelled before there was anything to report."


class Simulation:
    def __init__(self, name: str, order: Order, rules: Rules) -> None:
        """`name` is that of the file which was open."""
        self.id, self.name, self.order = secrets.token_hex(8), name, order
        self._edition, self._has_changed = edition_of(rules), False
        paths = (file.source.path for file in rules.files if file.source.path)
        self._stamps: dict[Path, Stamp | None] = dict.fromkeys(paths)
        self._progress: Json = {}
        # The report, the mistakes that kept it from starting, or why it was stopped.
        self._ending: Json = {}
        self._asked, self._deadline = time.monotonic(), float("inf")
        self._lock, self.ended = threading.Lock(), threading.Event()
        self.process = _start()
        self._send(json.dumps(asdict(order)))
        for work in (self._listen, self._watch):
            threading.Thread(target=work, daemon=True).start()

    def news(self) -> Json:
        self._asked = time.monotonic()
        has_ended = self.ended.wait(_SECONDS_BETWEEN_NEWS)
        return self._ending if has_ended else {"progress": self._progress}

    def cancel(self) -> None:
        """As Ctrl-C does: the games that have been played are reported."""
        if self._progress.get("has_figures"):
            self._deadline = min(self._deadline, time.monotonic() + _SECONDS_TO_SUM_UP)
            self._send("")
        else:
            self.stop(_CANCELLED)

    def stop(self, why: str) -> None:
        with self._lock, suppress(OSError):
            self._ending = self._ending or {"stopped": why}
            assert self.process.stdin
            self.process.stdin.close()

    def has_changed(self) -> bool:
        """Whether the files now say something else than what was played."""
        stamps = {path: stamp(path) for path in self._stamps}
        if stamps != self._stamps:
            rules = check_rules(self.order.targets, warnings=False).rules
            self._has_changed = rules is None or edition_of(rules) != self._edition
            self._stamps = stamps
        return self._has_changed

    def _send(self, line: str) -> None:
        with self._lock, suppress(OSError, ValueError):
            print(line, file=self.process.stdin, flush=True)

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            # One that was stopped may leave half a line.
            for said in (json.loads(line) for line in lines if line.endswith("\n")):
                self._progress = said.get("progress", self._progress)
                self._ending = self._ending or said.get("ending", {})
        self.process.wait()
        self.stop("It broke off, perhaps for lack of memory. The command below may say more.")
        self.ended.set()

    def _watch(self) -> None:
        while not self.ended.wait(_SECONDS_BETWEEN_NEWS):
            if time.monotonic() > self._deadline:
                self.stop(_CANCELLED)
            elif time.monotonic() > self._asked + PATIENCE_SECONDS:
                self.stop("It was stopped, since this page no longer asked after it.")


def _start() -> "subprocess.Popen[str]":
    """Out of reach of the terminal's Ctrl-C, and second to the table for the processor."""
    apart: Json = {"process_group": 0}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        apart = {"creationflags": flags}
    # With -P, no .py file of the designer's folder is taken for a module.
    command = [sys.executable, "-P", "-m", simulator.__name__]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=nowhere, encoding="ascii", **apart
    )


class Simulations:
    """One at a time, since each takes every core."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.latest: Simulation | None = None

    def start(self, name: str, order: Order, rules: Rules) -> Simulation:
        with self._lock:
            if self.latest:
                self.latest.stop(REPLACED)
                self.latest.ended.wait(_SECONDS_TO_SUM_UP)
            self.latest = Simulation(name, order, rules)
            return self.latest

    def find(self, id: str) -> Simulation | None:
        latest = self.latest
        return latest if latest and latest.id == id else None
