from collections import Counter
from hashlib import blake2b
from itertools import permutations
from types import SimpleNamespace

import pytest

from ludex.interpreter.evaluate.chance import shuffled
from ludex.interpreter.model.catalog import stable_hash
from ludex.interpreter.model.pieces import Piece

FACE = SimpleNamespace(tags=frozenset(), name="Any")
PIECES = [Piece(FACE, copy, stable_hash("any", copy), None) for copy in range(31)]


def test_the_hash_is_blake2b_of_the_parts():
    digest = blake2b(b"7\0deck\x001", digest_size=8).digest()
    assert stable_hash(7, "deck", 1) == int.from_bytes(digest, "big")


def test_one_piece_more_moves_no_other():
    for seed in range(20):
        with_it = shuffled(PIECES[:31], seed)
        with_it.remove(PIECES[30])
        assert with_it == shuffled(PIECES[:30][::-1], seed)


@pytest.mark.parametrize("items", [PIECES[:4], "abcd"], ids=["pieces", "words"])
def test_every_order_is_as_likely(items):
    times = Counter(tuple(shuffled(items, seed)) for seed in range(4800))
    chi_squared = sum((times[order] - 200) ** 2 / 200 for order in permutations(items))
    assert chi_squared < 49.7  # The 99.9th percentile, for 23 degrees of freedom.
