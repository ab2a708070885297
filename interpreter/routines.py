"""Compiles effects that may wait for a decision into instructions."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from ..dsl.ir import nodes as c
from ..dsl.ir import types as t
from . import effects, events, machine
from .instructions import Ask, Call, Instruction, Jump, Routine, Run, Shortcut, Unless
from .model.state import Code, Frame, Locals, State
from .waiting import may_wait

if TYPE_CHECKING:
    from .compiler import Compiler


def at_once(body: c.Effects, compiler: Compiler, title: str) -> Code:
    """Effects for use in mid-move. If they come to a choice, the rest of them is put off."""
    if not may_wait(*body):
        return effects.block(body, compiler)
    routine = Routine(body[0].span, title)
    write(body, compiler, routine.instructions)

    def run(s: State, v: Locals) -> None:
        machine.run_inside(s, Frame(routine, 0, v, s.log and s.log.current, None))

    match routine.instructions:
        case [Shortcut(code=code, jump=jump), *_] if jump == len(routine.instructions):
            return lambda s, v: run(s, v) if s.log else code(s, v)
        case _:
            return run


def write(body: c.Effects, compiler: Compiler, out: list[Instruction]) -> None:
    for may_ask, group in groupby(body, compiler.program.decisions.may_ask):
        stretch = tuple(group)
        if may_ask:
            for node in stretch:
                _write(node, compiler, out)
        elif may_wait(*stretch):
            shortcut = Shortcut(effects.hurried(stretch, compiler))
            out.append(shortcut)
            for node in stretch:
                _write(node, compiler, out)
            shortcut.jump = len(out)
        else:
            out.append(Run(effects.block(stretch, compiler)))


def _write(node: c.Effect, compiler: Compiler, out: list[Instruction]) -> None:
    match node:
        case _ if not may_wait(node):
            may_put_off = compiler.program.decisions.may_ask(node)
            out.append(Run(effects.effect(node, compiler), may_put_off))
        case c.RunStep():
            out.append(Call(compiler.program.steps[node.step], effects.entering(node, compiler)))
        case c.If():
            _fork(Unless(compiler.code(node.condition)), node.then, node.otherwise, compiler, out)
        case c.While():
            _loop(compiler.code(node.condition), node.effects, compiler, out)
        case c.For():
            _loop(_start_counting(node, compiler, out), node.effects, compiler, out)
        case c.Choose():
            player, options = compiler.code(node.player), compiler.code(node.source)
            ask = Ask(node.span, player, options, compiler.slot(node.variable))
            _fork(ask, node.effects, node.otherwise, compiler, out)
        case c.ChooseAction():
            ask = Ask(node.span, compiler.code(node.player), menu=events.menu(node.step))
            _fork(ask, (), node.otherwise, compiler, out)
        case _:
            raise AssertionError(f"{type(node).__name__} cannot wait")


def _fork(
    test: Unless | Ask,
    then: c.Effects,
    otherwise: c.Effects,
    compiler: Compiler,
    out: list[Instruction],
) -> None:
    out.append(test)
    write(then, compiler, out)
    skip = Jump()
    if otherwise:
        out.append(skip)
    test.jump = len(out)
    write(otherwise, compiler, out)
    skip.jump = len(out)


def _loop(condition: Code, body: c.Effects, compiler: Compiler, out: list[Instruction]) -> None:
    start, test = len(out), Unless(condition)
    out.append(test)
    write(body, compiler, out)
    out.append(Jump(start))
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
