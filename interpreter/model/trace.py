"""The trace of a game: every change, with its cause. Kept only when somebody asks for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from attrs import Factory, define, frozen

from ...dsl.ir.types import Player
from ...dsl.source import Span
from .pieces import Piece, Place

if TYPE_CHECKING:
    from .state import State


@frozen(eq=False)
class Cause:
    """A rule, a step or an action at work."""

    span: Span
    # The name of the piece whose rule it is; else of the step, the action or the event.
    title: str
    piece: Piece | None
    player: Player
    # The event, change or move behind it; for a step, the step's own start.
    because: Entry | None
    # How many entries the trace held when it took effect.
    position: int = 0

    @property
    def is_piece(self) -> bool:
        return self.piece is not None


@frozen(eq=False)
class Entry:
    # None for a move and for what a scenario sets up.
    cause: Cause | None


@frozen(eq=False)
class Played(Entry):
    player: Player
    action: str
    # As a scenario would write it after `P1:`.
    text: str
    automatic: bool


@frozen(eq=False)
class Began(Entry):
    step: str
    player: Player


@frozen(eq=False)
class Happened(Entry):
    event: str
    details: tuple[str, ...]


@frozen(eq=False)
class Changed(Entry):
    span: Span | None
    # `P1.glow`, a shared `night` or a counter, `"Dragon".lit`
    target: str
    before: object
    after: object
    # The size of a change after its modifiers, before any limit. None if the value was set.
    asked: int | None
    modifiers: tuple[Cause, ...]
    shown: bool
    # The track or the counter; and the player, nobody, or the name of the piece that has it.
    word: str
    holder: Player | str
    piece: Piece | None = None

    @property
    def size(self) -> int:
        """0 unless it is a number that has changed."""
        before, after = self.before, self.after
        return after - before if type(before) is int and type(after) is int else 0


@frozen
class Carrier:
    """What a piece has been put on or under. With no name, it is the place itself."""

    name: str | None
    is_over_it: bool
    seen_by: frozenset[int]


@frozen(eq=False)
class Moved(Entry):
    span: Span | None
    piece: Piece
    name: str
    origin: str
    destination: str
    place: Place | None
    # Whether the piece was, or has become, somebody's. Other moves are only dealing.
    owned: bool
    # The players who saw it, before or after.
    seen_by: frozenset[int]
    carrier: Carrier | None = None


@frozen(eq=False)
class Shown(Entry):
    """A piece has been shown where it could not otherwise be seen."""

    piece: Piece
    name: str
    zone: str
    players: frozenset[int]
    # They, and those who could see it already.
    seen_by: frozenset[int]


@frozen(eq=False)
class Altered(Entry):
    piece: Piece
    name: str
    # The component that it has become, or else the tag that it has gained or lost.
    becomes: str = ""
    gains: str = ""
    loses: str = ""


@frozen(eq=False)
class Ended(Entry):
    winners: tuple[Player, ...]
    ending: str
    # Of the `end`, unless the game ran out.
    span: Span | None


@frozen(eq=False)
class Scene:
    """The game as it stood at an entry, for a sentence that is worked out later."""

    state: State
    # Where the action, choice, step, event, track or zone is written.
    declared: Span
    player: Player
    details: tuple[Any, ...]
    # The piece whose action or choice it is.
    piece: Piece | None = None


@define
class Trace:
    entries: list[Entry] = Factory(list[Entry])
    # Every rule, step, action and modifier that took effect, in order.
    causes: list[Cause] = Factory(list[Cause])
    # What chance gave: the pieces dealt or shuffled, by the zone's name; and the rolls.
    dealt: dict[str, list[Piece]] = Factory(dict[str, list[Piece]])
    rolled: list[str] = Factory(list[str])
    # Of the moves, and of whatever else the game has something to say about.
    scenes: dict[Entry, Scene] = Factory(dict[Entry, Scene])
