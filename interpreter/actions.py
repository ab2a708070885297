"""Compiles an action: how to list its legal moves, and what one of them does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir import types as t
from ..dsl.ir.types import Player
from . import routines
from .instructions import Routine
from .model.pieces import Piece
from .model.state import Code, Locals, State
from .moves import Group

if TYPE_CHECKING:
    from .compiler import Compiler

# Adds the groups of moves that begin with the arguments chosen so far.
Lister = Callable[[State, Locals, list[Group], tuple[Sequence[Any], ...]], None]


class Action:
    """Each of its `needs` is tested as soon as the arguments that it mentions are known."""

    phase = 0

    def __init__(self, rule: r.Action, compiler: Compiler) -> None:
        self.rule = rule
        inline, variables = compiler.program.inline, [choice.variable for choice in rule.choices]
        tests: list[list[c.Expression]] = [[] for _ in range(len(variables) + 1)]
        for need in map(inline, rule.needs):
            if not (isinstance(need, c.Constant) and need.value):
                used = c.variables(need)
                last = max((n for n, v in enumerate(variables, 1) if v in used), default=0)
                tests[last].append(need)
        options = [
            _passing(inline(choice.source), choice.variable, its_tests)
            for choice, its_tests in zip(rule.choices, tests[1:], strict=True)
        ]
        self.allowed = compiler.code(_all_of(tests[0])) if tests[0] else None
        self.list_into = self._lister(variables, options, compiler)
        self.routine = Routine(rule.span, rule.name)
        routines.write(tuple(map(inline, rule.effects)), compiler, self.routine.instructions)
        self.routine.padding = compiler.padding()
        self.blank = [None] * len(variables) + self.routine.padding

    def is_spent(self, s: State, piece: Piece | None, player: Player) -> bool:
        once = self.rule.once
        return once is not None and s.marks.get((self.rule, piece, player)) == s.marks.get(once, 0)

    def _lister(
        self, variables: list[c.Variable], options: list[c.Expression], compiler: Compiler
    ) -> Lister:
        if any(
            not c.variables(*options[n:]).isdisjoint(variables[:n]) for n in range(len(options))
        ):
            rest = self._lister(variables[1:], options[1:], compiler)
            return _for_each(compiler.code(options[0]), compiler.slot(variables[0]), rest)
        return self._combinations([compiler.code(each) for each in options])

    def _combinations(self, arguments: list[Code]) -> Lister:
        """Arguments that do not depend on each other are each listed once."""
        name = self.rule.name

        def lister(s: State, v: Locals, out: list[Group], options: tuple[Any, ...]) -> None:
            size = 1
            for argument in arguments:
                found = argument(s, v)
                if not found:
                    return
                options += (found,)
                size *= len(found)
            out.append(Group(name, self, v[0], options, size))

        return lister


def _for_each(options: Code, slot: int, inner: Lister) -> Lister:
    def lister(s: State, v: Locals, out: list[Group], chosen: tuple[Any, ...]) -> None:
        found = options(s, v)
        s.spend(len(found))
        for option in found:
            v[slot] = option
            inner(s, v, out, (*chosen, (option,)))

    return lister


def _passing(source: c.Expression, variable: c.Variable, tests: list[c.Expression]) -> c.Expression:
    if not tests:
        return source
    return c.Each(tests[0].span, source.type, "where", variable, source, (_all_of(tests),))


def _all_of(conditions: list[c.Expression]) -> c.Expression:
    return reduce(lambda a, b: c.Builtin(a.span, t.TRUTH, "and", (a, b)), conditions)
