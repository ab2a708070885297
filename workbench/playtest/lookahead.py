"""Tries moves out. Every state here is one that a player has imagined, never the real game."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ...dsl.types import Player
from ...interpreter import machine
from ...interpreter.errors import Fault
from ...interpreter.moves import Move
from ...interpreter.state import State
from ...interpreter.views import stacked

# Far beyond any estimate, since the language's numbers stop at a thousand million.
_WIN = 1e10
_BROKEN = -10 * _WIN
# A move may ask for further choices, and those for more. Past this many, it is left unfinished.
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


class Attempt(NamedTuple):
    move: Move
    worth: float
    # None if the move made a rule go wrong.
    after: State | None


class Lookahead:
    """Counts its steps, each one move played, so that a budget means the same on any machine."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.steps = 0
        self._follow_up: Move | None = None

    def ranked(self, s: State, moves: Sequence[Move], most: int) -> list[Attempt]:
        """At most so many of the moves, best first."""
        tried = [self.attempt(s, move) for move in self._some(moves, most)]
        return sorted(tried, key=lambda attempt: -attempt.worth)

    def attempt(self, s: State, move: Move, follow_ups: int = _FOLLOW_UPS) -> Attempt:
        assert s.moves is not None
        player, after = s.moves.player, s.copy()
        self.steps += 1
        try:
            machine.answer(after, move)
            moves = after.moves
            if (
                follow_ups
                and moves is not None
                and moves.player == player
                and _depth(after) > _depth(s)
            ):
                return self._finish(after, moves, follow_ups - 1)._replace(move=move)
            return Attempt(move, standing(after, player), after)
        except (Fault, RecursionError):
            return Attempt(move, _BROKEN, None)

    def _finish(self, s: State, moves: Sequence[Move], follow_ups: int) -> Attempt:
        """Makes a choice that a move has led to. The last best answer usually serves again."""
        if self._follow_up is not None and self._follow_up in moves:
            return self.attempt(s, self._follow_up, follow_ups)
        tried = [self.attempt(s, move, follow_ups) for move in self._some(moves, 4**follow_ups)]
        best = max(tried, key=lambda attempt: attempt.worth)
        self._follow_up = best.move
        return best

    def _some(self, moves: Sequence[Move], most: int) -> list[Move]:
        """In a random order, which settles ties."""
        return [moves[n] for n in self.rng.sample(range(len(moves)), min(most, len(moves)))]

    def rollout(self, s: State | None, player: Player, turns: int, width: int) -> float:
        """The player's standing once all have played on greedily, each trying `width` moves."""
        for _ in range(turns):
            if s is None or s.moves is None:
                break
            self._follow_up = None
            s = self.ranked(s, s.moves, width)[0].after
        try:
            return _BROKEN if s is None else standing(s, player)
        except (Fault, RecursionError):
            return _BROKEN


def _depth(s: State) -> int:
    return sum(1 for _ in stacked(s.stack))
