"""A piece of card before anything is printed on it: where its colour and its corners go."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

from attrs import frozen

from .. import geometry
from ..drawing import Drawing, Mark, Outline, Placed, Shape
from ..geometry import Box
from ..text.fitting import Block, Room, room_in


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

    @property
    def inset(self) -> float:
        return 1.8 * self.unit

    def room(self, *taken: Box) -> Room:
        return room_in(self.outline, 2.3 * self.unit, taken)

    def painted(
        self, colours: Sequence[str], down_to: float = math.inf, top: float = -math.inf
    ) -> Iterator[Shape]:
        """Upright stripes that run out into the bleed."""
        edge = geometry.grown(self.outline, self.bleed)
        for index, colour in enumerate(colours):
            left = self.box.width * index / len(colours) if index else -math.inf
            yield Shape(geometry.inside(edge, Box(left, top, math.inf, down_to)), colour)

    def in_corners(
        self, drawings: Sequence[Drawing | None], top: float = 0, bottom: float | None = None
    ) -> tuple[Block, list[Box]]:
        """Two pairs: a square piece's top and bottom, or another's two ends and its foot.

        It gives the room that they take too, which is the same on both sides where it can be, so
        that the text between them stays centred.
        """
        marks, boxes, taken = list[Mark](), list[Box](), list[Box]()
        bottom = self.box.height if bottom is None else bottom
        for place, drawing in enumerate(drawings):
            if drawing is None:
                continue
            if self.square:
                x = self.box.width - self.inset - drawing.width if place % 2 else self.inset
                y = top + self.inset if place < 2 else bottom - self.inset - drawing.height
            else:
                x, y = self._at_an_end(place, drawing, top, is_alone=not all(drawings[2:4]))
            marks.append(Placed(drawing, x, y))
            boxes.append(Box(x, y, x + drawing.width, y + drawing.height))
            gap = self.unit
            box = Box(x - gap, y - gap, x + drawing.width + gap, y + drawing.height + gap)
            taken.append(box)
            if place < 2 and box.width < self.box.width / 4:
                left = self.box.width - box.right
                taken.append(box._replace(left=left, right=left + box.width))
        whole = all(box.top >= 0 and box.bottom <= bottom for box in boxes)
        whole = whole and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        return Block(tuple(marks), bottom, whole=whole), taken

    def _at_an_end(
        self, place: int, drawing: Drawing, top: float, is_alone: bool
    ) -> tuple[float, float]:
        room = self.room()
        if place < 2:
            middle = (room.top + room.bottom) / 2
            if self.box.width > 3 * self.box.height:
                middle = (max(top, room.top) + room.bottom) / 2
            y = middle - drawing.height / 2
            # An icon does not fill the corners of its square.
            left, right = room.across(y + 0.1 * drawing.height, y + 0.9 * drawing.height)
            slack = 0.3 * self.inset
            return (right + slack - drawing.width if place else left - slack), y
        y = room.bottom - drawing.height
        middle = sum(room.across(y, room.bottom)) / 2
        return middle - drawing.width * (0.5 if is_alone else 1.05 if place == 2 else -0.05), y

    def drawing(self, marks: Sequence[Mark], title: str) -> Drawing:
        return Drawing(self.box.width, self.box.height, tuple(marks), title)
