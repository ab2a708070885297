"""Finds the move that some words mean, or says why there is none."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..dsl.diagnostics import Diagnostic, either
from ..dsl.format.unparse import quoted
from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir.nodes import OWNER, SELF
from ..dsl.ir.scenario import CHOOSE, Named
from .errors import IllegalMove, Reason, UnclearMove, refusal
from .evaluate.machine import EFFECT, Machine
from .evaluate.moves import on_offer, unchosen
from .model.frames import Asking, Env
from .model.moves import Move, Moves
from .model.pieces import Piece
from .model.state import State
from .notation import show, text_of
from .reasons import why_not

_MOST_OPTIONS_SHOWN = 24


def find_move(m: Machine, name: str, words: Sequence[Any]) -> Move:
    """A name means the piece that was put by hand, else the one that makes a legal move."""
    s, legal = m.state, m.state.moves
    if legal is None:
        raise refusal("the game is not at a decision" if s.stack else "the game is over")
    actions = [(action, piece) for action, piece in actions_on_offer(s) if action.name == name]
    if actions:
        readings = [
            reading
            for action, piece in actions
            for reading in _readings(m, action, words, unchosen(action, piece, legal.player))
        ]
    elif name == CHOOSE and legal.groups[0].action is None and len(words) == 1:
        (options,) = legal.groups[0].options
        readings = [Move(CHOOSE, (option,)) for option in _meant(s, words[0], options)]
        readings = readings or [_not_among(s, words[0], None, options)]
    else:
        names = list(dict.fromkeys(group.name for group in legal.groups))
        reasons = [*_silenced(s, legal, name), f"{legal.player} can {either(names)}"]
        raise refusal(f"{legal.player} cannot {name} now", *reasons)
    if moves := [each for each in readings if isinstance(each, Move) and each in legal]:
        return _the_one(s, moves, legal)
    refusals = (each for each in readings if isinstance(each, IllegalMove))
    # A `needs` that rolls a die may hold now, although it did not when the moves were listed.
    raise next(refusals, refusal(f"{name} is not on offer in that form"))


def actions_on_offer(s: State) -> list[tuple[r.Action, Piece | None]]:
    """Those of the waiting decision, whether or not their `needs` hold."""
    match s.stack[-1:]:
        case [Asking(node=c.ChooseAction(step=step))] if s.moves:
            return on_offer(s, step, s.moves.player)
        case _:
            return []


def _silenced(s: State, legal: Moves, name: str) -> list[str]:
    """A line for each piece in sight that would offer the action, were it not silent."""
    node = asking.node if isinstance(asking := s.stack[-1], Asking) else None
    in_force = s.actions.get(node.step, ()) if isinstance(node, c.ChooseAction) else ()
    lines = (
        f"{show(s, piece)} is silent while it is in `{s.silenced_by(piece)}`"
        for action, piece, owner, _ in in_force
        if action.name == name and (not owner or owner == legal.player)
        if piece and s.silenced_by(piece) and s.sees(legal.player, piece)
    )
    return list(dict.fromkeys(lines))


def _the_one(s: State, moves: list[Move], legal: Moves) -> Move:
    if len({tuple(_identity(s, argument) for argument in move.arguments) for move in moves}) > 1:
        texts = [text_of(s, move, legal) for move in moves[:_MOST_OPTIONS_SHOWN]]
        help = f"write {either(texts)}"
        raise UnclearMove(Diagnostic("unclear-move", "this could mean several moves", None, help))
    return moves[0]


def _identity(s: State, argument: Any) -> object:
    """Copies in a pile are alike; those in a row or on a map differ by where they lie."""
    if not isinstance(argument, Piece) or _has_a_fixed_place(s, argument):
        return argument
    return s.placements[argument].component, s.placements[argument].zone, s.carried.get(argument)


def _has_a_fixed_place(s: State, piece: Piece) -> bool:
    layout = s.layout_of(piece)
    return layout is not None and layout.has_fixed_places


def _readings(
    m: Machine, action: r.Action, words: Sequence[Any], env: Env, chosen: tuple[Any, ...] = ()
) -> Iterator[Move | IllegalMove]:
    """Each way to read the words as the action's arguments: a move, or why that is none."""
    s, name = m.state, action.name
    m.spend(10 * EFFECT, action.span)
    # In the order in which moves are listed, where one `needs` may guard what comes after it.
    needs = m.program.plans[action].needs[len(chosen)]
    if len(words) != len(action.choices):
        usage = " ".join([name, *(choice.variable.name.upper() for choice in action.choices)])
        yield refusal(f"{name} is given the wrong number of things", f"write {usage}")
    elif need := next((need for need in needs if not m.evaluate(need, env)), None):
        yield refusal(Reason(f"{name} needs `{need.span.text}`", need.span), *why_not(m, need, env))
    elif action.once and s.is_used(action.span, action.once, env[SELF], env[OWNER]):
        yield refusal(f"{name} can be taken only once per {action.once}")
    elif len(chosen) < len(words):
        choice, word = action.choices[len(chosen)], words[len(chosen)]
        options = m.evaluate(choice.source, env)
        m.spend(len(options), choice.source.span)
        if not (meant := _meant(s, word, options)):
            yield _not_among(s, word, choice.source, options)
        for option in meant:
            bound = {**env, choice.variable: option}
            yield from _readings(m, action, words, bound, (*chosen, option))
    else:
        yield Move(name, chosen, env[SELF])


def _meant(s: State, word: Any, options: Sequence[Any]) -> list[Any]:
    found = [option for option in options if _means(s, word, option)]
    return [option for option in found if isinstance(option, Piece) and s.was_put(option)] or found


def _means(s: State, word: Any, option: Any) -> bool:
    if not isinstance(option, Piece):
        said = word.name if isinstance(word, Named) else _as_in_play(word)
        return said == option or (isinstance(word, str) and word == show(s, option))
    if isinstance(word, str):
        return s.name_of(option) == word
    if isinstance(word, Named):
        return s.name_of(option) == word.name and word.place in (None, s.place_of(option))
    layout = s.layout_of(option)
    if layout and layout.has_fixed_places and type(word) in (int, tuple):
        return layout.at(word) is option
    return word is option


def _as_in_play(word: Any) -> Any:
    items: Any = word
    return tuple(map(_as_in_play, items)) if isinstance(word, list) else word


def _not_among(
    s: State, word: Any, source: c.Expression | None, options: Sequence[Any]
) -> IllegalMove:
    if isinstance(word, Named):
        said = quoted(word.name) + ("" if word.place is None else f" at {show(s, word.place)}")
    else:
        said = show(s, word)
    among = f"`{source.span.text}`" if source else "the options"
    shown = ", ".join(show(s, option) for option in options[:_MOST_OPTIONS_SHOWN])
    more = " and more" if len(options) > _MOST_OPTIONS_SHOWN else ""
    return refusal(
        Reason(f"{said} is not among {among}", source and source.span),
        f"there are: {shown}{more}" if shown else "there are none",
    )
