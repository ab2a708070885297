"""Sweeps one number on a component, and finds where it is as strong as its peers."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import StatisticsError, linear_regression
from typing import Any

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, suggestion
from ...dsl.ir import nodes as c
from ...dsl.ir import types as t
from ...dsl.ir.rules import Component, Rules
from ...interpreter.errors import SetupError
from .outcomes import Outcomes, Trouble
from .plan import Key, Plan, key_of
from .simulate import Method
from .stats.effects import (
    FEWEST_PAIRS,
    TOO_FEW,
    Band,
    Judge,
    Unit,
    band,
    effects,
    families,
    samples,
)
from .stats.findings import as_json
from .stats.intervals import Interval, Sample
from .stats.tally import Tally
from .survey import component_called
from .workers.batches import Effort, Run

FAIR = "as strong as its peers"
OUT_OF_REACH = "offered, but out of reach"
# One run measures all the peers, while the component gets a run for each value.
_PEER_PAIRS = 4


@frozen
class Step:
    value: int
    effect: float
    low: float
    high: float
    pairs: int
    # The games in which a bot took it of its own accord.
    taken: int
    verdict: str


@frozen
class Range:
    low: int
    high: int


@frozen
class Tuning:
    """The field names here are those of its JSON."""

    game: str
    name: str
    kind: str
    field: str
    # None if the field is worked out in play.
    printed: int | None
    unit: Unit
    games: int
    decisions: int
    seconds: float
    engine: str
    engine_note: str | None
    deals: int
    interrupted: bool
    peers: Band | None
    values: list[Step]
    fair: Range | None
    # The value of that range which is nearest to the middle of the peers.
    best: int | None
    verdict: str
    troubled: int
    troubles: list[Trouble]

    def as_json(self) -> dict[str, Any]:
        return as_json(self)


def tune(
    rules: Rules, name: str, field: str, values: Sequence[int], method: Method, effort: Effort
) -> Tuning:
    component, unit = component_called(rules, name), method.unit_for(rules)
    _check_field(rules, component, field)
    key, family = key_of(component), families(rules)
    peers = [other for other, back in family.items() if back == family[key] and other != key]
    games = 2 * effort.games * (len(values) + _PEER_PAIRS)
    played = _keeping_formula(rules, component, field)
    method, effort, choice = method.settled([played], games, effort)
    survey = method.survey(played)
    focused = survey.planned(0, key)
    pairs = _PEER_PAIRS if method.pairs is None else method.pairs
    plans = [_with_value(focused, component, field, value) for value in values]
    plans.append(survey.planned(pairs, only=peers))
    tallies = [Tally(plan) for plan in plans]

    def take(outcomes: list[Outcomes]) -> None:
        for tally, outcome in zip(tallies, outcomes, strict=True):
            tally.add(outcome)

    run = Run(plans, effort, take)
    *swept, of_peers = tallies
    usual = band([e for e in effects(rules, plans[-1], of_peers, unit) if e.key in peers])
    measured = [samples(tally, unit)[key] for tally in swept]
    judge = Judge(measured)
    steps = [
        _step(value, sample, judge.interval(sample), tally, key, usual)
        for value, sample, tally in zip(values, measured, swept, strict=True)
    ]
    fair, printed = _longest_fair_run(steps), component.printed(field)
    troubles = [t for tally in tallies for some in tally.troubles.values() for t in some]
    return Tuning(
        game=rules.name,
        name=component.name,
        kind=component.kind,
        field=field,
        printed=printed if isinstance(printed, int) else None,
        unit=unit,
        games=sum(tally.games for tally in tallies),
        decisions=sum(tally.decisions for tally in tallies),
        seconds=run.seconds,
        engine=choice.engine,
        engine_note=choice.note,
        deals=of_peers.deals,
        interrupted=run.interrupted,
        peers=usual,
        values=steps,
        fair=Range(fair[0].value, fair[-1].value) if fair else None,
        best=_best(steps, fair, usual.middle) if fair and usual else None,
        verdict=_verdict(steps, fair, field, len(peers)),
        troubled=sum(tally.trouble_counts.total() for tally in tallies),
        troubles=sorted({trouble.text: trouble for trouble in troubles[::-1]}.values()),
    )


def _check_field(rules: Rules, component: Component, field: str) -> None:
    kind = rules.kinds[component.kind]
    numbers = [name for name, type in kind.fields.items() if type == t.NUMBER]
    numbers += [
        name for name in component.fields if rules.vocabulary.counters.get(name) == t.NUMBER
    ]
    if field not in numbers:
        message = f'"{component.name}" has no number called "{field}"'
        help = suggestion(field, numbers) or (
            "to tune a number in a rule, make it a counter: `counter size = 3`, and use `self.size`"
        )
        raise SetupError(Diagnostic("unknown-field", message, None, help))


def _keeping_formula(rules: Rules, component: Component, field: str) -> Rules:
    """A twin with no copies keeps the formula that the sweep replaces, so one library serves."""
    if isinstance(component.fields.get(field), c.Constant | None):
        return rules
    twin = evolve(component, name=f"twin\n{component.name}", copies=0, rules=())
    place = rules.components.index(component)
    return evolve(rules, components=(*rules.components[:place], twin, *rules.components[place:]))


def _with_value(plan: Plan, component: Component, field: str, value: int) -> Plan:
    fields = {**component.fields, field: c.Constant(component.span, t.NUMBER, value)}
    changed = evolve(component, fields=fields)
    components = tuple(changed if each is component else each for each in plan.rules.components)
    return evolve(plan, rules=evolve(plan.rules, components=components))


def _step(
    value: int, sample: Sample, found: Interval, tally: Tally, key: Key, peers: Band | None
) -> Step:
    if sample.count < FEWEST_PAIRS <= tally.offered[key] / 5:
        verdict = OUT_OF_REACH
    elif sample.count < FEWEST_PAIRS or peers is None:
        verdict = TOO_FEW
    elif found.low > peers.high:
        verdict = "too strong"
    elif found.high < peers.low:
        verdict = "too weak"
    else:
        verdict = FAIR
    return Step(value, found.value, found.low, found.high, sample.count, tally.taken[key], verdict)


def _longest_fair_run(steps: Sequence[Step]) -> list[Step]:
    runs = (list(run) for verdict, run in groupby(steps, lambda s: s.verdict) if verdict == FAIR)
    return max(runs, key=len, default=list[Step]())


def _best(steps: Sequence[Step], fair: Sequence[Step], middle: float) -> int:
    """Read off a straight line through the range and its two neighbours, which evens out luck."""
    first = steps.index(fair[0])
    near = steps[max(0, first - 1) : first + len(fair) + 1]
    near = [step for step in near if step.pairs >= FEWEST_PAIRS]
    try:
        slope, start = linear_regression([s.value for s in near], [s.effect for s in near])
    except StatisticsError:
        return fair[0].value
    return min(fair, key=lambda step: abs(start + slope * step.value - middle)).value


def _verdict(steps: Sequence[Step], fair: Sequence[Step], field: str, peers: int) -> str:
    told = [step for step in steps if step.verdict not in (TOO_FEW, OUT_OF_REACH)]
    if peers < 2:
        return "it has too few peers to be compared with"
    if not told:
        return steps[0].verdict
    if len(fair) == len(told) > 1:
        return (
            f"no {field} that was measured can be told from fair: try more games or a wider range"
        )
    if fair:
        low, high = fair[0].value, fair[-1].value
        return f"{FAIR} with {field} " + (f"{low}" if low == high else f"from {low} to {high}")
    for one, next_one in pairwise(told):
        if one.verdict != next_one.verdict:
            return (
                f"{one.verdict} with {field} {one.value}, {next_one.verdict} with {next_one.value}"
            )
    return f"{told[0].verdict} with every {field} that could be measured: try another range"
