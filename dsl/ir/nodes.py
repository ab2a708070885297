"""Checked expressions and effects: every name is resolved and every type is known.

Who acts is explicit here. Each body of rules has the variables `SELF` and `OWNER`, and a bare
`glow` has become `Track("glow", Local(OWNER))`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast

from attrs import evolve, fields, frozen

from ..source import Span
from .types import PIECE, PLAYER, Type


@frozen(eq=False)
class Variable:
    name: str
    type: Type


SELF = Variable("self", PIECE)
OWNER = Variable("owner", PLAYER)


@frozen(eq=False)
class Node:
    span: Span


@frozen(eq=False)
class Expression(Node):
    type: Type


@frozen(eq=False)
class Constant(Expression):
    value: Any


@frozen(eq=False)
class Local(Expression):
    variable: Variable


@frozen(eq=False)
class Builtin(Expression):
    """An operator, a built-in word or function, or a conversion."""

    name: str
    arguments: tuple[Expression, ...]


@frozen(eq=False)
class Setting(Expression):
    name: str


@frozen(eq=False)
class Track(Expression):
    name: str
    player: Expression | None


@frozen(eq=False)
class Zone(Expression):
    name: str
    player: Expression | None


@frozen(eq=False)
class Counter(Expression):
    name: str
    piece: Expression


@frozen(eq=False)
class Field(Expression):
    """A printed field. A formula is worked out for `player`; unless that was `named`, for the
    piece's owner if it has one."""

    name: str
    piece: Expression
    player: Expression
    named: bool = False


@frozen(eq=False)
class Value(Expression):
    name: str
    piece: Expression
    player: Expression
    arguments: tuple[Expression, ...]


@frozen(eq=False)
class Tagged(Expression):
    piece: Expression
    tags: frozenset[str]


@frozen(eq=False)
class Each(Expression):
    """`function` of `bodies` worked out for each item: `where`, `sum`, `best` and the like."""

    function: str
    variable: Variable
    source: Expression
    bodies: tuple[Expression, ...]
    arguments: tuple[Expression, ...] = ()


@frozen(eq=False)
class Try(Expression):
    effect: Effect
    measure: Expression


@frozen(eq=False)
class Effect(Node):
    pass


Effects = tuple[Effect, ...]


@frozen(eq=False)
class Change(Effect):
    target: Track | Counter
    amount: Expression


@frozen(eq=False)
class Assign(Effect):
    target: Track | Counter
    value: Expression


@frozen(eq=False)
class Let(Effect):
    variable: Variable
    value: Expression


@frozen(eq=False)
class Do(Effect):
    """A built-in effect: `move`, `repeat`, `deal` and the like."""

    name: str
    arguments: tuple[Expression, ...]


@frozen(eq=False)
class Emit(Effect):
    event: str
    player: Expression
    arguments: tuple[Expression, ...]


@frozen(eq=False)
class RunStep(Effect):
    step: str
    player: Expression
    arguments: tuple[Expression, ...]


@frozen(eq=False)
class RunField(Effect):
    field: Field


@frozen(eq=False)
class If(Effect):
    condition: Expression
    then: Effects
    otherwise: Effects


@frozen(eq=False)
class For(Effect):
    variable: Variable
    source: Expression
    effects: Effects


@frozen(eq=False)
class While(Effect):
    condition: Expression
    effects: Effects


@frozen(eq=False)
class Choose(Effect):
    player: Expression
    variable: Variable
    source: Expression
    effects: Effects
    otherwise: Effects


@frozen(eq=False)
class ChooseAction(Effect):
    player: Expression
    step: str
    otherwise: Effects


N = TypeVar("N", bound=Node)


def walk(*nodes: Node) -> Iterator[Node]:
    """The nodes and everything inside them."""
    waiting = list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for name in _parts(type(node)):
        part: Node | tuple[Node, ...] | None = getattr(node, name)
        if part is not None:
            found += [part] if isinstance(part, Node) else part
    return found


def rewrite(node: N, change: Callable[[Any], Node]) -> N:
    """A copy of `node` with `change` applied to each of its children."""
    parts: dict[str, object] = {}
    for name in _parts(type(node)):
        part: Node | tuple[Node, ...] | None = getattr(node, name)
        if part is not None:
            parts[name] = change(part) if isinstance(part, Node) else tuple(map(change, part))
    return evolve(node, **parts) if parts else node


def variables(*nodes: Node) -> set[Variable]:
    return {node.variable for node in walk(*nodes) if isinstance(node, Local)}


def is_variable(node: Expression, variable: Variable | None) -> bool:
    return isinstance(node, Local) and node.variable is variable


def conjuncts(condition: Expression | None) -> list[Expression]:
    if isinstance(condition, Builtin) and condition.name == "and":
        return [part for side in condition.arguments for part in conjuncts(side)]
    return [] if condition is None else [condition]


@cache
def _parts(sort: type[Node]) -> tuple[str, ...]:
    holders = ("Expression", "Effect", "Track", "Field")
    return tuple(
        part.name
        for part in fields(sort)
        if any(holder in cast(str, part.type) for holder in holders)
    )
