"""Rewrites a rule as the one that a person would have said, before it is put into words.

Short values and steps with no phrase of their own are spelt out, sums of figures are done, and what
the checker put in for hooks is taken out.
"""

import operator
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from attrs import evolve

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.builtins import row_of
from ..ir.nodes import OWNER, SELF, Variable
from ..ir.types import Player, list_of
from .readings import reading

N = TypeVar("N", bound=c.Node)
_MOST_PARTS_SPELT_OUT = 30
_MOST_PARTS_OF_AN_ARGUMENT = 6
_ON_FIGURES: dict[str, Any] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "negate": operator.neg,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge,
}  # fmt: skip


def simple_rule(rule: r.Rule, rules: r.Rules) -> r.Rule:
    effects = simple_effects(rule.effects, rules)
    match rule:
        case r.Trigger():
            condition = rule.condition and simple(rule.condition, rules)
            match effects:
                case [c.If(otherwise=()) as only] if not rule.once:
                    condition, effects = both(condition, only.condition), only.then
                case _:
                    pass
            return evolve(rule, condition=condition, effects=effects)
        case r.Per():
            return evolve(rule, selection=simple(rule.selection, rules), effects=effects)
        case r.Adjust():
            condition = rule.condition and simple(rule.condition, rules)
            amount = simple(rule.amount, rules)
            return evolve(rule, condition=condition, amount=amount, effects=effects)
        case r.Action():
            choices = tuple(evolve(x, source=simple(x.source, rules)) for x in rule.choices)
            needs = (part for need in rule.needs for part in c.conjuncts(simple(need, rules)))
            return evolve(rule, choices=choices, needs=tuple(needs), effects=effects)


def simple(node: c.Expression, rules: r.Rules) -> c.Expression:
    if isinstance(node, c.Try):
        return evolve(node, measure=simple(node.measure, rules))
    node = c.rewrite(node, lambda part: simple(part, rules))
    if isinstance(node, c.Value) and (body := _spelt_out(node, rules)):
        # Its own parts may have been spelt out too.
        body = simple(body, rules)
        return body if c.size(body) <= 2 * _MOST_PARTS_SPELT_OUT else node
    return folded(node)


def simple_effects(effects: c.Effects, rules: r.Rules) -> c.Effects:
    return tuple(said for effect in effects for said in _effect(effect, rules))


def folded(node: c.Expression) -> c.Expression:
    """With the operator at its top worked out, if it has only figures to work on."""
    if not isinstance(node, c.Builtin):
        return node
    figures = [each.value for each in node.arguments if isinstance(each, c.Constant)]
    if node.name in _ON_FIGURES and len(figures) == len(node.arguments):
        return c.Constant(node.span, node.type, _ON_FIGURES[node.name](*figures))
    match node.name, node.arguments:
        case "if", [c.Constant(value=holds), then, otherwise]:
            return then if holds else otherwise
        case "*", [c.Constant() as by, c.Builtin(name="if", arguments=[test, *sides]) as either]:
            each = (folded(evolve(node, arguments=(by, side))) for side in sides)
            return evolve(either, arguments=(test, *each))
        case "negate", [c.Builtin(name="if", arguments=[test, *sides]) as either]:
            return evolve(either, arguments=(test, *map(negative, sides)))
        case "negate", [c.Builtin(name="negate", arguments=[inner])]:
            return inner
        case _:
            return node


def substituted(node: N, given: Mapping[Variable, c.Expression]) -> N:
    """With whatever that leaves to be worked out, worked out."""

    def refolded(part: Any) -> Any:
        part = c.rewrite(part, refolded)
        return folded(part) if isinstance(part, c.Expression) else part

    return refolded(c.substituted(node, given))


def both(first: c.Expression | None, second: c.Expression) -> c.Expression:
    return c.Builtin(second.span, second.type, "and", (first, second)) if first else second


def where(source: c.Expression, variable: Variable, test: c.Expression) -> c.Each:
    return c.Each(source.span, list_of(variable.type), "where", variable, source, (test,))


def denied(test: c.Expression) -> c.Expression:
    if isinstance(test, c.Builtin) and test.name == "not":
        return test.arguments[0]
    return c.Builtin(test.span, test.type, "not", (test,))


def negative(node: c.Expression) -> c.Expression:
    return folded(c.Builtin(node.span, node.type, "negate", (node,)))


def mentions(variable: Variable, *nodes: c.Node) -> int:
    """How often a sentence would have to name it. Who acts goes without saying."""
    named = (part for part in c.walk(*nodes) if isinstance(part, c.Local))
    actors = (part.actor for part in c.walk(*nodes) if isinstance(part, c.Change | c.Assign))
    return sum(x.variable is variable for x in named) - sum(
        c.is_variable(x, variable) for x in actors
    )


def reached(node: c.Node, rules: r.Rules) -> Iterator[c.Node]:
    """Its parts, and those of the values that it uses."""
    waiting, seen = [node], set[str]()
    while waiting:
        for part in c.walk(waiting.pop()):
            yield part
            if isinstance(part, c.Value) and part.name not in seen:
                seen.add(part.name)
                waiting.append(rules.values[part.name].body)


def rolls(node: c.Node, rules: r.Rules) -> bool:
    return any(isinstance(x, c.Builtin) and row_of(x).rolls for x in reached(node, rules))


@lru_cache(maxsize=256)
def is_the_other_seat(value: r.Value) -> bool:
    """Whether it is the second player for the first, and the first for the second."""

    def for_seat(seat: int) -> object:
        owner = c.Constant(value.span, OWNER.type, Player(seat))
        result = substituted(value.body, {OWNER: owner})
        return isinstance(result, c.Constant) and result.value

    return value.body.type == OWNER.type and (for_seat(1), for_seat(2)) == (2, 1)


def _effect(node: c.Effect, rules: r.Rules) -> c.Effects:
    if isinstance(node, c.Wait) or (isinstance(node, c.Emit) and rules.events[node.event].is_hook):
        return ()
    if isinstance(node, c.RunStep) and (inside := _steps_of(node, rules)):
        return simple_effects(inside, rules)
    parts: dict[str, Any] = {}
    for name in node.CHILDREN:
        part: Any = getattr(node, name)
        if name in ("then", "otherwise", "effects"):
            parts[name] = simple_effects(part, rules)
        elif name == "arguments":
            parts[name] = tuple(simple(each, rules) for each in part)
        elif part is not None:
            parts[name] = simple(part, rules)
    match node := evolve(node, **parts):
        case c.For(effects=[c.If(otherwise=()) as test]) if _only_counts(test, rules):
            narrower = where(node.source, node.variable, test.condition)
            return (evolve(node, source=narrower, effects=test.then),)
        case c.Change(amount=c.Builtin(name="if", arguments=[condition, *amounts])):
            then, otherwise = (_effect(evolve(node, amount=each), rules) for each in amounts)
            return (c.If(node.span, condition, then, otherwise),)
        case c.Change(amount=c.Constant(value=0)):
            return ()
        case _:
            return (node,)


def _only_counts(test: c.If, rules: r.Rules) -> bool:
    """Whether the test would come out the same before the loop as in it."""
    return not rolls(test.condition, rules) and leaves_alone(test.then, test.condition, rules)


def leaves_alone(effects: Iterable[c.Node], value: c.Expression, rules: r.Rules) -> bool:
    """Whether the effects, by themselves, surely do not alter the value."""
    read = {x.name for x in reached(value, rules) if isinstance(x, c.Track | c.Counter)}
    return not any(
        part.target.name in read
        if isinstance(part, c.Change | c.Assign)
        else isinstance(part, c.Do | c.RunStep | c.RunField | c.Emit | c.ChooseAction)
        for part in c.walk(*effects)
    )


def _spelt_out(node: c.Value, rules: r.Rules) -> c.Expression | None:
    """Not if a modifier may alter it, since that speaks of it by name."""
    value = rules.values[node.name]
    if reading(value) or node.name in _adjusted(rules) or is_the_other_seat(value):
        return None
    if (value.min, value.max) != (None, None) or not _is_short([value.body], node.arguments, rules):
        return None
    given = dict(zip(value.parameters, node.arguments, strict=True))
    return substituted(value.body, {SELF: node.piece, OWNER: node.player, **given})


def _steps_of(node: c.RunStep, rules: r.Rules) -> c.Effects | None:
    step = rules.steps[node.step]
    others = (rules.steps[x.step] for x in c.walk(*step.effects) if isinstance(x, c.RunStep))
    if reading(step) or not all(map(reading, others)):
        return None
    if not _is_short(step.effects, node.arguments, rules):
        return None
    given = {OWNER: node.player, **dict(zip(step.parameters, node.arguments, strict=True))}
    return tuple(substituted(effect, given) for effect in step.effects)


def _is_short(body: Iterable[c.Node], arguments: Iterable[c.Node], rules: r.Rules) -> bool:
    return c.size(*body) <= _MOST_PARTS_SPELT_OUT and all(
        c.size(each) <= _MOST_PARTS_OF_AN_ARGUMENT and not rolls(each, rules) for each in arguments
    )


@lru_cache(maxsize=8)
def _adjusted(rules: r.Rules) -> frozenset[str]:
    return frozenset(rule.target for rule in rules.all_rules() if isinstance(rule, r.Adjust))
