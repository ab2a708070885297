"""Tries moves out. Every state here is one that a player has imagined, never the real game."""

from collections.abc import Sequence
from random import Random

from ...dsl.types import Player
from ...interpreter import machine
from ...interpreter.errors import Fault
from ...interpreter.moves import Move
from ...interpreter.state import State
from ...interpreter.views import stacked

# Far beyond any estimate, since the language's numbers stop at a thousand million.
_WIN = 1e10
_BROKEN = -10 * _WIN
# A move may ask for further choices, and those for more. Past this many, it is judged unfinished.
_FOLLOW_UPS = 3


def standing(s: State, player: Player) -> float:
    """How far a player is ahead of the others, by the game's estimate or else by its score."""
    over = s.stack is None
    judge = s.program.score if over else s.program.estimate or s.program.score
    lead = 0.0
    if judge:
        each = [judge(s, None, other) for other in s.players]
        mine = each[player - 1]
        lead = mine - (sum(each) - mine) / max(1, len(each) - 1)
    if over and s.winners and len(s.players) > 1:
        return lead + (_WIN / len(s.winners) if player in s.winners else -_WIN)
    return lead


class Lookahead:
    """Counts its steps, each one move played, so that a budget means the same on any machine."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.steps = 0
        self._follow_up: Move | None = None

    def ranked(self, s: State, most: int) -> list[tuple[float, Move, State | None]]:
        """At most so many of the legal moves, best first, each with its worth and where it leads."""
        assert s.moves is not None
        numbers = self.rng.sample(range(len(s.moves)), min(most, len(s.moves)))
        tried = [self.attempt(s, s.moves[number]) for number in numbers]
        return sorted(tried, key=lambda each: -each[0])

    def attempt(
        self, s: State, move: Move, follow_ups: int = _FOLLOW_UPS
    ) -> tuple[float, Move, State | None]:
        """A move that makes a rule go wrong is worth least, and leads nowhere."""
        assert s.moves is not None
        player, after = s.moves.player, s.copy()
        self.steps += 1
        try:
            machine.answer(after, move)
            moves = after.moves
            if follow_ups and moves and moves.player == player and _depth(after) > _depth(s):
                worth, _, finished = self._finish(after, moves, follow_ups - 1)
                return worth, move, finished
            return standing(after, player), move, after
        except (Fault, RecursionError):
            return _BROKEN, move, None

    def _finish(
        self, s: State, moves: Sequence[Move], follow_ups: int
    ) -> tuple[float, Move, State | None]:
        """Makes a choice that a move has led to. The last best answer usually serves again."""
        if self._follow_up is not None and self._follow_up in moves:
            return self.attempt(s, self._follow_up, follow_ups)
        some = self.rng.sample(range(len(moves)), min(len(moves), 12 if follow_ups else 3))
        best = max((self.attempt(s, moves[n], follow_ups) for n in some), key=lambda each: each[0])
        self._follow_up = best[1]
        return best

    def rollout(self, s: State | None, player: Player, turns: int, width: int) -> float:
        """The player's standing once all have played on greedily, each trying `width` moves."""
        for _ in range(turns):
            if s is None or s.moves is None:
                break
            self._follow_up = None
            s = self.ranked(s, width)[0][2]
        try:
            return _BROKEN if s is None else standing(s, player)
        except (Fault, RecursionError):
            return _BROKEN


def _depth(s: State) -> int:
    return sum(1 for _ in stacked(s.stack))
