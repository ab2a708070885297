"""Turns the differences within pairs into each component's effect, and a verdict on it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from math import sqrt
from statistics import fmean, median, quantiles, variance

from attrs import evolve, frozen

from ....dsl.ir.rules import Rules
from ....interpreter.game import Game, Setup
from ....interpreter.queries import Back
from ..plan import Key, Plan, Way, key_of
from ..survey import is_own
from .intervals import RISK, Interval, Sample
from .tally import Tally

TOO_FEW = "too few games to tell"
# With fewer pairs than this there is no estimate, so that no fluke heads the ranking.
FEWEST_PAIRS = 5
# If this many pairs all end alike, it is unlikely that one in ten would not.
_ALL_ALIKE = 30
_DOUBT = 2
_FEWEST_PEERS = 8


class Unit(StrEnum):
    POINTS = "points"
    WINS = "wins"


@frozen
class Band:
    """The middle half of some components' effects."""

    low: float
    middle: float
    high: float
    count: int


@frozen
class Effect:
    name: str
    kind: str
    # The mean, drawn towards the component's peers as far as luck may explain the gap.
    effect: float
    low: float
    high: float
    mean: float
    # Wider: 95 times in 100, these hold for all of a report's components at once.
    joint_low: float
    joint_high: float
    verdict: str
    pairs: int
    # The numbers of games.
    offered: int
    taken: int
    way: Way
    # Whether the designer's own files define or change it.
    own: bool
    # The change in the chance of winning, whatever the unit of `effect`.
    wins: Interval

    @property
    def key(self) -> Key:
        return Key(self.kind, self.name)

    @property
    def luck(self) -> float:
        """About the variance of the mean."""
        return ((self.high - self.low) / 4) ** 2


class Judge:
    """Makes intervals for many samples of one sort, in the light of one another."""

    def __init__(self, samples: Sequence[Sample], otherwise: float = 1.0) -> None:
        """`otherwise` is the variance to go by if none of the samples shows any."""
        self.tests = max(1, sum(sample.count >= FEWEST_PAIRS for sample in samples))
        # The median, since one wild component must not widen the intervals of all the others.
        spreads = [sample.variance for sample in samples if sample.variance]
        self.usual = median(spreads) if spreads else otherwise or 1.0

    def interval(self, sample: Sample, jointly: bool = False) -> Interval:
        """Jointly, the risk is split between all the tests, as Bonferroni has it."""
        found = sample.interval(RISK / self.tests if jointly else RISK, self.usual, _DOUBT)
        if sample.count >= FEWEST_PAIRS:
            return found
        return Interval.around(0.0, max(-found.low, found.high))


def samples(tally: Tally, unit: Unit) -> Mapping[Key, Sample]:
    return tally.point_effects if unit == Unit.POINTS else tally.win_effects


def effects(rules: Rules, plan: Plan, tally: Tally, unit: Unit) -> list[Effect]:
    """Strongest first."""
    keys = [key_of(component) for component in rules.components if component.copies]
    measured = [samples(tally, unit)[key] for key in keys]
    of_wins = Judge([tally.win_effects[key] for key in keys])
    judge = Judge(measured, tally.first_lead.variance) if unit == Unit.POINTS else of_wins
    own = {key_of(component) for component in rules.components if is_own(component)}
    # A tenth of the standard deviation between games.
    slight = (
        sqrt((tally.first_lead if unit == Unit.POINTS else tally.wins.get(1, Sample())).variance)
        / 10
    )
    found: list[Effect] = []
    for key, sample in zip(keys, measured, strict=True):
        alone, joint = judge.interval(sample), judge.interval(sample, jointly=True)
        wins = _possible(of_wins.interval(tally.win_effects[key]))
        if unit == Unit.WINS:
            alone, joint = wins, _possible(joint)
        found.append(
            Effect(
                key.name, key.kind, alone.value, alone.low, alone.high, alone.value, joint.low,
                joint.high, _verdict(sample, joint, slight), sample.count, tally.offered[key],
                tally.taken[key], plan.ways[key.kind], key in own, wins,
            )
        )  # fmt: skip
    alike = {key for key, sample in zip(keys, measured, strict=True) if not sample.scatter}
    return sorted(_beside_peers(rules, found, alike), key=lambda each: (-each.effect, each.key))


def _possible(wins: Interval) -> Interval:
    return Interval(wins.value, max(-1.0, wins.low), min(1.0, wins.high))


def _verdict(sample: Sample, joint: Interval, slight: float) -> str:
    if joint.low > 0:
        return "helps"
    if joint.high < 0:
        return "harms"
    if sample.count >= _ALL_ALIKE and not sample.squares:
        return "does nothing"
    is_slight = sample.count >= _ALL_ALIKE and max(-joint.low, joint.high) < slight
    return "makes little difference" if is_slight else TOO_FEW


def families(rules: Rules) -> dict[Key, Back]:
    """Components are peers if they are of one kind and have one back."""
    backs = Game.boxed(rules, Setup(rules.seats[0])).position.backs()
    return {key_of(component): back for component, back in backs.items() if component.copies}


def band(peers: Sequence[Effect]) -> Band | None:
    """Luck spreads the estimates wider than the truth, so they are drawn in by its share."""
    peers = [peer for peer in peers if peer.pairs >= FEWEST_PAIRS]
    if len(peers) < 2:
        return None
    values = [peer.mean for peer in peers]
    luck = fmean(peer.luck for peer in peers)
    real = sqrt(max(0.0, 1 - luck / variance(values))) if variance(values) else 0.0
    low, middle, high = quantiles(values, method="inclusive")
    # However alike the peers are, where they lie is known only so well.
    doubt = 2 * sqrt(luck / len(peers))
    below, above = max(doubt, real * (middle - low)), max(doubt, real * (high - middle))
    return Band(middle - below, middle, middle + above, len(peers))


def _beside_peers(rules: Rules, found: Sequence[Effect], alike: Collection[Key]) -> list[Effect]:
    """`alike` are those whose pairs all agree, which leaves no luck to discount."""
    family, members = families(rules), defaultdict[Back, list[Effect]](list)
    for effect in found:
        members[family[effect.key]].append(effect)
    bands = {back: band(peers) for back, peers in members.items()}

    def placed(effect: Effect) -> Effect:
        peers = bands[family[effect.key]]
        if peers is None or effect.pairs < FEWEST_PAIRS:
            return effect
        if peers.count >= _FEWEST_PEERS and effect.key not in alike:
            effect = evolve(effect, effect=_discounted(effect, peers))
        if effect.joint_low > max(0, peers.high):
            return evolve(effect, verdict="stronger than its peers")
        if effect.joint_high < peers.low and effect.verdict == TOO_FEW:
            return evolve(effect, verdict="weaker than its peers")
        return effect

    return [placed(effect) for effect in found]


def _discounted(effect: Effect, peers: Band) -> float:
    """The likeliest true effect, if its peers' follow Student's t with two degrees of freedom.

    Among hundreds, some mean is always far out by luck alone. The long tails of that spread pull
    such a one in, and leave alone one that is too far out for luck.
    """
    # The middle half of that distribution is 1.63 of its scale wide.
    scale = (peers.high - peers.low) / 1.63
    gap = likeliest = effect.mean - peers.middle
    for _ in range(50):
        room = (2 * scale**2 + likeliest**2) / 3
        likeliest = gap * room / (room + effect.luck)
    return min(effect.high, max(effect.low, peers.middle + likeliest))
