"""What a play-test is to do, as data that can be sent to any worker."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from ...dsl.ir.rules import Component, Rules
from ...interpreter.game import Setup
from ...interpreter.queries import stable_hash
from ...native.engine import Knowledge
from .bots.luck import mixed

LONGEST_GAME = 2_000
# A rate is compared with a draw below this.
RATE_SCALE = 2**53


class Key(NamedTuple):
    """Two components may share a name if their kinds differ."""

    kind: str
    name: str


def key_of(component: Component) -> Key:
    return Key(component.kind, component.name)


class Way(StrEnum):
    """How the components of a kind come into a game, which decides how they are measured."""

    # A player takes one with a move.
    CHOSEN = "chosen"
    # The rules hand one to a player.
    GIVEN = "given"
    # It lies on the table for all.
    SHARED = "shared"


class Taking(NamedTuple):
    """An argument of an action, which names a piece that the move gives to the player."""

    kind: str
    action: str
    position: int


class Focus(NamedTuple):
    """Deals that do not bring this out within so many decisions are passed over."""

    key: Key
    dealt_by: int


@frozen
class Plan:
    rules: Rules
    # Its seed is the play-test's, from which each game gets its own.
    setup: Setup
    # They change seats from game to game.
    bots: tuple[str, ...] = ("random",)
    # With 0, each bot has its usual one.
    budget: int = 0
    # The decisions after which a game counts as stuck.
    limit: int = LONGEST_GAME
    ways: Mapping[str, Way] = Factory(dict[str, Way])
    takings: frozenset[Taking] = frozenset()
    # For each component, the share of its chances at which a pair of reruns is played.
    rates: Mapping[Key, float] = Factory(dict[Key, float])
    # Those that leave clues, each with the share of its pairs that are rerun for each of its rules.
    studied: Mapping[Key, float] = Factory(dict[Key, float])
    # Each game draws one of these. With None, any deal will do.
    foci: tuple[Focus | None, ...] = (None,)
    # Whether it is an error, or only a pity, if deal after deal does not bring the focus out.
    insists: bool = True
    # What the expert has learnt, if it plays.
    knowledge: Knowledge | None = None
    # This bears on nothing but how long it takes.
    is_compiled: bool = False

    @property
    def luck(self) -> int:
        return stable_hash(self.setup.seed)

    def focus(self, number: int) -> Focus | None:
        return self.foci[mixed(self.luck, number) % len(self.foci)]

    def at_random(self) -> "Plan":
        """The same deals, with any legal moves and no reruns."""
        return evolve(self, bots=("random",), knowledge=None, rates={}, studied={})

    def seating(self, number: int) -> list[str]:
        """The bot in each seat of a game."""
        seats = range(self.setup.players)
        return [self.bots[(seat + number - 1) % len(self.bots)] for seat in seats]


def naming_settings(rules: Rules) -> list[str]:
    return [name for name, setting in rules.settings.items() if setting.type.base == "name"]
