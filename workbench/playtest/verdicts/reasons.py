"""Why a component is worth what it is, from the clues that its games have left."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import hypot
from typing import TypeVar

from attrs import evolve, frozen

from ....native.engine import CannotCompile, Fault, Machine, TooLarge, engine_of
from ..bots.luck import Luck
from ..controls import own_rules
from ..engines import EXPERT
from ..outcomes import Topic
from ..plan import Key, Plan, Way
from ..stats.effects import Judge, judge_of
from ..stats.intervals import FEWEST, RISK, Interval, Sample, normal, spread
from ..stats.tally import Purchase, Tally, Unit
from .questions import Question

T = TypeVar("T")
# Pairs on either side of a contrast. With fewer, their mean is too far from normal.
_FEWEST_TO_CONTRAST = 15
# A report has many chances to find a pattern in luck, and a false one sends a designer astray.
_FALSE_PATTERNS = 0.01
# Whoever gains the most from a component goes on to buy dear ones, which then seem to be its
# partners. That can account for about this share of its worth.
_RICHES = 0.25
_PURCHASES, _FEWEST_PURCHASES = 300, 10
_MILLION = 10**6


@frozen
class Timing:
    """When bots took it of their own accord: the middle half, in shares of the game gone."""

    offered: int
    taken: int
    early: float | None
    late: float | None


@frozen
class Earning:
    """What the component is worth with one of its rules, over what it is worth without."""

    rule: str
    place: str
    worth: Interval
    # Whether it stands clear of nothing, and of every other rule.
    is_clearly_most: bool


@frozen
class Turning:
    """It is worth more on one side of the moment at which this share of the game has gone."""

    at: float
    before: Interval
    after: Interval


@frozen
class Partner:
    name: str
    kind: str
    together: Interval
    apart: Interval


@frozen
class Reasons:
    # None unless a move takes it.
    timing: Timing | None
    # When the expert takes it, by how much it expects that to beat its next best move.
    margin: Interval | None
    # The greatest first.
    rules: list[Earning]
    # These two are None unless they stand clear of luck.
    turning: Turning | None
    partner: Partner | None


def reasons(question: Question, plan: Plan, tally: Tally) -> Reasons:
    key, judge = question.key, judge_of(tally)
    return Reasons(
        _timing(key, tally) if question.way == Way.CHOSEN else None,
        _margin(plan, tally.purchases[key], tally.unit),
        _earnings(question, plan, tally, judge),
        _turning(tally.clues[key, Topic.STAGE], judge),
        _partner(tally.clues[key, Topic.COMPANY], tally.effects[key], judge),
    )


def _timing(key: Key, tally: Tally) -> Timing:
    when = spread(tally.timings[key])
    if not when or tally.timings[key].total() < FEWEST:
        return Timing(tally.offered[key], tally.taken[key], None, None)
    early, late = when.lower_quartile / 100, when.upper_quartile / 100
    return Timing(tally.offered[key], tally.taken[key], early, late)


def _margin(plan: Plan, purchases: list[Purchase], unit: Unit) -> Interval | None:
    """Reruns would need thousands of games for this, so it is the expert's own estimate."""
    if not plan.knowledge or set(plan.bots) != {EXPERT} or len(purchases) < FEWEST:
        return None
    try:
        machine = engine_of(plan.rules).machine()
    except (CannotCompile, TooLarge):
        return None
    machine.teach(plan.knowledge)
    margins = Sample()
    # Each is a game played again, on one core.
    most = _FEWEST_PURCHASES if plan.budget else _PURCHASES // len(plan.studied)
    for purchase in purchases[: max(most, _FEWEST_PURCHASES)]:
        found = _margin_at(machine, plan, purchase, unit)
        margins.extend([] if found is None else [round(_MILLION * found)], _MILLION)
    return margins.interval() if margins.count >= FEWEST else None


def _margin_at(machine: Machine, plan: Plan, purchase: Purchase, unit: Unit) -> float | None:
    """Plays the game again up to there. None if there was no other move."""
    luck = Luck(purchase.seed)
    try:
        machine.start(evolve(plan.setup, seed=purchase.seed))
        machine.resume()
        for _ in range(purchase.moment - 1):
            machine.play(machine.choose(EXPERT, plan.budget, luck.seed))
            luck.next()
        made = machine.choose(EXPERT, plan.budget, luck.seed)
        moves = machine.appraise(luck.next())
    except Fault:
        return None
    worths = {each.move: getattr(each, unit) for each in moves}
    return worths.pop(made) - max(worths.values()) if made in worths and len(worths) > 1 else None


def _earnings(question: Question, plan: Plan, tally: Tally, judge: Judge) -> list[Earning]:
    samples = tally.clues[question.key, Topic.RULE]
    rules = own_rules(plan.rules, question.component) if samples else []
    measured = [
        (rule, judge.interval(samples[n]))
        for n, rule in enumerate(rules)
        if samples.get(n, Sample()).count >= FEWEST
    ]
    measured.sort(key=lambda each: -each[1].value)
    worths = [worth for _, worth in measured]
    # The rules share their real reruns, so to treat them as independent errs on the safe side.
    is_clear = bool(worths) and all(
        _gap(worths[0], other) > normal(RISK) for other in (*worths[1:], Interval(0, 0, 0))
    )
    return [
        Earning(rule.span.text, str(rule.span), worth, is_clear and not rank)
        for rank, (rule, worth) in enumerate(measured)
    ]


def _turning(stages: Mapping[int | Key, Sample], judge: Judge) -> Turning | None:
    def sides() -> Iterator[tuple[int, Sample, Sample]]:
        before, whole = Sample(), sum(stages.values(), Sample())
        for tenth in range(9):
            if tenth in stages:
                before += stages[tenth]
                yield tenth + 1, before, whole - before

    found = _clearest(sides(), judge, lambda before, after: abs(_gap(before, after)))
    return found and Turning(found[0] / 10, found[1], found[2])


def _partner(company: Mapping[int | Key, Sample], whole: Sample, judge: Judge) -> Partner | None:
    def clarity(together: Interval, apart: Interval) -> float:
        allowed = apart.value + _RICHES * abs(apart.value)
        return _gap(together, Interval.around(allowed, apart.reach))

    others = sorted(key for key in company if isinstance(key, Key))
    splits = ((key, company[key], whole - company[key]) for key in others)
    found = _clearest(splits, judge, clarity)
    return found and Partner(found[0].name, found[0].kind, found[1], found[2])


def _clearest(
    splits: Iterable[tuple[T, Sample, Sample]],
    judge: Judge,
    clarity: Callable[[Interval, Interval], float],
) -> tuple[T, Interval, Interval] | None:
    """Of some ways to split the pairs, the one whose sides differ by the most standard errors.

    It must stand clear of luck after allowing for all the splits that were tried.
    """
    contrasts = [
        (name, judge.interval(one), judge.interval(other))
        for name, one, other in splits
        if min(one.count, other.count) >= _FEWEST_TO_CONTRAST
    ]
    best = max(contrasts, key=lambda each: clarity(each[1], each[2]), default=None)
    is_clear = best and clarity(best[1], best[2]) > normal(_FALSE_PATTERNS / len(contrasts))
    return best if is_clear else None


def _gap(one: Interval, other: Interval) -> float:
    """In standard errors."""
    return (one.value - other.value) / max(hypot(one.error, other.error), 1e-9)
