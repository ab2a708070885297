"""The one protocol of a zone's shape, and the shapes whose places are numbered."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from attrs import Factory, define, frozen

from ...dsl import limits
from ..errors import Fault
from .pieces import Cell, Piece, Place, Shape


class Slot(NamedTuple):
    """A place, with all that is needed to draw it."""

    place: Place
    piece: Piece | None
    face_down: bool = False
    # In a row or tableau. A column is half a piece wide.
    row: int = 0
    column: int = 0
    # In a hex zone.
    cells: tuple[Cell, ...] = ()


class Layout(ABC):
    """How the pieces of one zone lie. A question that makes no sense for a shape gets a blank."""

    # Whether a piece keeps its place while others come and go, so that the place can name it.
    has_fixed_places: ClassVar[bool] = True
    # Whether it is a place that lies face down, whatever piece is in it.
    has_faces: ClassVar[bool] = False

    @abstractmethod
    def copy(self) -> Layout: ...

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def pieces(self) -> tuple[Piece, ...]: ...

    @abstractmethod
    def place_of(self, piece: Piece) -> Place: ...

    @abstractmethod
    def at(self, place: Place) -> Piece | None: ...

    @abstractmethod
    def add(self, piece: Piece, place: Place | None) -> None:
        """Without a place, it takes the next free one. Raises Fault if there is no room."""

    @abstractmethod
    def remove(self, piece: Piece) -> None: ...

    @abstractmethod
    def reorder(self, pieces: Iterable[Piece]) -> None:
        """The same pieces take the same places, in this order."""

    @abstractmethod
    def uncovered(self) -> tuple[Piece, ...]: ...

    @abstractmethod
    def effort(self, shape: Shape | None = None) -> int:
        """The work of going through its places, for a piece of this shape."""

    def effort_to_add(self, piece: Piece, place: Place | None) -> int:
        return self.effort(piece.shape)

    def effort_to_remove(self, piece: Piece) -> int:
        return self.effort()

    def slot_of(self, piece: Piece) -> Slot:
        return Slot(self.place_of(piece), piece)

    def slots(self) -> list[Slot]:
        return [self.slot_of(piece) for piece in self.pieces()]

    def room(self) -> int | None:
        """How many more pieces it can take, if there is a limit."""
        return None

    def has_place(self, place: Place) -> bool:
        """Whether it is one of the fixed places, taken or not."""
        return False

    def gaps(self) -> tuple[int, ...]:
        return ()

    def neighbours(self, piece: Piece) -> tuple[Piece, ...]:
        return ()

    def beside(self, piece: Piece) -> tuple[Cell, ...]:
        return ()

    def spaces(self, shape: Shape | None) -> tuple[Cell, ...]:
        return ()

    def blocked(self) -> frozenset[Cell]:
        return frozenset()

    def is_face_down(self, piece: Piece) -> bool:
        return False

    def turn(self, piece: Piece, face_down: bool) -> None:
        return

    def slide(self) -> None:
        return


@define(eq=False)
class Pile(Layout):
    """An order without gaps, whose place 1 is the top."""

    has_fixed_places: ClassVar[bool] = False

    _pieces: list[Piece] = Factory(list[Piece])

    def copy(self) -> Pile:
        return Pile(self._pieces.copy())

    def __len__(self) -> int:
        return len(self._pieces)

    def pieces(self) -> tuple[Piece, ...]:
        return tuple(self._pieces)

    def place_of(self, piece: Piece) -> int:
        return self._pieces.index(piece) + 1

    def at(self, place: Place) -> Piece | None:
        if isinstance(place, int) and 0 < place <= len(self._pieces):
            return self._pieces[place - 1]
        return None

    def add(self, piece: Piece, place: Place | None) -> None:
        if place is None:
            self._pieces.append(piece)
        elif isinstance(place, int) and 0 < place <= len(self._pieces) + 1:
            self._pieces.insert(place - 1, piece)
        else:
            raise no_such_place(place)

    def remove(self, piece: Piece) -> None:
        self._pieces.remove(piece)

    def reorder(self, pieces: Iterable[Piece]) -> None:
        self._pieces = list(pieces)

    def uncovered(self) -> tuple[Piece, ...]:
        return tuple(self._pieces[:1])

    def slots(self) -> list[Slot]:
        return [Slot(place, piece) for place, piece in enumerate(self._pieces, 1)]

    def effort(self, shape: Shape | None = None) -> int:
        # Looking along a pile is far quicker than anything else that counts as work.
        return len(self._pieces) // 16

    def effort_to_add(self, piece: Piece, place: Place | None) -> int:
        return 0 if place is None else self.effort()

    def effort_to_remove(self, piece: Piece) -> int:
        return self.place_of(piece) // 16


@frozen
class Grid:
    """For each place of a row or tableau: its row, its column, and the places that cover it."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]
    covers: tuple[tuple[int, ...], ...]
    size: int

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Grid:
        """A place is covered by those of the next row that lie half a piece to either side."""
        if sum(map(len, rows)) > limits.PLACES:
            raise Fault("limit", f"a zone may have {limits.PLACES:,} places at most")
        points = [(row, column) for row, columns in enumerate(rows, 1) for column in columns]
        at = defaultdict[tuple[int, int], list[int]](list)
        for index, point in enumerate(points):
            at[point].append(index)
        covers = tuple(
            (*at[row + 1, column - 1], *at[row + 1, column], *at[row + 1, column + 1])
            for row, column in points
        )
        size = len(points) + sum(map(len, covers))
        return cls(tuple(row for row, _ in points), tuple(x for _, x in points), covers, size)


@define(eq=False)
class Tableau(Layout):
    """Fixed places, which may be empty. A row is a tableau of one row."""

    has_faces: ClassVar[bool] = True

    _grid: Grid
    _slots: list[Piece | None]
    _places: dict[Piece, int]
    # Being face down belongs to the place, not to the piece.
    _face_down: frozenset[int]

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[int]]) -> Tableau:
        grid = Grid.of(rows)
        return cls(grid, [None] * len(grid.rows), {}, frozenset())

    @classmethod
    def of_one_row(cls, size: int) -> Tableau:
        return cls.of_rows([range(0, 2 * min(size, limits.PLACES + 1), 2)])

    def copy(self) -> Tableau:
        return Tableau(self._grid, self._slots.copy(), self._places.copy(), self._face_down)

    def __len__(self) -> int:
        return len(self._places)

    def pieces(self) -> tuple[Piece, ...]:
        return tuple(filter(None, self._slots))

    def place_of(self, piece: Piece) -> int:
        return self._places[piece]

    def at(self, place: Place) -> Piece | None:
        if isinstance(place, int) and 0 < place <= len(self._slots):
            return self._slots[place - 1]
        return None

    def add(self, piece: Piece, place: Place | None) -> None:
        if place is None:
            if not self.room():
                raise Fault("no-room", f"there is no empty place for {piece}")
            place = self._slots.index(None) + 1
        if not (isinstance(place, int) and 0 < place <= len(self._slots)):
            raise no_such_place(place)
        if other := self._slots[place - 1]:
            raise taken(place, other)
        self._slots[place - 1], self._places[piece] = piece, place

    def remove(self, piece: Piece) -> None:
        self._slots[self._places.pop(piece) - 1] = None

    def reorder(self, pieces: Iterable[Piece]) -> None:
        supply = iter(pieces)
        self._fill([slot and next(supply) for slot in self._slots])

    def slide(self) -> None:
        self._fill([*[None] * self.room(), *self.pieces()])

    def _fill(self, slots: list[Piece | None]) -> None:
        self._slots = slots
        self._places = {piece: place for place, piece in enumerate(slots, 1) if piece}

    def uncovered(self) -> tuple[Piece, ...]:
        slots, found = self._slots, list[Piece]()
        for piece, covers in zip(slots, self._grid.covers, strict=True):
            if piece and not any(map(slots.__getitem__, covers)):
                found.append(piece)
        return tuple(found)

    def effort(self, shape: Shape | None = None) -> int:
        return self._grid.size

    def slot_of(self, piece: Piece) -> Slot:
        return self._slot(self._places[piece])

    def slots(self) -> list[Slot]:
        return [self._slot(place) for place in range(1, len(self._slots) + 1)]

    def _slot(self, place: int) -> Slot:
        row, column = self._grid.rows[place - 1], self._grid.columns[place - 1]
        return Slot(place, self._slots[place - 1], place in self._face_down, row, column)

    def room(self) -> int:
        return len(self._slots) - len(self._places)

    def has_place(self, place: Place) -> bool:
        return isinstance(place, int) and 0 < place <= len(self._slots)

    def gaps(self) -> tuple[int, ...]:
        return tuple([place for place, piece in enumerate(self._slots, 1) if piece is None])

    def neighbours(self, piece: Piece) -> tuple[Piece, ...]:
        place, rows = self._places[piece], self._grid.rows
        beside = [(n, self.at(n)) for n in (place - 1, place + 1)]
        return tuple([other for n, other in beside if other and rows[n - 1] == rows[place - 1]])

    def is_face_down(self, piece: Piece) -> bool:
        return self._places[piece] in self._face_down

    def turn(self, piece: Piece, face_down: bool) -> None:
        if self.is_face_down(piece) != face_down:
            self._face_down ^= {self._places[piece]}


def no_such_place(place: object) -> Fault:
    return Fault("no-room", f"there is no place {place} there")


def taken(place: object, by: Piece) -> Fault:
    return Fault("no-room", f"place {place} is taken by {by}")
