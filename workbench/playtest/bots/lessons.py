"""What the expert has learnt of the shipped games. Run this module to make it again."""

import os
import sys
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import frozen

from ....dsl.ir.rules import Rules
from ....dsl.modules.files import SHIPPED, shipped_modules
from ....dsl.modules.index import is_shipped
from ....dsl.pipeline import load_rules
from ....interpreter.game import Setup, checked_setup
from ....native.engine import Knowledge, engine_of
from ....native.expert.selfplay import Lesson, learn


@frozen
class ShippedLesson:
    """A table of `lessons.toml`."""

    name: str
    modules: list[str]
    serves: list[str]
    players: list[int]
    games: int
    rate: int
    after: str | None = None

    @property
    def path(self) -> Path:
        return SHIPPED / "learnt" / f"{self.name}.expert"

    def knowledge(self) -> Knowledge:
        return _read(self.path)

    def is_for(self, rules: Rules, setup: Setup) -> bool:
        """Whether it was learnt from just these games. A setting may pick a component."""
        return (
            all(is_shipped(file.source) for file in rules.files)
            and setup.players in self.players
            and all(rules.settings[name].type.base == "name" for name in setup.settings)
            and _modules_in(rules) == set(self.modules)
        )

    def remake(self) -> None:
        rules = load_rules(*self.modules)
        setups = [checked_setup(rules, players, 0, {}, {}) for players in self.players]
        start = lessons()[self.after].knowledge() if self.after else Knowledge()

        def progress(done: int, games: int) -> None:
            print(f"\r{self.name}: {done:,} of {games:,} games", end="", file=sys.stderr)

        lesson = Lesson(setups, self.games, self.rate)
        self.path.write_bytes(
            learn(engine_of(rules), start, lesson, os.cpu_count() or 1, progress).as_bytes()
        )
        print(file=sys.stderr)


@cache
def lessons() -> dict[str, ShippedLesson]:
    tables = tomllib.loads((SHIPPED / "lessons.toml").read_text(encoding="utf-8"))
    return {name: ShippedLesson(name, **table) for name, table in tables.items()}


def nearest_lesson(rules: Rules) -> ShippedLesson | None:
    modules = _modules_in(rules)
    return next((each for each in reversed(lessons().values()) if modules & {*each.serves}), None)


def _modules_in(rules: Rules) -> set[str]:
    paths = {file.source.path for file in rules.files}
    return {name for name, entry in shipped_modules().items() if entry in paths}


@cache
def _read(path: Path) -> Knowledge:
    return Knowledge.from_bytes(path.read_bytes())


def main(names: Sequence[str]) -> None:
    """Those that are named, or all."""
    for name in names or lessons():
        lessons()[name].remake()


if __name__ == "__main__":
    main(sys.argv[1:])
