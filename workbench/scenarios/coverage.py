"""`ludex test --coverage`: the rules that no scenario has fired."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import Factory, define, frozen

from ...dsl.diagnostics import LudexError
from ...dsl.ir import nodes as c
from ...dsl.ir import scenario
from ...dsl.ir.rules import Rules
from ...dsl.modules.files import SHIPPED, shipped_modules
from ...dsl.modules.index import is_shipped
from ...dsl.pipeline import check_rules
from ...dsl.source import Span
from ...interpreter.game import Game
from ...interpreter.queries import Trace
from ..files import rules_files
from .causes import opening
from .runner import Outcome

# A rule is the same rule in every game that loads its file.
_Key = tuple[Path | None, int]


@frozen
class Unit:
    """What can fire: a rule, a step, or a field that holds effects."""

    span: Span
    # The component that it is printed on, if any.
    owner: str | None

    @property
    def text(self) -> str:
        return opening(self.span)

    def as_json(self) -> dict[str, object]:
        return {**self.span.as_json(), "component": self.owner, "rule": self.text}


@frozen
class FileCoverage:
    file: str
    rules: int
    unfired: list[Unit]

    @property
    def fired(self) -> int:
        return self.rules - len(self.unfired)


@define
class Coverage:
    _units: dict[_Key, Unit] = Factory(dict[_Key, Unit])
    _fired: set[_Key] = Factory(set[_Key])
    _loaded: set[Path | None] = Factory(set[Path | None])

    def count(self, rules: Rules) -> None:
        self._loaded.update(file.source.path for file in rules.files)
        for unit in _units_of(rules):
            self._units.setdefault(_key(unit.span), unit)

    def _count_shipped(self) -> None:
        """Every shipped rule, whether or not a scenario has loaded it."""
        for path in [*shipped_modules().values(), *rules_files(SHIPPED)]:
            if path in shipped_modules().values() or path not in self._loaded:
                self.count(check_rules([path]).sound())

    def hear(self, outcome: Outcome) -> None:
        traces = [moment.trace for moment in outcome.game.moments()] if outcome.game else []
        for line, game in outcome.reached:
            if isinstance(line, scenario.Expect):
                traces += [_consulted(game, condition) for condition in line.conditions]
        self._fired.update(_key(cause.span) for each in traces if each for cause in each.causes)

    def files(self, shipped: bool) -> list[FileCoverage]:
        """The designer's own files, and the shipped ones if asked for or if there are no others."""
        if shipped:
            self._count_shipped()
        own = {key: unit for key, unit in self._units.items() if not is_shipped(unit.span.source)}
        by_file: dict[str, list[Unit]] = {}
        for unit in (self._units if shipped or not own else own).values():
            by_file.setdefault(unit.span.source.name, []).append(unit)
        return [
            FileCoverage(file, len(units), self._unfired(units))
            for file, units in sorted(by_file.items())
        ]

    def _unfired(self, units: list[Unit]) -> list[Unit]:
        unfired = (unit for unit in units if _key(unit.span) not in self._fired)
        return sorted(unfired, key=lambda unit: unit.span.start)


def as_json(files: list[FileCoverage]) -> dict[str, object]:
    rules, fired = sum(file.rules for file in files), sum(file.fired for file in files)
    return {
        "rules": rules,
        "fired": fired,
        "percent": _percent(fired, rules),
        "files": [{"file": f.file, "rules": f.rules, "fired": f.fired} for f in files],
        "unfired": [unit.as_json() for file in files for unit in file.unfired],
    }


def as_text(files: list[FileCoverage]) -> Iterator[str]:
    for file in files:
        yield f"{_percent(file.fired, file.rules):>3}%  {file.fired} of {file.rules}  {file.file}"
        for unit in file.unfired:
            owner = f'"{unit.owner}" ' if unit.owner else ""
            yield f"      {unit.span}: never fired: {owner}{unit.text}"
    rules, fired = sum(file.rules for file in files), sum(file.fired for file in files)
    yield f"coverage: {fired} of {rules} rules fired ({_percent(fired, rules)}%)"


def _percent(fired: int, rules: int) -> int:
    """Rounded down, so that 100 means all."""
    return 100 * fired // rules if rules else 100


def _units_of(rules: Rules) -> Iterator[Unit]:
    yield from (Unit(step.span, None) for step in rules.steps.values())
    yield from (Unit(rule.span, None) for rule in rules.rules)
    for component in rules.components:
        fields = component.fields.values()
        effects = [held[0] for held in fields if held and not isinstance(held, c.Expression)]
        kind = rules.definitions["kind", component.kind]
        of_kind = [item.span for item in getattr(kind, "items", ())]
        for span in (part.span for part in (*component.rules, *effects)):
            shared = any(item.holds(span) for item in of_kind)
            yield Unit(span, None if shared else component.name)


def _consulted(game: Game, condition: c.Expression) -> Trace:
    """A modifier of a value also fires when an `expect` asks for that value."""
    with suppress(LudexError):
        return game.position.consulted(condition)
    return Trace()


def _key(span: Span) -> _Key:
    return span.source.path, span.start
