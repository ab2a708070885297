from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from ludex.workbench.playtest.stats.effects import Judge
from ludex.workbench.playtest.stats.intervals import Sample, proportion, spread, student


def sample_of(values):
    sample = Sample()
    for value in map(Fraction, values):
        sample.extend([value.numerator], value.denominator)
    return sample


@pytest.mark.parametrize(
    ("risk", "freedom", "tabled"),
    [(0.05, 1, 12.706), (0.05, 2, 4.303), (0.05, 9, 2.262), (0.01, 30, 2.750), (0.001, 5, 6.869)],
)
def test_students_t_agrees_with_the_printed_tables(risk, freedom, tabled):
    assert student(risk, freedom) == pytest.approx(tabled, abs=0.001)


def test_the_interval_of_a_mean():
    # The variance of 1, 2, 3 is 1, so the reach is 4.303 / sqrt(3).
    found = sample_of([1, Fraction(4, 2), 3]).interval()
    assert (found.value, found.reach) == (2, pytest.approx(2.484, abs=0.001))


def test_no_wins_in_ten_games_leaves_room_for_more_than_a_quarter():
    # Wilson's upper end is z^2 / (n + z^2).
    found = proportion(0, 10)
    assert (found.value, found.low, found.high) == (0, 0, pytest.approx(3.8415 / 13.8415, abs=1e-4))


def test_a_spread():
    found = spread(Counter({1: 2, 5: 1, 9: 1}))
    assert (found.mean, found.least, found.median, found.upper_quartile) == (4, 1, 1, 5)


def test_each_interval_holds_95_times_in_100_and_the_joint_ones_all_at_once():
    rng, misses, false_alarms = Random(0), 0, 0
    for _ in range(40):
        samples = [sample_of(round(rng.gauss(0, 20)) for _ in range(20)) for _ in range(100)]
        judge = Judge(samples)
        misses += sum(not (i := judge.interval(s)).low <= 0 <= i.high for s in samples)
        joint = [judge.interval(s, judge.joint_risk) for s in samples]
        false_alarms += any(not i.low <= 0 <= i.high for i in joint)
    assert 0.03 < misses / 4000 < 0.06
    assert false_alarms <= 4
