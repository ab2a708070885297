"""What each kind of expression means.

Each node becomes a function of the machine and the variables in sight. Its parts are worked out
from left to right, each once, and only `and`, `or` and `if` skip any.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...dsl.ir import nodes as c
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import NOBODY, blank
from ..errors import Fault, GameOver
from ..model.catalog import Catalog
from ..model.frames import Block, Call, Env
from ..notation import show
from . import effects
from .builtins import BUILTINS, PEEKING
from .iterations import ITERATIONS
from .machine import Code, Machine
from .modifiers import worked_out

# The built-ins that decide for themselves which of their operands to work out.
LAZY = ("and", "or", "if")


class Translator:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def code(self, node: c.Expression) -> Code:
        match node:
            case c.Constant(value=value):
                return lambda m, env: value
            case c.Local(variable=variable):
                return lambda m, env: env[variable]
            case c.Current():
                return lambda m, env: env[effects.CURRENT]
            case c.Setting(name=name):
                return lambda m, env: m.state.settings[name]
            case c.Track(name=name):
                player = self._player(node.player)
                return lambda m, env: m.state.tracks[name, player(m, env)]
            case c.Zone(name=name):
                number, player = self.catalog.zone_numbers[name], self._player(node.player)
                zones = self.catalog.zone_values
                return lambda m, env: zones[number + int(player(m, env))]
            case c.Counter(name=name):
                piece = self.code(node.piece)
                return lambda m, env: m.state.counter(piece(m, env), name)
            case c.Tagged(tags=tags):
                piece = self.code(node.piece)
                return lambda m, env: not tags.isdisjoint(m.state.placements[piece(m, env)].tags)
            case c.Field():
                return self._field(node)
            case c.Value():
                return self._value(node)
            case c.Builtin():
                return self._lazy(node) if node.name in LAZY else self._builtin(node)
            case c.Each():
                return self._each(node)
            case c.Try():
                return self._try(node)
            case _:
                raise AssertionError(f"{type(node).__name__} has no meaning")

    def _player(self, node: c.Expression | None) -> Code:
        return self.code(node) if node else lambda m, env: NOBODY

    def _field(self, node: c.Field) -> Code:
        name, nothing = node.name, blank(node.type)
        piece_of, player_of = self.code(node.piece), self.code(node.player)

        def field(m: Machine, env: Env) -> Any:
            piece = piece_of(m, env)
            placement = m.state.placements[piece]
            held = placement.component.fields.get(name)
            if type(held) is c.Constant:
                return held.value
            if not isinstance(held, c.Expression):
                return nothing
            player = player_of(m, env) if node.named or not placement.owner else placement.owner
            try:
                return m.evaluate_on(piece, player, held)
            except RecursionError:
                message = f"the {name} of {show(m.state, piece)} depends on itself"
                raise Fault("endless", message, held.span) from None

        return field

    def _value(self, node: c.Value) -> Code:
        declared = self.catalog.rules.values[node.name]
        piece, player = self.code(node.piece), self.code(node.player)
        arguments = list(zip(declared.parameters, map(self.code, node.arguments), strict=True))

        def value(m: Machine, env: Env) -> Any:
            inner = {SELF: piece(m, env), OWNER: player(m, env)}
            for parameter, argument in arguments:
                inner[parameter] = argument(m, env)
            return worked_out(m, declared, inner)

        return value

    def _lazy(self, node: c.Builtin) -> Code:
        match node.name, [self.code(argument) for argument in node.arguments]:
            case "and", [a, b]:
                return lambda m, env: a(m, env) and b(m, env)
            case "or", [a, b]:
                return lambda m, env: a(m, env) or b(m, env)
            case _, operands:
                condition, a, b = operands
                return lambda m, env: a(m, env) if condition(m, env) else b(m, env)

    def _builtin(self, node: c.Builtin) -> Code:
        """Each list that a built-in is given or gives counts as work, by its size."""
        function = BUILTINS[node.name]
        operand = self.code if node.name in PEEKING else self._counted
        return _counting(node, _calling(function, node, [operand(x) for x in node.arguments]))

    def _counted(self, node: c.Expression) -> Code:
        # A list that a built-in has just made has been counted already.
        is_counted = isinstance(node, c.Builtin) and node.name not in LAZY
        return self.code(node) if is_counted else _counting(node, self.code(node))

    def _each(self, node: c.Each) -> Code:
        combine, variable, parts = ITERATIONS[node.function], node.variable, c.size(*node.bodies)
        source, others = self.code(node.source), _together([*map(self._counted, node.arguments)])
        bodies = [self.code(body) for body in node.bodies]
        body = _together(bodies) if bodies[1:] else bodies[0]

        def each(m: Machine, env: Env) -> Any:
            items, inner, results = source(m, env), env.copy(), list[Any]()
            m.spend(len(items) * parts, node.span)
            for inner[variable] in items:
                results.append(body(m, inner))
            return combine(m, node, items, results, *(others(m, env) if node.arguments else ()))

        return each

    def _try(self, node: c.Try) -> Code:
        measure = self.code(node.measure)

        def attempt(m: Machine, env: Env) -> Any:
            supposed = m.supposing()
            with suppress(GameOver):
                effects.run_inside(
                    supposed, Block((node.effect,), 0, env, Call(node.span, "", None))
                )
            return measure(supposed, env)

        return attempt


def _calling(function: Any, node: c.Builtin, operands: Sequence[Code]) -> Code:
    match operands:
        case [a]:
            return lambda m, env: function(m, node, a(m, env))
        case [a, b]:
            return lambda m, env: function(m, node, a(m, env), b(m, env))
        case _:
            return lambda m, env: function(m, node, *[operand(m, env) for operand in operands])


def _together(codes: Sequence[Code]) -> Code:
    return lambda m, env: [code(m, env) for code in codes]


def _counting(node: c.Expression, code: Code) -> Code:
    def counted(m: Machine, env: Env) -> Any:
        items = code(m, env)
        m.touch(items, node.type, node.span)
        return items

    return counted if node.type.item else code
