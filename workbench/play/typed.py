"""The move that a typed line means, as a scenario would read it."""

import re
from collections.abc import Iterable
from typing import Any

from ...dsl.diagnostics import LudexError, suggestion
from ...dsl.format.unparse import quoted
from ...dsl.ir.rules import Action, Rules
from ...dsl.ir.scenario import Named
from ...dsl.ir.types import Player
from ...dsl.translation import ENGLISH, Language
from ...interpreter.errors import IllegalMove, refusal
from ...interpreter.game import Game, Move
from ...interpreter.queries import Piece
from .hindrances import hindrances_in
from .previews import Previews
from .redact import is_blind, redacted

_NUMBER = r"-?[0-9]{1,9}"
_WORD = re.compile(
    rf'"(?P<name>(?:[^"\\]|\\.)*)"|\((?P<cell> *{_NUMBER}(?: *, *{_NUMBER})+ *)\)'
    rf"|(?P<number>{_NUMBER})(?!\S)|(?P<word>\S+)"
)


def typed_move(
    game: Game,
    viewer: Player,
    line: str,
    commands: Iterable[str] = (),
    help: str = "",
    language: Language = ENGLISH,
) -> Move:
    """Raises the reason why there is none. A slip may also be for one of the `commands`."""
    moves = game.position.moves
    offered = dict.fromkeys(group.name for group in moves.groups) if moves else ()
    actions = {rule.name for rule in game.rules.all_rules() if isinstance(rule, Action)}
    spelt = _spelt(line, game.rules, [*actions, *offered, *map(str, game.position.players)])
    action, *words = _words_of(spelt) or [""]
    if moves and is_blind(game.position, viewer, moves.pieces()):
        if move := _without_probing(game, viewer, action, words):
            return move
    elif action in {*actions, *offered}:
        try:
            return game.move(action, *words)
        except LudexError as error:
            said = [word.name if isinstance(word, Named) else str(word) for word in words]
            if why := _hindrance(game, viewer, action, said, language):
                raise refusal(why.removesuffix(".")) from None
            raise redacted(_without_formulas(error), game.now, viewer, said) from None
    advice = suggestion(line.partition(" ")[0], [*offered, *commands], help)
    raise refusal("that is not one of your moves", advice)


def _without_formulas(error: LudexError) -> LudexError:
    """A refusal quotes the rules for whoever writes a scenario, which is no help to a player."""
    if not (isinstance(error, IllegalMove) and error.reasons and error.reasons[0].rule):
        return error
    first, *others = error.reasons
    said, is_no_option, _ = first.text.partition(" is not among `")
    if is_no_option:
        return refusal(f"{said} is not among the options", *others)
    return refusal("the rules do not allow that move now")


def _hindrance(
    game: Game, viewer: Player, action: str, names: list[str], language: Language
) -> str | None:
    """What bars one of the named pieces from the action, wherever it lies."""
    s = game.position
    groups = [x for x in s.moves.groups if x.name == action] if s.moves else []
    picks = (pick for group in groups for options in group.options for pick in options)
    lacking = set(names) - {s.name_of(pick) for pick in picks if isinstance(pick, Piece)}
    found = hindrances_in(Previews(s, viewer).worlds, viewer, language) if s.moves else ()
    texts = (x.text for x in found if x.action == action and s.name_of(x.piece) in lacking)
    return next(texts, None)


def _without_probing(game: Game, viewer: Player, action: str, words: list[Any]) -> Move | None:
    """A hidden piece goes only by its place. A right guess at its name fails like a wrong one."""
    try:
        move = game.move(action, *words)
    except LudexError:
        return None
    named = (x for x, word in zip(move.arguments, words, strict=True) if type(word) in (str, Named))
    return None if is_blind(game.position, viewer, named) else move


def _spelt(line: str, rules: Rules, more_words: Iterable[str]) -> str:
    """The line with its names as the rules write them: a player may leave out case and quotes."""
    words = {word.casefold(): word for word in (*rules.vocabulary.words, *more_words)}
    names = {_loosely(each.name): quoted(each.name) for each in rules.components}
    longest = max((name.count(" ") + 1 for name in names), default=1)
    parts, spelt = [match[0] for match in _WORD.finditer(line)], list[str]()
    exact = {*words.values(), *(quoted(each.name) for each in rules.components)}
    while parts:
        runs = range(min(longest, len(parts)), 1, -1) if spelt and parts[0][0] != '"' else ()
        length = next((n for n in runs if _loosely(" ".join(parts[:n])) in names), 1)
        typed, parts = " ".join(parts[:length]), parts[length:]
        if typed not in exact and not re.fullmatch(_NUMBER, typed):
            typed = words.get(typed.casefold()) or names.get(_loosely(typed), typed)
        spelt.append(typed)
    return " ".join(spelt)


def _loosely(name: str) -> str:
    return " ".join(name.strip('"').casefold().split())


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
