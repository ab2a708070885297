"""Rewrites checked expressions into ones that mean the same and run faster."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import evolve

from ..dsl.ir import nodes as c
from ..dsl.ir import types as t
from ..dsl.ir.nodes import OWNER, SELF, Expression, Variable
from .folding import folded
from .memory import remembered
from .nodes import Adjusted, Bind, Remembered, replaced

if TYPE_CHECKING:
    from .program import Program

N = TypeVar("N", bound=c.Node)


class Inliner:
    """Writes each value out where it is used. Values cannot be recursive, so this ends."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._bodies: dict[str, Expression] = {}

    def __call__(self, node: N) -> N:
        inner = self._tried_once(node) if isinstance(node, c.Each) else node
        return cast(N, self._simplified(c.rewrite(inner, self)))

    def _tried_once(self, ranking: c.Each) -> c.Each:
        """Measures in a row that `try` the same thing are all taken from one attempt."""
        match ranking.bodies:
            case (c.Try() as a, c.Try() as b, *rest) if (
                a.effect.span.text == b.effect.span.text and self.program.reader.is_safe(a.measure)
            ):
                both = c.Builtin(a.span, t.ANY_LIST, "[]", (a.measure, b.measure))
                joint = evolve(a, type=both.type, measure=both)
                return self._tried_once(evolve(ranking, bodies=(joint, *rest)))
            case _:
                return ranking

    def _simplified(self, node: c.Node) -> c.Node:
        if isinstance(node, c.Value):
            parameters = (SELF, OWNER, *self.program.rules.values[node.name].parameters)
            arguments = (node.piece, node.player, *node.arguments)
            given = dict(zip(parameters, arguments, strict=True))
            return self._applied(self.body(node.name), given)
        if isinstance(node, c.Builtin) and node.name == "in":
            return membership(*node.arguments)
        return folded(node, self.program)

    def body(self, name: str) -> Expression:
        if name not in self._bodies:
            value, reader = self.program.rules.values[name], self.program.reader
            body = self(value.body)
            span, type = body.span, body.type
            if name in reader.modifiers:
                arguments = tuple(c.Local(span, v.type, v) for v in (*value.parameters, OWNER))
                body = Adjusted(span, type, name, arguments, body)
            for function, limit in (("at_least", value.min), ("at_most", value.max)):
                if limit is not None:
                    body = c.Builtin(span, type, function, (body, c.Constant(span, type, limit)))
            self._bodies[name] = remembered(name, body, reader)
        return self._bodies[name]

    def _applied(self, body: Expression, arguments: Mapping[Variable, Expression]) -> Expression:
        """`body` with its parameters given. Its own variables are made afresh for this use."""
        used = c.variables(body)
        given = {v: a for v, a in arguments.items() if isinstance(a, c.Local | c.Constant)}
        fresh: dict[Variable, Variable] = {}

        def renamed(variable: Variable) -> Variable:
            return fresh.setdefault(variable, Variable(variable.name, variable.type))

        def substitute(node: Any) -> c.Node:
            if isinstance(node, c.Local) and node.variable in given:
                return evolve(given[node.variable], span=node.span)
            node = c.rewrite(node, substitute)
            if isinstance(node, c.Local | c.Each | Bind | c.For | c.Let | c.Choose):
                return evolve(node, variable=renamed(node.variable))
            return folded(node, self.program)

        result: Any = substitute(body)
        for variable, argument in arguments.items():
            if variable in used and variable not in given:
                result = Bind(result.span, result.type, renamed(variable), argument, result)
        return result


def membership(item: Expression, among: Expression) -> Expression:
    """`item in among`, asking the piece where it is instead of listing the selection."""

    def test(name: str, *arguments: Expression) -> Expression:
        return c.Builtin(among.span, t.TRUTH, name, arguments)

    if item.type.base != "piece":
        return test("in", item, among)
    if not isinstance(item, c.Local):
        found = Variable("piece", item.type)
        inner = membership(c.Local(item.span, item.type, found), among)
        return Bind(among.span, t.TRUTH, found, item, inner)
    match among:
        case Bind():
            return evolve(among, type=t.TRUTH, body=membership(item, among.body))
        case Remembered(for_ever=False):
            return membership(item, among.body)
        case c.Each(function="where", bodies=(condition,)):
            holds = replaced(condition, among.variable, item)
            return test("and", membership(item, among.source), holds)
        case c.Builtin(name="own" | "rival" | "every" as name):
            return test(f"in_{name}", item, *among.arguments)
        case c.Builtin(name="neighbours", arguments=(piece,)):
            return test("touches", item, piece)
        case c.Builtin(name="contents", arguments=(zone,)):
            return test("in_zone", item, zone)
        case _:
            return test("in", item, among)


def without_tags(selection: Expression) -> tuple[Expression, frozenset[str] | None]:
    """The selection as if it named no tags, and those that it does name."""
    match selection:
        case c.Each(function="where", bodies=(c.Tagged(piece=c.Local() as piece) as tagged,)) if (
            piece.variable is selection.variable
        ):
            return selection.source, tagged.tags
        case c.Each(function="where"):
            source, tags = without_tags(selection.source)
            return evolve(selection, source=source), tags
        case _:
            return selection, None


def scaled(effects: c.Effects, times: Variable) -> c.Effects | None:
    """Effects that do `times` as much in one go; None if they do more than move numbers."""
    simple = (c.Change, c.If, c.For, c.Let, Expression)
    if not all(isinstance(node, simple) for node in c.walk(*effects)):
        return None

    def scale(node: Any) -> Any:
        if isinstance(node, c.Change):
            factors = (node.amount, c.Local(node.span, t.NUMBER, times))
            return evolve(node, amount=c.Builtin(node.span, t.NUMBER, "*", factors))
        return node if isinstance(node, Expression) else c.rewrite(node, scale)

    return tuple(map(scale, effects))
