"""Where each track and zone lives in a state: once if it is shared, else once for each player."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from attrs import define, field

from ..dsl import limits
from ..dsl.ir import rules as r
from ..dsl.ir.types import NOBODY, Player
from .model.hexes import Hexes
from .model.zones import Board, empty_row

if TYPE_CHECKING:
    from .compiler import Formula
    from .model.state import State

_EMPTY_PILE = Board()


@define(eq=False)
class Gauge:
    """A track. Player n's value is at `first + n`; a shared one's is at `first`."""

    track: r.Track
    first: int
    shared: bool
    lowest: int | None
    highest: int | None
    # Its keys among a state's listeners.
    modifiers: str
    event: str
    # False if no modifier can bear on a change without a cause.
    always_modified: bool = True
    # False if no trigger can care for a change without a shortfall.
    always_heard: bool = True
    # Between these a value is within its own limits and the language's.
    floor: int = field(init=False)
    ceiling: int = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.floor = -limits.NUMBER if self.lowest is None else self.lowest
        self.ceiling = limits.NUMBER if self.highest is None else self.highest

    def label(self, player: int) -> str:
        return self.track.name if self.shared else f"{Player(player)}.{self.track.name}"


@define(eq=False)
class Area:
    """One player's zone, or a shared one."""

    name: str
    owner: Player = NOBODY
    in_play: bool = False
    seen_by: str = "nobody"
    shape: str = "pile"
    holds: tuple[str, ...] = ()
    plan: Formula | None = None

    @property
    def label(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    def empty(self, s: State) -> Board:
        if self.shape == "pile":
            return _EMPTY_PILE
        plan: Any = self.plan(s, None, self.owner) if self.plan else ()
        if self.shape == "hex":
            return Hexes(blocked=frozenset(plan))
        if self.shape == "row":
            size = min(plan, limits.PLACES + 1)
            return empty_row([range(0, 2 * size, 2)])
        return empty_row(plan)
