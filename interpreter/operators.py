"""Compiles operators and calls of built-in functions."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..dsl import checked as c
from ..dsl.types import blank
from . import functions
from .changes import not_too_large
from .errors import Fault
from .pieces import BOX
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler

PLAIN: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "at_least": max, "at_most": min,
}  # fmt: skip


def builtin(node: c.Builtin, compiler: Compiler) -> Code:
    name, arguments = node.name, node.arguments
    if name == "[]":
        return compiler.row(arguments)
    if name in PLAIN:
        return _plain(name, *arguments, compiler=compiler)
    if code := _of_a_zone(node, compiler):
        return code
    match name, [compiler.code(argument) for argument in arguments]:
        case "and", [a, b]:
            return lambda s, v: a(s, v) and b(s, v)
        case "or", [a, b]:
            return lambda s, v: a(s, v) or b(s, v)
        case "not", [a]:
            return lambda s, v: not a(s, v)
        case "if", [condition, a, b]:
            return lambda s, v: a(s, v) if condition(s, v) else b(s, v)
        case "negate", [a]:
            return lambda s, v: -a(s, v)
        case "*", [a, b]:
            return lambda s, v: not_too_large(a(s, v) * b(s, v), node.span)
        case "/", [a, b]:
            return _divide(a, b, node)
        case "in", [a, b]:
            return lambda s, v: a(s, v) in b(s, v)
        case "count", [a]:
            return lambda s, v: len(a(s, v))
        case _, codes:
            return _call(node, codes, compiler)


def _plain(name: str, left: c.Expression, right: c.Expression, compiler: Compiler) -> Code:
    apply, a, b = PLAIN[name], compiler.code(left), compiler.code(right)
    if left.type.base == "list":
        return lambda s, v: apply(tuple(a(s, v)), tuple(b(s, v)))
    if not isinstance(right, c.Constant):
        return lambda s, v: apply(a(s, v), b(s, v))
    value = right.value
    if name == "at_least":
        return lambda s, v: value if (number := a(s, v)) < value else number
    if (slot := compiler.slot_of(left)) is not None:
        return lambda s, v: apply(v[slot], value)
    return lambda s, v: apply(a(s, v), value)


def _of_a_zone(node: c.Builtin, compiler: Compiler) -> Code | None:
    """A shared zone's pieces, or their number, read straight from the state."""
    match node:
        case c.Builtin(name="count", arguments=(c.Builtin(name="contents", arguments=(zone,)),)):
            area = _shared_area(zone, compiler)
            return (lambda s, v: len(s.boards[area].pieces)) if area != BOX else None
        case c.Builtin(name="contents", arguments=(zone,)):
            area = _shared_area(zone, compiler)
            return (lambda s, v: s.boards[area].pieces) if area != BOX else None
        case _:
            return None


def _shared_area(zone: c.Expression, compiler: Compiler) -> int:
    if isinstance(zone, c.Zone) and zone.player is None:
        return compiler.program.first_areas.get(zone.name, BOX)
    return BOX


def _divide(a: Code, b: Code, node: c.Builtin) -> Code:
    def divide(s: State, v: Locals) -> int:
        if divisor := b(s, v):
            return a(s, v) // divisor
        raise Fault("division-by-zero", "this divides by zero", node.span)

    return divide


def _call(node: c.Builtin, codes: list[Code], compiler: Compiler) -> Code:
    function = functions.implementation(node)
    slot = compiler.slot_of(node.arguments[0]) if codes else None
    call = calling(function, codes, slot)
    nothing = blank(node.type)
    if function in functions.MAY_FIND_NOTHING and nothing is not None:
        return lambda s, v: nothing if (found := call(s, v)) is None else found
    return call


def calling(function: Callable[..., Any], arguments: list[Code], slot: int | None) -> Code:
    """Calls a function of the state. If the first argument is a variable, `slot` is where."""
    match arguments:
        case []:
            return lambda s, v: function(s)
        case [_] if slot is not None:
            return lambda s, v: function(s, v[slot])
        case [_, b] if slot is not None:
            return lambda s, v: function(s, v[slot], b(s, v))
        case [a]:
            return lambda s, v: function(s, a(s, v))
        case [a, b]:
            return lambda s, v: function(s, a(s, v), b(s, v))
        case [a, b, third]:
            return lambda s, v: function(s, a(s, v), b(s, v), third(s, v))
        case _:
            return lambda s, v: function(s, *[argument(s, v) for argument in arguments])
