"""A piece of card before anything is printed on it: where its colour and its corners go."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from .. import geometry
from ..drawing import INK, PAPER, Drawing, Mark, Outline, Shape
from ..geometry import Box
from ..text.fitting import Room, label, room_in
from .looks import Badge


@frozen
class Blank:
    outline: Outline
    square: bool
    bleed: float = 0

    @cached_property
    def box(self) -> Box:
        return geometry.bounds(self.outline)

    @property
    def unit(self) -> float:
        """How much larger than on a small card its lettering is."""
        side = min(math.sqrt(self.box.width * self.box.height), 1.25 * self.box.height)
        return min(1.25, max(0.55, math.sqrt(side / 53) if side > 35 else side / 43))

    def room(self, *taken: Box) -> Room:
        return room_in(self.outline, 2.3 * self.unit, taken)

    def painted(self, colours: Sequence[str], down_to: float = math.inf) -> Iterator[Shape]:
        """Upright stripes that run out into the bleed."""
        edge = geometry.grown(self.outline, self.bleed)
        for index, colour in enumerate(colours):
            left = self.box.width * index / len(colours) if index else -math.inf
            yield Shape(geometry.inside(edge, Box(left, -math.inf, math.inf, down_to)), colour)

    @cached_property
    def corners(self) -> list[Box]:
        """Two pairs: a square piece's top and bottom, or another's two ends and its foot."""
        room, side, inset = self.room(), 9.4 * self.unit, 1.4 * self.unit
        if self.square:
            xs = inset, self.box.width - inset - side
            places = [(x, y) for y in (inset, self.box.height - inset - side) for x in xs]
        else:
            y, foot = (room.top + room.bottom - side) / 2, room.bottom - side
            left, right = _reach_of_a_disc(room, y + side / 2, side / 2)
            middle = sum(room.across(foot, room.bottom)) / 2
            places = [(left - 0.8 * inset, y), (right + 0.8 * inset - side, y)]
            places += [(middle - side, foot), (middle, foot)]
        return [Box(x, y, x + side, y + side) for x, y in places]

    def taken_by(self, badges: Sequence[Badge | None]) -> list[Box]:
        """Corners are kept clear in pairs, so that the text between them stays centred."""
        pairs = [start for start in (0, 2) if any(badges[start : start + 2])]
        return [box for start in pairs for box in self.corners[start : start + 2]]

    def badges(self, badges: Sequence[Badge | None]) -> Iterator[Mark]:
        for box, badge in zip(self.corners, badges, strict=False):
            if badge:
                side, x, y = 0.9 * box.width, box.left + box.width / 2, box.top + box.height / 2
                disc = geometry.moved(geometry.ellipse(side, side), x - side / 2, y - side / 2)
                yield Shape(disc, PAPER, INK, 0.025 * side)
                yield label(badge.value, x, y - 0.11 * side, 0.48 * side, 0.74 * side, bold=True)
                yield label(badge.caption, x, y + 0.23 * side, 0.21 * side, 0.68 * side)

    def drawing(self, marks: Sequence[Mark], title: str) -> Drawing:
        return Drawing(self.box.width, self.box.height, tuple(marks), title)


def _reach_of_a_disc(room: Room, y: float, radius: float) -> tuple[float, float]:
    """How far to the left and to the right a disc with its middle at this height can lie."""
    lefts, rights = list[float](), list[float]()
    for angle in map(math.radians, range(-60, 61, 20)):
        level, slack = y + radius * math.sin(angle), radius * (1 - math.cos(angle))
        left, right = room.across(level, level + 0.01)
        lefts.append(left - slack)
        rights.append(right + slack)
    return max(lefts), min(rights)
