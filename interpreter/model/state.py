"""Everything about one game at one moment, as plain data.

The containers hold only values that never change, so a shallow copy is a whole, separate game.
A move is played on a copy: that is all there is to undoing it, refusing it or trying it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import Factory, define

from ...dsl import limits
from ...dsl.format.unparse import quoted
from ...dsl.ir.types import Player, Type
from ...dsl.source import Span
from ..errors import too_long
from .pieces import BOX, Piece, Spots
from .trace import Cause, Log
from .zones import Board, Place, Row

if TYPE_CHECKING:
    from ..instructions import Routine
    from ..moves import Moves
    from ..program import Program

# A rule's variables, by slot. The first two are `self` and `owner`.
Locals = list[Any]
Code = Callable[["State", Locals], Any]
# The mark that lists the pieces on which some counter has been set.
MARKED = "pieces with counters"


class Frame(NamedTuple):
    """A step, or a rule that had to wait, and how far it has got."""

    routine: Routine
    position: int
    locals: Locals
    cause: Cause | None
    below: Frame | None


# Twice as quick as `Frame(...)`, for the machine's inner loop.
new_frame: Callable[[tuple[Any, ...]], Frame] = partial(tuple[Any, ...].__new__, Frame)

# A rule that is in force, after its piece, that piece's owner and its arrival. One of the game's
# own has no piece and no owner.
Listener = tuple[Piece | None, Player, int, Any]


@define(eq=False)
class State:
    program: Program
    seed: int
    players: tuple[Player, ...]
    settings: Mapping[str, Any]
    tracks: list[Any]
    boards: list[Board]
    spots: Spots
    # The pieces in play, oldest first: each player's, after those of nobody.
    own: list[tuple[Piece, ...]]
    listeners: dict[str, tuple[Listener, ...]]
    # Counters, `once` marks, and how often each step has begun or each zone been shuffled.
    marks: dict[Hashable, Any]
    # The names that a scenario wants out of each zone first.
    script: Mapping[str, tuple[str, ...]]
    arrivals: int = 0
    rolls: int = 0
    stack: Frame | None = None
    # None while the game runs, while it is stopped before a step, and once it is over.
    moves: Moves | None = None
    winners: tuple[Player, ...] = ()
    ending: str = ""
    # Remembered values, by name and inputs. Copies share it, so to forget is to replace it.
    known: dict[str, dict[Hashable, Any]] = Factory(dict[str, dict[Hashable, Any]])

    # The rest matters only while a move runs.
    log: Log | None = None
    put_off: tuple[Frame, ...] = ()
    work_left: int = limits.WORK
    depth: int = 0

    def copy(self) -> State:
        return State(
            self.program, self.seed, self.players, self.settings, self.tracks.copy(),
            self.boards.copy(), Spots(self.spots), self.own.copy(), self.listeners.copy(),
            self.marks.copy(), self.script, self.arrivals, self.rolls, self.stack, self.moves,
            self.winners, self.ending, self.known,
        )  # fmt: skip

    def supposed(self) -> State:
        """A silent copy for a what-if in mid-move. Its work counts against the move's."""
        self.spend(20)
        other = self.copy()
        other.work_left, other.depth = self.work_left, self.depth + 1
        return other

    def spend(self, work: int, span: Span | None = None) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise too_long(span)

    def board(self, area: int) -> Board:
        """An empty zone takes its plan afresh, which is how a tableau changes shape."""
        board = self.boards[area]
        return board if board.pieces else self.program.areas[area].empty(self)

    def place_of(self, piece: Piece | None) -> Place | None:
        area = self.spots[piece].area
        return self.boards[area].place_of(piece) if piece and area != BOX else None

    def counter(self, piece: Piece | None, name: str) -> Any:
        if marked := self.marks.get((piece, name)):
            return marked[0]
        return self.spots[piece].face.constants.get(name, self.program.counters[name])

    def name_of(self, piece: Piece | None) -> str:
        return self.spots[piece].face.name

    def is_in_step(self, step: str | None) -> bool:
        """Whether the game waits for a decision somewhere inside this step."""
        frame = self.stack if self.moves else None
        while frame and not (frame.routine.is_step and frame.routine.title == step):
            frame = frame.below
        return frame is not None

    def sees(self, player: int, piece: Piece) -> bool:
        """Whether a player can tell which piece this is."""
        spot = self.spots[piece]
        seen_by = self.program.areas[spot.area].seen_by
        if seen_by != "all":
            return seen_by == "owner" and spot.owner == player
        return not self.is_face_down(piece)

    def is_face_down(self, piece: Piece | None) -> bool:
        board = self.boards[self.spots[piece].area]
        return type(board) is Row and self.place_of(piece) in board.face_down

    def show(self, value: Any) -> str:
        """A value as the language writes it."""
        match value:
            case bool():
                return "true" if value else "false"
            case Piece():
                return quoted(self.name_of(value))
            case None | "":
                return "none"
            case str():
                return value if value in self.program.words else quoted(value)
            case int():
                return str(value)
            case _:
                items = ", ".join(map(self.show, value))
                is_cell = isinstance(value, tuple) and {type(n) for n in value} == {int}  # pyright: ignore
                return f"({items})" if is_cell and len(value) in (2, 3) else f"[{items}]"  # pyright: ignore


def as_lists(value: Any, type: Type) -> Any:
    """In play a list may be any sequence. In this form, lists with equal items are equal."""
    return [as_lists(item, type.item) for item in value] if type.item else value
