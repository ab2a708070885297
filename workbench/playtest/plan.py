"""What a play-test is to do, as data that can be sent to any worker."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from attrs import Factory, frozen

from ...dsl.ir.rules import Component, Rules
from ...interpreter.game import Setup
from .bots.policies import BUDGET

LONGEST_GAME = 2_000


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


@frozen
class Plan:
    rules: Rules
    # Its seed is the play-test's, from which each game gets its own.
    setup: Setup
    # They change seats from game to game.
    bots: tuple[str, ...] = ("random",)
    budget: int = BUDGET
    # The decisions after which a game counts as stuck.
    limit: int = LONGEST_GAME
    ways: Mapping[str, Way] = Factory(dict[str, Way])
    takings: frozenset[Taking] = frozenset()
    # For each component, the share of its chances at which a pair of reruns is played.
    rates: Mapping[Key, float] = Factory(dict[Key, float])
    # Deals that do not bring this out within `dealt_by` decisions are passed over.
    focus: Key | None = None
    dealt_by: int = 0
