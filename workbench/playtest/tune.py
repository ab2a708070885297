"""Sweeps one number on a component, and finds where it is as strong as its peers."""

import time
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import StatisticsError, linear_regression
from typing import Any

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, either, suggestion
from ...dsl.ir import nodes as c
from ...dsl.ir import types as t
from ...dsl.ir.rules import Component, Rules
from ...interpreter.errors import SetupError
from ..credits import Credit, credits_of
from .controls import with_value
from .findings import as_json
from .outcomes import Outcomes, Trouble
from .plan import Plan, key_of
from .progress import Pace, Stage
from .simulate import Method
from .stats.effects import TOO_FEW, Band, Judge, band, effects, possible
from .stats.intervals import FEWEST, Interval
from .stats.peers import FEWEST_PEERS, Standing, Usual
from .stats.tally import Tally, Unit
from .survey import component_called
from .verdicts.answers import (
    NO_PEERS,
    OUT_OF_REACH,
    STRENGTHS,
    WENT_WRONG,
    is_out_of_reach,
    is_spoilt,
)
from .verdicts.inquiry import BUDGET
from .verdicts.questions import Question, questions
from .verdicts.readings import Reading, readings
from .workers.batches import Crew, Effort

FAIR = "as strong as its peers"
_VERDICTS = STRENGTHS | {Standing.WITHIN: FAIR}
# One run measures all the peers, while the component gets a run for each value.
_PEER_PAIRS = 4
# Unless it is told how many games to play, it begins with so many, and may spend so many decisions.
_FIRST_GAMES, _MOST_GAMES = 100, 10_000
_BUDGET = 3 * BUDGET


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
    # The change in the chance of winning, whatever the unit of `effect`.
    wins: Interval


@frozen
class Range:
    low: int
    high: int


@frozen
class Tuning:
    """The field names here are those of its JSON."""

    game: str
    expansions: list[Credit]
    name: str
    kind: str
    field: str
    # None if the field is worked out in play.
    printed: int | None
    bots: list[str]
    bots_note: str | None
    unit: Unit
    has_outright_wins: bool
    games: int
    decisions: int
    seconds: float
    engine: str
    engine_note: str | None
    deals: int
    interrupted: bool
    peers: Band | None
    # The worth that counts as fair.
    usual: Usual | None
    values: list[Step]
    # The longest run of values that are each shown to be fair.
    fair: Range | None
    # The value of that range which is nearest to the middle of the peers.
    best: int | None
    verdict: str
    # If no value is shown to be fair, though one may be, the `--games` that should settle it.
    games_needed: int | None
    troubled: int
    troubles: list[Trouble]

    def as_json(self) -> dict[str, Any]:
        return as_json(self)


class _Sweep:
    """A plan for each value, and last one for the peers, all on the same deals."""

    def __init__(self, question: Question, plans: Sequence[Plan], unit: Unit) -> None:
        self._question, self._plans = question, plans
        self.tallies = [Tally(plan, unit) for plan in plans]
        *self.swept, self.of_peers = self.tallies

    @property
    def decisions(self) -> int:
        return sum(tally.decisions for tally in self.tallies)

    def run(self, crew: Crew, effort: Effort) -> None:
        """With no set number, the first games say how many are needed, by their scatter alone."""
        pace = Pace(effort.watcher, Stage.PLAYING, may_end_early=not effort.games)

        def take(outcomes: list[Outcomes]) -> None:
            for tally, outcome in zip(self.tallies, outcomes, strict=True):
                tally.add(outcome)
            pace(self.of_peers.deals, effort.games or self._affordable)

        crew.play(self._plans, range(1, (effort.games or _FIRST_GAMES) + 1), take)
        if not effort.games and self.of_peers.finished:
            shares = (x.count_for(x.aim / 2) / x.count for x in self.readings() if x.worth)
            games = min(int(_FIRST_GAMES * max(shares, default=0)), self._affordable)
            crew.play(self._plans, range(_FIRST_GAMES + 1, games + 1), take)

    @property
    def _affordable(self) -> int:
        games = self.of_peers.deals * _BUDGET // max(1, self.decisions)
        return max(self.of_peers.deals, _FIRST_GAMES, min(games, _MOST_GAMES))

    def readings(self) -> list[Reading]:
        question = self._question
        [among] = readings([question], self.of_peers)

        def reading(tally: Tally) -> Reading:
            sample = tally.effects[question.key]
            worth = self.interval(tally, tally.unit) if sample.count >= FEWEST else None
            standing = among.peers.standing(worth) if among.peers and worth else Standing.UNKNOWN
            return evolve(among, worth=worth, count=sample.count, standing=standing)

        return list(map(reading, self.swept))

    def interval(self, tally: Tally, unit: Unit) -> Interval:
        key = self._question.key
        if unit == Unit.WINS:
            judge = Judge([each.win_effects[key] for each in self.swept])
            return possible(judge.interval(tally.win_effects[key]))
        judge = Judge([each.point_effects[key] for each in self.swept], tally.lead_variance)
        return judge.interval(tally.point_effects[key])

    def step(self, value: int, reading: Reading, tally: Tally) -> Step:
        key, found = self._question.key, self.interval(tally, tally.unit)
        verdict = _VERDICTS[reading.standing]
        if is_spoilt(reading, tally):
            verdict = WENT_WRONG
        elif is_out_of_reach(reading.count, tally.offered[key]):
            verdict = OUT_OF_REACH
        elif verdict == TOO_FEW and reading.worth and not reading.can_settle:
            verdict = NO_PEERS
        wins = self.interval(tally, Unit.WINS)
        figures = found.value, found.low, found.high
        return Step(value, *figures, reading.count, tally.taken[key], verdict, wins)


def tune(
    rules: Rules, name: str, field: str, values: Sequence[int], method: Method, effort: Effort
) -> Tuning:
    component, unit = component_called(rules, name), method.unit_for(rules)
    _check_field(rules, component, field)
    games = 2 * (effort.games or _FIRST_GAMES) * (len(values) + _PEER_PAIRS)
    played = _keeping_formula(rules, component, field)
    method, effort, choice = method.settled([played], games, effort)
    survey = method.survey(played)
    focused = method.taught(survey.planned(0, key_of(component)), effort)
    # Even an opponent is swept by its effect, which is measured far more finely than its wins.
    question = evolve(questions(rules, focused, [component])[0], setting=None)
    rates = survey.rates(question.peers, _PEER_PAIRS if method.pairs is None else method.pairs)
    plans = [with_value(focused, question.key, field, value) for value in values]
    plans.append(evolve(survey.planned(0), rates=rates, knowledge=focused.knowledge))
    sweep = _Sweep(question, plans, unit)
    with Crew(effort) as crew:
        sweep.run(crew, effort)
    found, tallies, deals = sweep.readings(), sweep.tallies, sweep.of_peers.deals
    steps = [sweep.step(*each) for each in zip(values, found, sweep.swept, strict=True)]
    fair, printed = _longest_fair_run(steps), component.printed(field)
    can_tell = not fair and all(step.verdict != WENT_WRONG for step in steps)
    usual = found[0].peers.usual if found[0].peers else None
    troubles = [t for tally in tallies for some in tally.troubles.values() for t in some]
    return Tuning(
        game=rules.name,
        expansions=credits_of(rules),
        name=component.name,
        kind=component.kind,
        field=field,
        printed=printed if isinstance(printed, int) else None,
        bots=list(dict.fromkeys(choice.bots)),
        bots_note=choice.bots_note(focused),
        unit=unit,
        has_outright_wins=rules.final_result is not None,
        games=sum(tally.games for tally in tallies),
        decisions=sweep.decisions,
        seconds=time.perf_counter() - effort.began,
        engine=choice.engine,
        engine_note=choice.note,
        deals=deals,
        interrupted=crew.interrupted,
        peers=band([x for x in effects(rules, focused, sweep.of_peers) if x.key in question.peers]),
        usual=usual,
        values=steps,
        fair=Range(fair[0].value, fair[-1].value) if fair else None,
        best=_best(steps, fair, usual.middle) if fair and usual else None,
        verdict=_verdict(steps, fair, field, len(question.peers)),
        games_needed=_games_needed(found, deals) if can_tell else None,
        troubled=sum(tally.trouble_counts.total() for tally in tallies),
        troubles=sorted({trouble.text: trouble for trouble in troubles[::-1]}.values()),
    )


def _games_needed(found: Sequence[Reading], deals: int) -> int | None:
    """To settle the open value that is nearest to the peers' middle."""
    open_values = [x for x in found if x.can_settle and not x.standing.is_settled]
    gaps = [
        (abs(x.worth.value - x.peers.usual.middle), n)
        for n, x in enumerate(open_values)
        if x.worth and x.peers
    ]
    if not gaps:
        return 3 * _FIRST_GAMES if open_values and deals < _FIRST_GAMES else None
    nearest = open_values[min(gaps)[1]]
    return nearest.games_to_settle(nearest.count / deals, nearest.peer_count / deals)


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


def _longest_fair_run(steps: Sequence[Step]) -> list[Step]:
    runs = (list(run) for verdict, run in groupby(steps, lambda s: s.verdict) if verdict == FAIR)
    return max(runs, key=len, default=list[Step]())


def _best(steps: Sequence[Step], fair: Sequence[Step], middle: float) -> int:
    """Read off a straight line through the range and its two neighbours, which evens out luck."""
    first = steps.index(fair[0])
    near = steps[max(0, first - 1) : first + len(fair) + 1]
    near = [step for step in near if step.pairs >= FEWEST]
    try:
        slope, start = linear_regression([s.value for s in near], [s.effect for s in near])
    except StatisticsError:
        return fair[0].value
    return min(fair, key=lambda step: abs(start + slope * step.value - middle)).value


def _verdict(steps: Sequence[Step], fair: Sequence[Step], field: str, peers: int) -> str:
    if fair:
        low, high = fair[0].value, fair[-1].value
        return f"{FAIR} with {field} " + (f"{low}" if low == high else f"from {low} to {high}")
    if spoilt := [str(step.value) for step in steps if step.verdict == WENT_WRONG]:
        return f"{WENT_WRONG} with {field} {either(spoilt, 'and')}: mend the errors below"
    measured = [step for step in steps if step.pairs >= FEWEST]
    wrong = (_VERDICTS[Standing.ABOVE], _VERDICTS[Standing.BELOW])
    told = [step for step in measured if step.verdict in wrong]
    if peers < FEWEST_PEERS or (not told and any(step.verdict == NO_PEERS for step in steps)):
        return "it has too few peers to be compared with"
    if not told:
        return f"no {field} is shown to be fair, nor to be unfair" if measured else steps[0].verdict
    for one, other in pairwise(told):
        if one.verdict != other.verdict:
            said = f"{one.verdict} with {field} {one.value}, {other.verdict} with {other.value}"
            return said + ", and not shown to be fair between" * (other.value > one.value + 1)
    if len(told) == len(measured):
        return f"{told[0].verdict} with every {field} that could be measured: try another range"
    values = either([str(step.value) for step in told])
    return f"{told[0].verdict} with {field} {values}, and not shown to be fair with any other"
