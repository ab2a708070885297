"""Chance from stable hashes: the same on any machine, and one piece more moves no other."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property
from hashlib import blake2b
from itertools import compress
from typing import TypeVar

from .model.pieces import Piece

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


class Stock(tuple[Piece, ...]):
    """Different pieces, that will be drawn from game after game."""

    @cached_property
    def members(self) -> frozenset[Piece]:
        return frozenset(self)

    @cached_property
    def _keys(self) -> int:
        """Side by side in 16 bytes each, so that one multiplication salts them all."""
        return int.from_bytes(
            b"".join(piece.key.to_bytes(16, "little") for piece in self), "little"
        )

    def lowest(self, about: int, salt: int) -> list[Piece]:
        """About that many of the pieces that a shuffle with this salt puts first."""
        top_bytes = (self._keys * salt).to_bytes(16 * len(self), "little")[7::16]
        is_low = (b"\1" * (256 * about // len(self) + 1)).ljust(256, b"\0")[:256]
        return [*compress(self, top_bytes.translate(is_low))]


def drawn(pieces: Collection[Piece], count: int, *occasion: str | int) -> list[Piece]:
    """The first `count` of the pieces shuffled. Of a large stock, it looks at only a few more."""
    salt = stable_hash(*occasion) | 1
    if type(pieces) is Stock and len(pieces) > 4 * count:
        likely = pieces.lowest(2 * count + 4, salt)
        pieces = likely if len(likely) >= count else pieces
    return sorted(pieces, key=lambda piece: piece.key * salt & _MASK)[:count]


@cache
def _key_of_place(place: int) -> int:
    return stable_hash(place)
