"""The legal moves. Listing them is the hot path, so they stay grouped until one is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product, repeat
from operator import contains
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from attrs import define

from ..dsl.ir.scenario import CHOOSE
from ..dsl.ir.types import Player
from .instructions import Ask
from .model.pieces import Piece
from .model.state import Locals, State
from .staging import was_put

if TYPE_CHECKING:
    from .actions import Action


class Move(NamedTuple):
    action: str
    arguments: tuple[Any, ...] = ()
    # The piece that offers the action, if it is not one of the game's own.
    piece: Piece | None = None


# Twice as quick as `Move(...)`.
_new_move: Callable[[tuple[Any, ...]], Move] = partial(tuple[Any, ...].__new__, Move)


@define(eq=False)
class Group:
    """The moves that take any one of the options for each argument."""

    name: str
    # None for the answers to a `choose`.
    action: Action | None
    piece: Piece | None
    options: tuple[Sequence[Any], ...]
    size: int


class Moves(Sequence[Move]):
    """One player's legal moves, in order of action, place and cell."""

    __slots__ = ("_count", "_latest", "groups", "player")

    def __init__(self, player: Player, groups: list[Group]) -> None:
        self.player = player
        self.groups = groups
        self._count = 0
        for group in groups:
            self._count += group.size
        # The move that was last picked out is nearly always the next to be played.
        self._latest: tuple[Move | None, Group | None] = (None, None)

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return list(self)[index]
        left = index + self._count if index < 0 else index
        for group in self.groups if left >= 0 else ():
            if left < group.size:
                arguments: tuple[Any, ...] = ()
                for options in group.options[::-1]:
                    left, which = divmod(left, len(options))
                    arguments = (options[which], *arguments)
                move = _new_move((group.name, arguments, group.piece))
                self._latest = move, group
                return move
            left -= group.size
        raise IndexError(index)

    def __iter__(self) -> Iterator[Move]:
        for group in self.groups:
            moves = zip(repeat(group.name), product(*group.options), repeat(group.piece))
            yield from map(_new_move, moves)

    def __contains__(self, move: object) -> bool:
        return isinstance(move, Move) and self.group_of(move) is not None

    def group_of(self, move: Move) -> Group | None:
        latest, group = self._latest
        if move is latest:
            return group
        name, arguments, piece = move
        for group in self.groups:
            is_alike = group.name == name and group.piece is piece
            fits = is_alike and len(arguments) == len(group.options)
            if fits and all(map(contains, group.options, arguments)):
                return group
        return None


def on_offer(s: State, menu: str, player: Player) -> list[tuple[Action, Piece | None]]:
    """The game's actions for this step, then those of the player's pieces and of shared ones."""
    listeners = s.listeners.get(menu, ())
    return [(action, piece) for piece, owner, _, action in listeners if owner in (0, player)]


def offered(s: State, ask: Ask, v: Locals) -> Moves | None:
    """The moves that answer a decision, if there are any."""
    player: Player = ask.player(s, v)
    groups: list[Group] = []
    if player and ask.options is None:
        for piece, owner, _, action in s.listeners.get(ask.menu, ()):
            own = [piece, player, *action.blank]
            if (owner and owner != player) or (action.allowed and not action.allowed(s, own)):
                continue
            if not (action.rule.once and action.is_spent(s, piece, player)):
                action.list_into(s, own, groups, ())
    elif player and ask.options is not None and (options := ask.options(s, v)):
        groups.append(Group(CHOOSE, None, None, (options,), len(options)))
    return Moves(player, groups) if groups else None


def text_of(s: State, move: Move, among: Moves) -> str:
    """A move as a scenario writes it: with `at` only where a name could mean several pieces."""
    words = [move.action]
    for position, argument in enumerate(move.arguments):
        words.append(s.show(argument))
        if isinstance(argument, Piece):
            others = {
                other
                for group in among.groups
                if group.name == move.action
                for options in group.options[position : position + 1]
                for other in options
                if isinstance(other, Piece) and s.name_of(other) == s.name_of(argument)
            }
            # A name means the copy that was put by hand, whatever else the deal has brought.
            put = {copy for copy in argument.face.pieces if was_put(s, copy)}
            meant = put if argument in put else others | put
            if len(meant) > 1 and (place := s.place_of(argument)) is not None:
                words.append(f"at {s.show(place)}")
    return " ".join(words)
