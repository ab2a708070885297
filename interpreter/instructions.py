"""Effects that may wait for a decision, as a flat list of instructions.

A closure cannot be paused and copied, but a position in a list can. That is what keeps a waiting
game plain data.
"""

from __future__ import annotations

from typing import final

from attrs import Factory, define

from ..dsl.source import Span
from .state import Code, Locals


@final
@define(eq=False)
class Run:
    code: Code


@final
@define(eq=False)
class Shortcut:
    """Does at once what the instructions up to `jump` do. They ask nothing, so they are needed
    only to record their steps or to stop before one."""

    code: Code
    jump: int = 0


@final
@define(eq=False)
class Unless:
    condition: Code
    jump: int = 0


@final
@define(eq=False)
class Jump:
    jump: int = 0


@final
@define(eq=False)
class Call:
    step: Routine
    # The step's variables as it begins.
    locals: Code


@final
@define(eq=False)
class Ask:
    """Waits for an option, which goes into `slot`; or, with a `menu`, for one of its actions."""

    span: Span
    player: Code
    options: Code | None = None
    slot: int = 0
    # The key of those actions among a state's listeners.
    menu: str = ""
    # Where to go when there is nothing to choose from.
    jump: int = 0


Instruction = Run | Shortcut | Unless | Jump | Call | Ask


def _unwritten(*_: object) -> None:
    raise AssertionError("a step that may ask cannot be run at once")


@define(eq=False)
class Routine:
    span: Span
    title: str
    is_step: bool = False
    instructions: list[Instruction] = Factory(list[Instruction])
    padding: Locals = Factory(list[object])
    # The whole of a step that never asks, for shortcuts to call.
    at_once: Code = _unwritten
