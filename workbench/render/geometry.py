"""Outlines: the plain ones, those made of hex cells, and what is done to them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from .drawing import Outline, Point, Ring

Cell = tuple[int, ...]
# A hex's corners, clockwise from the right, in halves of its side and halves of its height.
_CORNERS = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
_HALF_SIDE = 1 / (2 * math.sqrt(3))
_TINY = 1e-6


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


def bounds(outline: Iterable[Ring]) -> Box:
    xs, ys = zip(*(point for ring in outline for point in ring), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def mapped(outline: Outline, change: Callable[[float, float], Point]) -> Outline:
    return tuple(tuple(change(x, y) for x, y in ring) for ring in outline)


def moved(outline: Outline, right: float, down: float) -> Outline:
    return mapped(outline, lambda x, y: (x + right, y + down))


def at_origin(outline: Outline) -> Outline:
    box = bounds(outline)
    return moved(outline, -box.left, -box.top)


def mirrored(outline: Outline) -> Outline:
    """As seen from behind. Each ring is reversed, so that it still runs clockwise."""
    return at_origin(tuple(ring[::-1] for ring in mapped(outline, lambda x, y: (-x, y))))


def turned(outline: Outline, degrees: float) -> Outline:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return mapped(outline, lambda x, y: (x * cos - y * sin, x * sin + y * cos))


def rectangle(width: float, height: float) -> Outline:
    return (((0, 0), (width, 0), (width, height), (0, height)),)


def rounded(width: float, height: float, radius: float) -> Outline:
    """A rectangle with round corners."""
    across, down = width - radius, height - radius
    middles = ((across, down), (radius, down), (radius, radius), (across, radius))
    turns = [
        (x, y, (n + k / 4) * math.pi / 2) for n, (x, y) in enumerate(middles) for k in range(5)
    ]
    return (tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for x, y, a in turns),)


def ellipse(width: float, height: float) -> Outline:
    # Enough sides that none strays a hundredth of a millimetre from the curve.
    sides = 4 * math.ceil(4 * math.sqrt(max(width, height)))
    angles = (math.tau * side / sides for side in range(sides))
    return (tuple((width * (1 + math.cos(a)) / 2, height * (1 + math.sin(a)) / 2) for a in angles),)


def centre_of(cell: Cell, size: float) -> Point:
    """Hexes are flat-topped, and `size` is the distance between opposite sides."""
    q, r = cell[:2]
    return 3 * q * _HALF_SIDE * size, (r + q / 2) * size


def hexes(cells: Iterable[Cell], size: float) -> Outline:
    """The edge of some cells together."""
    sides: set[tuple[Point, Point]] = set()
    for q, r, *_ in cells:
        sides.update(_edges(tuple((3 * q + x, 2 * r + q + y) for x, y in _CORNERS)))
    # Three cells meet at a corner, so at most one outer side leaves it.
    following = {start: end for start, end in sorted(sides) if (end, start) not in sides}
    rings: list[Ring] = []
    while following:
        ring = [next(iter(following))]
        while (corner := following.pop(ring[-1])) != ring[0]:
            ring.append(corner)
        rings.append(tuple(ring))
    return mapped(tuple(rings), lambda x, y: (x * _HALF_SIDE * size, y * size / 2))


def large_piece(
    covers: Sequence[Cell], notches: Sequence[Cell], size: float
) -> tuple[Outline, int]:
    """A piece of several cells, laid flat with its notches up, and the angle that it lay at.

    One straight row with notches along one side is a bar with square ends and a flat back,
    so that it visibly touches nothing but the hexes in its notches.
    """
    body, gaps = (tuple(centre_of(cell, size) for cell in cells) for cells in (covers, notches))

    def awkwardness(angle: int) -> tuple[float, float]:
        middles, above = turned((body, gaps), -angle)
        lift = sum(y for _, y in above) - len(above) * bounds([middles]).top
        return round(bounds([middles]).height, 3), round(lift, 3)

    angle = min(range(0, 360, 30), key=awkwardness)
    outline = turned(hexes(covers, size), -angle)
    middles, above = turned((body, gaps), -angle)
    row = bounds([middles])
    straight = row.height < _TINY < row.width and len(outline) == 1
    if straight and above and bounds([above]).bottom < row.top - _TINY:
        left = min(row.left, bounds([above]).left - size / 2)
        right = max(row.right, bounds([above]).right + size / 2)
        back = row.top + _HALF_SIDE * size
        clamped = mapped(outline, lambda x, y: (min(max(x, left), right), min(y, back)))
        outline = (_without_flat_corners(clamped[0]),)
    return outline, angle


def shared_sides(
    covers: Sequence[Cell], notches: Sequence[Cell], size: float, inset: float
) -> Outline:
    """The ends of each side at which a notch meets the piece, `inset` inside the piece."""
    sides: list[Ring] = []
    for notch in notches:
        x, y = middle = centre_of(notch, size)
        corners = moved(hexes([(0, 0)], size + 2 * inset), x, y)[0]
        for (ax, ay), (bx, by) in _edges(corners):
            reach = size / math.dist(middle, ((ax + bx) / 2, (ay + by) / 2))
            beyond = x + ((ax + bx) / 2 - x) * reach, y + ((ay + by) / 2 - y) * reach
            if any(math.dist(beyond, centre_of(cell, size)) < size / 4 for cell in covers):
                # Short of the corners, where the piece may come to a point.
                parts = (0.2, 0.8)
                sides.append(tuple((ax + (bx - ax) * k, ay + (by - ay) * k) for k in parts))
    return tuple(sides)


def grown(outline: Outline, by: float) -> Outline:
    """With every side moved outwards."""

    def pushed(before: Point, corner: Point, after: Point) -> Point:
        (ax, ay), (bx, by_) = _outwards(before, corner), _outwards(corner, after)
        reach = by / (1 + ax * bx + ay * by_)
        return corner[0] + (ax + bx) * reach, corner[1] + (ay + by_) * reach

    return tuple(tuple(pushed(*corner) for corner in _corners(ring)) for ring in outline)


def inside(outline: Outline, box: Box) -> Outline:
    """The part of an outline that lies in a box, by Sutherland and Hodgman's method."""
    limits = ((0, 1, box.left), (1, 1, box.top), (0, -1, box.right), (1, -1, box.bottom))
    for axis, sign, limit in limits:
        outline = tuple(tuple(_cut(ring, axis, sign, limit)) for ring in outline)
    return tuple(ring for ring in outline if ring)


def crossings(outline: Outline, y: float) -> list[tuple[float, float]]:
    """The stretches of a level line that lie inside an outline."""
    xs = sorted(
        ax + (bx - ax) * (y - ay) / (by - ay)
        for ring in outline
        for (ax, ay), (bx, by) in _edges(ring)
        if (ay <= y) != (by <= y)
    )
    return list(zip(xs[::2], xs[1::2], strict=True))


def _cut(ring: Ring, axis: int, sign: int, limit: float) -> Iterator[Point]:
    for start, end in _edges(ring):
        here, there = sign * (start[axis] - limit), sign * (end[axis] - limit)
        if here >= 0:
            yield start
        if (here >= 0) != (there >= 0):
            part = here / (here - there)
            yield start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part


def _without_flat_corners(ring: Ring) -> Ring:
    ring = tuple(start for start, end in _edges(ring) if math.dist(start, end) > _TINY)
    return tuple(
        corner
        for before, corner, after in _corners(ring)
        if math.dist(_outwards(before, corner), _outwards(corner, after)) > _TINY
    )


def _outwards(start: Point, end: Point) -> Point:
    length = math.dist(start, end)
    return (end[1] - start[1]) / length, (start[0] - end[0]) / length


def _edges(ring: Ring) -> Iterator[tuple[Point, Point]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def _corners(ring: Ring) -> Iterator[tuple[Point, Point, Point]]:
    return zip(ring[-1:] + ring[:-1], ring, ring[1:] + ring[:1], strict=True)
