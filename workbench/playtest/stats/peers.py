"""What is usual among a component's peers, and whether the component is shown to be so too.

Each peer is measured only roughly, and luck spreads the estimates wider than the truth. So their
true worths are drawn, many times over, from the posterior of a normal random-effects model.
"""

from collections.abc import Sequence
from enum import StrEnum
from math import exp, log, sqrt
from random import Random
from statistics import NormalDist, fmean, median, pstdev
from typing import NamedTuple

from attrs import frozen

from .intervals import RISK, Interval, normal

# Two peers can show that a component is outside their range, but make no range to be inside.
FEWEST_PEERS, FEWEST_FOR_FAIR = 2, 3
_DRAWS, _SPREADS = 400, 100
_SURE, _LIKELY = 1 - RISK, 0.9
_below = NormalDist().cdf


class Standing(StrEnum):
    ABOVE = "above"
    # Over the peers' middle, and too near the top of their range to say on which side.
    HIGH = "high"
    WITHIN = "within"
    LOW = "low"
    BELOW = "below"
    UNKNOWN = "unknown"

    @property
    def is_settled(self) -> bool:
        return self in (Standing.ABOVE, Standing.WITHIN, Standing.BELOW)


@frozen
class Usual:
    """The range of worth that counts as fair."""

    low: float
    middle: float
    high: float
    # The peers that it rests on.
    count: int

    @property
    def reach(self) -> float:
        return (self.high - self.low) / 2


class _Range(NamedTuple):
    low: float
    middle: float
    high: float


class Peers:
    def __init__(
        self, measured: Sequence[Interval], unmeasured: int, trim: float, slight: float
    ) -> None:
        """The range leaves out the share `trim` of the peers at either end, but takes in whatever
        is within `slight` of their middle, since nobody would notice so small a gap."""
        self._ranges = [
            _range(sorted(worths), trim, slight) for worths in _true_worths(measured, unmeasured)
        ]
        low, middle, high = map(median, zip(*self._ranges, strict=True))
        self.usual = Usual(low, middle, high, len(measured))

    def standing(self, worth: Interval) -> Standing:
        """Each but UNKNOWN must be shown, allowing for the doubt in the peers as in the worth."""
        usual, value, error = self.usual, worth.value, max(worth.error, 1e-9)
        over_low, over_middle, over_high = (
            fmean(_below((value - end) / error) for end in ends)
            for ends in zip(*self._ranges, strict=True)
        )
        if over_high >= _SURE and worth.low > usual.high:
            return Standing.ABOVE
        if 1 - over_low >= _SURE and worth.high < usual.low:
            return Standing.BELOW
        if usual.count < FEWEST_FOR_FAIR:
            return Standing.UNKNOWN
        if over_low - over_high >= _SURE and usual.low <= worth.low and worth.high <= usual.high:
            return Standing.WITHIN
        if worth.reach <= usual.reach and over_low >= _SURE and over_middle >= _LIKELY:
            return Standing.HIGH
        if worth.reach <= usual.reach and 1 - over_high >= _SURE and 1 - over_middle >= _LIKELY:
            return Standing.LOW
        return Standing.UNKNOWN

    def times_to_settle(self, worth: Interval, ours: float, theirs: float) -> float:
        """How many games should settle it, if one game is worth the share `ours` of all that is
        known of the component, and `theirs` of all that is known of the peers."""
        side = "high" if worth.value > self.usual.middle else "low"
        doubt = pstdev(getattr(each, side) for each in self._ranges)
        # One that seems to lie on the very edge is probably a little to one side of it.
        gap = max(abs(worth.value - getattr(self.usual, side)), self.usual.reach / 5, 1e-9)
        return (worth.error**2 / ours + doubt**2 / theirs) * (normal(RISK / 2) / gap) ** 2


def _range(worths: Sequence[float], trim: float, slight: float) -> _Range:
    low, middle, high = (_quantile(worths, share) for share in (trim, 0.5, 1 - trim))
    return _Range(min(low, middle - slight), middle, max(high, middle + slight))


def _quantile(ordered: Sequence[float], share: float) -> float:
    place, part = divmod(share * (len(ordered) - 1), 1)
    below, above = ordered[int(place)], ordered[min(int(place) + 1, len(ordered) - 1)]
    return below + part * (above - below)


def _true_worths(measured: Sequence[Interval], unmeasured: int) -> list[list[float]]:
    """With flat priors on the mean and the spread, as in Gelman's "eight schools"."""
    seen = [(each.value, max(each.error, 1e-9) ** 2) for each in measured]
    widest = 4 * max(pstdev(value for value, _ in seen), sqrt(median(luck for _, luck in seen)))
    fits = [_fit(seen, (widest * (n + 0.5) / _SPREADS) ** 2) for n in range(_SPREADS)]
    best = max(fit.log_likelihood for fit in fits)
    # The same figures always get the same verdict.
    rng, draws = Random(0), list[list[float]]()
    for fit in rng.choices(fits, [exp(fit.log_likelihood - best) for fit in fits], k=_DRAWS):
        mean = rng.gauss(fit.mean, sqrt(fit.doubt))
        worths = [rng.gauss(mean, sqrt(fit.variance)) for _ in range(unmeasured)]
        for value, luck in seen:
            trust = fit.variance / (fit.variance + luck)
            worths.append(rng.gauss(mean + trust * (value - mean), sqrt(trust * luck)))
        draws.append(worths)
    return draws


class _Fit(NamedTuple):
    # Of the true worths.
    variance: float
    mean: float
    # The variance of that mean.
    doubt: float
    log_likelihood: float


def _fit(seen: Sequence[tuple[float, float]], variance: float) -> _Fit:
    weighted = [(value, 1 / (luck + variance)) for value, luck in seen]
    doubt = 1 / sum(weight for _, weight in weighted)
    mean = doubt * sum(value * weight for value, weight in weighted)
    terms = (log(weight) - weight * (value - mean) ** 2 for value, weight in weighted)
    return _Fit(variance, mean, doubt, (log(doubt) + sum(terms)) / 2)
