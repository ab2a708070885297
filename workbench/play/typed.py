"""The move that a typed line means, as a scenario would read it."""

import re
from collections.abc import Iterable
from typing import Any

from ...dsl.diagnostics import LudexError, suggestion
from ...dsl.ir.rules import Action
from ...dsl.ir.scenario import Named
from ...dsl.ir.types import Player
from ...interpreter.errors import refusal
from ...interpreter.game import Game, Move
from .redact import is_blind, redacted

_NUMBER = r"-?[0-9]{1,9}"
_WORD = re.compile(
    rf'"(?P<name>(?:[^"\\]|\\.)*)"|\((?P<cell> *{_NUMBER}(?: *, *{_NUMBER})+ *)\)'
    rf"|(?P<number>{_NUMBER})(?!\S)|(?P<word>\S+)"
)


def typed_move(
    game: Game, viewer: Player, line: str, commands: Iterable[str] = (), help: str = ""
) -> Move:
    """Raises the reason why there is none. A slip may also be for one of the `commands`."""
    action, *words = _words_of(line) or [""]
    moves = game.position.moves
    offered = dict.fromkeys(group.name for group in moves.groups) if moves else ()
    actions = {rule.name for rule in game.rules.all_rules() if isinstance(rule, Action)}
    if action not in {*actions, *offered} or is_blind(game.position, viewer):
        advice = suggestion(line.partition(" ")[0], [*offered, *commands], help)
        raise refusal("that is not one of your moves", advice)
    try:
        return game.move(action, *words)
    except LudexError as error:
        said = [word.name if isinstance(word, Named) else str(word) for word in words]
        raise redacted(error, game.now, viewer, said) from None


def _words_of(line: str) -> list[Any]:
    """A line as the action and arguments that `Game.move` takes."""
    words: list[Any] = []
    for match in _WORD.finditer(line):
        word: Any = match["word"]
        if match["name"] is not None:
            word = Named(re.sub(r"\\(.)", r"\1", match["name"]))
        elif match["cell"]:
            word = tuple(map(int, match["cell"].split(",")))
        elif match["number"]:
            word = int(match["number"])
        if words[-1:] == ["at"] and words[1:] and isinstance(words[-2], Named):
            words[-2:] = [Named(words[-2].name, word if isinstance(word, int | tuple) else 0)]  # pyright: ignore
        else:
            words.append(word)
    return words
