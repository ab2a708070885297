"""Spends games on the questions, in rounds, until it can tell or its budget is spent.

Whoever stops as soon as an interval looks decisive gets intervals that miss too often. So here:

1. A component is measured until its interval is as narrow as its aim. That goes by the scatter of
   its pairs and not by their mean, which leaves the interval honest (Chow and Robbins, 1965).
2. Only then, and only once, does its verdict decide anything. One that is still open gets what is
   left of the budget, and an interval with half the risk, which pays for the second look.

Rounds are sized from counts, never from the clock, so a seed has one result on any machine.
"""

from collections.abc import Collection, Mapping, Sequence
from math import ceil

from attrs import evolve

from ..controls import variant_counts
from ..outcomes import Outcomes
from ..plan import Key, Plan
from ..progress import Pace, Stage, Watcher
from ..stats.intervals import RISK
from ..stats.tally import Tally
from ..survey import Survey
from ..workers.batches import Crew
from .questions import Question
from .readings import Reading, readings

# In decisions, for one question: about a minute of the expert's time on two cores.
BUDGET = 250_000
_MOST_BUDGETS = 4
# The share of it that peers may not use up, in case the pairs vary more than they have so far.
_RESERVE = 0.1
_MOST_GAMES = 50_000
_FIRST_ROUND, _GROWTH = 40, 3
# With fewer, a rare but great effect could go unseen, and the scatter pass for small. A partner
# that is there in one pair of twenty needs so many to be named.
_FEWEST_PAIRS = 500
# A component that so many games have not let be measured is given up.
_PATIENCE = 200
# Rules that go wrong this often had better be mended first.
MOST_TROUBLES = 20
# Pairs a game: for all the subjects, and for one family of peers.
_SUBJECTS_PAIRS = 4
_PEERS_SETTLED, _PEERS_USUAL, _PEERS_MOST = 0.3, 1.0, 1.5
# Reruns for a component's rules, and pairs of an opponent, for each one that its verdict needs.
_RULE_RERUNS, _OPPONENTS_PAIRS = 0.4, 0.2
# Deals left to chance, for each that is steered to an opponent.
_FREE_DEALS = 3
# To outweigh luck in the scatter, so that a further round is seldom needed.
_MARGIN = 1.03


def for_questions(survey: Survey, plan: Plan, questions: Sequence[Question]) -> Plan:
    """A plan with a set number of games, which also measures the subjects and their peers well."""
    rates = dict(plan.rates)
    for key, rate in _rates(survey, questions, {each.key for each in questions}, {}).items():
        rates[key] = max(rate, rates.get(key, 0))
    return evolve(plan, rates=rates, studied=_studied(plan, questions))


def steered(survey: Survey, plan: Plan, questions: Sequence[Question]) -> Plan:
    """For an inquiry. Its deals depend on nothing that it finds, so any game can be replayed."""
    plan = evolve(plan, rates={}, studied=_studied(plan, questions))
    if plan.foci != (None,):
        return plan
    foci = [
        focus
        for each in questions
        if each.setting not in plan.setup.settings and (focus := survey.focus_on(plan, each.key))
    ]
    # An opponent's peers are met only in games without it.
    free = _FREE_DEALS * any(each.setting for each in questions)
    return evolve(plan, foci=(*foci, *[None] * free) or (None,), insists=False)


class Inquiry:
    def __init__(
        self, survey: Survey, plan: Plan, questions: Sequence[Question], tally: Tally
    ) -> None:
        self._survey, self._plan, self._questions, self._tally = survey, plan, questions, tally
        self._budget = BUDGET * min(len(questions), _MOST_BUDGETS)

    def run(self, crew: Crew, watcher: Watcher) -> None:
        self._crew, self._pace = crew, Pace(watcher, Stage.PLAYING, may_end_early=True)
        self._play(_FIRST_ROUND, {each.key for each in self._questions}, {})
        while self._is_worth_going_on and self._narrow(readings(self._questions, self._tally)):
            pass
        if self._is_worth_going_on:
            self._look_again(readings(self._questions, self._tally))

    def _narrow(self, found: Sequence[Reading]) -> bool:
        """Plays a round for those whose intervals are too wide. False if none can be played."""
        short = {x.question.key: games for x in found if (games := self._games_short(x))}
        if not short:
            return False
        wanted = max(short.values())
        own = self._decisions_a_game(short, {x.question.key: 0.0 for x in found})
        spare = (
            (self._decisions_left - _RESERVE * self._budget) / wanted - own
        ) / self._decisions_a_pair
        doubtful = [x.question for x in found if not x.would_settle]
        families = len({tuple(each.peers) for each in doubtful})
        # However short the budget, a worth is of no use with nothing to compare it with.
        pairs = min(max(spare / max(1, families), _PEERS_SETTLED), _PEERS_MOST)
        peers = {x.question.key: _PEERS_SETTLED if x.would_settle else pairs for x in found}
        games = min(max(wanted, _FIRST_ROUND), _GROWTH * self._tally.deals)
        return self._play(min(games, self._affordable(short, peers)), short, peers)

    def _look_again(self, found: Sequence[Reading]) -> None:
        tally = self._tally
        # An opponent needs whole games, so a second look at one would double the wait.
        rerun = [x for x in found if not x.question.setting]
        unsettled = [
            x for x in rerun if x.worth and x.peers and x.can_settle and not x.standing.is_settled
        ]
        keys = {x.question.key for x in unsettled}
        peers = {x.question.key: _PEERS_MOST * (x in unsettled) for x in found}
        games = min(self._affordable(keys, peers), _GROWTH**2 * tally.deals)
        # Fewer would not make up for the wider interval.
        if keys and games >= tally.deals / 2:
            # An opponent is met whether or not it is asked about.
            keys |= {x.question.key for x in found if x.question.setting}
            tally.risks.update(dict.fromkeys(keys, RISK / 2))
            self._play(games, keys, peers)

    def _games_short(self, reading: Reading) -> int:
        deals = self._tally.deals
        if not reading.worth:
            return max(0, _PATIENCE * len(self._plan.foci) - deals)
        wanted = max(_FEWEST_PAIRS, reading.count_for(reading.aim))
        short = _MARGIN * wanted - reading.count if wanted > reading.count else 0
        return ceil(short * deals / reading.count)

    def _play(self, games: int, measured: Collection[Key], peers: Mapping[Key, float]) -> bool:
        first = self._tally.deals + 1
        numbers = range(first, min(first + games, _MOST_GAMES + 1))
        rates = _rates(self._survey, self._questions, measured, peers)
        self._crew.play([evolve(self._plan, rates=rates)], numbers, self._take)
        return bool(numbers)

    def _take(self, outcomes: list[Outcomes]) -> None:
        tally = self._tally
        tally.add(outcomes[0])
        at_most = tally.deals * self._budget // max(1, tally.decisions)
        self._pace(tally.deals, max(tally.deals, min(at_most, _MOST_GAMES)))

    @property
    def _is_worth_going_on(self) -> bool:
        tally = self._tally
        is_sound = tally.finished > 0 and tally.left_out < MOST_TROUBLES
        return is_sound and self._decisions_left > self._budget / 100

    @property
    def _decisions_left(self) -> int:
        return self._budget - self._tally.decisions

    def _affordable(self, measured: Collection[Key], peers: Mapping[Key, float]) -> int:
        return int(self._decisions_left / self._decisions_a_game(measured, peers))

    def _decisions_a_game(self, measured: Collection[Key], peers: Mapping[Key, float]) -> float:
        tally, variants = self._tally, variant_counts(self._plan.rules)
        pairs = sum(
            rate * tally.offered[key] * (1 + self._plan.studied.get(key, 0) * variants[key] / 2)
            for key, rate in _rates(self._survey, self._questions, measured, peers).items()
        )
        return max(1.0, (self._in_whole_games + pairs * self._decisions_a_pair) / tally.finished)

    @property
    def _in_whole_games(self) -> int:
        return sum(length * count for length, count in self._tally.lengths.items())

    @property
    def _decisions_a_pair(self) -> float:
        tally = self._tally
        reruns = max(1, tally.games - tally.deals)
        return max(1.0, 2 * (tally.decisions - self._in_whole_games) / reruns)


def _rates(
    survey: Survey,
    questions: Sequence[Question],
    measured: Collection[Key],
    peers: Mapping[Key, float],
) -> dict[Key, float]:
    """`peers` has the pairs a game for each question's peers, where that is not the usual."""
    families: dict[tuple[Key, ...], float] = {}
    subjects = {each.key for each in questions}
    for each in questions:
        family = () if each.setting else tuple(key for key in each.peers if key not in subjects)
        families[family] = max(families.get(family, 0), peers.get(each.key, _PEERS_USUAL))
    rates = survey.rates([each.key for each in questions if each.key in measured], _SUBJECTS_PAIRS)
    for family, pairs in families.items():
        rates |= survey.rates(family, pairs)
    for each in questions:
        if each.setting and each.key in rates:
            rates[each.key] *= _OPPONENTS_PAIRS
    return rates


def _studied(plan: Plan, questions: Sequence[Question]) -> dict[Key, float]:
    variants = variant_counts(plan.rules)
    return {
        each.key: min(1, (2 if each.setting else _RULE_RERUNS) / max(2, variants[each.key]))
        for each in questions
    }
