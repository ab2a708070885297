"""The statistics. Sums are exact, so the order in which games come in changes nothing."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import atan, cos, hypot, pi, sin, sqrt
from operator import mul
from statistics import NormalDist

from attrs import define, frozen

RISK = 0.05
# With fewer values than this there is no estimate, so that no fluke passes for a finding.
FEWEST = 5
# Past this many degrees of freedom, Student's t hardly narrows.
_MANY = 200


@frozen
class Interval:
    value: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        return (self.high - self.low) / 2

    @property
    def error(self) -> float:
        """About the standard error, if it is a 95% interval."""
        return self.reach / normal(RISK)

    def is_told_from(self, other: "Interval") -> bool:
        return abs(self.value - other.value) >= hypot(self.reach, other.reach)

    @classmethod
    def around(cls, value: float, reach: float) -> "Interval":
        return cls(value, value - reach, value + reach)


@define
class Sample:
    count: int = 0
    total: Fraction | int = 0
    squares: Fraction | int = 0

    def extend(self, parts: Sequence[int], whole: int, times: int = 1) -> None:
        """Values that are counted in parts of a whole, each so many times."""
        self.count += times * len(parts)
        self.total += Fraction(times * sum(parts), whole)
        self.squares += Fraction(times * sum(map(mul, parts, parts)), whole * whole)

    def __add__(self, other: "Sample") -> "Sample":
        sums = self.total + other.total, self.squares + other.squares
        return Sample(self.count + other.count, *sums)

    def __sub__(self, part: "Sample") -> "Sample":
        return Sample(self.count - part.count, self.total - part.total, self.squares - part.squares)

    @property
    def mean(self) -> float:
        return float(self.total / self.count) if self.count else 0.0

    @property
    def scatter(self) -> float:
        """The sum of the squared distances from the mean."""
        return float(self.squares - Fraction(self.total**2, self.count)) if self.count else 0.0

    @property
    def variance(self) -> float:
        return self.scatter / max(1, self.count - 1)

    def interval(self, risk: float = RISK, usual: float = 0.0, doubt: int = 0) -> Interval:
        """Student's interval for the mean.

        `doubt` adds so many imaginary values of the `usual` variance, so that a few values that
        happen to agree do not pass for certainty.
        """
        freedom = max(1, self.count - 1 + doubt)
        variance = (self.scatter + doubt * usual) / freedom
        error = sqrt(variance / max(1, self.count))
        return Interval.around(self.mean, student(risk, min(freedom, _MANY)) * error)


def proportion(hits: Fraction | int, count: int, risk: float = RISK) -> Interval:
    """Wilson's interval, which stays honest near 0 and 1."""
    if not count:
        return Interval(0.0, 0.0, 1.0)
    z, share = normal(risk), float(hits / count)
    middle = (share + z * z / (2 * count)) / (1 + z * z / count)
    reach = z * sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
    return Interval(
        share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))
    )


@cache
def normal(risk: float) -> float:
    """The z that is exceeded, on either side, with this chance."""
    return NormalDist().inv_cdf(1 - risk / 2)


@cache
def student(risk: float, freedom: int) -> float:
    """The t that is exceeded, on either side, with this chance."""
    low, high = 0.0, 2 / risk
    while high - low > 1e-7 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < 1 - risk else (low, middle)
    return high


def _within(t: float, freedom: int) -> float:
    """The chance that Student's variable lies between -t and t: a finite series in the angle."""
    angle, odd = atan(t / sqrt(freedom)), freedom % 2
    term, series = cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * series) if odd else sin(angle) * series


@frozen
class Spread:
    mean: float
    deviation: float
    least: int
    lower_quartile: int
    median: int
    upper_quartile: int
    most: int
    # Each value that came up, with how often.
    counts: tuple[tuple[int, int], ...]


def spread(counts: Counter[int]) -> Spread | None:
    if not (size := counts.total()):
        return None
    values = sorted(counts)
    below = list(accumulate(counts[value] for value in values))
    quartiles = [
        next(value for value, so_far in zip(values, below, strict=True) if 4 * so_far >= n * size)
        for n in (1, 2, 3)
    ]
    mean = sum(value * counts[value] for value in values) / size
    scatter = sum((value - mean) ** 2 * counts[value] for value in values)
    pairs = tuple((value, counts[value]) for value in values)
    lower, middle, upper = quartiles
    deviation = sqrt(scatter / max(1, size - 1))
    return Spread(mean, deviation, values[0], lower, middle, upper, values[-1], pairs)
