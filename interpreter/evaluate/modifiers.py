"""`adjust`: which modifiers bear on a value or on a change, and what they make of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...dsl.ir import rules as r
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import Player
from ..errors import Fault
from ..model.frames import Env
from ..model.pieces import Piece
from ..model.trace import Cause
from . import builtins, mutations
from .machine import EFFECT, Machine, clamped


class Applied(NamedTuple):
    rule: r.Adjust
    env: Env
    cause: Cause | None


def worked_out(m: Machine, value: r.Value, given: Env) -> Any:
    """A value: its formula, then its modifiers, then its limits."""
    amount = m.evaluate(value.body, given)
    if value.name in m.state.modifiers:
        arguments = [given[parameter] for parameter in value.parameters]
        amount, _ = adjusted(m, value, arguments, given[OWNER], amount, None)
    return amount if value.min is value.max is None else clamped(amount, value)


def adjusted(
    m: Machine,
    target: r.Track | r.Value,
    arguments: Sequence[Any],
    player: Player,
    amount: Any,
    cause: Piece | None,
    lasting_only: bool = False,
) -> tuple[Any, list[Applied]]:
    """The amount after the modifiers in force, and those that applied."""
    applied: list[Applied] = []
    for rule, piece, owner, _ in m.state.modifiers.get(target.name, ()):
        m.spend(EFFECT, rule.span)
        # `adjust track` does not know which track it is about, so it is always personal.
        is_for_all = not rule.bare or (target.shared and rule.target != r.ANY_TRACK)
        if owner and owner != player and not is_for_all:
            continue
        if lasting_only and (rule.once or rule.effects):
            continue
        env: Env = dict(zip(rule.parameters, (*arguments, player, amount, cause), strict=True))
        env[SELF], env[OWNER] = piece, owner or player
        try:
            m.deepen()
            if mutations.takes_effect(m, rule, env):
                amount = _applied(m, rule, amount, m.evaluate(rule.amount, env))
                title = f"adjust {rule.target}"
                acting = m.recorder.acting(rule.span, title, piece, env[OWNER], None)
                applied.append(Applied(rule, env, acting))
        except RecursionError:
            message = "this modifier depends on what it modifies; `amount` is the value so far"
            raise Fault("endless", message, rule.span) from None
        m.nesting -= 1
    return amount, applied


def _applied(m: Machine, rule: r.Adjust, amount: Any, operand: Any) -> Any:
    if rule.operator == "=":
        return operand
    if (type := rule.parameters[-2].type).item:
        m.touch(both := amount + operand, type, rule.span)
        return both if rule.operator == "+" else builtins.without(amount, operand)
    return builtins.BUILTINS[rule.operator](m, rule.amount, amount, operand)
