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
from .context import Voice
from .inflect import does, is_plural, negated, spaced

Use = c.Builtin | c.Do | c.Each
_NOUN = re.compile(r"(.*?) ?<(.*)> ?(.*)")


def text(node: Use, voice: Voice) -> str:
    return _filled(_phrase(node), node, voice)


def denial(node: Use, voice: Voice) -> str:
    """That a condition does not hold."""
    return _filled(builtins.row_of(node).negation or negated(_phrase(node)), node, voice)


def things(node: Use, plain: selections.Things, voice: Voice) -> selections.Things | None:
    """None if its phrase marks no noun."""
    parts = _NOUN.fullmatch(builtins.row_of(node).phrase or "")
    if parts is None:
        return None
    before, noun, after = (_filled(part, node, voice) for part in parts.groups())
    if parts[2].isdigit():
        plain = selections.things(_slots(node, voice)[int(noun)].node, voice)
    elif noun:
        plain = selections.Things(noun)
    found = plain.being(before) if before else plain
    return found.that(after) if after else found


def _phrase(node: Use) -> str:
    row = builtins.row_of(node)
    if row.phrase is None:
        raise NotImplementedError(f"`{row.usage}` has neither a phrase nor a case in the English")
    return row.phrase


def _filled(phrase: str, node: Use, voice: Voice) -> str:
    slots = _slots(node, voice)
    by = _Measures(node.bodies, slots[1].voice) if isinstance(node, c.Each) else None
    return phrase.format(*slots, by=by)


def _slots(node: Use, voice: Voice) -> list[Slot]:
    slots = [Slot(argument, voice) for argument in node.arguments]
    if not isinstance(node, c.Each):
        return slots
    if node.function in builtins.RANKINGS:
        inner = voice.looking_at(node.variable)
    else:
        inner = voice.meeting(node.variable, selections.things(node.source, voice).short)
    return [Slot(node.source, voice), Slot(node.bodies[0], inner), *slots]


@frozen
class Slot:
    node: c.Expression
    voice: Voice

    def __format__(self, more: str) -> str:
        if more.startswith("'s "):
            return values.attribute(more.removeprefix("'s "), values.value(self.node, self.voice))
        if not more:
            return values.value(self.node, self.voice)
        node = self.node
        is_several = isinstance(node, c.Track | c.Field | c.Counter) and is_plural(node.name)
        return f"{self.side} are" if is_several and more == "is" else does(self.side, more)

    @property
    def operand(self) -> str:
        return values.operand(self.node, self.voice)

    @property
    def term(self) -> str:
        """Words are read from left to right, so a run of plus and minus needs no brackets."""
        return format(self) if self._is("+", "-") else self.operand

    @property
    def side(self) -> str:
        """Beside a verb, which shows where a sum ends, only an "if" needs brackets."""
        return self.operand if self._is("if") else format(self)

    @property
    def clause(self) -> str:
        return conditions.claim(self.node, self.voice)

    @property
    def one(self) -> str:
        return selections.things(self.node, self.voice).one

    @property
    def many(self) -> str:
        return selections.things(self.node, self.voice).many

    @property
    def each(self) -> str:
        return selections.things(self.node, self.voice).each

    @property
    def all(self) -> str:
        return selections.things(self.node, self.voice).all

    @property
    def held(self) -> str:
        """The noun for what a zone holds."""
        return self.voice.noun(Type("piece", self.node.type.options))

    @property
    def tag(self) -> str:
        return f"the tag {self}" if isinstance(self.node, c.Constant) else format(self)

    @property
    def track(self) -> str:
        return spaced(format(self))

    def _is(self, *names: str) -> bool:
        return isinstance(self.node, c.Builtin) and self.node.name in names


@frozen
class _Measures:
    """What a ranking puts first: "the highest light, then the lowest place"."""

    nodes: tuple[c.Expression, ...]
    voice: Voice

    @property
    def highest(self) -> str:
        return ", then ".join(values.extreme(node, False, self.voice) for node in self.nodes)

    @property
    def lowest(self) -> str:
        return ", then ".join(values.extreme(node, True, self.voice) for node in self.nodes)
