"""Remembers values instead of working them out again.

A value that follows from a few small inputs has a table that all games share. One that goes
through the pieces in play is kept in `State.known`, which `changes` replaces when they change.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

from ..dsl import checked as c
from ..dsl import types as t
from .nodes import Bind, Remembered
from .reading import Reach, Reader
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler

# A full table starts again, so that memory stays flat however many games are played.
TABLE_SIZE = 20_000
_OF_STANDING = (".name", ".tags", "has_tag", ".place", ".owner", "in_zone")


def is_key(type: t.Type) -> bool:
    """Lists cannot be hashed, and cells are too many to come up again."""
    return type.base not in ("list", "cell", "unknown")


def remembered(name: str, body: c.Expression, reader: Reader) -> c.Expression:
    """A value's body, marked to be remembered if that is both right and worth the look-up."""
    if not reader.is_safe(body):
        return body
    nodes = list(c.walk(body))
    bound = {node.variable for node in nodes if isinstance(node, c.Each | Bind)}
    has_loop = any(isinstance(node, c.Each) for node in nodes)
    size = sum(not isinstance(node, c.Constant | c.Local) for node in nodes)
    inputs = dict(_inputs(body, bound, reader))
    if None not in inputs and (has_loop or size > 3 + 2 * len(inputs)):
        return Remembered(body.span, body.type, name, True, tuple(inputs.values()), body)
    given = {n.variable: n for n in nodes if isinstance(n, c.Local) and n.variable not in bound}
    if has_loop and reader.reach([body]) <= Reach.PLAY and all(is_key(v.type) for v in given):
        return Remembered(body.span, body.type, name, False, tuple(given.values()), body)
    return body


def _inputs(
    node: Any, bound: set[c.Variable], reader: Reader
) -> Iterator[tuple[Hashable, c.Expression]]:
    """What the node's result follows from, each under a key that tells it from the others.

    The key None stands for anything that cannot be an input.
    """
    parts: list[Any] = [node.body] if isinstance(node, Remembered) else c.children(node)
    first = parts[0] if parts else None
    subject = first.variable if isinstance(first, c.Local) and first.variable not in bound else None
    is_of_standing = isinstance(node, c.Field | c.Tagged) or (
        isinstance(node, c.Builtin) and node.name in _OF_STANDING
    )
    if isinstance(node, c.Local) and node.variable not in bound:
        yield (node.variable if is_key(node.type) else None), node
    elif isinstance(node, c.Track | c.Setting) and (subject or not parts):
        yield ((node.name, subject) if is_key(node.type) else None), node
        return
    elif is_of_standing and subject and subject.type.base == "piece":
        yield (".standing", subject), c.Builtin(node.span, t.UNKNOWN, "standing", (parts.pop(0),))
    elif reader.own_reach(node) > Reach.VARIABLES:
        yield None, node
    for part in parts:
        yield from _inputs(part, bound, reader)


def recall(node: Remembered, compiler: Compiler) -> Code:
    body = compiler.code(node.body)
    if not node.for_ever:
        label = c.Constant(node.span, t.TEXT, node.name)
        return _while_in_play(_key((label, *node.inputs), compiler), body)
    table = compiler.program.tables.setdefault(node.name, {})

    def learn(s: State, v: Locals, key: Hashable) -> Any:
        if len(table) >= TABLE_SIZE:
            table.clear()
        value = table[key] = body(s, v)
        return value

    key_of = _key(node.inputs, compiler)
    return lambda s, v: table[key] if (key := key_of(s, v)) in table else learn(s, v, key)


def _while_in_play(key_of: Code, body: Code) -> Code:
    def recalled(s: State, v: Locals) -> Any:
        if s.log:  # The record lists each modifier that takes effect, so they have to run.
            return body(s, v)
        key, known = key_of(s, v), s.known
        if key in known:
            return known[key]
        value = known[key] = body(s, v)
        return value

    return recalled


def _key(inputs: tuple[c.Expression, ...], compiler: Compiler) -> Code:
    slot = compiler.slot
    match inputs:
        case (c.Constant(value=label), c.Local(variable=a)):
            first = slot(a)
            return lambda s, v: (label, v[first])
        case (c.Constant(value=label), c.Local(variable=a), c.Local(variable=b)):
            first, second = slot(a), slot(b)
            return lambda s, v: (label, v[first], v[second])
        case (only,):
            return compiler.code(only)
        case _:
            return compiler.row(inputs)
