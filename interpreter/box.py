"""Selections from the box, prepared once, so that pieces which stay there cost next to nothing."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from attrs import evolve

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from .chance import Stock
from .changes import ALTERED_IN_THE_BOX
from .functions import allowed_in_the_box
from .memory import TABLE_SIZE, is_key
from .model.pieces import Piece
from .model.state import Code, Locals, State
from .nodes import Bind, Remembered
from .reading import Reach, Reader

if TYPE_CHECKING:
    from .compiler import Compiler


def is_from_the_box(node: c.Expression) -> bool:
    match node:
        case c.Each(function="where"):
            return is_from_the_box(node.source)
        case c.Builtin(name="contents", arguments=(c.Zone(name=name),)):
            return name == r.BOX
        case _:
            return False


def prepared(selection: c.Each, the_long_way: Code, compiler: Compiler) -> Code:
    """If a selection asks only what is printed, it finds the same pieces in every full box."""
    program = compiler.program
    inputs: dict[c.Variable, c.Expression] = {}
    question = _of_a_full_box(selection, inputs, program.reader)
    if program.reader.reach([question]) > Reach.FACES:
        return the_long_way
    ask, key_of = program.compiled(question, *inputs), compiler.row(tuple(inputs.values()))
    answers: dict[Hashable, Stock] = {}

    def select(s: State, v: Locals) -> Sequence[Piece]:
        if ALTERED_IN_THE_BOX in s.marks:
            return the_long_way(s, v)
        key = key_of(s, v)
        if key not in answers:
            if len(answers) * len(program.pieces) > 100 * TABLE_SIZE:
                answers.clear()
            answers[key] = Stock(ask(program.blank_state(), None, s.players[0], *key))
        pieces = answers[key]
        s.spend(len(pieces), selection.span)
        if gone := pieces.members.intersection(s.spots):
            pieces = [piece for piece in pieces if piece not in gone]
        return allowed_in_the_box(s, pieces)

    return select


def _of_a_full_box(
    selection: c.Each, inputs: dict[c.Variable, c.Expression], reader: Reader
) -> c.Expression:
    """The selection over every piece, with whatever is not about the piece moved to `inputs`."""
    bound = {node.variable for node in c.walk(selection) if isinstance(node, c.Each | Bind)}

    def separated(node: Any) -> c.Node:
        if isinstance(node, c.Constant | Remembered):
            return node if isinstance(node, c.Constant) else separated(node.body)
        is_input = is_key(node.type) and node.type.base != "piece"
        if is_input and bound.isdisjoint(c.variables(node)) and reader.is_safe(node):
            variable = c.Variable("input", node.type)
            inputs[variable] = node
            return c.Local(node.span, node.type, variable)
        if isinstance(node, c.Local) and node.variable not in bound:
            return c.Builtin(node.span, node.type, "unknown here", ())
        return c.rewrite(node, separated)

    def narrowed(node: c.Expression) -> c.Expression:
        if not isinstance(node, c.Each):
            return c.Builtin(node.span, node.type, "printed", ())
        bodies = tuple(map(separated, node.bodies))
        return evolve(node, source=narrowed(node.source), bodies=bodies)

    return narrowed(selection)
