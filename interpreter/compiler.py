"""Turns each checked expression, once, into a closure over the state and the rule's variables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Protocol

from ..dsl.ir import nodes as c
from ..dsl.ir.nodes import OWNER, SELF, Variable
from ..dsl.ir.types import Player, blank
from . import box, events, lists, memory, operators, routines, sieves
from .errors import Fault, GameOver
from .model.pieces import BOX, Piece
from .model.state import Code, Locals, State
from .nodes import Adjusted, Bind, Remembered

if TYPE_CHECKING:
    from .program import Program


class Formula(Protocol):
    """An expression that stands alone, worked out for a piece and a player."""

    def __call__(
        self, s: State, piece: Piece | None, player: Player, /, *arguments: Any
    ) -> Any: ...


def formula(program: Program, expression: c.Expression, *parameters: Variable) -> Formula:
    return compiled(program, program.inline(expression), *parameters)


def compiled(program: Program, inlined: c.Expression, *parameters: Variable) -> Formula:
    compiler = Compiler(program, parameters)
    code, padding = compiler.code(inlined), compiler.padding()
    return lambda s, piece, player, *arguments: code(s, [piece, player, *arguments, *padding])


class Compiler:
    """Compiles the parts of one rule, which share their variables' slots.

    It is given expressions that have been inlined.
    """

    def __init__(
        self, program: Program, parameters: Iterable[Variable], in_piece: bool = True
    ) -> None:
        self.program = program
        # False if `self` is sure to be none.
        self.in_piece = in_piece
        self.slots = {v: slot for slot, v in enumerate((SELF, OWNER, *parameters))}
        self._given = len(self.slots)

    def slot(self, variable: Variable) -> int:
        return self.slots.setdefault(variable, len(self.slots))

    def padding(self) -> Locals:
        """Room for the variables that are not parameters. Ask once everything is compiled."""
        return [None] * (len(self.slots) - self._given)

    def code(self, node: c.Expression) -> Code:
        match node:
            case c.Constant(value=value):
                return lambda s, v: value
            case c.Local(variable=variable):
                slot = self.slot(variable)
                return lambda s, v: v[slot]
            case c.Builtin():
                return operators.builtin(node, self)
            case c.Each(function="where"):
                select = sieves.where(node, self)
                return box.prepared(node, select, self) if box.is_from_the_box(node) else select
            case c.Each():
                return lists.each(node, self)
            case c.Setting(name=name):
                nothing = blank(node.type)
                return lambda s, v: s.settings.get(name, nothing)
            case c.Track():
                return self._track(node)
            case c.Current():
                return self.code(node.target)
            case c.Zone():
                return self._zone(node)
            case c.Counter():
                return self._counter(node)
            case c.Field():
                return self._field(node)
            case c.Tagged():
                return self._tagged(node)
            case Remembered():
                return memory.recall(node, self)
            case Bind():
                return self._bind(node)
            case Adjusted():
                return self._adjusted(node)
            case c.Try():
                return self._try(node)
            case _:
                raise AssertionError(f"{type(node).__name__} should have been inlined")

    def row(self, nodes: Sequence[c.Expression]) -> Code:
        """Several expressions, worked out in order into a tuple."""
        slots = [slot for node in nodes if (slot := self.slot_of(node)) is not None]
        if len(slots) == len(nodes) > 1:
            pick = itemgetter(*slots)
            return lambda s, v: pick(v)
        match [self.code(node) for node in nodes]:
            case []:
                return lambda s, v: ()
            case [a]:
                return lambda s, v: (a(s, v),)
            case [a, b]:
                return lambda s, v: (a(s, v), b(s, v))
            case [a, b, third]:
                return lambda s, v: (a(s, v), b(s, v), third(s, v))
            case codes:
                return lambda s, v: tuple([code(s, v) for code in codes])

    def slot_of(self, node: c.Expression | None) -> int | None:
        """Where a plain variable is, which a closure can read without calling another."""
        return self.slot(node.variable) if isinstance(node, c.Local) else None

    def operand(self, node: c.Expression) -> int | tuple[Any] | None:
        """A variable's slot; or, in a tuple, a value that is known already."""
        match node:
            case c.Constant(value=value):
                return (value,)
            case c.Zone(player=None, name=name):
                return (self.program.first_areas.get(name, BOX),)
            case _:
                return self.slot_of(node)

    def _track(self, node: c.Track) -> Code:
        first = self.program.gauges[node.name].first
        if node.player is None:
            return lambda s, v: s.tracks[first]
        if (slot := self.slot_of(node.player)) is not None:
            return lambda s, v: s.tracks[first + v[slot]]
        player = self.code(node.player)
        return lambda s, v: s.tracks[first + player(s, v)]

    def _zone(self, node: c.Zone) -> Code:
        first = self.program.first_areas.get(node.name, BOX)
        if node.player is None:
            return lambda s, v: first
        if (slot := self.slot_of(node.player)) is not None:
            return lambda s, v: first + v[slot]
        player = self.code(node.player)
        return lambda s, v: first + player(s, v)

    def _counter(self, node: c.Counter) -> Code:
        name, piece = node.name, self.code(node.piece)
        if (slot := self.slot_of(node.piece)) is not None:
            return lambda s, v: s.counter(v[slot], name)
        return lambda s, v: s.counter(piece(s, v), name)

    def _tagged(self, node: c.Tagged) -> Code:
        piece, disjoint = self.code(node.piece), node.tags.isdisjoint
        if (slot := self.slot_of(node.piece)) is not None:
            return lambda s, v: not disjoint(s.spots[v[slot]].tags)
        return lambda s, v: not disjoint(s.spots[piece(s, v)].tags)

    def _field(self, node: c.Field) -> Code:
        name, nothing, named = node.name, blank(node.type), node.named
        piece_of, player = self.code(node.piece), self.code(node.player)
        if name not in self.program.formula_fields:
            if (slot := self.slot_of(node.piece)) is not None:
                return lambda s, v: s.spots[v[slot]].face.constants.get(name, nothing)
            return lambda s, v: s.spots[piece_of(s, v)].face.constants.get(name, nothing)

        def field(s: State, v: Locals) -> Any:
            piece = piece_of(s, v)
            spot = s.spots[piece]
            work_out = spot.face.formulas.get(name)
            if work_out is None:
                return spot.face.constants.get(name, nothing)
            s.spend(1, node.span)
            try:
                return work_out(s, piece, player(s, v) if named or not spot.owner else spot.owner)
            except RecursionError:
                message = f"the {name} of {s.show(piece)} depends on itself"
                raise Fault("endless", message, spot.face.span_of(name)) from None

        return field

    def _bind(self, node: Bind) -> Code:
        slot, value, body = self.slot(node.variable), self.code(node.value), self.code(node.body)

        def bind(s: State, v: Locals) -> Any:
            v[slot] = value(s, v)
            return body(s, v)

        return bind

    def _adjusted(self, node: Adjusted) -> Code:
        key, base = events.adjust(node.name), self.code(node.base)
        arguments = self.row(node.arguments)

        def adjusted(s: State, v: Locals) -> Any:
            listeners = s.listeners.get(key)
            if listeners is None:
                return base(s, v)
            return events.modified(s, listeners, arguments(s, v), base(s, v), None)

        return adjusted

    def _try(self, node: c.Try) -> Code:
        effect, measure = routines.at_once((node.effect,), self, "try"), self.code(node.measure)

        def attempt(s: State, v: Locals) -> Any:
            supposed = s.supposed()
            try:  # noqa: SIM105
                effect(supposed, v)
            except GameOver:
                pass
            result = measure(supposed, v)
            s.work_left = supposed.work_left
            return result

        return attempt
