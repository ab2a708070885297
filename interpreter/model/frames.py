"""What is still to be done, as a stack of frames.

A frame points into the checked rules and never changes, so a game can wait, be copied and go on.
"""

from typing import Any, NamedTuple

from attrs import define

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.source import Span
from .trace import Cause

# The variables that an effect or a formula can see. Whoever binds one more makes a copy.
Env = dict[c.Variable, Any]


@define(eq=False)
class Call:
    """One run of a step, an action or a rule. All of its frames share it."""

    span: Span
    title: str
    cause: Cause | None
    is_step: bool = False
    # How many matches of a `per` are being paid as one amount.
    times: int = 1
    # Of a rule that is being taken back: the track to undo, or "" for all.
    undoes: str | None = None


class Block(NamedTuple):
    effects: c.Effects
    done: int
    env: Env
    call: Call


class ForLoop(NamedTuple):
    node: c.For
    items: tuple[Any, ...]
    done: int
    env: Env
    call: Call


class WhileLoop(NamedTuple):
    node: c.While
    env: Env
    call: Call


class Entering(NamedTuple):
    """A step that has been given its arguments. This is where `until` stops a game."""

    step: r.Step
    env: Env
    # The caller's.
    call: Call


class Asking(NamedTuple):
    node: c.Choose | c.ChooseAction
    env: Env
    call: Call
    # How many picks are still to be made, and after the first, from which items.
    picks: int = 1
    rest: tuple[Any, ...] | None = None


class Waiting(NamedTuple):
    """Whatever lies under this goes on only after the choices that have come up."""

    env: Env
    call: Call


Frame = Block | ForLoop | WhileLoop | Entering | Asking | Waiting
