"""Which pieces bear on a remembered value. The others come into play and leave it as it was."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir import types as t
from .nodes import Adjusted, Remembered, replaced
from .reading import Reach

if TYPE_CHECKING:
    from .faces import Face
    from .program import Program

_PIECE = c.Variable("piece", t.PIECE)
# Conditions on `_PIECE` that all hold for a piece that matters. With none, every piece does.
Filter = list[c.Expression]


class Bearing:
    def __init__(self, value: Remembered, program: Program) -> None:
        self.program = program
        self._modified = {node.name for node in c.walk(value) if isinstance(node, Adjusted)}
        always = c.Constant(value.span, t.TRUTH, True)
        self._tests = [
            program.compiled(reduce(_both, conditions, always), _PIECE)
            for conditions in self._filters(value)
        ]

    def includes(self, face: Face) -> bool:
        modifiers = (rule for rule in face.component.rules if isinstance(rule, r.Adjust))
        if any(rule.target in self._modified for rule in modifiers):
            return True
        boxed = self.program.blank_state()
        return any(test(boxed, None, t.NOBODY, face.sample) for test in self._tests)

    def _filters(self, node: c.Node) -> Iterator[Filter]:
        """One for each way in which the node looks at the pieces in play."""
        reader, conditions = self.program.reader, list[c.Expression]()
        # An item that adds nothing to a total might as well be left out.
        if isinstance(node, c.Each) and node.function in ("sum", "joined") and self._is_local(node):
            conditions, node = [_about_the_piece(node)], node.source
        while isinstance(node, c.Each) and node.function == "where" and self._is_local(node):
            conditions, node = [*conditions, _about_the_piece(node)], node.source
        match node:
            case c.Builtin(name="own" | "rival" | "every"):
                yield conditions
            case Adjusted(name=name):
                parts = (part for rule in reader.modifiers[name] for part in r.parts_of(rule))
                if reader.reach(parts) > Reach.FACES:
                    yield []
            case _ if reader.own_reach(node) > Reach.FACES:
                yield []
            case _:
                pass
        for child in c.children(node):
            yield from self._filters(child)

    def _is_local(self, each: c.Each) -> bool:
        """Whether it asks of each item only what that item shows."""
        is_plain = self.program.reader.reach(each.bodies) <= Reach.FACES
        return is_plain and c.variables(*each.bodies) <= {each.variable}


def _about_the_piece(each: c.Each) -> c.Expression:
    return replaced(each.bodies[0], each.variable, c.Local(each.span, t.PIECE, _PIECE))


def _both(a: c.Expression, b: c.Expression) -> c.Expression:
    return c.Builtin(a.span, t.TRUTH, "and", (a, b))
