"""Has the compiled engine think for a bot at the table. The move is the same, only sooner."""

import threading
from contextlib import suppress
from functools import lru_cache

from ....dsl.ir.rules import Rules
from ....interpreter.game import Game, Move
from ....native.engine import CannotCompile, Fault, Machine, TooLarge, engine_of


class _Thinker:
    """Nobody is kept waiting for the compiler: until it is done, the interpreter thinks."""

    def __init__(self, rules: Rules) -> None:
        self._machine: Machine | None = None
        self._lock = threading.Lock()
        threading.Thread(target=self._prepare, args=(rules,), daemon=True).start()

    def _prepare(self, rules: Rules) -> None:
        with suppress(CannotCompile, TooLarge):
            self._machine = engine_of(rules).machine()

    def move(self, game: Game, bot: str, budget: int, luck: int) -> Move | None:
        with self._lock, suppress(Fault):
            if self._machine:
                self._machine.hand_over(game.position)
                return game.legal_moves()[self._machine.choose(bot, budget, luck)]
        return None


_thinker_for = lru_cache(maxsize=2)(_Thinker)


def compiled_move(game: Game, bot: str, budget: int, luck: int) -> Move | None:
    """None if the interpreter must find it."""
    return _thinker_for(game.rules).move(game, bot, budget, luck)
