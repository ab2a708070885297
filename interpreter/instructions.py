"""Effects that may wait for a decision, as a flat list of instructions.

A closure cannot be paused and copied, but a position in a list can. That is what keeps a waiting
game plain data.
"""

from __future__ import annotations

from typing import Any, final

from attrs import Factory, define, field

from ..dsl.source import Span
from .model.state import Code, Locals, State

# A step or a loop's turn counts for more than one effect, so that an endless one stops quickly.
WORK_OF_A_JUMP = 10


@final
@define(eq=False)
class Run:
    code: Code
    # Whether it may set off a rule that has to wait.
    may_put_off: bool = False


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
# Code, and where to go on if it gives true and if it gives false. Or no code, what the machine must
# see to itself (None at the end), and where to go on after that.
Leg = tuple[Code, int, int] | tuple[None, Run | Call | Ask | None, int]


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
    # Made when first needed: see `route`.
    hurried_route: list[Any] | None = field(init=False, default=None)
    full_route: list[Any] | None = field(init=False, default=None)

    def route(self, hurried: bool) -> list[Any]:
        """A `Leg` for each position. Only a hurried route takes the shortcuts."""
        if self.hurried_route is None or self.full_route is None:
            self.hurried_route, self.full_route = self._legs(True), self._legs(False)
        return self.hurried_route if hurried else self.full_route

    def _legs(self, hurried: bool) -> list[Leg]:
        instructions = [*self.instructions, None]

        def go_round(s: State, v: Locals) -> None:
            s.spend(WORK_OF_A_JUMP, self.span)

        def leg(position: int) -> Leg:
            following = position + 1
            match instruction := instructions[position]:
                case Run(may_put_off=False):
                    return instruction.code, following, following
                case Shortcut(jump=jump):
                    return (instruction.code, jump, jump) if hurried else leg(following)
                case Unless():
                    return instruction.condition, following, instruction.jump
                case Jump(jump=jump) if jump < position:
                    return go_round, jump, jump
                case Jump(jump=jump):
                    return leg(min(jump, len(self.instructions)))
                case _:
                    return None, instruction, following

        return [leg(position) for position in range(len(instructions))]
