"""Plays a game's history again under changed rules, as far as they allow."""

from collections.abc import Sequence
from typing import Any, cast

from ...dsl.diagnostics import LudexError
from ...dsl.ir.rules import Rules
from ...interpreter import commands
from ...interpreter.game import Game, Move
from ...interpreter.model.pieces import Piece
from ...interpreter.setup import Setup


def replay(rules: Rules, setup: Setup, deeds: Sequence[commands.Deed]) -> tuple[Game, int]:
    """The game after as many deeds as still work, and how many those are.

    Raises LudexError if it cannot even be set up.
    """
    game = Game(rules, setup.players, setup.seed, setup.settings, deals=setup.deals, record=True)
    for done, deed in enumerate(deeds):
        try:
            if not _redo(game, deed):
                return game, done
        except LudexError:
            return game, done
    return game, len(deeds)


def _redo(game: Game, deed: commands.Deed) -> bool:
    if isinstance(deed, commands.Resume):
        game.resume()
    elif not isinstance(deed, commands.Play):
        game.apply(deed)
    elif move := _same_move(game, deed.move):
        game.play(move)
    else:
        return False
    return True


def _same_move(game: Game, old: Move) -> Move | None:
    wanted = _identity(old)
    return next((move for move in game.legal_moves() if _identity(move) == wanted), None)


def _identity(value: Any) -> object:
    """What stays the same when the rules are loaded again: a piece does not, but its name does."""
    if isinstance(value, Piece):
        return value.face.component.kind, value.name, value.copy
    if isinstance(value, list | tuple | range):
        return tuple(map(_identity, cast(Sequence[Any], value)))
    return value
