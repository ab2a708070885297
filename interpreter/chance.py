"""Chance from stable hashes: the same on any machine, and one piece more moves no other."""

from collections.abc import Collection, Sequence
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


def drawn(pieces: Collection[Piece], count: int, *occasion: str | int) -> list[Piece]:
    """The first `count` of the pieces shuffled, without sorting all the rest."""
    salt = stable_hash(*occasion) | 1
    if len(pieces) > 4 * count:
        # Keys are spread evenly, so this lets through about twice as many as are wanted.
        bar = _MASK // len(pieces) * (2 * count + 4)
        likely = [piece for piece in pieces if piece.key * salt & _MASK < bar]
        pieces = likely if len(likely) >= count else pieces
    return sorted(pieces, key=lambda piece: piece.key * salt & _MASK)[:count]


@cache
def _key_of_place(place: int) -> int:
    return stable_hash(place)
