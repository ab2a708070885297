"""What the games so far say of each question."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10, sqrt

from attrs import frozen

from ..plan import Key
from ..stats.effects import judge_of, slight
from ..stats.intervals import FEWEST, RISK, Interval, Sample, proportion
from ..stats.peers import FEWEST_FOR_FAIR, FEWEST_PEERS, Peers, Standing
from ..stats.tally import Tally, Unit
from .questions import Question

# A component is fair unless it beats nine in ten of its peers, or they beat it. Opponents are few,
# and meant to differ, so any between the easiest and the hardest is fair.
_TRIM = 0.1
# The widest that an interval is meant to be, to either side.
_AIM = {Unit.POINTS: 2.0, Unit.WINS: 0.03}
# An opponent is beyond its peers only if it can be told from each of them.
_NOT_BEYOND = {Standing.ABOVE: Standing.HIGH, Standing.BELOW: Standing.LOW}


@frozen
class Reading:
    question: Question
    # Of an opponent, the first player's chance of beating it. None with too few games.
    worth: Interval | None
    # The pairs that it rests on; of an opponent, the games.
    count: int
    peer_worths: Mapping[Key, Interval]
    peer_count: int
    # None if too few have been measured.
    peers: Peers | None
    standing: Standing
    # The reach that its interval should come down to. It does not depend on the worth itself.
    aim: float

    @property
    def can_settle(self) -> bool:
        return len(self.question.peers) >= FEWEST_FOR_FAIR

    @property
    def would_settle(self) -> bool:
        """Whether its peers are known well enough, should its worth stay where it is."""
        if not (self.worth and self.peers):
            return False
        narrowed = Interval.around(self.worth.value, min(self.aim, self.worth.reach))
        return self.peers.standing(narrowed).is_settled

    def count_for(self, reach: float) -> int:
        """The count at which its interval should be that narrow."""
        return ceil(self.count * (self.worth.reach / reach) ** 2) if self.worth else 0

    def games_to_settle(self, ours: float, theirs: float) -> int | None:
        """A round number, if each game adds so much to its count, and so much to its peers'."""
        if self.standing.is_settled or not (self.worth and self.peers and self.can_settle):
            return None
        shares = ours / self.count, theirs / self.peer_count
        games = max(self.peers.times_to_settle(self.worth, *shares), 1.5 / max(shares))
        return round_up(games)


def round_up(games: float) -> int:
    """To two figures."""
    step = 10 ** max(1, floor(log10(max(games, 1))) - 1)
    return step * ceil(games / step)


class Reader:
    """Reads a tally as it stands. Components that share their peers share the work."""

    def __init__(self, tally: Tally) -> None:
        self._tally, self._judge = tally, judge_of(tally)
        self._known: dict[tuple[Key, ...], Peers | None] = {}

    def reading(self, question: Question) -> Reading:
        key = question.key
        worth = self._worth(question, key, self._tally.risk(key))
        worths = {peer: found for peer in question.peers if (found := self._worth(question, peer))}
        peers, aim = self._peers(question, worths), _AIM[self._tally.unit]
        if question.setting:
            aim = _AIM[Unit.WINS]
        elif room := peers.usual.reach if peers else slight(self._tally):
            aim = min(aim, room / 2)
        standing = peers.standing(worth) if peers and worth else Standing.UNKNOWN
        if question.setting and worth and not all(map(worth.is_told_from, worths.values())):
            standing = _NOT_BEYOND.get(standing, standing)
        counts = (self._sample(question, peer).count for peer in question.peers)
        count = self._sample(question, key).count
        return Reading(question, worth, count, worths, sum(counts), peers, standing, aim)

    def _sample(self, question: Question, key: Key) -> Sample:
        if question.setting:
            return self._tally.wins_with.get((question.setting, key.name, 1), Sample())
        return self._tally.effects.get(key, Sample())

    def _worth(self, question: Question, key: Key, risk: float = RISK) -> Interval | None:
        if (sample := self._sample(question, key)).count < FEWEST:
            return None
        if question.setting:
            return proportion(sample.total, sample.count, risk)
        return self._judge.interval(sample, risk)

    def _peers(self, question: Question, worths: Mapping[Key, Interval]) -> Peers | None:
        if (name := tuple(question.peers)) not in self._known:
            self._known[name] = self._estimated(question, worths)
        return self._known[name]

    def _estimated(self, question: Question, worths: Mapping[Key, Interval]) -> Peers | None:
        if len(worths) < FEWEST_PEERS:
            return None
        tally = self._tally
        unmeasured = sum(peer not in worths and tally.offered[peer] > 0 for peer in question.peers)
        if question.setting:
            return Peers([*worths.values()], unmeasured, 0, sqrt(tally.wins[1].variance) / 10)
        return Peers([*worths.values()], unmeasured, _TRIM, slight(tally))


def readings(questions: Sequence[Question], tally: Tally) -> list[Reading]:
    return list(map(Reader(tally).reading, questions))
