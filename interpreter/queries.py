"""Says why a condition does not hold, with the values on both sides."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from ..dsl.ir import nodes as c
from ..dsl.ir.nodes import OWNER, SELF, Variable
from . import functions
from .compiler import formula
from .model import trace
from .model.state import State
from .nodes import Adjusted, Bind, Remembered

Bindings = Mapping[Variable, Any]
# Programs ask the same few questions after every move.
_formula = lru_cache(maxsize=256)(formula)


def evaluate(s: State, expression: c.Expression, bindings: Bindings) -> Any:
    others = {v: value for v, value in bindings.items() if v not in (SELF, OWNER)}
    work_out = _formula(s.program, expression, *others)
    return work_out(s, bindings.get(SELF), bindings.get(OWNER, s.players[0]), *others.values())


def why_not(s: State, condition: c.Expression, bindings: Bindings) -> Iterator[str]:
    """Lines about a condition that is false."""
    match condition:
        case c.Builtin(name="and" | "or"):
            for side in condition.arguments:
                if not evaluate(s, side, bindings):
                    yield from why_not(s, side, bindings)
        case c.Builtin(name="not", arguments=(c.Builtin() as inner,)):
            yield from _operands(s, inner, bindings)
        case c.Builtin(name="fits"):
            area: int
            piece, area, *cell = (evaluate(s, each, bindings) for each in condition.arguments)
            if isinstance(needs := s.spots[piece].face.component.fields.get("needs"), c.Expression):
                yield f"{s.show(piece)} needs `{needs.span.text}`"
                supposed = functions.suppose_placed(s, piece, area, *cell)
                yield from why_not(
                    supposed, needs, {SELF: piece, OWNER: s.program.areas[area].owner}
                )
        case c.Builtin():
            yield from _operands(s, condition, bindings)
        case c.Value():
            yield from why_not(s, s.program.inline(condition), bindings)
        case Remembered():
            yield from why_not(s, condition.body, bindings)
        case Bind():
            bound = {**bindings, condition.variable: evaluate(s, condition.value, bindings)}
            yield from why_not(s, condition.body, bound)
        case Adjusted() if not evaluate(s, condition.base, bindings):
            yield from why_not(s, condition.base, bindings)
        case Adjusted():
            watched = s.copy()
            log = watched.log = trace.Log()
            evaluate(watched, condition, bindings)
            for cause in log.causes[-1:]:
                who = f'"{cause.title}"' if cause.is_piece else "a rule of the game"
                yield f"{who} forbids it: `{cause.span.text}`"
        case _:
            pass


def _operands(s: State, test: c.Builtin, bindings: Bindings) -> Iterator[str]:
    for operand in test.arguments:
        if not isinstance(operand, c.Constant) and operand.type.base != "zone":
            yield f"{operand.span.text} is {s.show(evaluate(s, operand, bindings))}"
