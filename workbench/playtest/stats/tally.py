"""Adds games up as they come in, in any order. Its size does not grow with their number."""

from bisect import insort
from collections import Counter, defaultdict

from attrs import evolve

from ..plan import Key
from ..trials import Outcome, Trouble
from .intervals import Sample

# Of each sort of trouble, so many of the earliest games are kept.
_EXAMPLES = 5


class Tally:
    def __init__(self) -> None:
        self.games = self.decisions = self.deals = self.finished = 0
        # By seat, from 1.
        self.wins: defaultdict[int, Sample] = defaultdict(Sample)
        self.scores: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.bots: defaultdict[str, Sample] = defaultdict(Sample)
        # By setting, value and seat.
        self.wins_with: defaultdict[tuple[str, str, int], Sample] = defaultdict(Sample)
        self.leads_with: defaultdict[tuple[str, str, int], Sample] = defaultdict(Sample)
        self.first_lead = Sample()
        self.endings: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.offered: Counter[Key] = Counter()
        self.taken: Counter[Key] = Counter()
        self.point_effects: defaultdict[Key, Sample] = defaultdict(Sample)
        self.win_effects: defaultdict[Key, Sample] = defaultdict(Sample)
        self.trouble_counts: Counter[str] = Counter()
        self.troubles: defaultdict[str, list[Trouble]] = defaultdict(list)
        # For each title, the holder's rank (least is best), number and seed.
        self.notable: dict[str, tuple[float, int, int]] = {}

    def add_work(self, game: Outcome, label: str = "") -> None:
        """Counts a game as played, and keeps its troubles. `label` says under which rules."""
        self.games += game.games
        self.decisions += game.decisions
        for trouble in game.troubles:
            self.trouble_counts[trouble.code] += 1
            insort(self.troubles[trouble.code], evolve(trouble, game=label + trouble.game))
            del self.troubles[trouble.code][_EXAMPLES:]

    def add(self, game: Outcome) -> None:
        self.deals += 1
        self.add_work(game)
        if game.seats:
            self._add_result(game)
            self._add_notable(game)
        self.offered.update(game.offered)
        self.taken.update(game.taken)
        for key, points, wins in game.differences:
            self.point_effects[key].add(points)
            self.win_effects[key].add(wins)

    def _add_result(self, game: Outcome) -> None:
        self.finished += 1
        self.endings[game.ending] += 1
        self.lengths[game.length] += 1
        self.first_lead.add(game.seats[0].lead)
        for number, seat in enumerate(game.seats, 1):
            self.wins[number].add(seat.share)
            if game.scored:
                self.scores[number][seat.score] += 1
            if seat.bot:
                self.bots[seat.bot].add(seat.share)
            for setting, value in game.settings.items():
                self.wins_with[setting, value, number].add(seat.share)
                self.leads_with[setting, value, number].add(seat.lead)

    def _add_notable(self, game: Outcome) -> None:
        ranks = {
            "longest": -game.length,
            "shortest": game.length,
            "biggest lead": -float(max(seat.lead for seat in game.seats)),
        }
        if game.ending:
            ranks[f"first {game.ending} ending"] = 0
        for title, rank in ranks.items():
            entry = rank, game.number, game.seed
            self.notable[title] = min(entry, self.notable.get(title, entry))
