"""Says why a condition does not hold, with the values on both sides."""

from collections.abc import Iterator

from ..dsl.ir import nodes as c
from ..dsl.ir.nodes import OWNER, SELF
from .errors import Reason
from .evaluate.machine import Machine
from .evaluate.pieces import as_if_placed
from .evaluate.recorder import Tracer
from .model.frames import Env
from .notation import exported, show


def why_not(m: Machine, condition: c.Expression, env: Env) -> Iterator[Reason]:
    """Lines about a condition that is false."""
    match condition:
        case c.Builtin(name="and" | "or"):
            for side in condition.arguments:
                if not m.evaluate(side, env):
                    yield from why_not(m, side, env)
        case c.Builtin(name="not", arguments=(c.Builtin() as inner,)):
            yield from _operands(m, inner, env)
        case c.Builtin(name="fits"):
            yield from _misfit(m, condition, env)
        case c.Builtin():
            yield from _operands(m, condition, env)
        case c.Value():
            yield from _false_value(m, condition, env)
        case _:
            pass


def _operands(m: Machine, test: c.Builtin, env: Env) -> Iterator[Reason]:
    for operand in test.arguments:
        # What a zone holds may be a secret.
        is_contents = isinstance(operand, c.Builtin) and operand.name == "contents"
        if not (isinstance(operand, c.Constant) or operand.type.base == "zone" or is_contents):
            value = exported(m.evaluate(operand, env), operand.type)
            yield Reason(f"{operand.span.text} is {show(m.state, value)}")


def _misfit(m: Machine, fits: c.Builtin, env: Env) -> Iterator[Reason]:
    zone: int
    piece, zone, *cell = (m.evaluate(each, env) for each in fits.arguments)
    needs = m.state.placements[piece].component.fields.get("needs")
    if isinstance(needs, c.Expression):
        yield Reason(f"{show(m.state, piece)} needs `{needs.span.text}`", needs.span)
        there = {SELF: piece, OWNER: m.state.catalog.zones[zone].owner}
        yield from why_not(as_if_placed(m, piece, zone, *cell), needs, there)


def _false_value(m: Machine, use: c.Value, env: Env) -> Iterator[Reason]:
    """Either its own formula is false, or a modifier has made it so."""
    value = m.rules.values[use.name]
    given = [m.evaluate(each, env) for each in (use.piece, use.player, *use.arguments)]
    inner = dict(zip((SELF, OWNER, *value.parameters), given, strict=True))
    if not m.evaluate(value.body, inner):
        yield from why_not(m, value.body, inner)
        return
    watched = m.supposing()
    watched.recorder = tracer = Tracer(watched.state)
    watched.evaluate(use, env)
    for cause in tracer.trace.causes[-1:]:
        who = f'"{cause.title}"' if cause.is_piece else "a rule of the game"
        yield Reason(f"{who} forbids it: `{cause.span.text}`", cause.span)
