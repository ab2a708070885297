"""Hex zones, in axial coordinates (q, r), with pieces of one cell or of several."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import Factory, define

from .pieces import Cell, Piece, Place, Shape
from .zones import Layout, Slot, no_such_place, taken

DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


@lru_cache(maxsize=4096)
def footprint(shape: Shape | None, place: Cell) -> tuple[tuple[Cell, ...], tuple[Cell, ...]]:
    """The cells that a piece covers at a place, and those in which another would touch it."""
    q, r = place[:2]
    if shape is None:
        return ((q, r),), tuple((q + dq, r + dr) for dq, dr in DIRECTIONS)
    turns = place[2] if len(place) > 2 else 0
    (dq, dr), (eq, er) = DIRECTIONS[turns % 6], DIRECTIONS[(turns + 1) % 6]

    def turned(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return tuple((q + a * dq + b * eq, r + a * dr + b * er) for a, b, *_ in cells)

    body = dict.fromkeys(turned(shape.covers))
    around = ((a + da, b + db) for a, b in body for da, db in DIRECTIONS)
    edge = (cell for cell in around if cell not in body)
    return tuple(body), turned(shape.notches) or tuple(dict.fromkeys(edge))


@define(eq=False)
class Hexes(Layout):
    _blocked: frozenset[Cell]
    # Oldest first.
    _places: dict[Piece, Cell] = Factory(dict[Piece, Cell])
    _cells: dict[Cell, Piece] = Factory(dict[Cell, Piece])
    _neighbours: dict[Piece, tuple[Piece, ...]] = Factory(dict[Piece, tuple[Piece, ...]])
    # The free cells that touch a piece.
    _frontier: set[Cell] = Factory(set[Cell])
    # The pieces that are larger than a cell.
    _large: tuple[Piece, ...] = ()
    # The oldest of those that was put down at each place, which it need not cover.
    _large_at: dict[Cell, Piece] = Factory(dict[Cell, Piece])

    @classmethod
    def without(cls, blocked: Iterable[Cell]) -> Hexes:
        """`none` blocks nothing, and nor does a place with turns."""
        return cls(frozenset([cell for cell in blocked if len(cell) == 2]))

    def copy(self) -> Hexes:
        return Hexes(
            self._blocked, self._places.copy(), self._cells.copy(), self._neighbours.copy(),
            self._frontier.copy(), self._large, self._large_at.copy(),
        )  # fmt: skip

    def __len__(self) -> int:
        return len(self._places)

    def pieces(self) -> tuple[Piece, ...]:
        return tuple(self._places)

    def place_of(self, piece: Piece) -> Cell:
        return self._places[piece]

    def at(self, place: Place) -> Piece | None:
        """The piece that covers a cell, or else the one that was put down at that place."""
        if isinstance(place, int):
            return None
        candidates = (self._cells.get(place[:2]), self._large_at.get(place))
        put_there = (piece for piece in candidates if piece and self._places[piece] == place)
        return self._cells.get(place) or next(put_there, None)

    def add(self, piece: Piece, place: Place | None) -> None:
        if place is None:
            place = next(iter(self.spaces(piece.shape)), ())
        if isinstance(place, int) or len(place) < 2:
            raise no_such_place(place)
        body, reach = footprint(piece.shape, place)
        for cell in body:
            if cell in self._blocked:
                raise no_such_place(cell)
            if cell in self._cells:
                raise taken(cell, self._cells[cell])
        # Two pieces touch if each lies within the other's reach.
        near = {self._cells[cell] for cell in reach if cell in self._cells}
        touched = [other for other in near if not set(body).isdisjoint(self.beside(other))]
        self._neighbours[piece] = tuple(sorted(touched, key=self.pieces().index))
        for other in touched:
            self._neighbours[other] += (piece,)
        self._occupy(piece, place)

    def remove(self, piece: Piece) -> None:
        for other in self._neighbours.pop(piece):
            self._neighbours[other] = tuple([x for x in self._neighbours[other] if x is not piece])
        del self._places[piece]
        places = self._places
        self._places, self._cells, self._frontier, self._large = {}, {}, set(), ()
        self._large_at = {}
        for other, place in places.items():
            self._occupy(other, place)

    def _occupy(self, piece: Piece, place: Cell) -> None:
        body, reach = footprint(piece.shape, place)
        self._places[piece] = place
        if piece.shape:
            self._large += (piece,)
            self._large_at.setdefault(place, piece)
        self._cells.update(dict.fromkeys(body, piece))
        self._frontier.difference_update(body)
        self._frontier.update([x for x in reach if not (x in self._cells or x in self._blocked)])

    def reorder(self, pieces: Iterable[Piece]) -> None:
        """Pieces on a map stay where they lie."""

    def uncovered(self) -> tuple[Piece, ...]:
        return self.pieces()

    def effort(self, shape: Shape | None = None) -> int:
        size = len(DIRECTIONS) * (len(shape.covers) + len(shape.notches)) if shape else 1
        return len(DIRECTIONS) * size * (1 + len(self._cells) + len(self._blocked))

    def slot_of(self, piece: Piece) -> Slot:
        place = self._places[piece]
        return Slot(place, piece, cells=footprint(piece.shape, place)[0])

    def neighbours(self, piece: Piece) -> tuple[Piece, ...]:
        return self._neighbours[piece]

    def beside(self, piece: Piece) -> tuple[Cell, ...]:
        return footprint(piece.shape, self._places[piece])[1]

    def has_place(self, place: Place) -> bool:
        return isinstance(place, tuple) and len(place) == 2 and place not in self._blocked

    def blocked(self) -> frozenset[Cell]:
        return self._blocked

    def spaces(self, shape: Shape | None) -> tuple[Cell, ...]:
        """Where a piece of this shape can lie on free cells and touch another."""
        if not self._places:
            return ((0, 0, 0) if shape else (0, 0),)
        return tuple(sorted(self._sites(shape) if shape else self._frontier))

    def _sites(self, shape: Shape) -> set[Cell]:
        """A large piece fills no other's notch, and has no other large one in its own."""
        notched = [piece for piece in self._large if piece.shape and piece.shape.notches]
        notches = [cell for piece in notched for cell in self.beside(piece)]
        sites = set[Cell]().union(*[_sites_about(shape, cell).touching for cell in self._cells])
        for cell in (*self._cells, *self._blocked, *notches):
            sites -= _sites_about(shape, cell).covering
        for piece in self._large if shape.notches else ():
            for cell in self.slot_of(piece).cells:
                sites -= _sites_about(shape, cell).touching
        return sites


class _Sites(NamedTuple):
    covering: frozenset[Cell]
    touching: frozenset[Cell]


@lru_cache(maxsize=1024)
def _sites_about(shape: Shape, cell: Cell) -> _Sites:
    """The places of a shape that cover a cell, and those that would touch a piece in it."""
    (q, r), turned = cell, [footprint(shape, (0, 0, turns)) for turns in range(6)]
    covering, touching = (
        frozenset((q - dq, r - dr, turns) for turns, cells in enumerate(part) for dq, dr in cells)
        for part in zip(*turned, strict=True)
    )
    return _Sites(covering, touching)


def distance(a: Cell, b: Cell) -> int:
    if not (a and b):
        return 0
    dq, dr = a[0] - b[0], a[1] - b[1]
    return max(abs(dq), abs(dr), abs(dq + dr))


def connected(
    pieces: Sequence[Piece], neighbours: Callable[[Piece], Iterable[Piece]]
) -> list[list[Piece]]:
    left = dict.fromkeys(pieces)
    groups: list[list[Piece]] = []
    for piece in pieces:
        if piece in left:
            del left[piece]
            groups.append([piece])
            for member in groups[-1]:
                joining = [other for other in neighbours(member) if other in left]
                groups[-1] += joining
                for other in joining:
                    del left[other]
    return groups


def straight_lines(cells: dict[Cell, Piece]) -> list[list[Piece]]:
    """Each unbroken line along each of the three axes. A lone piece is a line of one."""
    lines: list[list[Piece]] = []
    for dq, dr in DIRECTIONS[:3]:
        for q, r in cells:
            if (q - dq, r - dr) not in cells:
                lines.append([])
                while (q, r) in cells:
                    lines[-1].append(cells[q, r])
                    q, r = q + dq, r + dr
    return lines
