"""The range that a number may lie in."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from ..ir import nodes as c
from ..ir.builtins import row_of
from ..ir.rules import Rules


class Range(NamedTuple):
    low: float = -inf
    high: float = inf

    def __and__(self, other: Range) -> Range:
        return Range(max(self.low, other.low), min(self.high, other.high))

    def __or__(self, other: Range) -> Range:
        return Range(min(self.low, other.low), max(self.high, other.high))

    @property
    def empty(self) -> bool:
        return self.low > self.high


ANY_NUMBER = Range()
POSITIVE, NEGATIVE = Range(1, inf), Range(-inf, -1)


def satisfying(comparison: str, other: Range) -> Range:
    """The numbers that may stand to the left of `comparison other`."""
    return {
        "<": Range(high=other.high - 1),
        "<=": Range(high=other.high),
        ">": Range(low=other.low + 1),
        ">=": Range(low=other.low),
        "==": other,
        "!=": ANY_NUMBER,
    }[comparison]


def may_hold(left: Range, comparison: str, right: Range) -> bool:
    if comparison == "!=":
        return not left.low == left.high == right.low == right.high
    return not (left & satisfying(comparison, right)).empty


class Ranges:
    def __init__(self, rules: Rules, adjusted: set[str]) -> None:
        self.rules = rules
        self.adjusted = adjusted
        # What is supposed of some variables for the moment.
        self.supposed: Mapping[c.Variable, Range] = {}
        self._values: dict[str, Range] = {}

    def of(self, node: c.Expression) -> Range:
        match node:
            case c.Constant(value=int(number)):
                return Range(number, number)
            case c.Local(variable=variable):
                return self.supposed.get(variable, ANY_NUMBER)
            case c.Track(name=name):
                return _between(self.rules.tracks[name].min, self.rules.tracks[name].max)
            case c.Setting(name=name):
                return _between(self.rules.settings[name].min, self.rules.settings[name].max)
            case c.Current():
                return self.of(node.target)
            case c.Value(name=name):
                return self._value(name)
            case c.Builtin():
                return self._builtin(node)
            case _:
                return ANY_NUMBER

    def _value(self, name: str) -> Range:
        if name not in self._values:
            value = self.rules.values[name]
            limits = _between(value.min, value.max)
            is_plain = name not in self.adjusted and limits == ANY_NUMBER
            self._values[name] = self.of(value.body) if is_plain else limits
        return self._values[name]

    def _builtin(self, node: c.Builtin) -> Range:
        match node.name, node.arguments:
            case "count", [c.Builtin(name="players")]:
                return Range(self.rules.seats[0], self.rules.seats[-1])
            case "negate", [number]:
                low, high = self.of(number)
                return Range(-high, -low)
            case "if", [_, then, otherwise]:
                return self.of(then) | self.of(otherwise)
            case "+", [left, right]:
                return Range(*map(operator.add, self.of(left), self.of(right)))
            case "-", [left, right]:
                return Range(*map(operator.sub, self.of(left), reversed(self.of(right))))
            case "*", [left, right]:
                rights = self.of(right)
                ends = [a * b if a and b else 0 for a in self.of(left) for b in rights]
                return Range(min(ends), max(ends))
            case "%", [_, divisor] if (among := self.of(divisor)).low > 0:
                return Range(0, among.high - 1)
            case _:
                return Range(low=0) if row_of(node).never_negative else ANY_NUMBER


def _between(low: int | None, high: int | None) -> Range:
    return Range(-inf if low is None else low, inf if high is None else high)
