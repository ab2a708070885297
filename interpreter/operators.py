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
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler

_PLAIN: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "at_least": max, "at_most": min,
}  # fmt: skip


def builtin(node: c.Builtin, compiler: Compiler) -> Code:
    name, codes = node.name, [compiler.code(argument) for argument in node.arguments]
    if name in ("==", "!=") and node.arguments[0].type.base == "list":
        (a, b), wanted = codes, name == "=="
        return lambda s, v: (tuple(a(s, v)) == tuple(b(s, v))) is wanted
    if name in _PLAIN:
        return _plain(_PLAIN[name], codes[0], codes[1], node.arguments[1])
    match name, codes:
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
        case "[]", _:
            return lambda s, v: tuple([code(s, v) for code in codes])
        case _:
            return _call(functions.implementation(node), codes, node)


def _plain(apply: Callable[[Any, Any], Any], a: Code, b: Code, right: c.Expression) -> Code:
    if isinstance(right, c.Constant):
        value = right.value
        return lambda s, v: apply(a(s, v), value)
    return lambda s, v: apply(a(s, v), b(s, v))


def _divide(a: Code, b: Code, node: c.Builtin) -> Code:
    def divide(s: State, v: Locals) -> int:
        if divisor := b(s, v):
            return a(s, v) // divisor
        raise Fault("division-by-zero", "this divides by zero", node.span)

    return divide


def _call(function: Callable[..., Any], codes: list[Code], node: c.Builtin) -> Code:
    if function in functions.MAY_FIND_NOTHING:
        nothing, find = blank(node.type), _call_of(function, codes)
        return lambda s, v: nothing if (found := find(s, v)) is None else found
    return _call_of(function, codes)


def _call_of(function: Callable[..., Any], codes: list[Code]) -> Code:
    match codes:
        case []:
            return lambda s, v: function(s)
        case [a]:
            return lambda s, v: function(s, a(s, v))
        case [a, b]:
            return lambda s, v: function(s, a(s, v), b(s, v))
        case _:
            return lambda s, v: function(s, *[code(s, v) for code in codes])
