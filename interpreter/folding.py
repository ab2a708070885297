"""Works out beforehand whatever is the same in every game of these rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from attrs import evolve

from ..dsl.ir import nodes as c
from ..dsl.ir import types as t
from .nodes import Remembered
from .operators import PLAIN

if TYPE_CHECKING:
    from .program import Program


def folded(node: c.Node, program: Program) -> c.Node:
    """`node`, or a simpler one that means the same. Its parts have been folded already."""
    match node:
        case c.Builtin():
            return _builtin(node, program)
        case c.Tagged(piece=c.Constant(value=None)):
            return _constant(node, False)
        case c.Field(name=name) if name not in program.formula_fields:
            # Only a formula is worked out for somebody.
            return evolve(node, player=c.Constant(node.span, t.PLAYER, t.NOBODY))
        case Remembered(body=c.Constant() as known):
            return known
        case _:
            return node


def _builtin(node: c.Builtin, program: Program) -> c.Expression:
    values = [each.value for each in node.arguments if isinstance(each, c.Constant)]
    all_known, is_safe = len(values) == len(node.arguments), program.reader.is_safe
    match node.name, node.arguments:
        case "[]", _ if all_known:
            return _constant(node, tuple(values))
        case "not", _ if all_known:
            return _constant(node, not values[0])
        case "negate", _ if all_known:
            return _constant(node, -values[0])
        case name, (left, _) if all_known and name in PLAIN and left.type.base != "list":
            return _constant(node, PLAIN[name](*values))
        case "!=", (items, c.Constant(value=())) if items.type.base == "list":
            return evolve(node, name="has_any", arguments=(items,))
        case "count", (
            c.Each(
                function="where",
                bodies=(c.Builtin(name="==", arguments=(c.Local() as item, wanted)),),
            ) as each,
        ) if _is_plain_search(each, item, wanted):
            return evolve(node, name="occurrences", arguments=(each.source, wanted))
        case "min" | "max", (c.Builtin(name="[]", arguments=(a, b)),):
            pair = (b, a) if isinstance(a, c.Constant) else (a, b)
            return evolve(
                node, name="at_most" if node.name == "min" else "at_least", arguments=pair
            )
        case "if", (c.Constant(value=holds), then, otherwise):
            return then if holds else otherwise
        case "and" | "or", (c.Constant(value=holds) as left, right):
            return left if holds == (node.name == "or") else right
        case "and" | "or", (left, c.Constant(value=holds) as right) if is_safe(left):
            return right if holds == (node.name == "or") else left
        case "find", (c.Constant(value=name),):
            face = program.face(name, node.type.options)
            return _constant(node, face.sample) if face and len(face.pieces) <= 1 else node
        case "fits", _ if not program.has_needs and is_safe(*node.arguments):
            return _constant(node, True)
        case "spaces", (zone, piece) if not program.has_shapes and is_safe(piece):
            return evolve(node, arguments=(zone, _constant(piece, None)))
        case _:
            return node


def _is_plain_search(selection: c.Each, item: c.Local, wanted: c.Expression) -> bool:
    """Whether it is `list where it == x`, for some plain `x`."""
    is_plain = isinstance(wanted, c.Local | c.Constant) and item.type.base != "list"
    return (
        is_plain
        and item.variable is selection.variable
        and not c.variables(wanted) & {item.variable}
    )


def _constant(node: c.Expression, value: Any) -> c.Constant:
    return c.Constant(node.span, node.type, value)


def rules_out(
    condition: c.Expression | None, variable: c.Variable, value: Any, program: Program
) -> bool:
    """Whether a condition is sure to be false when the variable holds that value."""

    def supposing(node: Any) -> c.Node:
        if isinstance(node, c.Local) and node.variable is variable:
            return _constant(node, value)
        match node := c.rewrite(node, supposing):
            case c.Counter(piece=c.Constant(value=None)):
                return _constant(node, program.counters[node.name])
            case _:
                return folded(node, program)

    result = condition and supposing(condition)
    return isinstance(result, c.Constant) and not result.value
