"""Why a piece that an action is about cannot be taken for it just now."""

from collections.abc import Iterator

from ...dsl.english.inflect import spaced
from ...dsl.ir import nodes as c
from ...dsl.ir.types import Player
from ...interpreter.instructions import Ask
from ...interpreter.model.pieces import Piece
from ...interpreter.model.state import State
from ...interpreter.moves import on_offer
from ...interpreter.queries import evaluate, why_not
from .redact import sees


def hindrances(s: State, viewer: Player) -> Iterator[tuple[Piece, str]]:
    """For each action's first piece, the first `needs` that fails whatever else is picked."""
    assert s.stack is not None
    ask = s.stack.routine.instructions[s.stack.position]
    assert isinstance(ask, Ask)
    for action, offerer in on_offer(s, ask.menu, viewer):
        rule, bindings = action.rule, {c.SELF: offerer, c.OWNER: viewer}
        if not rule.choices or rule.choices[0].variable.type.base != "piece":
            continue
        first, *later = (choice.variable for choice in rule.choices)
        needs = [need for need in rule.needs if c.variables(need).isdisjoint(later)]
        for piece in evaluate(s, rule.choices[0].source, bindings):
            bound = {**bindings, first: piece}
            failed = (need for need in needs if not evaluate(s, need, bound))
            if piece and sees(s, viewer, piece) and (need := next(failed, None)):
                why = ", ".join(why_not(s, need, bound))
                text = f"{spaced(rule.name).capitalize()} needs {need.span.text}"
                yield piece, f"{text}, but {why}." if why else f"{text}."
