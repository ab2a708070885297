"""Whether a condition may hold, and for which pieces."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

from ..ir import nodes as c
from ..ir import types as t
from ..ir.builtins import MIRRORED, OPPOSITE
from ..ir.dependencies import Dependencies
from ..ir.equality import structure
from ..modules.index import is_shipped
from .ranges import ANY_NUMBER, Range, may_hold, satisfying

if TYPE_CHECKING:
    from .piece_flow import PieceFlow

ANYTHING = -1
# Stands for the value of a field that is a formula.
_VARIES = object()


class Conditions:
    def __init__(self, flow: PieceFlow) -> None:
        self.flow = flow
        self._printed: dict[str, dict[object, int]] = {}
        self._compared: dict[tuple[str, str, Range], int] = {}

    def may_be(self, condition: c.Expression, outcome: bool = True) -> bool:
        pieces = [v for v in c.variables(condition) if v.type.base == "piece"]
        return self.where(condition, None, outcome) != 0 and all(
            self.where(condition, piece, outcome) & (self.flow.of_variable(piece) | self._none)
            for piece in pieces
        )

    def where(self, condition: c.Expression, piece: c.Variable | None, outcome: bool = True) -> int:
        """The components that `piece` can be, if the condition is to have this outcome."""
        self.flow.spend()
        match condition:
            case c.Constant(value=value):
                return ANYTHING if value == outcome else 0
            case c.Builtin(name="not", arguments=[inner]):
                return self.where(inner, piece, not outcome)
            case c.Builtin(name="and" | "or", arguments=[left, right]):
                one, other = self.where(left, piece, outcome), self.where(right, piece, outcome)
                if (condition.name == "and") != outcome:
                    return one | other
                return 0 if outcome and self._contradicts_itself(condition) else one & other
            case c.Tagged():
                return self._tagged(condition, piece, outcome)
            case c.Builtin(name=name, arguments=[left, right]) if name in OPPOSITE:
                name = name if outcome else OPPOSITE[name]
                one_way = self._compare(left, name, right, piece)
                return one_way & self._compare(right, MIRRORED[name], left, piece)
            case _:
                return ANYTHING

    @cached_property
    def _dependencies(self) -> Dependencies:
        return Dependencies(self.flow.rules)

    @property
    def _none(self) -> int:
        """Any variable may hold no piece at all, which has no tags and a blank face."""
        return self.flow.bit(None)

    def _tagged(self, test: c.Tagged, piece: c.Variable | None, outcome: bool) -> int:
        flow = self.flow
        having = flow.with_tags(test.tags)
        # An empty group or kind, and a shipped rule's unused tag, wait for an expansion.
        waits = test.tags <= flow.rules.kinds.keys() or is_shipped(test.span.source)
        if (waits and not having) or any(flow.bit(n) & flow.changing_tags for n in test.tags):
            return ANYTHING
        if c.is_variable(test.piece, piece):
            return having if outcome else ~having
        return ANYTHING if not outcome or flow.of(test.piece) & having else 0

    def _compare(
        self, left: c.Expression, comparison: str, right: c.Expression, piece: c.Variable | None
    ) -> int:
        flow, ranges = self.flow, self.flow.ranges
        is_printed = isinstance(left, c.Field) and c.is_variable(left.piece, piece)
        if isinstance(left, c.Field) and is_printed and left.type == t.NUMBER:
            return self._with_number(left.name, comparison, ranges.of(right))
        if left.type == t.NUMBER:
            return ANYTHING if may_hold(ranges.of(left), comparison, ranges.of(right)) else 0
        if comparison != "==" or left.type.base not in ("word", "name"):
            return ANYTHING
        if isinstance(left, c.Field) and is_printed:
            return self._with_word(left, flow.of(right))
        if (
            isinstance(left, c.Builtin)
            and left.name == ".name"
            and c.is_variable(left.arguments[0], piece)
        ):
            return flow.of(right) | self._none
        return ANYTHING

    def _with_number(self, field: str, comparison: str, other: Range) -> int:
        key = field, comparison, other
        if key not in self._compared:
            found = 0
            for value, having in self.faces(field).items():
                number = Range(value, value) if isinstance(value, int) else ANY_NUMBER
                found |= having if may_hold(number, comparison, other) else 0
            self._compared[key] = found
        return self._compared[key]

    def _with_word(self, field: c.Field, words: int) -> int:
        found = 0
        for value, having in self.faces(field.name).items():
            unsure = value is _VARIES or (value == "" and field.type.base == "name")
            found |= having if unsure or self.flow.of_constant(value, field.type) & words else 0
        return found

    def faces(self, field: str) -> dict[object, int]:
        """Each value that the field has, with the components that have it."""
        if field not in self._printed:
            blank = t.blank(self.flow.rules.vocabulary.fields_of(())[field])
            faces = self._printed[field] = defaultdict(int, {blank: self._none})
            for component in self.flow.rules.components:
                value = component.printed(field) if field in component.fields else blank
                faces[_VARIES if value is None else value] |= self.flow.bit(component)
        self.flow.spend(len(self._printed[field]))
        return self._printed[field]

    def _contradicts_itself(self, condition: c.Expression) -> bool:
        """Whether one number is asked to be two things at once, as in `n > 5 and n < 3`."""
        allowed: dict[Hashable, Range] = {}
        for part in c.conjuncts(condition):
            match part:
                case c.Builtin(name=name, arguments=[left, c.Constant(value=int(number))]) if (
                    name in OPPOSITE and not self._dependencies.may_roll(left)
                ):
                    key = structure(left)
                    so_far = allowed.get(key, ANY_NUMBER)
                    allowed[key] = so_far & satisfying(name, Range(number, number))
                case _:
                    pass
        return any(numbers.empty for numbers in allowed.values())
