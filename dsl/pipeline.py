"""The way in: from modules and files to checked rules and scenarios."""

import gc
import os
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TypeVar

from attrs import evolve, frozen

from . import limits, lint
from .budget import OverBudget
from .checker import effects, expressions, figures
from .checker.game import GameChecker
from .checker.phrases import check_phrases
from .checker.scenarios import ScenarioChecker
from .checker.scope import Scope
from .checker.symbols import Symbols, symbols_of
from .diagnostics import Diagnostic, Report, RulesError, either
from .diagnostics.cascades import merge_cascades
from .diagnostics.suggest import closest
from .diagnostics.trial import proven
from .ir import nodes, scenario
from .ir.rules import Rules
from .modules.files import shipped_modules
from .modules.index import is_shipped, modules_declaring
from .modules.loader import Loader
from .modules.overrides import gather
from .source import Source, Span
from .syntax import ast
from .syntax.blocks import EVERYTHING
from .syntax.parser import parse_fragment

Target = str | os.PathLike[str]
T = TypeVar("T")

_MOST_TRIALS = 10
_LETTERS_TO_A_WORD = 3


@frozen
class Checked:
    diagnostics: list[Diagnostic]
    # As far as they could be understood; fit to play only if `sound`.
    rules: Rules | None = None
    # Those of the files that were asked for, not of the files that they use.
    scenarios: tuple[scenario.Scenario, ...] = ()
    # Whether nothing is wrong, unless it is in a scenario.
    is_playable: bool = False

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]

    def sound(self) -> Rules:
        if self.errors or self.rules is None:
            raise RulesError(*self.errors)
        return self.rules

    def playable(self) -> Rules:
        """For the workshop, where a scenario that has gone out of date must hold nothing up."""
        return self.rules if self.rules and self.is_playable else self.sound()


def load_rules(*targets: Target) -> Rules:
    """The game that these modules and files make together. Raises RulesError."""
    return check_rules(targets, warnings=False).sound()


@contextmanager
def without_collecting() -> Generator[None]:
    """Nearly all that a check makes, it keeps. Looking through it for garbage, again and again
    as it grows, took a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@without_collecting()
def check_rules(
    targets: Sequence[Target], unsaved: Mapping[Path, str] | None = None, warnings: bool = True
) -> Checked:
    """Every mistake in these modules and files, taken together as one game."""
    unsaved = unsaved or {}
    report = Report()
    checked = _check(targets, unsaved, warnings, report)
    work = 1 + report.reread + _work_of(checked)
    trials = iter(range(min(_MOST_TRIALS, limits.TRYING_ADVICE // work)))

    def recheck(texts: Mapping[Path, str]) -> list[Diagnostic] | None:
        if next(trials, None) is None:
            return None
        return _check(targets, {**unsaved, **texts}, False, Report()).errors

    return evolve(checked, diagnostics=proven(checked.diagnostics, recheck))


def _work_of(checked: Checked) -> int:
    """About what it would take to check these rules again."""
    if any(error.code == "limit" and error.span for error in checked.errors):
        return limits.CHECKING
    sources = {each.span.source for each in checked.diagnostics if each.span}
    symbols = checked.rules.vocabulary if checked.rules else None
    spent = symbols.budget.spent if isinstance(symbols, Symbols) else 0
    return int(spent) + sum(len(source.text) for source in sources) // _LETTERS_TO_A_WORD


def _check(
    targets: Sequence[Target], unsaved: Mapping[Path, str], warnings: bool, report: Report
) -> Checked:
    loader = Loader(report, unsaved)
    loader.load(targets)
    if not loader.complete or EVERYTHING in report.lost_words:
        return Checked(report.diagnostics)
    try:
        return _check_loaded(loader, report, warnings)
    except OverBudget as error:
        report.add(error.diagnostics[0])
    except RecursionError:
        report.error("limit", "these rules are nested too deeply to check", _top(loader))
    return Checked(report.diagnostics)


def _check_loaded(loader: Loader, report: Report, warnings: bool) -> Checked:
    games = [block for block in loader.blocks if _is_game(block)]
    shown, blocks = figures.parted(loader.blocks)
    # Two games have many words in common, but it is enough to say that they are two.
    definitions = gather(blocks if len(games) == 1 else games, loader.sees, report)
    if ("game", "") not in definitions:
        _report_no_game(loader, report)
        return Checked(report.diagnostics)
    # Whatever else is wrong with files that cannot be played together is beside the point.
    if games[1:] or any(diagnostic.code == "clash" for diagnostic in report.found):
        return Checked(report.diagnostics)
    checker = GameChecker(definitions, blocks, loader.sees, loader.newcomers, report)
    rules = checker.check(tuple(loader.files.values()))
    rules = figures.with_figures(rules, shown, checker.vocabulary)
    check_phrases(rules, report)
    is_playable = not report.errors and not report.failed
    scenarios = _check_scenarios(rules, checker.vocabulary, loader.asked)
    if warnings and not report.errors and not report.failed:
        lint.warn(rules, report, cache(partial(_concerns, loader.asked)))
    return Checked(merge_cascades(report, rules.files), rules, scenarios, is_playable)


def files_of(
    targets: Sequence[Target], unsaved: Mapping[Path, str] | None = None
) -> dict[Path, ast.File]:
    """These, and all that they use, whatever mistakes they have."""
    loader = Loader(Report(), unsaved or {})
    loader.load(targets)
    return loader.files


def game_of(target: Target) -> Path | None:
    """The file that declares the game which a module or file is for."""
    loader = Loader(Report())
    loader.load([target])
    return next((block.span.source.path for block in loader.blocks if _is_game(block)), None)


@lru_cache(maxsize=256)
def check_expression(rules: Rules, text: str) -> nodes.Expression:
    """An expression as a scenario would write it. Raises RulesError."""
    written = parse_fragment(text, "expression")
    return _checked(rules, lambda scope: expressions.infer(written, scope))


@lru_cache(maxsize=256)
def check_effects(rules: Rules, text: str) -> nodes.Effects:
    """Effects as a scenario would write them. Raises RulesError."""
    written = parse_fragment(text, "effects")
    return _checked(rules, lambda scope: effects.block(written, scope))


def _checked(rules: Rules, check: Callable[[Scope], T]) -> T:
    symbols = symbols_of(rules)
    result = check(Scope(symbols))
    if symbols.report.failed:
        raise RulesError(*symbols.report.diagnostics)
    return result


def _check_scenarios(
    rules: Rules, symbols: Symbols, files: Sequence[ast.File]
) -> tuple[scenario.Scenario, ...]:
    checker, scenarios = ScenarioChecker(rules, symbols), list[scenario.Scenario]()
    for file in files:
        first: dict[str, ast.Scenario] = {}
        for block in file.blocks:
            if isinstance(block, ast.Scenario):
                if (other := first.setdefault(block.name.text, block)) is not block:
                    message = f"there is already a scenario of this name, at {other.span}"
                    symbols.report.error("duplicate", message, block.name.span)
                scenarios.append(checker.check(block))
    return tuple(scenarios)


def _concerns(asked: Sequence[ast.File], source: Source) -> bool:
    """What a house rule or a variant leaves idle in a shipped game is no fault of that game's."""
    folders = (file.source.path.parent for file in asked if file.source.path)
    return not is_shipped(source) or (source.path is not None and source.path.parent in folders)


def _is_game(block: ast.Block) -> bool:
    return isinstance(block, ast.Definition) and block.sort.text == "game"


def _report_no_game(loader: Loader, report: Report) -> None:
    sorts = [block.sort for block in loader.blocks if isinstance(block, ast.Definition)]
    if misspelt := next((sort for sort in sorts if closest(sort.text, ["game"])), None):
        message = f'there is no kind called "{misspelt.text}"'
        report.unknown(misspelt.text, message, misspelt.span, ["game"])
    # A `use` or `game` line that did not parse has been reported already.
    elif not report.failed:
        modules = [module for sort in sorts[:1] for module in modules_declaring(sort.text)]
        help = (
            f"start it with a line {either([f'`use {m}`' for m in modules or shipped_modules()])}"
        )
        report.error("no-game", "this file does not say which game it is for", _top(loader), help)


def _top(loader: Loader) -> Span | None:
    return Span(loader.asked[0].source, 0, 0) if loader.asked else None
