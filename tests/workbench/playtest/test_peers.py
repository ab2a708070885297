"""The statistics of verdicts and of prices, on made-up measurements."""

from collections import Counter
from random import Random

import pytest

from ludex.workbench.playtest.stats.intervals import Interval
from ludex.workbench.playtest.stats.peers import Peers, Standing, Usual
from ludex.workbench.playtest.verdicts.pricing import Pricing, Tried


def measured(value, error):
    return Interval.around(value, 1.96 * error)


def exactly(*values):
    return Peers([measured(value, 0.001) for value in values], 0, 0.1, 0)


@pytest.mark.parametrize(
    ("value", "error", "standing"),
    [
        (5, 1, Standing.WITHIN),
        (12, 1, Standing.ABOVE),
        (-2, 1, Standing.BELOW),
        (9, 1, Standing.HIGH),
        (1, 1, Standing.LOW),
        # From -24 to +37: not refuted, and not shown.
        (6.5, 15.5, Standing.UNKNOWN),
    ],
)
def test_a_standing_among_peers_worth_0_to_10(value, error, standing):
    assert exactly(*range(11)).standing(measured(value, error)) == standing


def test_two_peers_can_show_only_what_is_unfair():
    two = exactly(0, 10)
    assert [two.standing(measured(n, 0.1)) for n in (5, 20)] == [Standing.UNKNOWN, Standing.ABOVE]


def test_luck_in_the_peers_does_not_widen_what_is_fair():
    """All twenty are worth 0, and their estimates run from about -10 to +10."""
    rng, found = Random(0), Counter()
    for _ in range(20):
        peers = Peers([measured(rng.gauss(0, 5), 5) for _ in range(20)], 0, 0.1, 0)
        found[peers.standing(measured(3, 0.5))] += 1
    assert found[Standing.WITHIN] <= 2


def priced(worth_at, printed, is_price=True):
    """Among peers worth 0 to 8."""
    pricing = Pricing(printed, measured(worth_at(printed), 1), Usual(0, 4, 8, 20), is_price)
    while len(pricing.tried) < 7 and (value := pricing.next_value()) is not None:
        worth = worth_at(value)
        pricing.tried.append(Tried(value, None if worth is None else measured(worth, 1)))
    advice = pricing.advice("price")
    return advice.low, advice.high, advice.even_at


@pytest.mark.parametrize(
    ("worth_at", "printed", "expected"),
    [
        # The middle half of what is fair is 2 to 6.
        (lambda price: 24.5 - price, 5, (19, 22, None)),
        (lambda price: 44 - 4 * price, 2, (10, 10, None)),
        (lambda price: 14.1 - price / 5, 0, (41, 60, None)),
        (lambda price: 1 - price, 9, (0, 0, None)),
        (lambda price: -10 - price, 9, (None, None, 0)),
        (lambda price: 90 - price if price <= 21 else None, 0, (None, None, 21)),
        (lambda price: 33 - price if price <= 17 else None, 2, (None, None, 17)),
        (lambda price: 30, 5, (None, None, None)),
    ],
)
def test_the_search_for_a_price(worth_at, printed, expected):
    assert priced(worth_at, printed) == expected


def test_a_number_that_is_no_price_may_work_either_way():
    assert priced(lambda size: 3 * size - 20, 1, is_price=False) == (8, 8, None)
    assert priced(lambda size: 40 - 3 * size, 30, is_price=False) == (12, 12, None)
