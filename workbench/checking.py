"""`ludex check`: which files are checked together, and what is wrong with them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from ..dsl.diagnostics import Diagnostic, LudexError, Report
from ..dsl.loading import check_rules, game_of
from ..dsl.modules import entry_of, shipped_modules
from .files import rules_files
from .options import Options


@frozen
class Findings:
    diagnostics: list[Diagnostic]
    checked: int

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


def check(targets: Sequence[str], options: Options) -> Findings:
    report, games = Report(), list(_games(targets))
    for together in games:
        checked = check_rules(together)
        for diagnostic in checked.diagnostics:
            report.add(diagnostic)
        if checked.rules and not checked.errors:
            # Some mistakes only show in a real set-up, such as a stack with too few tiles.
            try:
                options.start(checked.rules)
            except LudexError as error:
                report.add(error.diagnostics[0])
    if not games:
        report.error("no-game", "there is no .rules or .scenario file here", None)
    return Findings(report.diagnostics, sum(map(len, games)))


def _games(targets: Sequence[str]) -> Iterator[list[str]]:
    """What is named for one game is checked together. Each file in a folder stands alone."""
    named: dict[object, list[str]] = {}
    for target in targets:
        is_folder = os.path.isdir(target) and target not in shipped_modules()  # noqa: PTH112
        entry = entry_of(Path(target)) if is_folder else None
        if is_folder:
            yield from ([str(file)] for file in rules_files(Path(target)) if file != entry)
        if entry or not is_folder:
            game = game_of(target) or next(iter(named), None)
            named.setdefault(game, []).append(target)
    yield from named.values()
