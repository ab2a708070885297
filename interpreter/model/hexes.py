"""Hex zones, in axial coordinates (q, r), with pieces of one cell or of several."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from attrs import Factory, define, frozen

from .pieces import Piece
from .zones import Board, Cell, no_such_place, taken

DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


@frozen(cache_hash=True)
class Shape:
    """A piece larger than a cell. Its place is (q, r, turns), in sixths of a full turn.

    With `notches`, it touches only the one-cell pieces that lie in them.
    """

    covers: tuple[Cell, ...]
    notches: tuple[Cell, ...]


@lru_cache(maxsize=1 << 16)
def footprint(shape: Shape | None, place: Cell) -> tuple[tuple[Cell, ...], tuple[Cell, ...]]:
    """The cells that a piece covers at a place, and those in which another would touch it."""
    q, r = place[:2]
    if shape is None:
        return ((q, r),), tuple((q + dq, r + dr) for dq, dr in DIRECTIONS)
    turns = place[2] if len(place) > 2 else 0
    (dq, dr), (eq, er) = DIRECTIONS[turns % 6], DIRECTIONS[(turns + 1) % 6]

    def turned(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return tuple((q + a * dq + b * eq, r + a * dr + b * er) for a, b, *_ in cells)

    body = turned(shape.covers)
    around = (cell for inner in body for cell in footprint(None, inner)[1] if cell not in body)
    return body, turned(shape.notches) or tuple(dict.fromkeys(around))


@define(eq=False)
class Hexes(Board):
    blocked: frozenset[Cell] = frozenset()
    places: dict[Piece, Cell] = Factory(dict[Piece, Cell])
    cells: dict[Cell, Piece] = Factory(dict[Cell, Piece])
    # Each piece's neighbours, oldest first.
    links: dict[Piece, tuple[Piece, ...]] = Factory(dict[Piece, tuple[Piece, ...]])
    # The free cells that touch a piece, in order.
    frontier: Sequence[Cell] = ()
    _sites: dict[Shape, list[Cell]] | None = None

    def place_of(self, piece: Piece) -> Cell:
        return self.places[piece]

    def at(self, place: Any) -> Piece | None:
        if place in self.cells or place not in self.places.values():
            return self.cells.get(place)
        return next(piece for piece, at in self.places.items() if at == place)

    def adding(self, piece: Piece, place: Any) -> Hexes:
        if place is None:
            place = next(iter(self.spaces(piece.shape)), ())
        if isinstance(place, int) or len(place) < 2:
            raise no_such_place(place)
        body, reach = footprint(piece.shape, place)
        cells, blocked, frontier = self.cells.copy(), self.blocked, [*self.frontier]
        for cell in body:
            if cell in blocked:
                raise no_such_place(cell)
            if cell in cells:
                raise taken(cell, cells[cell])
            cells[cell] = piece
            at = bisect(frontier, cell)
            if at and frontier[at - 1] == cell:
                del frontier[at - 1]
        touched: list[Piece] = []
        for cell in reach:
            if other := cells.get(cell):
                if other.shape is None or (other not in touched and self._reaches(other, body)):
                    touched.append(other)
            elif cell not in blocked:
                at = bisect(frontier, cell)
                if not (at and frontier[at - 1] == cell):
                    frontier.insert(at, cell)
        links, places = self.links.copy(), self.places.copy()
        touched.sort(key=self.pieces.index)
        links[piece], places[piece] = tuple(touched), place
        for other in touched:
            links[other] += (piece,)
        return Hexes((*self.pieces, piece), blocked, places, cells, links, frontier)

    def adding_all(self, pieces: Sequence[Piece]) -> None:
        return None

    def _reaches(self, large: Piece, body: tuple[Cell, ...]) -> bool:
        return large in self.places and not set(body).isdisjoint(self.beside(large))

    def without(self, piece: Piece) -> Hexes:
        board = Hexes(blocked=self.blocked)
        for other, place in self.places.items():
            if other is not piece:
                board = board.adding(other, place)
        return board

    def reordered(self, pieces: Iterable[Piece]) -> Hexes:
        return self

    def neighbours(self, piece: Piece) -> Sequence[Piece]:
        return self.links[piece]

    def uncovered(self) -> Sequence[Piece]:
        return self.pieces

    def beside(self, piece: Piece) -> Sequence[Cell]:
        return footprint(piece.shape, self.places[piece])[1]

    def spaces(self, shape: Shape | None) -> Sequence[Cell]:
        """Where a piece of this shape can lie on free cells and touch another."""
        if not self.pieces:
            return [(0, 0, 0) if shape else (0, 0)]
        if shape is None:
            return self.frontier
        if self._sites is None:
            self._sites = {}
        if shape not in self._sites:
            self._sites[shape] = self._find_sites(shape)
        return self._sites[shape]

    def _find_sites(self, shape: Shape) -> list[Cell]:
        large = [piece for piece in self.pieces if piece.shape]
        notches = [c for p in large if p.shape and p.shape.notches for c in self.beside(p)]
        sites = set[Cell]().union(*[_sites_about(shape, cell).touching for cell in self.cells])
        for cell in (*self.cells, *self.blocked, *notches):
            sites -= _sites_about(shape, cell).covering
        for cell, piece in self.cells.items() if shape.notches else ():
            if piece.shape:
                sites -= _sites_about(shape, cell).touching
        return sorted(sites)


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
