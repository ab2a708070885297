"""Checked expressions and effects: every name is resolved and every type is known.

Who acts is explicit here. Each body of rules has the variables `SELF` and `OWNER`, and a bare
`glow` has become `Track("glow", Local(OWNER))`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, TypeVar

from attrs import evolve, frozen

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

    # The fields that hold nodes, in the order in which they are worked out.
    CHILDREN: ClassVar[tuple[str, ...]] = ()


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

    CHILDREN = ("arguments",)


@frozen(eq=False)
class Setting(Expression):
    name: str


@frozen(eq=False)
class Track(Expression):
    name: str
    player: Expression | None

    CHILDREN = ("player",)


@frozen(eq=False)
class Zone(Expression):
    name: str
    player: Expression | None

    CHILDREN = ("player",)


@frozen(eq=False)
class Counter(Expression):
    name: str
    piece: Expression

    CHILDREN = ("piece",)


@frozen(eq=False)
class Field(Expression):
    """A printed field. A formula is worked out for `player`; unless that was `named`, for the
    piece's owner if it has one."""

    name: str
    piece: Expression
    player: Expression
    named: bool = False

    CHILDREN = ("piece", "player")


@frozen(eq=False)
class Value(Expression):
    name: str
    piece: Expression
    player: Expression
    arguments: tuple[Expression, ...]

    CHILDREN = ("piece", "player", "arguments")


@frozen(eq=False)
class Tagged(Expression):
    piece: Expression
    tags: frozenset[str]

    CHILDREN = ("piece",)


@frozen(eq=False)
class Each(Expression):
    """`function` of `bodies` worked out for each item: `where`, `sum`, `best` and the like."""

    function: str
    variable: Variable
    source: Expression
    bodies: tuple[Expression, ...]
    arguments: tuple[Expression, ...] = ()

    CHILDREN = ("source", "bodies", "arguments")


@frozen(eq=False)
class Try(Expression):
    effect: Effect
    measure: Expression

    CHILDREN = ("effect", "measure")


@frozen(eq=False)
class Current(Expression):
    """What the target of the change around it holds, as in `glow *2`. The change has already
    worked out whose track or counter that is."""

    target: Track | Counter

    CHILDREN = ("target",)


@frozen(eq=False)
class Effect(Node):
    pass


Effects = tuple[Effect, ...]


@frozen(eq=False)
class Change(Effect):
    target: Track | Counter
    amount: Expression
    # Whose doing it is, which is all that says whom a shared track's change concerns.
    actor: Expression

    CHILDREN = ("target", "amount", "actor")


@frozen(eq=False)
class Assign(Effect):
    target: Track | Counter
    value: Expression
    actor: Expression

    CHILDREN = ("target", "value", "actor")


@frozen(eq=False)
class Let(Effect):
    variable: Variable
    value: Expression

    CHILDREN = ("value",)


@frozen(eq=False)
class Do(Effect):
    """A built-in effect: `move`, `repeat`, `deal` and the like."""

    name: str
    arguments: tuple[Expression, ...]

    CHILDREN = ("arguments",)


@frozen(eq=False)
class Emit(Effect):
    event: str
    player: Expression
    arguments: tuple[Expression, ...]

    CHILDREN = ("player", "arguments")


@frozen(eq=False)
class Wait(Effect):
    """Goes on only once the choices that have come up are settled. Hooks stand between these."""


@frozen(eq=False)
class RunStep(Effect):
    step: str
    player: Expression
    arguments: tuple[Expression, ...]

    CHILDREN = ("player", "arguments")


@frozen(eq=False)
class RunField(Effect):
    field: Field

    CHILDREN = ("field",)


@frozen(eq=False)
class If(Effect):
    condition: Expression
    then: Effects
    otherwise: Effects

    CHILDREN = ("condition", "then", "otherwise")


@frozen(eq=False)
class For(Effect):
    variable: Variable
    source: Expression
    effects: Effects

    CHILDREN = ("source", "effects")


@frozen(eq=False)
class While(Effect):
    condition: Expression
    effects: Effects

    CHILDREN = ("condition", "effects")


@frozen(eq=False)
class Choose(Effect):
    player: Expression
    variable: Variable
    source: Expression
    effects: Effects
    otherwise: Effects
    # Of a choice of several: how many different items, and whether the player may stop sooner.
    count: Expression | None = None
    up_to: bool = False

    CHILDREN = ("count", "player", "source", "effects", "otherwise")


@frozen(eq=False)
class ChooseAction(Effect):
    player: Expression
    step: str
    otherwise: Effects

    CHILDREN = ("player", "otherwise")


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
    for name in node.CHILDREN:
        part: Node | tuple[Node, ...] | None = getattr(node, name)
        if part is not None:
            found += [part] if isinstance(part, Node) else part
    return found


def rewrite(node: N, change: Callable[[Any], Node]) -> N:
    """A copy of `node` with `change` applied to each of its children."""
    parts: dict[str, object] = {}
    for name in node.CHILDREN:
        part: Node | tuple[Node, ...] | None = getattr(node, name)
        if part is not None:
            parts[name] = change(part) if isinstance(part, Node) else tuple(map(change, part))
    return evolve(node, **parts) if parts else node


def substituted(node: N, given: Mapping[Variable, Expression]) -> N:
    """A copy of `node` with expressions in place of some variables."""

    def replace(part: Any) -> Any:
        return given.get(part.variable, part) if isinstance(part, Local) else rewrite(part, replace)

    return replace(node)


def size(*nodes: Node) -> int:
    """How many parts the nodes have."""
    return sum(1 for _ in walk(*nodes))


def variables(*nodes: Node) -> set[Variable]:
    return {node.variable for node in walk(*nodes) if isinstance(node, Local)}


def is_variable(node: Expression, variable: Variable | None) -> bool:
    return isinstance(node, Local) and node.variable is variable


def conjuncts(condition: Expression | None) -> list[Expression]:
    if isinstance(condition, Builtin) and condition.name == "and":
        return [part for side in condition.arguments for part in conjuncts(side)]
    return [] if condition is None else [condition]
