"""Compiles operators and calls of built-in functions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ..dsl.ir import nodes as c
from ..dsl.ir.types import blank
from . import functions, zones
from .changes import not_too_large
from .errors import Fault
from .model.state import Code, Locals, State, as_lists

if TYPE_CHECKING:
    from .compiler import Compiler

PLAIN: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "at_least": lambda a, b: a if a > b else b, "at_most": lambda a, b: a if a < b else b,
}  # fmt: skip
_OPERATORS = ("and", "or", "not", "if", "negate", "*", "/", "in", "count")
_COMPARING = ("==", "!=", "in", "distinct", "without")


def builtin(node: c.Builtin, compiler: Compiler) -> Code:
    name, arguments = node.name, node.arguments
    if code := zones.direct(node, compiler):
        return code
    if name == "[]":
        return compiler.row(arguments)
    if name in _COMPARING and any(each.type.item and each.type.item.item for each in arguments):
        return _comparing_lists(node, compiler)
    if name in PLAIN:
        return _plain(name, *arguments, compiler=compiler)
    if name not in _OPERATORS:
        return _call(node, compiler)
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
        case _:
            raise AssertionError(f"{name} is given the wrong number of operands")


def _plain(name: str, left: c.Expression, right: c.Expression, compiler: Compiler) -> Code:
    apply, a, b = PLAIN[name], compiler.code(left), compiler.code(right)
    if left.type.base == "list":
        return lambda s, v: apply(tuple(a(s, v)), tuple(b(s, v)))
    if not isinstance(right, c.Constant):
        return lambda s, v: apply(a(s, v), b(s, v))
    value = right.value
    if name == "at_least":
        return lambda s, v: value if (number := a(s, v)) < value else number
    match left:
        case c.Local(variable=variable):
            slot = compiler.slot(variable)
            return lambda s, v: apply(v[slot], value)
        case c.Field(piece=c.Local(variable=piece), name=field) if (
            field not in compiler.program.formula_fields
        ):
            slot, nothing = compiler.slot(piece), blank(left.type)
            return lambda s, v: apply(s.spots[v[slot]].face.constants.get(field, nothing), value)
        case _:
            return lambda s, v: apply(a(s, v), value)


def _comparing_lists(node: c.Builtin, compiler: Compiler) -> Code:
    """Items that are themselves lists are brought to one form first."""
    operands, types = compiler.row(node.arguments), [each.type for each in node.arguments]
    if node.name in PLAIN:
        return lambda s, v: PLAIN[node.name](*map(as_lists, operands(s, v), types))
    if node.name == "in":
        return lambda s, v: operator.contains(*[*map(as_lists, operands(s, v), types)][::-1])
    function = functions.implementation(node)
    return lambda s, v: function(s, *map(as_lists, operands(s, v), types))


def _divide(a: Code, b: Code, node: c.Builtin) -> Code:
    def divide(s: State, v: Locals) -> int:
        if divisor := b(s, v):
            return a(s, v) // divisor
        raise Fault("division-by-zero", "this divides by zero", node.span)

    return divide


def _call(node: c.Builtin, compiler: Compiler) -> Code:
    function, nothing = functions.implementation(node), blank(node.type)
    call = calling(function, node.arguments, compiler)
    if function in functions.MAY_FIND_NOTHING and nothing is not None:
        return lambda s, v: nothing if (found := call(s, v)) is None else found
    return call


def calling(
    function: Callable[..., Any], arguments: Sequence[c.Expression], compiler: Compiler
) -> Code:
    """Calls a function of the state. Variables and constants are passed without more ado."""
    codes = [compiler.code(argument) for argument in arguments]
    match [compiler.operand(argument) for argument in arguments], codes:
        case [], _:
            return lambda s, v: function(s)
        case [int(i)], _:
            return lambda s, v: function(s, v[i])
        case [(x,)], _:
            return lambda s, v: function(s, x)
        case [int(i), int(j)], _:
            return lambda s, v: function(s, v[i], v[j])
        case [int(i), (y,)], _:
            return lambda s, v: function(s, v[i], y)
        case [_, (y,)], [a, _]:
            return lambda s, v: function(s, a(s, v), y)
        case _, [a]:
            return lambda s, v: function(s, a(s, v))
        case _, [a, b]:
            return lambda s, v: function(s, a(s, v), b(s, v))
        case _:
            row = compiler.row(arguments)
            return lambda s, v: function(s, *row(s, v))
