"""The shapes of zones. A board never changes: each method returns a new one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from operator import not_
from typing import Any, cast

from attrs import define, frozen

from ...dsl import limits
from ..errors import Fault
from .pieces import Piece

Cell = tuple[int, ...]
Place = int | Cell


@define(eq=False)
class Board:
    """A pile: an order without gaps, whose place 1 is the top. The other shapes build on it."""

    pieces: tuple[Piece, ...] = ()

    def place_of(self, piece: Piece) -> Place:
        return self.pieces.index(piece) + 1

    def at(self, place: Any) -> Piece | None:
        fits = type(place) is int and 0 < place <= len(self.pieces)
        return self.pieces[place - 1] if fits else None

    def adding(self, piece: Piece, place: Any) -> Board:
        pieces = self.pieces
        if place is None:
            return Board((*pieces, piece))
        if type(place) is not int or not 0 < place <= len(pieces) + 1:
            raise no_such_place(place)
        return Board((*pieces[: place - 1], piece, *pieces[place - 1 :]))

    def adding_all(self, pieces: Sequence[Piece]) -> Board | None:
        """With each in the next free place. None if they have to be added one by one."""
        return Board((*self.pieces, *pieces))

    def without(self, piece: Piece) -> Board:
        index = self.pieces.index(piece)
        return Board(self.pieces[:index] + self.pieces[index + 1 :])

    def reordered(self, pieces: Iterable[Piece]) -> Board:
        return Board(tuple(pieces))

    def neighbours(self, piece: Piece) -> Sequence[Piece]:
        return ()

    def gaps(self) -> Sequence[int]:
        return ()

    def uncovered(self) -> Sequence[Piece]:
        return self.pieces[:1]


@frozen(eq=False)
class Plan:
    """Where each place of a row or tableau lies, and the places that cover it (from 0)."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]
    covers: tuple[tuple[int, ...], ...]


@lru_cache(maxsize=64)
def plan_of(rows: tuple[tuple[int, ...], ...]) -> Plan:
    """A place is covered by those of the next row that lie half a piece to either side."""
    places = [(row, column) for row, columns in enumerate(rows, 1) for column in columns]
    if len(places) > limits.PLACES:
        raise Fault("limit", f"a zone may have {limits.PLACES:,} places at most")
    covers = [
        tuple(n for n, (below, x) in enumerate(places) if below == row + 1 and abs(x - column) <= 1)
        for row, column in places
    ]
    return Plan(tuple(row for row, _ in places), tuple(x for _, x in places), tuple(covers))


@lru_cache(maxsize=4096)
def _free_places(plan: Plan, empty: tuple[bool, ...]) -> list[bool]:
    """For each place, whether it holds a piece that nothing covers."""
    return [
        not is_empty and all(empty[cover] for cover in covers)
        for is_empty, covers in zip(empty, plan.covers, strict=True)
    ]


@define(eq=False)
class Row(Board):
    """Fixed places, which may be empty. A tableau is a row whose plan has several rows."""

    slots: tuple[Piece | None, ...] = ()
    plan: Plan = Plan((), (), ())
    face_down: frozenset[int] = frozenset()
    _uncovered: Sequence[Piece] | None = None

    def holding(self, slots: Sequence[Piece | None]) -> Row:
        return Row(tuple(filter(None, slots)), tuple(slots), self.plan, self.face_down)

    def turning(self, place: int) -> Row:
        return Row(self.pieces, self.slots, self.plan, self.face_down ^ {place}, self._uncovered)

    def place_of(self, piece: Piece) -> int:
        return self.slots.index(piece) + 1

    def at(self, place: Any) -> Piece | None:
        return (
            self.slots[place - 1] if type(place) is int and 0 < place <= len(self.slots) else None
        )

    def adding(self, piece: Piece, place: Any) -> Row:
        slots = list(self.slots)
        if place is None:
            if None not in slots:
                raise Fault("no-room", f"there is no empty place for {piece}")
            place = slots.index(None) + 1
        if type(place) is not int or not 0 < place <= len(slots):
            raise no_such_place(place)
        if other := slots[place - 1]:
            raise taken(place, other)
        slots[place - 1] = piece
        return self.holding(slots)

    def adding_all(self, pieces: Sequence[Piece]) -> Row | None:
        if len(self.pieces) + len(pieces) > len(self.slots):
            return None
        supply = iter(pieces)
        return self.holding([slot or next(supply, None) for slot in self.slots])

    def without(self, piece: Piece) -> Row:
        slots = list(self.slots)
        slots[slots.index(piece)] = None
        return self.holding(slots)

    def reordered(self, pieces: Iterable[Piece]) -> Row:
        supply = iter(pieces)
        return self.holding([slot and next(supply) for slot in self.slots])

    def slid(self) -> Row:
        slots = (None,) * (len(self.slots) - len(self.pieces)) + self.pieces
        return Row(self.pieces, slots, self.plan, self.face_down)

    def neighbours(self, piece: Piece) -> Sequence[Piece]:
        index, rows = self.slots.index(piece), self.plan.rows
        beside = (
            n for n in (index - 1, index + 1) if 0 <= n < len(rows) and rows[n] == rows[index]
        )
        return [other for n in beside if (other := self.slots[n])]

    def gaps(self) -> Sequence[int]:
        return [place for place, slot in enumerate(self.slots, 1) if slot is None]

    def uncovered(self) -> Sequence[Piece]:
        if self._uncovered is None:
            free = _free_places(self.plan, tuple(map(not_, self.slots)))
            self._uncovered = cast(list[Piece], [*compress(self.slots, free)])
        return self._uncovered


def empty_row(rows: Iterable[Iterable[int]]) -> Row:
    plan = plan_of(tuple(map(tuple, rows)))
    return Row((), (None,) * len(plan.rows), plan)


def no_such_place(place: object) -> Fault:
    return Fault("no-room", f"there is no place {place} there")


def taken(place: object, by: Piece) -> Fault:
    return Fault("no-room", f"place {place} is taken by {by}")
