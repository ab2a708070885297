"""Chance from stable hashes: the same on any machine, and one piece more moves no other."""

from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from typing import TypeVar

from .pieces import Piece

T = TypeVar("T")
_MASK = 2**64 - 1


def stable_hash(*parts: str | int) -> int:
    text = "\0".join(map(str, parts))
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "big")


def shuffled(items: Sequence[T], *occasion: str | int) -> list[T]:
    """Pieces sort by their own keys, so that their order does not depend on the others."""
    salt = stable_hash(*occasion) | 1
    keys = [
        (item.key if type(item) is Piece else _key_of_place(place)) * salt & _MASK
        for place, item in enumerate(items)
    ]
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]


@cache
def _key_of_place(place: int) -> int:
    return stable_hash(place)
