"""Tries moves out. Every game here is one that a player has imagined, never the real game."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from ....dsl.ir.types import Player
from ....interpreter.errors import PlayError
from ....interpreter.game import Game, Move
from ....interpreter.queries import Group, Moves, Piece, Position
from .luck import Luck

# Far beyond any estimate, since the language's numbers stop at a thousand million.
_WIN = 1e10
_BROKEN = -10 * _WIN
# A move may ask for further choices, and those for more. Past this many, it is left unfinished.
_FOLLOW_UPS = 3
# In a rollout: how many ideas are tried at each turn, and in how many ways each.
_KNOWN_IDEAS, _WAYS = 3, 8
_NEW_IDEAS, _NEW_WAYS = 16, 3

T = TypeVar("T")
# A player's move without its details: the action, the piece that offers it, the first argument.
Idea = tuple[Player, str, Piece | None, Any]


def standing(s: Position, player: Player) -> float:
    """How far a player is ahead of the others, by the game's estimate or else by its score."""
    rules, over = s.rules, s.over
    each = s.for_each_player(rules.score if over else rules.estimate or rules.score)
    mine = each[player - 1]
    lead = mine - (sum(each) - mine) / max(1, len(each) - 1)
    if over and s.winners and len(s.players) > 1:
        return lead + (_WIN / len(s.winners) if player in s.winners else -_WIN)
    return lead


class Attempt(NamedTuple):
    move: Move
    worth: float
    # None if the move made a rule go wrong.
    after: Game | None


class Lookahead:
    """Counts its steps, each one move played, so that a budget means the same on any machine."""

    def __init__(self, luck: Luck) -> None:
        self.luck = luck
        self.steps = 0
        self._follow_up: Move | None = None
        self._gains: dict[Idea, float] = {}

    def ranked(self, game: Game, moves: Sequence[Move], most: int) -> list[Attempt]:
        """At most so many of the moves, best first."""
        tried = [self.attempt(game, move) for move in self._some(moves, most)]
        return sorted(tried, key=lambda attempt: -attempt.worth)

    def attempt(self, game: Game, move: Move, follow_ups: int = _FOLLOW_UPS) -> Attempt:
        player, after = game.player, game.copy()
        assert player is not None
        self.steps += 1
        try:
            after.play(move)
            asks_again = follow_ups and after.player == player
            if asks_again and len(after.position.calls) > len(game.position.calls):
                return self._finish(after, follow_ups - 1)._replace(move=move)
            return Attempt(move, standing(after.position, player), after)
        except PlayError:
            return Attempt(move, _BROKEN, None)

    def _finish(self, game: Game, follow_ups: int) -> Attempt:
        """Makes a choice that a move has led to. The last best answer usually serves again."""
        moves = game.legal_moves()
        if self._follow_up is not None and self._follow_up in moves:
            return self.attempt(game, self._follow_up, follow_ups)
        tried = [self.attempt(game, move, follow_ups) for move in self._some(moves, 4**follow_ups)]
        best = max(tried, key=lambda attempt: attempt.worth)
        self._follow_up = best.move
        return best

    def _some(self, items: Sequence[T], most: int) -> list[T]:
        """In a random order, which settles ties."""
        return self.luck.sample(items, min(most, len(items)))

    def rollout(self, game: Game | None, player: Player, turns: int) -> float:
        """The player's mean standing while all play on greedily for some turns."""
        total = 0.0
        try:
            for _ in range(turns):
                if game is not None and (moves := game.position.moves):
                    game = self._quick_turn(game, moves).after
                total += _BROKEN if game is None else standing(game.position, player)
        except PlayError:
            return _BROKEN
        return total / turns

    def _quick_turn(self, game: Game, moves: Moves) -> Attempt:
        """What was good a moment ago is likely good still, so only that and the new are tried."""
        ideas: dict[Idea, list[Group]] = {}
        for group in moves.groups:
            for first in group.options[0] if group.options else [None]:
                ideas.setdefault((moves.player, group.name, group.piece, first), []).append(group)
        known = sorted((i for i in ideas if i in self._gains), key=lambda i: -self._gains[i])
        new = self._some([idea for idea in ideas if idea not in self._gains], _NEW_IDEAS)
        self._follow_up = None
        tried = [
            self.attempt(game, move)
            for idea in (*known[:_KNOWN_IDEAS], *new)
            for move in self._some(_ways(idea, ideas[idea]), _WAYS if idea in known else _NEW_WAYS)
        ]
        self.remember(game.position, tried)
        return max(tried, key=lambda attempt: attempt.worth)

    def remember(self, s: Position, tried: Sequence[Attempt]) -> None:
        assert s.moves is not None
        player = s.moves.player
        before = standing(s, player)
        for attempt in sorted(tried, key=lambda attempt: attempt.worth):
            self._gains[idea_of(player, attempt.move)] = attempt.worth - before


def idea_of(player: Player, move: Move) -> Idea:
    return player, move.action, move.piece, move.arguments[0] if move.arguments else None


def _ways(idea: Idea, groups: Sequence[Group]) -> Sequence[Move]:
    player, action, piece, first = idea
    if not groups[0].options:
        return [Move(action, (), piece)]
    return Moves(player, [g._replace(options=((first,), *g.options[1:])) for g in groups])
