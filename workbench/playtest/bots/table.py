"""The bots as opponents at a table, and as the source of hints."""

import os
import sys
import threading
from collections.abc import Callable
from functools import lru_cache, partial, update_wrapper
from random import Random

from ....dsl.ir.rules import Rules
from ....interpreter.game import Game, Move, Setup
from ....native.build import compilers
from .compiled import Thinker, thinker_for
from .learning import knowledge_at_the_table
from .luck import Luck
from .policies import BUDGET, POLICIES, greedy

# A tenth of a second or so, which nobody minds waiting for.
_EXPERTS_BUDGET = 10_000
# Set while somebody waits for the expert to be compiled and taught.
STUDYING = threading.Event()


def usual_bot() -> str:
    return "expert" if any(compilers()) else "greedy"


def _move(name: str, game: Game, rng: Random) -> Move:
    luck, moves = rng.getrandbits(64), game.legal_moves()
    if name == "expert":
        thinker = _experts_thinker(game.rules, game.setup.players)
        move = thinker.move(game, moves, name, _EXPERTS_BUDGET, luck)
        return move or greedy(game, moves, Luck(luck))
    # `search` makes the same move on either engine, so it does not wait for the compiler. The
    # others think too little to repay compiling.
    move = (
        thinker_for(game.rules).move(game, moves, name, BUDGET, luck) if name == "search" else None
    )
    return move or POLICIES[name](game, moves, Luck(luck))


@lru_cache(maxsize=2)
def _experts_thinker(rules: Rules, players: int) -> Thinker:
    setup = Setup(players, 0, {}, {})
    thinker = Thinker(rules, partial(knowledge_at_the_table, rules, setup, os.cpu_count() or 1))
    if not thinker.is_ready_within(1):
        print("The expert is studying these rules, once...", file=sys.stderr, flush=True)
        STUDYING.set()
    try:
        failure = thinker.ready().failure
    finally:
        STUDYING.clear()
    if failure:
        print(f"The greedy bot plays for the expert, which cannot: {failure}.", file=sys.stderr)
    return thinker


BOTS: dict[str, Callable[[Game, Random], Move]] = {
    name: update_wrapper(partial(_move, name), bot, ["__doc__"]) for name, bot in POLICIES.items()
}
