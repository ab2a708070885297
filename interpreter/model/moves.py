"""The legal moves of one decision. They stay in groups, and one is made when it is asked for."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from math import prod
from operator import contains
from typing import Any, NamedTuple, overload

from ...dsl.ir import rules as r
from ...dsl.ir.types import Player
from .pieces import Piece


class Move(NamedTuple):
    action: str
    arguments: tuple[Any, ...] = ()
    # The piece that offers the action, if it is not one of the game's own.
    piece: Piece | None = None


class Group(NamedTuple):
    """The moves that take any one of the options for each argument."""

    name: str
    # None for the answers to a `choose`.
    action: r.Action | None
    piece: Piece | None
    options: tuple[tuple[Any, ...], ...]

    @property
    def size(self) -> int:
        return prod(map(len, self.options))


class Moves(Sequence[Move]):
    """One player's legal moves, in order of action, place and cell."""

    __slots__ = ("_starts", "groups", "player", "size")

    def __init__(self, player: Player, groups: Sequence[Group]) -> None:
        self.player = player
        self.groups = groups
        # How many moves come before each group.
        *self._starts, self.size = accumulate([group.size for group in groups], initial=0)

    def __len__(self) -> int:
        return self.size

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return [self[n] for n in range(self.size)[index]]
        index = range(self.size)[index]
        number = bisect_right(self._starts, index) - 1
        group, left = self.groups[number], index - self._starts[number]
        arguments: tuple[Any, ...] = ()
        for options in reversed(group.options):
            left, which = divmod(left, len(options))
            arguments = (options[which], *arguments)
        return Move(group.name, arguments, group.piece)

    def __iter__(self) -> Iterator[Move]:
        for group in self.groups:
            for arguments in product(*group.options):
                yield Move(group.name, arguments, group.piece)

    def __contains__(self, move: object) -> bool:
        return isinstance(move, Move) and self.group_of(move) is not None

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Counts, where a plain sequence would make every move before it."""
        if value in self and (group := self.group_of(value)):
            within = 0
            for options, argument in zip(group.options, value.arguments, strict=True):
                within = within * len(options) + options.index(argument)
            found = self._starts[self.groups.index(group)] + within
            if found in range(self.size)[start:stop]:
                return found
        return super().index(value, start, self.size if stop is None else stop)

    def group_of(self, move: Move) -> Group | None:
        name, arguments, piece = move
        for group in self.groups:
            is_alike = group.name == name and group.piece is piece
            fits = is_alike and len(arguments) == len(group.options)
            if fits and all(map(contains, group.options, arguments)):
                return group
        return None

    def pieces(self) -> set[Piece]:
        """Those that are an argument of some move."""
        options = (option for group in self.groups for each in group.options for option in each)
        return {option for option in options if isinstance(option, Piece)}
