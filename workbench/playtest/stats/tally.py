"""Adds games up as they come in, in any order. Its size does not grow with their number."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple, TypeVar

from attrs import evolve

from ..outcomes import WHOLE, Outcomes, Result, Topic, Trouble, lead, share
from ..plan import Key, Plan, naming_settings
from .intervals import FEWEST, RISK, Sample

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
# Of each sort of trouble, so many of the earliest games are kept.
_EXAMPLES = 5
# And of the times that a studied component was taken.
_PURCHASES = 100


class Unit(StrEnum):
    POINTS = "points"
    WINS = "wins"


class Purchase(NamedTuple):
    """The decision of a game at which a bot took a component."""

    number: int
    seed: int
    moment: int


class Tally:
    def __init__(self, plan: Plan, unit: Unit) -> None:
        self._plan, self.unit = plan, unit
        self.games = self.decisions = self.deals = self.finished = 0
        # The games and reruns that went wrong, and so are missing from the figures.
        self.left_out = 0
        # By seat, from 1.
        self.wins: defaultdict[int, Sample] = defaultdict(Sample)
        self.scores: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.bots: defaultdict[str, Sample] = defaultdict(Sample)
        # By setting, value and seat; and P1's by setting and value.
        self.wins_with: defaultdict[tuple[str, str, int], Sample] = defaultdict(Sample)
        self.leads_with: defaultdict[tuple[str, str], Sample] = defaultdict(Sample)
        self.first_lead = Sample()
        self.endings: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.offered: Counter[Key] = Counter()
        self.taken: Counter[Key] = Counter()
        self.point_effects: defaultdict[Key, Sample] = defaultdict(Sample)
        self.win_effects: defaultdict[Key, Sample] = defaultdict(Sample)
        # The effects in the tally's own unit.
        self.effects = self.point_effects if unit == Unit.POINTS else self.win_effects
        # By component and topic, and then by detail. They too are in that unit.
        self.clues = defaultdict[tuple[Key, Topic], dict[int | Key, Sample]](dict)
        # How many hundredths of its game had gone when a component was taken.
        self.timings: defaultdict[Key, Counter[int]] = defaultdict(Counter)
        self.purchases: defaultdict[Key, list[Purchase]] = defaultdict(list)
        # The chance that an interval is allowed to miss, where that is not the usual one.
        self.risks: dict[Key, float] = {}
        self.greatest_result = 1
        self.trouble_counts: Counter[str] = Counter()
        self.troubles: defaultdict[str, list[Trouble]] = defaultdict(list)
        # For each title, the holder's rank (least is best), number and seed.
        self.notable: dict[str, tuple[int, int, int]] = {}

    def add_work(self, outcomes: Outcomes, label: str = "") -> None:
        """Counts games as played, and keeps their troubles. `label` says under which rules."""
        self.games += outcomes.games
        self.decisions += outcomes.decisions
        for trouble in outcomes.troubles:
            self.trouble_counts[trouble.code] += 1
            insort(self.troubles[trouble.code], evolve(trouble, game=label + trouble.game))
            del self.troubles[trouble.code][_EXAMPLES:]

    def add(self, outcomes: Outcomes) -> None:
        self.deals += outcomes.deals
        self.left_out += len(outcomes.troubles)
        self.add_work(outcomes)
        self.offered += outcomes.offered
        self.taken += outcomes.taken
        for key, differences in grouped(outcomes.differences, attrgetter("key")).items():
            self.point_effects[key].extend([each.points for each in differences], WHOLE)
            self.win_effects[key].extend([each.wins for each in differences], WHOLE)
        self._add_clues(outcomes)
        # Games that ended alike are added together, since there may be millions.
        turns = len(self._plan.bots)
        alike = grouped(
            outcomes.results,
            lambda x: (x.winners, x.automatic, x.ending, x.settings, x.number % turns),
        )
        for games in alike.values():
            self._add_alike(games)
            self._add_notable(games)

    def risk(self, key: Key) -> float:
        return self.risks.get(key, RISK)

    @property
    def lead_variance(self) -> float:
        """Of P1's lead. Until enough games have shown it, one that is safely too great."""
        is_known = self.finished >= FEWEST
        return self.first_lead.variance if is_known else (2.0 * self.greatest_result) ** 2

    def _add_clues(self, outcomes: Outcomes) -> None:
        games = {game.number: game for game in outcomes.results} if outcomes.clues else {}
        figure = attrgetter(self.unit)
        sorts = grouped(outcomes.clues, lambda clue: (clue.key, clue.topic, clue.detail))
        for (key, topic, detail), clues in sorts.items():
            if topic != Topic.TAKING:
                sample = self.clues[key, topic].setdefault(detail, Sample())
                sample.extend(list(map(figure, clues)), WHOLE)
                continue
            assert isinstance(detail, int)
            for game in (games[clue.number] for clue in clues):
                self.timings[key][100 * detail // game.length] += 1
                insort(self.purchases[key], Purchase(game.number, game.seed, detail))
            del self.purchases[key][_PURCHASES:]

    def _add_alike(self, games: Sequence[Result]) -> None:
        first, leads = games[0], [lead(game.results, 1) for game in games]
        settings = list(zip(naming_settings(self._plan.rules), first.settings, strict=True))
        scores = [game.scores for game in games if game.scores == game.results]
        if self.finished < FEWEST:
            results = (abs(result) for game in games for result in game.results)
            self.greatest_result = max(self.greatest_result, *results)
        self.finished += len(games)
        self.endings[first.ending] += len(games)
        self.lengths.update(map(attrgetter("length"), games))
        for sample in (self.first_lead, *(self.leads_with[setting] for setting in settings)):
            sample.extend(leads, WHOLE)
        for seat, column in enumerate(zip(*scores, strict=True), 1):
            self.scores[seat].update(column)
        for seat, bot in enumerate(self._plan.seating(first.number), 1):
            samples = [self.wins[seat], *(self.wins_with[*setting, seat] for setting in settings)]
            for sample in samples if first.automatic >> seat & 1 else [*samples, self.bots[bot]]:
                sample.extend([share(first.winners, seat)], WHOLE, times=len(games))

    def _add_notable(self, games: Sequence[Result]) -> None:
        players = self._plan.setup.players
        ranks = {
            "longest": [-game.length for game in games],
            "shortest": [game.length for game in games],
            # In the order of the leads themselves, which are slower to work out.
            "biggest lead": [
                sum(x.results) * (players > 1) - players * max(x.results) for x in games
            ],
        }
        if games[0].ending:
            ranks[f"first {games[0].ending} ending"] = [0]
        for title, rank in ranks.items():
            # A batch's games are in order, so this is the earliest of its rank.
            holder = games[rank.index(least := min(rank))]
            entry = least, holder.number, holder.seed
            self.notable[title] = min(entry, self.notable.get(title, entry))


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict[K, list[T]](list)
    for item in items:
        groups[key(item)].append(item)
    return groups
