"""What some games of a play-test came to, in the same whole numbers from either engine."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from math import lcm
from typing import NamedTuple

from attrs import Factory, define, field, frozen

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic
from .plan import Key

# Wins and leads are counted in parts, so that sharing them among players leaves nothing over.
WHOLE = lcm(*range(1, limits.PLAYERS + 1))


@frozen(order=True)
class Trouble:
    number: int
    # `17` for game 17; `17/lantern:Dragon` for its rerun with that component.
    game: str
    seed: int
    code: str
    message: str
    # The whole diagnostic, as a terminal shows it.
    text: str
    # The same, as `ludex check --format json` gives it, with its place in the rules.
    diagnostic: dict[str, object] = field(eq=False, order=False)


class Result(NamedTuple):
    """A game that came to an end."""

    number: int
    seed: int
    length: int
    ending: str
    # A bit for each player.
    winners: int
    automatic: int
    scores: tuple[int, ...]
    # What it is worth to each. If that is not the score, it was won outright.
    results: tuple[int, ...]
    # Those that name a component, as `naming_settings` lists them.
    settings: tuple[str, ...]


class Difference(NamedTuple):
    """A rerun with a component, less that with its blank."""

    number: int
    key: Key
    points: int
    wins: int


class Topic(IntEnum):
    """What a clue is about, and so what its `detail` is. From 1, as in `playtest.c`."""

    # A pair, by the tenth of the game in which it began, from 0.
    STAGE = 1
    # A pair, by a component that the player had, or that was in force, at the end of either rerun.
    COMPANY = 2
    # The real rerun less one without a rule, by the index of that rule.
    RULE = 3
    # The moment at which a bot first took it of its own accord. It has no figures.
    TAKING = 4


class Clue(NamedTuple):
    """Something that helps to say why a component is worth what it is."""

    number: int
    key: Key
    topic: Topic
    detail: int | Key
    points: int = 0
    wins: int = 0


@define
class Outcomes:
    deals: int = 0
    # With the reruns.
    games: int = 0
    decisions: int = 0
    results: list[Result] = Factory(list[Result])
    differences: list[Difference] = Factory(list[Difference])
    clues: list[Clue] = Factory(list[Clue])
    troubles: list[Trouble] = Factory(list[Trouble])
    # In how many games.
    offered: Counter[Key] = Factory(Counter[Key])
    taken: Counter[Key] = Factory(Counter[Key])

    def note(self, number: int, rerun_with: Key | None, seed: int, why: Diagnostic) -> None:
        game = f"{number}/{rerun_with.kind}:{rerun_with.name}" if rerun_with else str(number)
        trouble = Trouble(number, game, seed, why.code, why.message, str(why), why.as_json())
        self.troubles.append(trouble)


def share(winners: int, player: int) -> int:
    """Those who tie share one win."""
    return WHOLE // winners.bit_count() if winners >> player & 1 else 0


def lead(results: Sequence[int], player: int) -> int:
    """A player's result less the mean of the others'. For nobody, the mean of all."""
    if not player:
        return WHOLE // len(results) * sum(results)
    mine = results[player - 1]
    return WHOLE * mine - WHOLE // max(1, len(results) - 1) * (sum(results) - mine)


def bits(players: Sequence[int]) -> int:
    return sum(1 << player for player in set(players) if player)
