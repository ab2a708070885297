"""Compares two versions of a game, deal by deal, so that the luck of the deal cancels out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from attrs import frozen

from ..plan import Key
from ..trials import Outcome
from .effects import FEWEST_PAIRS, TOO_FEW, Judge, Unit
from .intervals import RISK, Sample


@frozen
class Change:
    name: str
    # The means under the rules compared against, and under the rules being tested.
    before: float
    after: float
    change: float
    low: float
    high: float
    verdict: str
    # Of a component; empty for a measure of the whole game.
    kind: str = ""


@frozen
class Comparison:
    game: str
    # The deals that were finished under both.
    deals: int
    # Those of them that came out differently in any of the measures.
    differing: int
    measures: list[Change]
    # The effects of the components that both have, the greatest rise first.
    components: list[Change]


class _Paired:
    def __init__(self) -> None:
        self.before, self.change = Sample(), Sample()

    def add(self, before: Fraction | int, after: Fraction | int) -> None:
        self.before.add(before)
        self.change.add(after - before)


class Comparer:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._deals = self._differing = 0
        self._measures: defaultdict[str, _Paired] = defaultdict(_Paired)
        self._components: defaultdict[Key, _Paired] = defaultdict(_Paired)

    def add(self, after: Outcome, before: Outcome) -> None:
        if not (after.seats and before.seats):
            return
        new, old = _measures(after), _measures(before)
        self._deals += 1
        self._differing += new != old
        for name in new.keys() | old.keys():
            self._measures[name].add(old.get(name, 0), new.get(name, 0))
        new, old = self._effects(after), self._effects(before)
        for key in new.keys() & old.keys():
            self._components[key].add(old[key], new[key])

    def comparison(self, game: str) -> Comparison:
        for paired in self._measures.values():
            # An ending counts as 0 in the deals in which neither version came to it.
            paired.before.count = paired.change.count = self._deals
        measures = [
            _change(name, paired, Judge([paired.change]), len(self._measures))
            for name, paired in sorted(self._measures.items())
        ]
        often = {k: p for k, p in self._components.items() if p.change.count >= FEWEST_PAIRS}
        judge = Judge([paired.change for paired in often.values()])
        components = [
            _change(key.name, paired, judge, len(often), key.kind)
            for key, paired in sorted(often.items())
        ]
        components.sort(key=lambda each: -each.change)
        return Comparison(game, self._deals, self._differing, measures, components)

    def _effects(self, game: Outcome) -> Mapping[Key, Fraction]:
        in_points = self._unit == Unit.POINTS
        return {key: points if in_points else wins for key, points, wins in game.differences}


def _measures(game: Outcome) -> Mapping[str, Fraction | int]:
    seats: Sequence[tuple[str, Fraction | int]] = [
        (f"P{number} {name}", value)
        for number, seat in enumerate(game.seats, 1)
        for name, value in (("wins", seat.share), ("score", seat.score))
    ]
    ending = {f"{game.ending} endings": 1} if game.ending else {}
    return {**dict(seats), "P1 lead": game.seats[0].lead, "decisions": game.length, **ending}


def _change(name: str, paired: _Paired, judge: Judge, tests: int, kind: str = "") -> Change:
    sample, before = paired.change, paired.before.mean
    found = sample.interval(RISK, judge.usual, doubt=2)
    joint = sample.interval(RISK / tests, judge.usual, doubt=2)
    verdict = TOO_FEW
    if sample.count >= FEWEST_PAIRS and not sample.squares:
        verdict = "the same in every deal"
    elif sample.count >= FEWEST_PAIRS and not joint.low <= 0 <= joint.high:
        verdict = "up" if found.value > 0 else "down"
    after = before + found.value
    return Change(name, before, after, found.value, found.low, found.high, verdict, kind)
