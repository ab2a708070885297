"""Looks for the price at which a component that is too strong, or too weak, would be fair.

It tries a few values, each where a straight line through those before it meets the peers' middle.
"""

from math import ceil, copysign, floor, inf
from typing import NamedTuple

from attrs import evolve, frozen

from ..controls import with_value
from ..outcomes import Outcomes
from ..plan import Plan
from ..progress import Pace, Stage, Watcher
from ..stats.effects import judge_of
from ..stats.intervals import FEWEST, RISK, Interval, normal
from ..stats.peers import Standing, Usual
from ..stats.tally import Tally
from ..workers.batches import Crew
from .inquiry import BUDGET
from .readings import Reading

_BUDGET = BUDGET // 5
_MOST_TRIES = 6
_FEWEST_GAMES, _MOST_GAMES = 40, 150
# A price is out of reach if it can be paid in less than this share of the games that offer it.
_SELDOM = 0.2


@frozen
class Tried:
    value: int
    # None if players could hardly ever pay it.
    worth: Interval | None


@frozen
class Advice:
    field: str
    # The values to try. Both are None if none was found.
    low: int | None
    high: int | None
    # The end of what is possible, if the component still seems out of line there.
    even_at: int | None
    tried: list[Tried]


class _Line(NamedTuple):
    start: float
    slope: float
    is_clear: bool

    def at(self, value: int) -> float:
        return self.start + self.slope * value


class Pricing:
    """The search itself, which plays no games."""

    def __init__(self, printed: int, worth: Interval, usual: Usual, is_price: bool) -> None:
        self.tried = [Tried(printed, worth)]
        self._printed, self._usual = printed, usual
        self._least = min(0, printed) if is_price or printed >= 0 else -inf
        # Until it is known better: a point for each unit.
        gap = (worth.value - usual.middle) * (1 if is_price else -1)
        self._first_step = copysign(max(1, abs(gap)), gap)

    def next_value(self) -> int | None:
        """None if there is nothing new to try."""
        line, farthest = self._line(), self._farthest - self._printed
        if line and line.is_clear:
            step = (self._usual.middle - line.start) / line.slope - self._printed
            # A line is not to be trusted far beyond what has been tried.
            step = copysign(min(abs(step), 3 * abs(farthest)), step)
        else:
            step = 3 * farthest or self._first_step
        value = int(max(self._least, round(self._printed + step)))
        if value >= self._out_of_reach:
            value = (max(x.value for x in self.tried if x.worth) + int(self._out_of_reach)) // 2
        return None if any(each.value == value for each in self.tried) else value

    def advice(self, field: str) -> Advice:
        """The values that the line puts in the middle half of what is fair."""
        line, usual, farthest = self._line(), self._usual, self._farthest
        if line and line.is_clear:
            measured = [each.value for each in self.tried if each.worth]
            beyond = (max(measured) - min(measured)) // 4
            first = int(max(self._least, min(measured) - beyond))
            last = int(min(self._out_of_reach - 1, max(measured) + beyond))
            crossing = (usual.middle - line.start) / line.slope
            best, room = min(max(round(crossing), first), last), usual.reach / 2 / abs(line.slope)
            if best != self._printed and usual.low <= line.at(best) <= usual.high:
                low = min(best, max(first, ceil(crossing - room)))
                high = max(best, min(last, floor(crossing + room)))
                return Advice(field, low, high, None, self.tried[1:])
        worth = next(each.worth for each in self.tried if each.value == farthest and each.worth)
        likely = line.at(farthest) if line and line.is_clear else worth.value
        is_out = not usual.low <= likely <= usual.high
        is_last = farthest == self._least or self._out_of_reach - farthest <= 1 + farthest / 4
        was_moved = farthest != self._printed or self.next_value() is None
        even_at = farthest if is_out and is_last and was_moved else None
        return Advice(field, None, None, even_at, self.tried[1:])

    @property
    def _farthest(self) -> int:
        values = (each.value for each in self.tried if each.worth)
        return max(values, key=lambda value: abs(value - self._printed))

    @property
    def _out_of_reach(self) -> float:
        dear = (x.value for x in self.tried if not x.worth and x.value > self._printed)
        return min(dear, default=inf)

    def _line(self) -> _Line | None:
        """By least squares, with each value weighted by how well it is known."""
        points = [
            (each.value, each.worth.value, 1 / max(each.worth.error, 1e-6) ** 2)
            for each in self.tried
            if each.worth
        ]
        if len(points) < 2:
            return None
        weight = sum(w for _, _, w in points)
        mean_x = sum(w * x for x, _, w in points) / weight
        mean_y = sum(w * y for _, y, w in points) / weight
        scatter = sum(w * (x - mean_x) ** 2 for x, _, w in points)
        slope = sum(w * (x - mean_x) * (y - mean_y) for x, y, w in points) / scatter
        return _Line(mean_y - slope * mean_x, slope, slope**2 * scatter > normal(RISK) ** 2)


def can_be_priced(reading: Reading) -> bool:
    dial, is_out = reading.question.dial, reading.standing in (Standing.ABOVE, Standing.BELOW)
    return is_out and not reading.question.setting and dial is not None and dial.printed is not None


def advise(reading: Reading, plan: Plan, tally: Tally, crew: Crew, watcher: Watcher) -> Advice:
    """The games that it plays count as the tally's work, but not among its figures."""
    key, dial, peers = reading.question.key, reading.question.dial, reading.peers
    assert dial and dial.printed is not None and reading.worth and peers
    pricing = Pricing(dial.printed, reading.worth, peers.usual, dial.is_price)
    games = min(max(reading.count_for(peers.usual.reach / 4), _FEWEST_GAMES), _MOST_GAMES)
    foci = tuple(focus for focus in plan.foci if focus and focus.key == key)
    plan = evolve(plan, rates={key: 1}, foci=foci or (None,))
    pace, start = Pace(watcher, Stage.PRICING, may_end_early=True), tally.decisions

    def worth_at(value: int) -> Interval | None:
        trial, before = Tally(plan, tally.unit), games * (len(pricing.tried) - 1)

        def take(outcomes: list[Outcomes]) -> None:
            trial.add(outcomes[0])
            tally.add_work(outcomes[0], f"{dial.field} {value}/")
            done = before + trial.deals
            tries = 1 + done * _BUDGET // (games * max(1, tally.decisions - start))
            pace(done, max(before + games, games * min(tries, _MOST_TRIES)))

        crew.play([with_value(plan, key, dial.field, value)], range(1, games + 1), take)
        sample = trial.effects[key]
        is_paid = sample.count >= max(FEWEST, _SELDOM * trial.offered[key])
        return judge_of(tally).interval(sample) if is_paid else None

    for _ in range(_MOST_TRIES):
        if (value := pricing.next_value()) is None or tally.decisions - start >= _BUDGET:
            break
        pricing.tried.append(Tried(value, worth_at(value)))
    return pricing.advice(dial.field)
