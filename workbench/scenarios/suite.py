"""`ludex test`: finds scenarios, plays them, and holds them to their golden transcripts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, LudexError
from ...dsl.ir import scenario as script
from ...dsl.ir.rules import Rules
from ...dsl.modules.files import SUFFIXES, display_name, is_folder
from ...dsl.pipeline import check_rules
from ...dsl.source import tidy
from ..files import rules_files
from ..options import Options
from .coverage import Coverage
from .golden import difference, golden_path, read_golden, write_golden
from .runner import Outcome, play_scenario
from .transcript import transcript


@frozen
class Result:
    """A scenario's verdict; or, with no outcome, that of a file whose rules have mistakes."""

    name: str
    file: str
    line: int | None
    failures: tuple[Diagnostic, ...]
    outcome: Outcome | None = None

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "file": self.file,
            "line": self.line,
            "passed": not self.failures,
            "diagnostics": [failure.as_json() for failure in self.failures],
        }


@frozen
class Suite:
    """The scenarios of one file."""

    path: Path
    rules: Rules
    scenarios: tuple[script.Scenario, ...]

    @classmethod
    def load(cls, path: Path) -> "Suite":
        """Raises RulesError."""
        checked = check_rules([path])
        return cls(path, checked.sound(), checked.scenarios)

    def matching(self, keyword: str) -> list[script.Scenario]:
        wanted = tidy(keyword).casefold()
        return [scenario for scenario in self.scenarios if wanted in scenario.name.casefold()]

    def run(self, scenario: script.Scenario, options: Options | None = None) -> Result:
        outcome = play_scenario(self.rules, scenario, options)
        return self._result(outcome, outcome.failure or self._against_golden(outcome))

    def update(self, scenarios: Sequence[script.Scenario], options: Options) -> list[Result]:
        """Rewrites the transcripts of those that pass. Any other transcript stays as it is."""
        outcomes = [play_scenario(self.rules, scenario, options) for scenario in scenarios]
        path = golden_path(self.path)
        old = read_golden(path) or {}
        fresh = {_key(o.scenario): transcript(o.moments) for o in outcomes if not o.failure}
        known = {**old, **fresh}
        sections = {key: known[key] for key in map(_key, self.scenarios) if key in known}
        # `a.rules` and `a.scenario` share `a.golden`, so a stranger there may be the other's.
        shared = sum(self.path.with_suffix(suffix).exists() for suffix in SUFFIXES) > 1
        if shared or len(scenarios) < len(self.scenarios):
            sections = {**old, **sections}
        if fresh and list(sections.items()) != list(old.items()):
            write_golden(path, sections)
        return [self._result(o, o.failure or self._against_golden(o)) for o in outcomes]

    def _against_golden(self, outcome: Outcome) -> Diagnostic | None:
        scenario, path = outcome.scenario, golden_path(self.path)
        golden, actual = read_golden(path), transcript(outcome.moments)
        if not (any(map(_is_a_check, scenario.lines)) or (golden is not None and actual)):
            help = "add an `expect` or `refuse` line, or keep its transcript with --update"
            return Diagnostic("checks-nothing", "this scenario checks nothing", scenario.span, help)
        if golden is None:
            return None
        expected = golden.get(_key(scenario))
        if expected is None:
            message = f"this scenario has no transcript in {path.name}"
            return Diagnostic("golden", message, scenario.span, "add it with --update")
        if expected != actual:
            help = f"{difference(expected, actual)}\nif the change is meant, run with --update"
            return Diagnostic("golden", f"the game differs from {path.name}", scenario.span, help)
        return None

    def _result(self, outcome: Outcome, failure: Diagnostic | None) -> Result:
        span, failures = outcome.scenario.span, (failure,) if failure else ()
        return Result(outcome.scenario.name, span.source.name, span.line, failures, outcome)


def run_tests(
    targets: Sequence[str],
    keyword: str = "",
    update: bool = False,
    options: Options | None = None,
    coverage: Coverage | None = None,
) -> Iterator[Result]:
    options = options or Options()
    for path in scenario_files(targets):
        try:
            suite = Suite.load(path)
            chosen = suite.matching(keyword)
            if coverage:
                coverage.count(suite.rules)
            for result in (
                suite.update(chosen, options) if update else (suite.run(s, options) for s in chosen)
            ):
                if coverage and result.outcome:
                    coverage.hear(result.outcome)
                yield result
        except LudexError as error:
            name = display_name(path.absolute())
            yield Result(name, name, None, error.diagnostics)


def scenario_files(targets: Sequence[str]) -> list[Path]:
    found = (
        file
        for target in targets
        for file in (rules_files(Path(target)) if is_folder(Path(target)) else [Path(target)])
    )
    return list(dict.fromkeys(found))


def _key(scenario: script.Scenario) -> str:
    return scenario.name.strip()


def _is_a_check(line: script.Line) -> bool:
    return isinstance(line, script.Expect) or (isinstance(line, script.Turn) and line.refused)
