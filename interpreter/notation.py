"""Finds the move that some words mean, or says why there is none."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..dsl.diagnostics import Diagnostic, either
from ..dsl.format.unparse import quoted
from ..dsl.ir import nodes as c
from ..dsl.ir.nodes import OWNER, SELF
from ..dsl.ir.scenario import CHOOSE, Named
from .actions import Action
from .errors import IllegalMove, UnclearMove
from .instructions import Ask
from .model.pieces import Piece
from .model.state import State
from .moves import Move, on_offer, text_of
from .queries import Bindings, evaluate, why_not
from .staging import was_put

_MOST_OPTIONS_SHOWN = 24


def find_move(s: State, action: str, words: Sequence[Any]) -> Move:
    """A name means the piece that was put by hand, else the one that makes a legal move."""
    legal = s.moves
    if legal is None or s.stack is None:
        raise refusal("the game is over" if s.stack is None else "the game is not at a decision")
    ask = s.stack.routine.instructions[s.stack.position]
    assert isinstance(ask, Ask)
    offers = [
        (a, piece) for a, piece in on_offer(s, ask.menu, legal.player) if a.rule.name == action
    ]
    reasons: list[str] = []
    if ask.options is not None and action == CHOOSE and len(words) == 1:
        options = [move.arguments[0] for move in legal]
        meant = [Move(CHOOSE, (option,)) for option in _meant(s, words[0], options)]
        reasons.append(_not_among(s, words[0], "the options", options))
    elif offers:
        meant = [
            move
            for offer, piece in offers
            for move in _readings(s, offer, words, {SELF: piece, OWNER: legal.player}, reasons)
        ]
    else:
        names = list(dict.fromkeys(group.name for group in legal.groups))
        raise refusal(f"{legal.player} cannot {action} now", f"{legal.player} can {either(names)}")
    return _the_one(s, [move for move in meant if move in legal], reasons)


def refusal(message: str, help: str | None = None) -> IllegalMove:
    return IllegalMove(Diagnostic("illegal-move", message, None, help))


def _the_one(s: State, moves: list[Move], reasons: list[str]) -> Move:
    assert s.moves is not None
    if not moves:
        message, _, help = reasons[0].partition("\n")
        raise refusal(message, help or None)
    # Copies in a pile are alike; those in a row or on a map differ by where they lie.
    different = {
        tuple(_identity(s, argument) for argument in move.arguments): move for move in moves[::-1]
    }
    if len(different) > 1:
        texts = [text_of(s, move, s.moves) for move in moves]
        help = f"write {either(texts)}"
        raise UnclearMove(Diagnostic("unclear-move", "this could mean several moves", None, help))
    return moves[0]


def _identity(s: State, argument: Any) -> object:
    if not isinstance(argument, Piece):
        return repr(argument)
    spot = s.spots[argument]
    return (spot.face, spot.area) if s.program.areas[spot.area].shape == "pile" else argument


def _readings(
    s: State, action: Action, words: Sequence[Any], bindings: Bindings, reasons: list[str]
) -> Iterator[Move]:
    """Each way to read the words as the action's arguments. Adds why each fails to `reasons`."""
    rule, known = action.rule, len(bindings) - 2
    if len(words) != len(rule.choices):
        usage = " ".join([rule.name, *(choice.variable.name.upper() for choice in rule.choices)])
        reasons.append(f"{rule.name} is given the wrong number of things\nwrite {usage}")
    elif known < len(rule.choices):
        choice = rule.choices[known]
        options = evaluate(s, choice.source, bindings)
        meant = _meant(s, words[known], options)
        if not meant:
            reasons.append(_not_among(s, words[known], f"`{choice.source.span.text}`", options))
        for option in meant:
            yield from _readings(s, action, words, {**bindings, choice.variable: option}, reasons)
    elif action.is_spent(s, bindings[SELF], bindings[OWNER]):
        reasons.append(f"{rule.name} can be taken only once per {rule.once}")
    elif failed := next((need for need in rule.needs if not evaluate(s, need, bindings)), None):
        reasons.append(_unmet(s, rule.name, failed, bindings))
    else:
        yield Move(rule.name, tuple(bindings.values())[2:], bindings[SELF])


def _unmet(s: State, action: str, need: c.Expression, bindings: Bindings) -> str:
    return "\n".join([f"{action} needs `{need.span.text}`", *why_not(s, need, bindings)])


def _meant(s: State, word: Any, options: Sequence[Any]) -> list[Any]:
    found = [option for option in options if _means(s, word, option)]
    return [o for o in found if isinstance(o, Piece) and was_put(s, o)] or found


def _means(s: State, word: Any, option: Any) -> bool:
    if isinstance(word, str) and isinstance(option, Piece):
        word = Named(word)
    if isinstance(word, Named):
        if not isinstance(option, Piece):
            return option == word.name
        return s.name_of(option) == word.name and word.place in (None, s.place_of(option))
    if isinstance(option, Piece) and not isinstance(word, Piece):
        area = s.spots[option].area
        has_places = s.program.areas[area].shape != "pile" and type(word) in (int, tuple)
        return has_places and s.boards[area].at(word) is option
    return word == option or (isinstance(word, str) and word == s.show(option))


def _not_among(s: State, word: Any, source: str, options: Sequence[Any]) -> str:
    if isinstance(word, Named):
        said = quoted(word.name) + ("" if word.place is None else f" at {s.show(word.place)}")
    else:
        said = s.show(word)
    shown = ", ".join(map(s.show, options[:_MOST_OPTIONS_SHOWN]))
    more = " and more" if len(options) > _MOST_OPTIONS_SHOWN else ""
    return f"{said} is not among {source}\n" + (
        f"there are: {shown}{more}" if shown else "there are none"
    )
