"""Players that know no game. They look ahead only in games imagined from their own view."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from ....dsl.ir.types import Player
from ....interpreter.game import Game, Move
from .lookahead import Attempt, Idea, Lookahead, idea_of

# Picks one of the given moves, which are some or all of those that the game waits for.
Policy = Callable[[Game, Sequence[Move], Random], Move]

# The moves that `search` may play in its head for one decision, unless it is told otherwise.
BUDGET = 600
# Of more moves than this, `greedy` tries a sample.
_WIDEST = 250
_CANDIDATES = 4
_TURNS_AHEAD = 5


def random(game: Game, moves: Sequence[Move], rng: Random) -> Move:
    """Takes any legal move."""
    # One draw a decision, as for every bot, keeps the two games of a pair in step.
    return moves[int(rng.random() * len(moves))]


def greedy(game: Game, moves: Sequence[Move], rng: Random) -> Move:
    """Takes the move that leaves it best placed right away."""
    assert game.player is not None
    mind = Lookahead(Random(rng.random()))
    if len(moves) == 1:
        return moves[0]
    return mind.ranked(_imagined(game, game.player, mind.rng), moves, _WIDEST)[0].move


def search(game: Game, moves: Sequence[Move], rng: Random, budget: int = BUDGET) -> Move:
    """Plays its most promising moves a few turns on, and takes the one that turns out best."""
    assert game.player is not None
    player, mind = game.player, Lookahead(Random(rng.random()))
    if len(moves) == 1:
        return moves[0]
    world = _imagined(game, player, mind.rng)
    ranked = mind.ranked(world, moves, min(budget, _WIDEST))
    mind.remember(world.position, ranked)
    totals = dict.fromkeys(_varied(player, ranked)[:_CANDIDATES], 0.0)
    while mind.steps < budget and len(totals) > 1:
        # Each candidate meets the same deal and the same luck.
        luck, is_playable = mind.rng.random(), False
        for move in totals:
            after = mind.attempt(world, move).after
            is_playable |= after is not None
            mind.rng.seed(luck)
            totals[move] += mind.rollout(after, player, _TURNS_AHEAD)
        if not is_playable:
            break
        world = _imagined(game, player, mind.rng)
        if len(totals) > 2 and mind.steps > budget / 2:
            totals = dict(sorted(totals.items(), key=lambda each: -each[1])[: len(totals) - 1])
    return max(totals, key=totals.__getitem__)


def _imagined(game: Game, player: Player, rng: Random) -> Game:
    return game.at(game.position.imagined(player, rng))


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
        return choose(game, game.legal_moves(), rng)

    bot.__doc__ = choose.__doc__
    return bot


BOTS = {name: _at_the_table(choose) for name, choose in POLICIES.items()}
