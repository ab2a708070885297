"""Has the compiled engine think for a bot, in a game that the interpreter plays."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

from ....dsl.ir.rules import Rules
from ....interpreter.game import Game, Move
from ....native.engine import CannotCompile, Fault, Knowledge, Machine, TooLarge, engine_of


class Thinker:
    """Gets ready in the background. With no `knowledge`, it cannot think for the expert."""

    def __init__(self, rules: Rules, knowledge: Callable[[], Knowledge] | None = None) -> None:
        self._machine: Machine | None = None
        # Once it is ready: why it cannot think at all, if it cannot.
        self.failure: str | None = None
        self._lock = threading.Lock()
        self._preparing = threading.Thread(target=self._prepare, args=(rules, knowledge))
        self._preparing.daemon = True
        self._preparing.start()

    def _prepare(self, rules: Rules, knowledge: Callable[[], Knowledge] | None) -> None:
        try:
            machine = engine_of(rules).machine()
            if knowledge:
                machine.teach(knowledge())
            self._machine = machine
        except (CannotCompile, TooLarge) as error:
            self.failure = str(error).partition("\n")[0]

    def is_ready_within(self, seconds: float) -> bool:
        self._preparing.join(seconds)
        return not self._preparing.is_alive()

    def ready(self) -> "Thinker":
        # A little at a time, since a wait with no timeout is deaf to Ctrl-C on Windows.
        while not self.is_ready_within(0.1):
            pass
        return self

    def move(
        self, game: Game, moves: Sequence[Move], bot: str, budget: int, luck: int
    ) -> Move | None:
        """One of these. None if it is not ready, or if the position is too much for it."""
        legal = game.legal_moves()
        among = sorted(map(legal.index, moves)) if len(moves) < len(legal) else []
        with self._lock, suppress(Fault):
            if self._machine:
                self._machine.hand_over(game.position)
                return legal[self._machine.choose(bot, budget, luck, among)]
        return None


@lru_cache(maxsize=8)
def thinker_for(rules: Rules, knowledge: Knowledge | None = None) -> Thinker:
    return Thinker(rules, knowledge and (lambda: knowledge))
