"""Fills in the phrase of a built-in's row.

`{0}` is the first argument, and `{0.many}` the same in one of the forms of `Slot`. `{0:owns}` adds
a verb that agrees with it, and `{0:'s cost}` is something that it has. In an iteration `{0}` is the
list, `{1}` what is worked out for each item, and `{by.highest}` says what a ranking puts first.

The phrase for a list may mark its noun, so that it can be counted and picked from: `<place>` is
that noun, `<>` the usual one for its items, and `<0>` all that is said of the first argument.
"""

from __future__ import annotations

import re

from attrs import frozen

from ..ir import builtins
from ..ir import nodes as c
from ..ir.types import Type
from . import conditions, selections, values
from .context import THAT_NUMBER, Context
from .inflect import does, is_or_are, negated, plain_verb, rough, spaced
from .noun_phrase import Things
from .readings import reading

Use = c.Builtin | c.Do | c.Each
_NOUN = re.compile(r"(.*?) ?<(.*)> ?(.*)")


def text(node: Use, context: Context) -> str:
    return _filled(_phrase(node), node, context)


def denial(node: Use, context: Context) -> str:
    """That a condition does not hold."""
    return _filled(builtins.row_of(node).negation or negated(_phrase(node)), node, context)


def selection(node: Use, plain: Things, context: Context) -> Things | None:
    """None if its phrase marks no noun."""
    parts = _NOUN.fullmatch(builtins.row_of(node).phrase or "")
    if parts is None:
        return None
    before, noun, after = (_filled(part, node, context) for part in parts.groups())
    if parts[2].isdigit():
        plain = selections.selection_of(_slots(node, context)[int(noun)].node, context)
    elif noun:
        plain = Things(noun)
    found = plain.being(before) if before else plain
    return found.that(after) if after else found


def _phrase(node: Use) -> str:
    row = builtins.row_of(node)
    if row.phrase is None:
        raise NotImplementedError(f"`{row.usage}` has neither a phrase nor a case in the English")
    return row.phrase


def _filled(phrase: str, node: Use, context: Context) -> str:
    slots = _slots(node, context)
    by = _Measures(node.bodies, slots[1].context) if isinstance(node, c.Each) else None
    return phrase.format(*slots, by=by)


def _slots(node: Use, context: Context) -> list[Slot]:
    slots = [Slot(argument, context) for argument in node.arguments]
    if not isinstance(node, c.Each):
        return slots
    if node.function in builtins.RANKINGS:
        inner = context.looking_at(node.variable)
    else:
        inner = context.meeting(node.variable, selections.selection_of(node.source, context).short)
    return [Slot(node.source, context), Slot(node.bodies[0], inner), *slots]


@frozen
class Slot:
    node: c.Expression
    context: Context

    def __format__(self, more: str) -> str:
        if more.startswith("'s "):
            return values.attribute(more.removeprefix("'s "), format(self), self.context)
        if not more:
            return values.value(self.node, self.context)
        is_several = is_or_are(self.side) == "are"
        return f"{self.side} {plain_verb(more)}" if is_several else does(self.side, more)

    @property
    def operand(self) -> str:
        return values.operand(self.node, self.context)

    @property
    def side(self) -> str:
        """Beside a verb, which shows where a sum ends, only an "if" is in doubt."""
        is_if = isinstance(self.node, c.Builtin) and self.node.name == "if"
        return self.operand if is_if else format(self)

    @property
    def clause(self) -> str:
        return conditions.clause(self.node, self.context)

    @property
    def one(self) -> str:
        return selections.selection_of(self.node, self.context).one

    @property
    def many(self) -> str:
        return selections.selection_of(self.node, self.context).many

    @property
    def each(self) -> str:
        return selections.selection_of(self.node, self.context).each

    @property
    def all(self) -> str:
        return selections.selection_of(self.node, self.context).all

    @property
    def held(self) -> str:
        """The noun for what a zone holds."""
        return self.context.noun(Type("piece", self.node.type.options))

    @property
    def taken(self) -> str:
        return selections.selection_of(self.node, self.context).taken.one

    @property
    def inside(self) -> str:
        return selections.inside(self.node, self.context)

    @property
    def place(self) -> str:
        """A number or a cell, as a place in a zone."""
        text = self.operand
        if text == THAT_NUMBER:
            return "that place"
        if self.node.type.base == "cell" or text.endswith(" place"):
            return text
        return f"place {text}" if text.isdigit() else rough(f"the place that is {text}")

    @property
    def track(self) -> str:
        track = self.context.rules.tracks.get(format(self))
        return (track and reading(track)) or spaced(format(self))


@frozen
class _Measures:
    """What a ranking puts first: "the highest light, then the lowest place"."""

    nodes: tuple[c.Expression, ...]
    context: Context

    @property
    def highest(self) -> str:
        return ", then ".join(values.extreme(node, False, self.context) for node in self.nodes)

    @property
    def lowest(self) -> str:
        return ", then ".join(values.extreme(node, True, self.context) for node in self.nodes)
