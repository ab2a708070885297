"""Compiles effects that may wait for a decision into a flat list of instructions.

A closure cannot be paused and copied, but a position in a list can. That is what keeps a waiting
game plain data.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from attrs import Factory, define

from ..dsl import checked as c
from ..dsl import types as t
from ..dsl.source import Span
from . import effects, machine
from .state import Code, Frame, Locals, State

if TYPE_CHECKING:
    from .compiler import Compiler


@final
@define(eq=False)
class Run:
    code: Code


@final
@define(eq=False)
class Unless:
    condition: Code
    jump: int = 0


@final
@define(eq=False)
class Call:
    step: Routine
    # The step's `self`, `owner` and parameters.
    arguments: Code


@final
@define(eq=False)
class Ask:
    """Waits for an option, which goes into `slot`; or, with a `menu`, for one of its actions."""

    span: Span
    player: Code
    options: Code | None = None
    slot: int = 0
    menu: str = ""
    # Where to go when there is nothing to choose from.
    jump: int = 0


Instruction = Run | Unless | Call | Ask


@define(eq=False)
class Routine:
    span: Span
    title: str
    is_step: bool = False
    instructions: list[Instruction] = Factory(list[Instruction])
    padding: Locals = Factory(list[object])


def may_wait(*nodes: c.Effect) -> bool:
    # What `try` runs is a what-if, and never waits.
    return any(
        isinstance(node, c.RunStep | c.Choose | c.ChooseAction)
        or may_wait(*(child for child in c.children(node) if isinstance(child, c.Effect)))
        for node in nodes
    )


def at_once(body: c.Effects, compiler: Compiler, title: str) -> Code:
    """Effects for use in mid-move. If they come to a choice, the rest of them is put off."""
    if not may_wait(*body):
        return effects.block(body, compiler)
    routine = Routine(body[0].span, title)
    write(body, compiler, routine.instructions)
    return lambda s, v: machine.run_inside(s, Frame(routine, 0, v, s.log and s.log.current, None))


def write(body: c.Effects, compiler: Compiler, out: list[Instruction]) -> None:
    for node in body:
        match node:
            case _ if not may_wait(node):
                out.append(Run(effects.effect(node, compiler)))
            case c.RunStep():
                nobody = c.Constant(node.span, t.PIECE, None)
                given = c.Builtin(
                    node.span, t.ANY_LIST, "[]", (nobody, node.player, *node.arguments)
                )
                out.append(Call(compiler.program.steps[node.step], compiler.code(given)))
            case c.If():
                _fork(
                    Unless(compiler.code(node.condition)), node.then, node.otherwise, compiler, out
                )
            case c.While():
                _loop(compiler.code(node.condition), node.effects, compiler, out)
            case c.For():
                _loop(_start_counting(node, compiler, out), node.effects, compiler, out)
            case c.Choose():
                player, options = compiler.code(node.player), compiler.code(node.source)
                ask = Ask(node.span, player, options, compiler.slot(node.variable))
                _fork(ask, node.effects, node.otherwise, compiler, out)
            case c.ChooseAction():
                ask = Ask(node.span, compiler.code(node.player), menu=node.step)
                _fork(ask, (), node.otherwise, compiler, out)
            case _:
                raise AssertionError(f"{type(node).__name__} cannot wait")


def _never(s: State, v: Locals) -> bool:
    return False


def _fork(
    test: Unless | Ask,
    then: c.Effects,
    otherwise: c.Effects,
    compiler: Compiler,
    out: list[Instruction],
) -> None:
    out.append(test)
    write(then, compiler, out)
    skip = Unless(_never)
    if otherwise:
        out.append(skip)
    test.jump = len(out)
    write(otherwise, compiler, out)
    skip.jump = len(out)


def _loop(condition: Code, body: c.Effects, compiler: Compiler, out: list[Instruction]) -> None:
    start, test = len(out), Unless(condition)
    out.append(test)
    write(body, compiler, out)
    out.append(Unless(_never, start))
    test.jump = len(out)


def _start_counting(node: c.For, compiler: Compiler, out: list[Instruction]) -> Code:
    """Writes the start of a `for`, and returns the test that moves it on."""
    source, slot = compiler.code(node.source), compiler.slot(node.variable)
    progress = compiler.slot(c.Variable("progress", t.UNKNOWN))
    out.append(Run(lambda s, v: v.__setitem__(progress, (source(s, v), 0))))

    def advance(s: State, v: Locals) -> bool:
        items, done = v[progress]
        if done == len(items):
            return False
        v[slot], v[progress] = items[done], (items, done + 1)
        return True

    return advance
