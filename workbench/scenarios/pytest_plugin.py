"""Has pytest collect each scenario of a .scenario or .rules file as one test.

Installing Ludex registers it. Every pytest run on the machine loads this file, so the rest of
Ludex is imported only once there is a scenario to play.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ...dsl.ir.scenario import Scenario
    from .suite import Suite


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    suffix = file_path.suffix.lower()
    if suffix == ".scenario" or (suffix == ".rules" and _has_scenarios(file_path)):
        return ScenarioFile.from_parent(parent, path=file_path)  # pyright: ignore[reportUnknownMemberType]
    return None


def _has_scenarios(path: Path) -> bool:
    from ...dsl.encoding.decoding import decode

    return re.search(r'^\s*scenario\s+"', decode(path.read_bytes()), re.MULTILINE) is not None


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
