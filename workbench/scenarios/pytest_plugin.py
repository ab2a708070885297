"""Has pytest collect each scenario of a .scenario or .rules file as one test.

Installing Ludex registers it. Every pytest run on the machine loads this file, so the rest of
Ludex is imported only once there is a scenario to play.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ...dsl.ir.scenario import Scenario
    from .suite import Suite

# Matched on bytes, in any encoding, so there may be a byte order mark before a line.
_SCENARIO = re.compile(rb'^[^\w#\n]*scenario\s+"', re.MULTILINE)
_GAME = re.compile(rb'^[^\w#\n]*(use +"|use +[a-z_.]+\s*(#|$|with )|game\b.*\{)', re.MULTILINE)
_ENTRY_FILES = ("expansion.rules", "game.rules")

# An older pytest has no `file_path`, and would not start at all with a hook that asks for one.
if hasattr(pytest, "version_tuple"):

    def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if _is_ours(file_path, is_named=parent.session.isinitpath(file_path)):
            return ScenarioFile.from_parent(parent, path=file_path)  # pyright: ignore[reportUnknownMemberType]
        return None


def _is_ours(path: Path, is_named: bool) -> bool:
    """Other tools use these suffixes too. Ours name their game, or lie in its folder."""
    suffix = path.suffix.lower()
    if suffix not in (".scenario", ".rules"):
        return False
    try:
        # Without its zeros, UTF-16 reads as well as any other.
        text = path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False
    if suffix == ".rules" and not _SCENARIO.search(text):
        return False
    entries = (folder / name for folder in path.parents for name in _ENTRY_FILES)
    return is_named or bool(_GAME.search(text)) or any(map(os.path.isfile, entries))


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from ...dsl.diagnostics import LudexError
        from .suite import Suite

        try:
            suite = Suite.load(self.path)
        except LudexError as error:
            raise self.CollectError(str(error)) from None
        for scenario in suite.scenarios:
            yield ScenarioItem.from_parent(self, name=scenario.name, suite=suite, scenario=scenario)  # pyright: ignore[reportUnknownMemberType]


class ScenarioItem(pytest.Item):
    def __init__(self, *, suite: Suite, scenario: Scenario, **arguments: Any) -> None:
        super().__init__(**arguments)  # pyright: ignore[reportUnknownMemberType]
        self.suite = suite
        self.scenario = scenario

    def runtest(self) -> None:
        for failure in self.suite.run(self.scenario).failures:
            pytest.fail(str(failure), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.span.line - 1, f"scenario: {self.name}"
