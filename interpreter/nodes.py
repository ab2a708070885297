"""Nodes that nobody writes: the interpreter makes them as it prepares the rules."""

from __future__ import annotations

from typing import TypeVar, cast

from attrs import evolve, frozen

from ..dsl.ir.nodes import Effect, Expression, Local, Node, Variable, rewrite

N = TypeVar("N", bound=Node)


@frozen(eq=False)
class Bind(Expression):
    """`body`, with `variable` worked out once beforehand."""

    variable: Variable
    value: Expression
    body: Expression

    CHILDREN = ("value", "body")


@frozen(eq=False)
class Adjusted(Expression):
    """A value that some rule may modify. The last argument is the player."""

    name: str
    arguments: tuple[Expression, ...]
    base: Expression

    CHILDREN = ("arguments", "base")


@frozen(eq=False)
class Remembered(Expression):
    """A value that comes out the same for the same `inputs`.

    That holds in every game if `for_ever`, and else for as long as the same pieces are in play.
    """

    name: str
    for_ever: bool
    inputs: tuple[Expression, ...]
    body: Expression

    CHILDREN = ("inputs", "body")


@frozen(eq=False)
class Lap(Effect):
    """Counts a start of a step that some rule acts `once per`."""

    step: str


def replaced(node: N, variable: Variable, by: Expression) -> N:
    if isinstance(node, Local) and node.variable is variable:
        return cast(N, evolve(by, span=node.span))
    return rewrite(node, lambda part: replaced(part, variable, by))
