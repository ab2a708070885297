"""The bots' source of chance: SplitMix64, which is quick in C and the same on either engine."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")
_MASK = 2**64 - 1


class Luck:
    def __init__(self, seed: int) -> None:
        # What is still to come is that of a new `Luck` with this seed.
        self.seed = seed & _MASK

    def next(self) -> int:
        x = self.seed = self.seed + 0x9E3779B97F4A7C15 & _MASK
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        x = (x ^ x >> 27) * 0x94D049BB133111EB & _MASK
        return x ^ x >> 31

    def getrandbits(self, k: int, /) -> int:
        return self.next() >> 64 - k

    def below(self, count: int) -> int:
        return self.getrandbits(32) * count >> 32

    def sample(self, items: Sequence[T], k: int, /) -> list[T]:
        """The first `k` of a shuffle, without making the rest of it."""
        displaced: dict[int, int] = {}
        picked: list[T] = []
        for n in range(k):
            other = n + self.below(len(items) - n)
            picked.append(items[displaced.get(other, other)])
            displaced[other] = displaced.get(n, n)
        return picked


def mixed(a: int, b: int) -> int:
    return Luck(Luck(a).next() ^ b & _MASK).next()
