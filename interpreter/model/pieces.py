"""Pieces, and how each stands in one game."""

from __future__ import annotations

from typing import NamedTuple

from attrs import frozen

from ...dsl.ir.rules import Component
from ...dsl.ir.types import NOBODY, Player

Cell = tuple[int, ...]
Place = int | Cell
# The number of the zone that holds whatever no other does.
BOX = 0


@frozen(cache_hash=True)
class Shape:
    """A piece larger than a cell. Its place is (q, r, turns), in sixths of a full turn.

    With `notches`, it touches only the one-cell pieces that lie in them.
    """

    covers: tuple[Cell, ...]
    notches: tuple[Cell, ...]


class Placement(NamedTuple):
    zone: int
    owner: Player
    # What it shows now, which is not what it was printed as once it has been turned over.
    component: Component
    tags: frozenset[str]
    # Counts up as pieces come into play; 0 for a piece that is not in play.
    arrival: int


class Rest(NamedTuple):
    """What a carried piece lies on: a piece, or else a place. It takes up no place of its own."""

    carrier: Piece | None
    place: Place | None = None
    is_under: bool = False


class Piece:
    """One copy of a component. It never changes, so all games of the same rules share it."""

    __slots__ = ("boxed", "component", "copy", "key", "shape")

    def __init__(self, component: Component, copy: int, key: int, shape: Shape | None) -> None:
        self.component = component
        self.copy = copy
        # What a shuffle sorts it by.
        self.key = key
        self.shape = shape
        self.boxed = Placement(BOX, NOBODY, component, component.tags, 0)

    @property
    def name(self) -> str:
        return self.component.name

    def __repr__(self) -> str:
        return f'"{self.name}"'


class Placements(dict[Piece | None, Placement]):
    """A piece that is not listed lies in the box, as it was printed.

    `None` is always listed, with nothing printed on it: reading from no piece gives blanks.
    """

    __slots__ = ()

    def __missing__(self, piece: Piece) -> Placement:
        return piece.boxed
