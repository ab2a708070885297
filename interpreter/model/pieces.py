"""Pieces, and where each lies. Nothing here changes once made, so games can share it all."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import define

from ...dsl.ir.types import Player

if TYPE_CHECKING:
    from ..faces import Face
    from .hexes import Shape

BOX = 0


class Piece:
    """One copy of a component."""

    __slots__ = ("boxed", "copy", "face", "key", "shape")

    def __init__(self, face: Face, copy: int, key: int, shape: Shape | None) -> None:
        # As printed. In a game it may be turned over: see `Spot.face`.
        self.face = face
        self.copy = copy
        self.key = key
        self.shape = shape
        self.boxed = Spot(BOX, Player(0), face, face.tags, 0)

    @property
    def name(self) -> str:
        return self.face.name

    def __repr__(self) -> str:
        return f'"{self.name}"'


@define(eq=False)
class Spot:
    """How one piece stands in one game. Replaced, never altered."""

    area: int
    owner: Player
    face: Face
    tags: frozenset[str]
    # Counts up as pieces come into play; 0 for a piece that is not in play.
    arrival: int


class Spots(dict[Piece | None, Spot]):
    """Holds only the pieces that have left the box, so that the others cost nothing.

    `None` is always there, with a blank face: reading from no piece gives zeros.
    """

    __slots__ = ()

    def __missing__(self, piece: Piece) -> Spot:
        return piece.boxed


class RestingSpots(dict[tuple["Face", frozenset[str], int], Spot]):
    """The spots of one area that is not in play, by face, tags and place in a row (else 0).

    Each is made once, so it can serve as the key to whatever follows from those.
    """

    __slots__ = ("area", "owner")

    def __init__(self, area: int, owner: Player) -> None:
        self.area, self.owner = area, owner

    def __missing__(self, key: tuple[Face, frozenset[str], int]) -> Spot:
        face, tags, _ = key
        spot = self[key] = Spot(self.area, self.owner, face, tags, 0)
        return spot
