"""Players that know no game. They look ahead only in games imagined from their own view."""

from collections.abc import Callable, Sequence
from functools import partial

from ....dsl.diagnostics import Diagnostic
from ....dsl.ir.types import Player
from ....interpreter.errors import SetupError
from ....interpreter.game import Game, Move
from ....native.engine import Knowledge
from .compiled import thinker_for
from .lookahead import Attempt, Idea, Lookahead, idea_of
from .luck import Luck

# Picks one of the given moves, which are some or all of those that the game waits for.
Policy = Callable[[Game, Sequence[Move], Luck], Move]

# The moves that `search` may play in its head for one decision, unless it is told otherwise.
BUDGET = 600
# Of more moves than this, `greedy` tries a sample.
_WIDEST = 250
_CANDIDATES = 4
_TURNS_AHEAD = 5


def random(game: Game, moves: Sequence[Move], luck: Luck) -> Move:
    """Takes any legal move."""
    # One draw a decision, as for every bot, keeps the two games of a pair in step.
    return moves[luck.below(len(moves))]


def greedy(game: Game, moves: Sequence[Move], luck: Luck) -> Move:
    """Takes the move that leaves it best placed right away."""
    assert game.player is not None
    mind = Lookahead(Luck(luck.next()))
    if len(moves) == 1:
        return moves[0]
    return mind.ranked(_imagined(game, game.player, mind.luck), moves, _WIDEST)[0].move


def search(game: Game, moves: Sequence[Move], luck: Luck, budget: int = BUDGET) -> Move:
    """Plays its most promising moves a few turns on, and takes the one that turns out best."""
    assert game.player is not None
    player, mind = game.player, Lookahead(Luck(luck.next()))
    if len(moves) == 1:
        return moves[0]
    world = _imagined(game, player, mind.luck)
    ranked = mind.ranked(world, moves, min(budget, _WIDEST))
    mind.remember(world.position, ranked)
    totals = dict.fromkeys(_varied(player, ranked)[:_CANDIDATES], 0.0)
    while mind.steps < budget and len(totals) > 1:
        # Each candidate meets the same deal and the same luck.
        shared, is_playable = mind.luck.next(), False
        for move in totals:
            after = mind.attempt(world, move).after
            is_playable |= after is not None
            mind.luck = Luck(shared)
            totals[move] += mind.rollout(after, player, _TURNS_AHEAD)
        if not is_playable:
            break
        world = _imagined(game, player, mind.luck)
        if len(totals) > 2 and mind.steps > budget / 2:
            totals = dict(sorted(totals.items(), key=lambda each: -each[1])[: len(totals) - 1])
    return max(totals, key=totals.__getitem__)


def _imagined(game: Game, player: Player, luck: Luck) -> Game:
    return game.at(game.position.imagined(player, luck))


def _varied(player: Player, ranked: Sequence[Attempt]) -> list[Move]:
    """The same piece in its second-best place is a poor second opinion, so such moves go last."""
    firsts: dict[Idea, Move] = {}
    for attempt in ranked:
        firsts.setdefault(idea_of(player, attempt.move), attempt.move)
    return list(dict.fromkeys([*firsts.values(), *(attempt.move for attempt in ranked)]))


def expert(
    game: Game,
    moves: Sequence[Move],
    luck: Luck,
    budget: int = 0,
    knowledge: Knowledge | None = None,
) -> Move:
    """Takes the move after which, by what it has learnt, the game is likely to end best."""
    # It thinks only in machine code, and plays as `greedy` where that cannot follow the game.
    thinker = knowledge and thinker_for(game.rules, knowledge).ready()
    if thinker and thinker.failure:
        # A worker of a cluster may lack a compiler. Its games must not pass for the expert's.
        message = f"the expert bot cannot play on one of the workers, since {thinker.failure}"
        raise SetupError(Diagnostic("bad-setting", message, None, "give each a C compiler"))
    move = thinker and thinker.move(game, moves, "expert", budget, luck.seed)
    if move is None:
        return greedy(game, moves, luck)
    luck.next()
    return move


POLICIES: dict[str, Policy] = {
    "random": random, "greedy": greedy, "search": search, "expert": expert,
}  # fmt: skip


def policy(name: str, budget: int = 0, knowledge: Knowledge | None = None) -> Policy:
    """A budget of 0 is the bot's usual one."""
    if name == "expert":
        return partial(expert, budget=budget, knowledge=knowledge)
    return partial(search, budget=budget or BUDGET) if name == "search" else POLICIES[name]
