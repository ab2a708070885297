"""The abstract syntax: what a file says, before any name is looked up.

Nodes compare by meaning: two that differ only in their place in the text are equal.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import cast

from attrs import field, fields, frozen

from ..source import Source, Span


@frozen
class Node:
    span: Span = field(eq=False, repr=False)


# Expressions


@frozen
class Name(Node):
    text: str


@frozen
class Number(Node):
    value: int


@frozen
class Text(Node):
    """Words in quotes: a component's name, a note or a path."""

    text: str


@frozen
class Cell(Node):
    parts: tuple[Expression, ...]


@frozen
class Listing(Node):
    items: tuple[Expression, ...]


@frozen
class Unary(Node):
    operator: str
    operand: Expression


@frozen
class Binary(Node):
    left: Expression
    operator: str
    right: Expression


@frozen
class Is(Node):
    subject: Expression
    negated: bool
    tags: tuple[Name, ...] | Text | Member


@frozen
class Conditional(Node):
    condition: Expression
    then: Expression
    otherwise: Expression


@frozen
class Selection(Node):
    source: Expression
    tags: tuple[Name, ...]
    condition: Expression | None


@frozen
class Member(Node):
    subject: Expression
    name: Name


@frozen
class Index(Node):
    subject: Expression
    place: Expression


@frozen
class Call(Node):
    function: Expression
    arguments: tuple[Expression, ...]


@frozen
class Comprehension(Node):
    """`sum(x.cost for x in own)`"""

    function: Expression
    item: Expression
    # One for each `for`, the outermost first.
    loops: tuple[Choice, ...]


@frozen
class Ranking(Node):
    """`best(own by cost)`"""

    function: Expression
    arguments: tuple[Expression, ...]
    measures: tuple[Expression, ...]


Expression = (
    Name | Number | Text | Cell | Listing | Unary | Binary | Is | Conditional | Selection
    | Member | Index | Call | Comprehension | Ranking
)  # fmt: skip


# Effects


@frozen
class Assign(Node):
    target: Expression
    value: Expression


@frozen
class Let(Node):
    name: Name
    value: Expression


@frozen
class Move(Node):
    pieces: Expression
    zone: Expression
    place: Expression | None


@frozen
class Emit(Node):
    event: Expression


@frozen
class Repeat(Node):
    piece: Expression


@frozen
class Needs(Node):
    condition: Expression


@frozen
class If(Node):
    condition: Expression
    then: Effects
    otherwise: Effects


@frozen
class For(Node):
    variable: Name
    source: Expression
    effects: Effects


@frozen
class While(Node):
    condition: Expression
    effects: Effects


@frozen
class As(Node):
    player: Expression
    effects: Effects


@frozen
class Quota(Node):
    """The `2` or `up to 2` of a choice of several."""

    up_to: bool
    count: Expression


@frozen
class Choose(Node):
    variable: Name
    source: Expression
    effects: Effects
    otherwise: Effects
    quota: Quota | None = None


@frozen
class ChooseOne(Node):
    """A choice between labelled effects."""

    options: tuple[Field, ...]
    quota: Quota | None = None


@frozen
class ChooseAction(Node):
    otherwise: Effects


Effect = (
    Expression | Assign | Let | Move | Emit | Repeat | Needs
    | If | For | While | As | Choose | ChooseOne | ChooseAction
)  # fmt: skip
Effects = tuple[Effect, ...]


# Types


@frozen
class ListOf(Node):
    item: TypeName


@frozen
class OneOf(Node):
    words: tuple[Name, ...]


TypeName = Name | ListOf | OneOf


@frozen
class Parameter(Node):
    name: Name
    type: TypeName | None


# What stands between a definition's braces


@frozen
class Field(Node):
    """`key: ...`. Only the field's declared type says whether it holds values or effects."""

    name: Name
    values: Effects


@frozen
class FieldType(Node):
    """A kind's field. Of several `names`, each component gives exactly one."""

    names: tuple[Name, ...]
    type: TypeName
    default: Effects | None
    items: tuple[Item, ...] = ()


@frozen
class Counter(Node):
    name: Name
    start: Expression


@frozen
class Trigger(Node):
    event: Name
    names: tuple[Name, ...]
    once: Name | None
    condition: Expression | None
    effects: Effects
    # "before" or "after", if it is a hook on a step or an event.
    timing: str | None = None

    @property
    def heard(self) -> str:
        return f"{self.timing} {self.event.text}" if self.timing else self.event.text


@frozen
class Per(Node):
    selection: Expression
    effects: Effects


@frozen
class Adjust(Node):
    targets: tuple[Name, ...]
    names: tuple[Name, ...]
    once: Name | None
    condition: Expression | None
    operator: str
    amount: Expression
    effects: Effects = ()

    @property
    def is_bracketed(self) -> bool:
        """Of its amount, whose span leaves out its own brackets."""
        rest = self.span.source.text[self.amount.span.end : self.span.end]
        return rest.lstrip().startswith(")")


@frozen
class Choice(Node):
    name: Name
    source: Expression


@frozen
class Action(Node):
    name: Name
    choices: tuple[Choice, ...]
    step: Name | None
    once: Name | None
    effects: Effects
    items: tuple[Field, ...] = ()


@frozen
class RemoveRule(Node):
    """`remove on built`, inside a `change`."""

    form: Name
    subject: Expression


Rule = Trigger | Per | Adjust | Action
Item = Field | FieldType | Counter | Rule | RemoveRule


# Scenarios


@frozen
class Setup(Node):
    name: Name
    value: Expression


@frozen
class Deal(Node):
    zone: Expression
    names: tuple[Text, ...]


@frozen
class Put(Node):
    names: tuple[Text, ...]
    zone: Expression
    place: Expression | None


@frozen
class Given(Node):
    lines: tuple[Put | Assign, ...]


@frozen
class Argument(Node):
    value: Expression
    place: Expression | None


@frozen
class Turn(Node):
    seat: Name
    action: Name
    arguments: tuple[Argument, ...]
    until: Name | None


@frozen
class Refuse(Node):
    turn: Turn


@frozen
class Play(Node):
    until: Name


@frozen
class Do(Node):
    effects: Effects


@frozen
class Expect(Node):
    conditions: tuple[Expression, ...]


@frozen
class Roll(Node):
    values: tuple[Expression, ...]


Line = Setup | Deal | Given | Roll | Turn | Refuse | Play | Do | Expect


@frozen
class Scenario(Node):
    name: Text
    lines: tuple[Line, ...]


# The top level


@frozen
class Hint(Node):
    """A line of a `use` that says how to read a spreadsheet: `column "Nazwa": name`."""

    sort: Name
    subject: Text | None
    meaning: Name | Text


@frozen
class Use(Node):
    """A module's dotted name or a quoted path; with `companion`, only if that is loaded too."""

    module: Name | Text
    companion: Name | Text | None
    hints: tuple[Hint, ...] | None = None


@frozen
class Tags(Node):
    names: tuple[Name, ...]
    items: tuple[Item, ...]


@frozen
class Icons(Node):
    """For some words; or, with `component`, for that component of the one kind named."""

    names: tuple[Name, ...]
    component: Text | None
    items: tuple[Item, ...]


@frozen
class Group(Node):
    name: Name
    words: tuple[Name, ...]


@frozen
class Definition(Node):
    """A component, or a word of the game. `sort` is its kind or its keyword: `lantern`, `track`."""

    sort: Name
    name: Name | Text | None
    items: tuple[Item, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    type: TypeName | None = None
    value: Expression | None = None
    effects: Effects = ()
    # Some of its lines did not parse, so what it seems to lack may well be there.
    damaged: bool = field(default=False, eq=False)


@frozen
class Change(Node):
    definition: Definition | Action


@frozen
class Remove(Node):
    sort: Name
    name: Name | Text


Block = Use | Tags | Icons | Group | Definition | Change | Remove | Rule | Counter | Scenario


@frozen
class File:
    source: Source = field(eq=False)
    blocks: tuple[Block, ...]


def walk(*nodes: Node) -> Iterator[Node]:
    """The nodes and everything inside them, each before its parts."""
    waiting = list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def expression_at(span: Span, files: Iterable[File]) -> Expression | None:
    """The outermost expression that is written exactly there."""
    blocks = next((file.blocks for file in files if file.source is span.source), ())
    place = bisect_right(blocks, span.start, key=lambda block: block.span.start)
    waiting: list[Node] = list(blocks[place - 1 : place])
    while waiting:
        node = waiting.pop()
        if isinstance(node, Expression) and node.span == span:
            return node
        waiting += (child for child in children(node) if child.span.holds(span))
    return None


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for attribute in fields(type(node)):
        part: object = getattr(node, attribute.name)
        parts = cast(tuple[object, ...], part) if isinstance(part, tuple) else (part,)
        found += [each for each in parts if isinstance(each, Node)]
    return found
