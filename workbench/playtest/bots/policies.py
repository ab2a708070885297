"""Players that know no game. They look ahead only in games imagined from their own view."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from ....dsl.ir.types import Player
from ....interpreter.game import Game
from ....interpreter.hidden import imagined
from ....interpreter.model.state import State
from ....interpreter.moves import Move
from .lookahead import Attempt, Idea, Lookahead, idea_of

# Picks one of the given moves, which are some or all of those that the state waits for.
Policy = Callable[[State, Sequence[Move], Random], Move]

# The moves that `search` may play in its head for one decision, unless it is told otherwise.
BUDGET = 600
# Of more moves than this, `greedy` tries a sample.
_WIDEST = 250
_CANDIDATES = 4
_TURNS_AHEAD = 5


def random(s: State, moves: Sequence[Move], rng: Random) -> Move:
    """Takes any legal move."""
    # One draw a decision, as for every bot, keeps the two games of a pair in step.
    return moves[int(rng.random() * len(moves))]


def greedy(s: State, moves: Sequence[Move], rng: Random) -> Move:
    """Takes the move that leaves it best placed right away."""
    assert s.moves is not None
    mind = Lookahead(Random(rng.random()))
    if len(moves) == 1:
        return moves[0]
    return mind.ranked(imagined(s, s.moves.player, mind.rng), moves, _WIDEST)[0].move


def search(s: State, moves: Sequence[Move], rng: Random, budget: int = BUDGET) -> Move:
    """Plays its most promising moves a few turns on, and takes the one that turns out best."""
    assert s.moves is not None
    player, mind = s.moves.player, Lookahead(Random(rng.random()))
    if len(moves) == 1:
        return moves[0]
    world = imagined(s, player, mind.rng)
    ranked = mind.ranked(world, moves, min(budget, _WIDEST))
    mind.remember(world, ranked)
    totals = dict.fromkeys(_varied(player, ranked)[:_CANDIDATES], 0.0)
    while mind.steps < budget and len(totals) > 1:
        # Each candidate meets the same deal and the same luck.
        luck = mind.rng.random()
        for move in totals:
            after = mind.attempt(world, move).after
            mind.rng.seed(luck)
            totals[move] += mind.rollout(after, player, _TURNS_AHEAD)
        world = imagined(s, player, mind.rng)
        if len(totals) > 2 and mind.steps > budget / 2:
            totals = dict(sorted(totals.items(), key=lambda each: -each[1])[: len(totals) - 1])
    return max(totals, key=totals.__getitem__)


def _varied(player: Player, ranked: Sequence[Attempt]) -> list[Move]:
    """The same piece in its second-best place is a poor second opinion, so such moves go last."""
    firsts: dict[Idea, Move] = {}
    for attempt in ranked:
        firsts.setdefault(idea_of(player, attempt.move), attempt.move)
    return list(dict.fromkeys([*firsts.values(), *(attempt.move for attempt in ranked)]))


POLICIES: dict[str, Policy] = {"random": random, "greedy": greedy, "search": search}


def policy(name: str, budget: int = BUDGET) -> Policy:
    return partial(search, budget=budget) if name == "search" else POLICIES[name]


def _at_the_table(choose: Policy) -> Callable[[Game, Random], Move]:
    def bot(game: Game, rng: Random) -> Move:
        return game.look(lambda s: choose(s, game.legal_moves(), rng))

    bot.__doc__ = choose.__doc__
    return bot


BOTS = {name: _at_the_table(choose) for name, choose in POLICIES.items()}
