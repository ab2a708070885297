"""What a move is played on: a state, a recorder, and the one count of work."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ...dsl import limits
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.types import Player, Type
from ...dsl.source import Span
from ..errors import Fault
from ..model.catalog import Catalog
from ..model.frames import Env, Frame
from ..model.pieces import Piece
from ..model.state import State
from ..model.zones import Layout
from .recorder import Recorder

# A part of a formula is one unit of work. Running an effect or consulting a rule is this many.
EFFECT = 10

Code = Callable[["Machine", Env], Any]


class Formula(NamedTuple):
    code: Code
    parts: int


class Plan(NamedTuple):
    """When an action's `needs` are tested, and which of its arguments are listed only once."""

    # Those that need no argument; then those to test as each argument becomes known.
    needs: Sequence[Sequence[c.Expression]]
    # From this argument on, no options and no `needs` depend on another of those arguments.
    independent_from: int


class Program(NamedTuple):
    """What follows from the rules alone, whatever happens in a game."""

    catalog: Catalog
    formulas: Mapping[c.Expression, Formula]
    plans: Mapping[r.Action, Plan]
    is_paid_at_once: Mapping[r.Per, bool]
    starts: Sequence[r.Setting | r.Track]
    # What shows of each component face down, once `hidden` has been asked.
    backs: dict[r.Component, tuple[str, str]]


class Meter:
    __slots__ = ("spent",)

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, work: int, span: Span | None) -> None:
        self.spent += work
        if self.spent > limits.WORK:
            raise Fault("endless", "this goes on too long without a decision", span)


class Machine:
    """It serves one command or one question, and is dropped if that goes wrong."""

    def __init__(self, program: Program, state: State, meter: Meter | None = None) -> None:
        """Works on a copy of the state."""
        self.program = program
        self.rules = program.catalog.rules
        self.meter = meter or Meter()
        self.spend = self.meter.spend
        self.spend(EFFECT + state.size, None)
        self.state = state.copy()
        self.recorder = Recorder()
        # The stacks of rules that came to a choice in mid-event, earliest first.
        self.waiting: list[list[Frame]] = []
        # How many rules, and how many formulas, are at work one inside another.
        self.cascade = self.nesting = 0
        self.is_sorting_the_box = self.is_supposed = False

    def supposing(self) -> Machine:
        """A silent copy for a what-if, whose work counts against this one's."""
        other = Machine(self.program, self.state, self.meter)
        other.cascade, other.nesting = self.cascade, self.nesting
        other.is_sorting_the_box, other.is_supposed = self.is_sorting_the_box, True
        other.deepen()
        return other

    def evaluate(self, node: c.Expression, env: Env) -> Any:
        code, parts = self.program.formulas[node]
        self.spend(parts, node.span)
        return code(self, env)

    def evaluate_for(self, player: Player, node: c.Expression) -> Any:
        """A formula that stands on no piece."""
        return self.evaluate(node, {c.SELF: None, c.OWNER: player})

    def evaluate_on(self, piece: Piece | None, player: Player, node: c.Expression) -> Any:
        """A formula that is printed on a piece, which may lead back to itself."""
        self.deepen()
        value = self.evaluate(node, {c.SELF: piece, c.OWNER: player})
        self.nesting -= 1
        return value

    def deepen(self) -> None:
        """Python's own limit would depend on how deep the caller already is."""
        self.nesting += 1
        if self.nesting > limits.FORMULA_CHAIN:
            raise RecursionError

    def touch(self, items: tuple[Any, ...], type: Type, span: Span) -> None:
        """Counts going through a list, and through the lists inside it."""
        if len(items) > limits.ITEMS:
            raise too_many_items(span)
        self.spend(1 + len(items), span)
        if type.item and type.item.item:
            for inner in items:
                self.touch(inner, type.item, span)

    def is_silent(self, piece: Piece | None, span: Span) -> bool:
        self.spend(self.state.silent_count(), span)
        return self.state.silenced_by(piece) is not None

    def layout(self, number: int) -> Layout:
        """An empty zone reads its plan afresh, which is how a tableau changes shape."""
        if (layout := self.state.layouts.get(number)) is not None:
            return layout
        zone = self.state.catalog.zones[number]
        plan = zone.declared.plan
        try:
            layout = zone.empty(self.evaluate_for(zone.owner, plan) if plan else ())
        except Fault as fault:
            fault.span = fault.span or zone.declared.span
            raise
        self.spend(EFFECT * (1 + layout.effort()), zone.declared.span)
        return layout


def too_many_items(span: Span) -> Fault:
    return Fault("limit", f"a list may hold {limits.ITEMS:,} items at most", span)


def within(limit: int, number: int, span: Span | None) -> int:
    if -limit <= number <= limit:
        return number
    raise Fault("limit", f"this goes past {limits.NUMBER:,}, where numbers stop", span)


def clamped(number: int, declared: r.Track | r.Value | r.Setting) -> int:
    if declared.min is not None and number < declared.min:
        number = declared.min
    if declared.max is not None and number > declared.max:
        number = declared.max
    return number
