"""Checks what is written with brackets: `count(own)`, `best(own by light)`."""

from __future__ import annotations

from attrs import evolve

from .. import limits
from ..diagnostics import either
from ..ir import builtins
from ..ir import nodes as c
from ..ir import types as t
from ..ir.nodes import Variable
from ..ir.types import Type
from ..source import Span
from ..syntax import ast as s
from . import effects, expressions, names
from .coerce import builtin, mistake
from .scope import Scope


def call(node: s.Call, scope: Scope) -> c.Expression:
    function, span = node.function, node.span
    if isinstance(function, s.Member):
        return _member_call(function, node, scope)
    if not isinstance(function, s.Name):
        return _not_a_function(function, scope)
    if function.text in scope.vocabulary.values:
        return _value(function, scope.player(span), node, scope)
    name = scope.vocabulary.original(function.text)
    if name == "try":
        return _try(node, scope)
    if name in ("min", "max"):
        return _extreme(name, node, scope)
    if name in builtins.FUNCTION_NAMES:
        found = builtin_call(name, node, scope)
        if found.type == t.EFFECTS:
            return scope.error("wrong-type", f"{function.text} is an effect, not a value", span)
        return found
    return _not_a_function(function, scope)


def arguments(
    name: s.Name, parameters: tuple[Variable, ...], node: s.Expression, scope: Scope
) -> tuple[c.Expression, ...] | None:
    """The arguments of `node`, a call or a bare name, made to fit the parameters."""
    written = node.arguments if isinstance(node, s.Call) else ()
    if not names.takes(name, parameters, len(written), node.span, scope):
        return None
    return expressions.check_each(written, scope, (parameter.type for parameter in parameters))


def builtin_call(name: str, node: s.Call, scope: Scope) -> c.Expression:
    forms = [function for function in builtins.FUNCTIONS if function.name == name]
    form = next((form for form in forms if len(form.parameters) == len(node.arguments)), None)
    if form is None:
        usage = either([form.usage for form in forms])
        message = f"{name} is given the wrong number of things"
        return scope.error("wrong-arguments", message, node.span, f"write {usage}")
    given = expressions.check_each(node.arguments, scope, form.parameters)
    return builtin(node.span, _result(form.result, given[0]), name, *given)


def comprehension(node: s.Comprehension, scope: Scope) -> c.Expression:
    name = _one_of(node.function, builtins.COMPREHENSIONS, "`... for x in ...`", scope)
    loops: list[tuple[Variable, c.Expression]] = []
    for loop in node.loops:
        source, type = expressions.items_of(loop.source, scope)
        loops.append((scope.vocabulary.variable(loop.name, type), source))
        scope = scope.binding(loops[-1][0])
    if name is None:
        return mistake(node.span)
    if len(loops) > limits.NESTING:
        return scope.error("limit", f"this is nested more than {limits.NESTING} deep", node.span)
    item = expressions.check(node.item, scope, builtins.COMPREHENSIONS[name].type)
    if name == "sum" and item.type.base in ("list", "zone"):
        name, item = "joined", scope.fit(item, t.ANY_LIST)
    elif name == "sum":
        item = scope.fit(item, t.NUMBER)
    if name in ("min", "max") and loops[1:]:
        # An empty inner list must not count as a 0.
        return builtin(node.span, t.NUMBER, name, _nested(node.span, "list", loops, item))
    return _nested(node.span, name, loops, item)


def _nested(
    span: Span, name: str, loops: list[tuple[Variable, c.Expression]], item: c.Expression
) -> c.Expression:
    results = {"list": t.list_of(item.type), "joined": item.type, "any": t.TRUTH, "all": t.TRUTH}
    type = results.get(name, t.NUMBER)
    for each, source in reversed(loops):
        item = c.Each(span, type, name, each, source, (item,))
        name = "joined" if name == "list" else name
    return item


def ranking(node: s.Ranking, scope: Scope) -> c.Expression:
    name = _one_of(node.function, builtins.RANKINGS, "`... by ...`", scope)
    if name is None:
        return mistake(node.span)
    source, type = expressions.items_of(node.arguments[0], scope)
    further = (t.list_of(t.list_of(type)), t.NUMBER) if name == "cheapest" else ()
    if len(node.arguments) != 1 + len(further) or (further and len(node.measures) > 1):
        usage = "needed, alternatives, waived by rate" if further else "list by measure"
        message = f"{name} is given the wrong number of things"
        return scope.error("wrong-arguments", message, node.span, f"write {name}({usage})")
    if source.type == t.UNKNOWN:
        return source
    others = zip(node.arguments[1:], further, strict=True)
    candidate = Variable("it", type if type != t.UNKNOWN else t.PIECE)
    inner = scope.looking_at(candidate)
    return c.Each(
        node.span,
        _result(builtins.RANKINGS[name].type, source),
        name,
        candidate,
        source,
        tuple(_measure(measure, inner) for measure in node.measures),
        tuple(expressions.check(argument, scope, wanted) for argument, wanted in others),
    )


def _measure(node: s.Expression, scope: Scope) -> c.Expression:
    """A number; or a condition, where holding counts for more than not holding."""
    measure = expressions.infer(node, scope)
    return measure if measure.type == t.TRUTH else scope.fit(measure, t.NUMBER)


def _result(declared: Type, source: c.Expression) -> Type:
    if declared is builtins.ITEM:
        return expressions.item_of(source)
    return source.type if declared is builtins.SAME else declared


def _value(name: s.Name, player: c.Expression, node: s.Call, scope: Scope) -> c.Expression:
    declared = scope.vocabulary.values.get(name.text, name.span)
    given = declared and arguments(name, declared.parameters, node, scope)
    return names.value(name, player, given, node.span, scope) if given else mistake(node.span)


def _member_call(function: s.Member, node: s.Call, scope: Scope) -> c.Expression:
    """`P2.value(x)` works a value out for a player, and `piece.field(P2)` a field."""
    subject = expressions.infer(function.subject, scope)
    if subject.type == t.PLAYER and function.name.text in scope.vocabulary.values:
        return _value(function.name, subject, node, scope)
    field = names.member(subject, function.name, node.span, scope)
    if field.type == t.UNKNOWN:
        return field
    if not isinstance(field, c.Field):
        return _not_a_function(function, scope)
    given = arguments(function.name, (Variable("player", t.PLAYER),), node, scope)
    return evolve(field, player=given[0], named=True) if given else mistake(node.span)


def _try(node: s.Call, scope: Scope) -> c.Expression:
    if len(node.arguments) != 2:
        message = "try is given the wrong number of things"
        return scope.error("wrong-arguments", message, node.span, "write try(effect, measure)")
    effect = effects.simple(node.arguments[0], scope)
    measure = expressions.infer(node.arguments[1], scope)
    return c.Try(node.span, measure.type, effect, measure) if effect else mistake(node.span)


def _extreme(name: str, node: s.Call, scope: Scope) -> c.Expression:
    if len(node.arguments) == 1:
        numbers = expressions.check(node.arguments[0], scope, t.NUMBERS)
    else:
        numbers = expressions.gather(node.span, node.arguments, scope, t.NUMBER)
    return builtin(node.span, t.NUMBER, name, numbers)


def _one_of(
    function: s.Expression, known: dict[str, builtins.Row], form: str, scope: Scope
) -> str | None:
    name = scope.vocabulary.original(names.as_name(function).text)
    if name in known:
        return name
    help = "write count(own where ...)" if name == "count" else None
    message = f"{form} goes with {either(list(known))}, not with {name}"
    scope.vocabulary.suggest(name, message, function.span, known, otherwise=help)
    return None


def _not_a_function(function: s.Expression, scope: Scope) -> c.Expression:
    span: Span = function.span
    name, vocabulary = names.as_name(function).text, scope.vocabulary
    if name in builtins.COMPREHENSIONS:
        usage = f"write {name}(... for x in ...)"
        return scope.error("wrong-arguments", f"{name} goes through a list", span, usage)
    if name in builtins.RANKINGS:
        return scope.error(
            "wrong-arguments", f"{name} needs a measure", span, f"write {name}(... by ...)"
        )
    if name in vocabulary.steps:
        return scope.error("wrong-type", f"{name} is a step, but this needs a value", span)
    if not isinstance(function, s.Name) or names.is_visible(name, scope):
        help = "for an amount, write its sign first, as in +(2 * 3)"
        return scope.error("wrong-arguments", f"`{name}` takes nothing in brackets", span, help)
    known = [*sorted(builtins.FUNCTION_NAMES), *vocabulary.values.written, *vocabulary.steps, "not"]
    vocabulary.unknown("value", function, known)
    return mistake(span)
