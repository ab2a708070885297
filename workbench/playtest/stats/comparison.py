"""Compares two versions of a game, deal by deal, so that the luck of the deal cancels out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter

from attrs import frozen

from ..outcomes import WHOLE, Outcomes, Result, lead, share
from ..plan import Key
from .effects import DOUBT, TOO_FEW, Judge
from .intervals import FEWEST, RISK, Sample
from .tally import Unit, grouped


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

    def extend(self, pairs: Sequence[tuple[int, int]]) -> None:
        self.before.extend([before for before, _ in pairs], WHOLE)
        self.change.extend([after - before for before, after in pairs], WHOLE)


class Comparer:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._deals = self._differing = 0
        self._measures: defaultdict[str, _Paired] = defaultdict(_Paired)
        self._components: defaultdict[Key, _Paired] = defaultdict(_Paired)

    def add(self, after: Outcomes, before: Outcomes) -> None:
        """The same deals under both."""
        measures = defaultdict[str, list[tuple[int, int]]](list)
        earlier = {game.number: game for game in before.results}
        for game in after.results:
            if game.number in earlier:
                new, old = _measures(game), _measures(earlier[game.number])
                self._deals += 1
                self._differing += new != old
                for name in new.keys() | old.keys():
                    measures[name].append((old.get(name, 0), new.get(name, 0)))
        for name, pairs in measures.items():
            self._measures[name].extend(pairs)
        now, then = self._effects(after), self._effects(before)
        for key, both in grouped(now.keys() & then.keys(), itemgetter(1)).items():
            self._components[key].extend([(then[each], now[each]) for each in both])

    def comparison(self, game: str) -> Comparison:
        for paired in self._measures.values():
            # An ending counts as 0 in the deals in which neither version came to it.
            paired.before.count = paired.change.count = self._deals
        measures = [
            _change(name, paired, Judge([paired.change]), len(self._measures))
            for name, paired in sorted(self._measures.items())
        ]
        often = {k: p for k, p in self._components.items() if p.change.count >= FEWEST}
        judge = Judge([paired.change for paired in often.values()])
        components = [
            _change(key.name, paired, judge, len(often), key.kind)
            for key, paired in sorted(often.items())
        ]
        components.sort(key=lambda each: -each.change)
        return Comparison(game, self._deals, self._differing, measures, components)

    def _effects(self, outcomes: Outcomes) -> Mapping[tuple[int, Key], int]:
        in_points = self._unit == Unit.POINTS
        return {(x.number, x.key): x.points if in_points else x.wins for x in outcomes.differences}


def _measures(game: Result) -> Mapping[str, int]:
    found = {"P1 lead": lead(game.results, 1), "decisions": WHOLE * game.length}
    for seat, score in enumerate(game.scores, 1):
        found[f"P{seat} wins"], found[f"P{seat} score"] = share(game.winners, seat), WHOLE * score
    return found | {f"{game.ending} endings": WHOLE} if game.ending else found


def _change(name: str, paired: _Paired, judge: Judge, tests: int, kind: str = "") -> Change:
    sample, before = paired.change, paired.before.mean
    # A few deals cannot show how far it varies, so it is taken to vary as much as it might.
    usual = judge.usual if sample.count >= FEWEST else (1 + abs(before) + abs(sample.mean)) ** 2
    found, joint = (sample.interval(risk, usual, DOUBT) for risk in (RISK, RISK / tests))
    verdict = TOO_FEW
    if sample.count >= FEWEST and not sample.squares:
        verdict = "the same in every deal"
    elif sample.count >= FEWEST and not joint.low <= 0 <= joint.high:
        verdict = "up" if found.value > 0 else "down"
    after = before + found.value
    return Change(name, before, after, found.value, found.low, found.high, verdict, kind)
