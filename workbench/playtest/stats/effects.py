"""Turns the differences within pairs into each component's effect, and a verdict on it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import sqrt
from statistics import fmean, median, quantiles, variance

from attrs import evolve, frozen

from ....dsl.ir.rules import Rules
from ....interpreter.game import Game, Setup
from ....interpreter.queries import Back
from ..controls import is_own
from ..plan import Key, Plan, Way, key_of
from .intervals import FEWEST, RISK, Interval, Sample
from .tally import Tally, Unit

TOO_FEW = "too few games to tell"
# If this many pairs all end alike, it is unlikely that one in ten would not.
_ALL_ALIKE = 30
DOUBT = 2
_FEWEST_PEERS = 8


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

    def __init__(self, samples: Collection[Sample], otherwise: float = 1.0) -> None:
        """`otherwise` is the variance to go by if none of the samples shows any."""
        measured = [sample for sample in samples if sample.count >= FEWEST]
        # The risk for each, if it is split between all of them, as Bonferroni has it.
        self.joint_risk = RISK / max(1, len(measured))
        # The median, since one wild component must not widen the intervals of all the others.
        spreads = [sample.variance for sample in measured if sample.variance]
        self.usual = median(spreads) if spreads else otherwise or 1.0

    def interval(self, sample: Sample, risk: float = RISK) -> Interval:
        found = sample.interval(risk, self.usual, DOUBT)
        if sample.count >= FEWEST:
            return found
        return Interval.around(0.0, max(-found.low, found.high))


def judge_of(tally: Tally, unit: Unit | None = None) -> Judge:
    """Of its effects, in its own unit unless another is given."""
    if (unit or tally.unit) == Unit.WINS:
        return Judge(tally.win_effects.values())
    return Judge(tally.point_effects.values(), tally.lead_variance)


def slight(tally: Tally) -> float:
    """A gap that nobody would notice: a tenth of the standard deviation between games."""
    sample = tally.first_lead if tally.unit == Unit.POINTS else tally.wins.get(1, Sample())
    return sqrt(sample.variance) / 10


def effects(rules: Rules, plan: Plan, tally: Tally) -> list[Effect]:
    """Strongest first."""
    judge, of_wins, little = judge_of(tally), judge_of(tally, Unit.WINS), slight(tally)
    found: list[Effect] = []
    for component in (each for each in rules.components if each.copies):
        sample, risk = tally.effects[key := key_of(component)], tally.risk(key)
        alone = judge.interval(sample, risk)
        joint = judge.interval(sample, judge.joint_risk * risk / RISK)
        wins = possible(of_wins.interval(tally.win_effects[key], risk))
        if tally.unit == Unit.WINS:
            alone, joint = wins, possible(joint)
        found.append(
            Effect(
                key.name, key.kind, alone.value, alone.low, alone.high, alone.value, joint.low,
                joint.high, _verdict(sample, joint, little), sample.count, tally.offered[key],
                tally.taken[key], plan.ways[key.kind], is_own(component), wins,
            )
        )  # fmt: skip
    # Pairs that all agree leave no luck to discount, and a subject was not picked for its luck.
    plain = {each.key for each in found if not tally.effects[each.key].scatter} | set(plan.studied)
    return sorted(_beside_peers(rules, found, plain), key=lambda each: (-each.effect, each.key))


def possible(wins: Interval) -> Interval:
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
    peers = [peer for peer in peers if peer.pairs >= FEWEST]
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


def _beside_peers(rules: Rules, found: Sequence[Effect], plain: Collection[Key]) -> list[Effect]:
    """The effects of the `plain` ones are left at their means."""
    family, members = families(rules), defaultdict[Back, list[Effect]](list)
    for effect in found:
        members[family[effect.key]].append(effect)
    bands = {back: band(peers) for back, peers in members.items()}

    def placed(effect: Effect) -> Effect:
        peers = bands[family[effect.key]]
        if peers is None or effect.pairs < FEWEST:
            return effect
        if peers.count >= _FEWEST_PEERS and effect.key not in plain:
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
