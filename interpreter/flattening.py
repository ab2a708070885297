"""Effects as they run when no record is kept and no stop is asked for.

Then nobody can tell a step from its effects written out, or an unheard event from none.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from ..dsl.ir import nodes as c
from .nodes import replaced

if TYPE_CHECKING:
    from .program import Program

# Past this many, steps are called instead, so that rules cannot swell without limit.
_MOST_STEPS = 16


def flattened(effects: c.Effects, program: Program, in_piece: bool) -> c.Effects:
    """A step has no `self`, so it is never written out in a piece's rule."""
    room = 0 if in_piece else _MOST_STEPS

    def flatten(effects: c.Effects) -> Iterator[c.Effect]:
        nonlocal room
        for node in effects:
            match node:
                case c.Emit() if is_idle(node, program):
                    pass
                case c.RunStep(player=c.Local(variable=c.OWNER)) if room:
                    room -= 1
                    yield from flatten(_written_out(node, program))
                case c.If():
                    then, otherwise = tuple(flatten(node.then)), tuple(flatten(node.otherwise))
                    yield evolve(node, then=then, otherwise=otherwise)
                case c.For() | c.While():
                    yield evolve(node, effects=tuple(flatten(node.effects)))
                case _:
                    yield node

    return tuple(flatten(effects))


def is_idle(emit: c.Emit, program: Program) -> bool:
    """Whether the event matters only to the record."""
    return not program.decisions.is_heard(emit.event) and program.reader.is_safe(*c.children(emit))


def _written_out(call: c.RunStep, program: Program) -> c.Effects:
    body: c.Effects = program.bodies[call.step]
    lets: list[c.Effect] = []
    parameters = program.rules.steps[call.step].parameters
    for parameter, argument in zip(parameters, call.arguments, strict=True):
        if isinstance(argument, c.Local | c.Constant):
            body = tuple(replaced(effect, parameter, argument) for effect in body)
        else:
            lets.append(c.Let(call.span, parameter, argument))
    return (*lets, *body)
