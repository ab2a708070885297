"""Turns each checked expression, once, into a closure over the state and the rule's variables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol

from ..dsl import checked as c
from ..dsl.checked import OWNER, SELF, Variable
from ..dsl.types import Player, blank
from . import changes, events, lists, operators, routines
from .errors import Fault, GameOver
from .inlining import Adjusted, Bind
from .pieces import BOX, Piece
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .program import Program


class Formula(Protocol):
    """An expression that stands alone, worked out for a piece and a player."""

    def __call__(
        self, s: State, piece: Piece | None, player: Player, /, *arguments: Any
    ) -> Any: ...


def formula(program: Program, expression: c.Expression, *parameters: Variable) -> Formula:
    compiler = Compiler(program, parameters)
    code = compiler.code(program.inline(expression))
    padding = compiler.padding()
    return lambda s, piece, player, *arguments: code(s, [piece, player, *arguments, *padding])


class Compiler:
    """Compiles the parts of one rule, which share their variables' slots.

    It is given expressions that have been inlined.
    """

    def __init__(self, program: Program, parameters: Iterable[Variable]) -> None:
        self.program = program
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
            case c.Each():
                return lists.each(node, self)
            case c.Setting(name=name):
                nothing = blank(node.type)
                return lambda s, v: s.settings.get(name, nothing)
            case c.Track():
                return self._track(node)
            case c.Zone():
                return self._zone(node)
            case c.Counter(name=name):
                piece = self.code(node.piece)
                return lambda s, v: changes.counter(s, piece(s, v), name)
            case c.Field():
                return self._field(node)
            case c.Tagged(tags=tags):
                piece, disjoint = self.code(node.piece), tags.isdisjoint
                return lambda s, v: not disjoint(s.spots[piece(s, v)].tags)
            case Bind():
                return self._bind(node)
            case Adjusted():
                return self._adjusted(node)
            case c.Try():
                return self._try(node)
            case _:
                raise AssertionError(f"{type(node).__name__} should have been inlined")

    def _track(self, node: c.Track) -> Code:
        first = self.program.gauges[node.name].first
        if node.player is None:
            return lambda s, v: s.tracks[first]
        if isinstance(node.player, c.Local):
            slot = self.slot(node.player.variable)
            return lambda s, v: s.tracks[first + v[slot]]
        player = self.code(node.player)
        return lambda s, v: s.tracks[first + player(s, v)]

    def _zone(self, node: c.Zone) -> Code:
        first = self.program.first_areas.get(node.name, BOX)
        if node.player is None:
            return lambda s, v: first
        player = self.code(node.player)
        return lambda s, v: first + player(s, v)

    def _field(self, node: c.Field) -> Code:
        name, nothing, named = node.name, blank(node.type), node.named
        piece_of, player = self.code(node.piece), self.code(node.player)
        if name not in self.program.formula_fields:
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
        arguments = [self.code(argument) for argument in node.arguments]

        def adjusted(s: State, v: Locals) -> Any:
            listeners = s.listeners.get(key)
            if listeners is None:
                return base(s, v)
            return events.modified(s, listeners, [a(s, v) for a in arguments], base(s, v), None)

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
