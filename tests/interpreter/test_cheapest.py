import random
from itertools import combinations, product
from types import SimpleNamespace

from ludex.interpreter.evaluate.iterations import ITERATIONS
from ludex.interpreter.evaluate.machine import Meter


def cheapest(*operands):
    return ITERATIONS["cheapest"](Meter(), SimpleNamespace(span=None), *operands)


def by_trying_everything(needed, rate, alternatives, waived):
    bills = []
    for supplied in product(*([None, *options] for options in alternatives)):
        left = list(needed)
        for item in supplied:
            if item in left:
                left.remove(item)
        paid = combinations(left, max(0, len(left) - max(0, waived)))
        bills += [sum(map(rate.get, items)) for items in paid]
    return min(bills)


def test_cheapest_is_the_least_of_all_ways_to_pay():
    rng = random.Random(0)
    for _ in range(1500):
        rate = {item: rng.randint(0, 5) for item in "abcd"}
        needed = rng.choices("abcd", k=rng.randint(0, 6))
        alternatives = [rng.sample("abcd", rng.randint(0, 3)) for _ in range(rng.randint(0, 3))]
        waived = rng.randint(-1, 2)
        found = cheapest(needed, [rate[item] for item in needed], alternatives, waived)
        assert found == by_trying_everything(needed, rate, alternatives, waived)


def test_a_supplier_gives_way_when_another_can_take_its_item():
    assert cheapest(["a", "b"], [5, 3], [["a", "b"], ["a"]], 0) == 0
