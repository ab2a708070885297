"""Remembers values instead of working them out again.

A value that follows from a few small inputs has a table that all games share. One that goes
through the pieces in play is kept in `State.known`, until `changes` moves one that bears on it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ..dsl.ir import nodes as c
from ..dsl.ir import types as t
from .model.state import Code, Locals, State
from .nodes import Bind, Remembered
from .reading import Reach, Reader

if TYPE_CHECKING:
    from .compiler import Compiler

# A full table starts again, so that memory stays flat however many games are played.
TABLE_SIZE = 20_000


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
    node: c.Node, bound: set[c.Variable], reader: Reader, in_a_row: c.Variable | None = None
) -> Iterator[tuple[Hashable, c.Expression]]:
    """What the node's result follows from, each under a key that tells it from the others.

    The key None stands for anything that cannot be an input.
    """
    assert isinstance(node, c.Expression)
    parts: list[Any] = [node.body] if isinstance(node, Remembered) else c.children(node)
    first = parts[0] if parts else None
    subject = first.variable if isinstance(first, c.Local) and first.variable not in bound else None
    match node:
        case c.Local(variable=variable) if variable not in bound:
            yield (variable if is_key(node.type) else None), node
        case c.Track() | c.Setting() if subject or not parts:
            yield ((type(node), node.name, subject) if is_key(node.type) else None), node
            return
        case c.Builtin(name=".place") if subject and subject is not in_a_row:
            yield (node.name, subject), node
            return
        case _ if subject and _is_of_standing(node):
            yield (
                ("standing", subject),
                c.Builtin(node.span, t.UNKNOWN, "standing", (parts.pop(0),)),
            )
        case c.Builtin(
            name="if",
            arguments=(
                c.Builtin(name="in_zone", arguments=(c.Local() as piece, c.Zone() as zone)),
                *_,
            ),
        ) if reader.is_a_row(zone.name):
            yield from _inputs(parts.pop(1), bound, reader, piece.variable)
        case _ if reader.own_reach(node) > Reach.VARIABLES:
            yield None, node
        case _:
            pass
    for part in parts:
        yield from _inputs(part, bound, reader, in_a_row)


def _is_of_standing(node: c.Node) -> bool:
    words = (".name", ".tags", ".owner", ".place", "has_tag", "in_zone")
    return (
        node.name in words if isinstance(node, c.Builtin) else isinstance(node, c.Field | c.Tagged)
    )


def recall(node: Remembered, compiler: Compiler) -> Code:
    body = compiler.code(node.body)
    if not node.for_ever:
        return _while_in_play(node, body, compiler)
    table = compiler.program.tables.setdefault(node.name, {})

    def learn(s: State, v: Locals, key: Hashable) -> Any:
        if len(table) >= TABLE_SIZE:
            table.clear()
        value = table[key] = body(s, v)
        return value

    key_of = _key(node, compiler)
    return lambda s, v: table[key] if (key := key_of(s, v)) in table else learn(s, v, key)


def _while_in_play(node: Remembered, body: Code, compiler: Compiler) -> Code:
    name, slots = node.name, [compiler.slot_of(each) for each in node.inputs]
    inputs = _key(node, compiler)
    pick = itemgetter(*slots) if slots and None not in slots else None

    def recalled(s: State, v: Locals) -> Any:
        # The record lists each modifier that takes effect, so while one is kept they have to run.
        if s.log:
            return body(s, v)
        key, table = pick(v) if pick else inputs(s, v), s.known.get(name)
        if table is None:
            table = s.known[name] = {}
        elif key in table:
            return table[key]
        value = table[key] = body(s, v)
        return value

    return recalled


def _key(node: Remembered, compiler: Compiler) -> Code:
    return compiler.code(node.inputs[0]) if len(node.inputs) == 1 else compiler.row(node.inputs)
