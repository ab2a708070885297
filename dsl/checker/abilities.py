"""Checks the four forms of rule: `on`, `per`, `adjust` and `action`."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from attrs import evolve

from .. import checked as c
from .. import rules as r
from .. import syntax as s
from .. import types as t
from ..checked import Variable
from . import effects, expressions
from .scope import Scope


def check_rules(items: Iterable[s.Node], scope: Scope) -> Iterator[r.Rule]:
    for item in items:
        match item:
            case s.Trigger():
                yield from _trigger(item, scope)
            case s.Per():
                yield _per(item, scope)
            case s.Adjust():
                for target in item.targets:
                    yield from _adjust(item, target, scope)
            case s.Action():
                yield _action(item, scope)
            case s.RemoveRule():
                scope.error("misplaced", "a rule can be removed only inside `change`", item.span)
            case _:
                pass


def _track_details(track: r.Track) -> tuple[Variable, ...]:
    """What `on TRACK` is told, in the order that the interpreter gives it."""
    return (
        Variable("player", t.PLAYER),
        Variable("amount", t.NUMBER),
        Variable("cause", t.PIECE),
        Variable("was", track.type),
        Variable("shortfall", t.NUMBER),
    )


def _trigger(node: s.Trigger, scope: Scope) -> Iterator[r.Trigger]:
    vocabulary, name = scope.vocabulary, node.event.text
    if name in vocabulary.events:
        declared = vocabulary.events[name]
    elif name in vocabulary.tracks and (track := vocabulary.tracks.get(name, node.event.span)):
        declared = _track_details(track)
    else:
        vocabulary.unknown("event", node.event, [*vocabulary.events, *vocabulary.tracks.written])
        return
    if not _few_enough(node.event, node.names, declared, scope):
        return
    parameters = _renamed(declared, node.names)
    # The subject has only the name that the rule gives it; the details keep their own.
    inner = scope.binding(*parameters[0 if node.names else 1 :])
    yield r.Trigger(
        node.span,
        name,
        not node.names,
        parameters,
        _period(node.once, scope),
        node.condition and expressions.check(node.condition, inner, t.TRUTH),
        effects.block(node.effects, inner),
    )


def _per(node: s.Per, scope: Scope) -> r.Per:
    if scope.kinds is None:
        scope.error(
            "misplaced", "`per` counts for a piece, so it goes inside a component", node.span
        )
    written = node.selection
    if isinstance(written, s.Name):
        written = s.Selection(written.span, written, (), None)
    selection = expressions.check(written, scope, t.PIECES)
    match = Variable("it", selection.type.item or t.PIECE)
    return r.Per(node.span, selection, match, effects.block(node.effects, scope.binding(match)))


def _adjust(node: s.Adjust, target: s.Name, scope: Scope) -> Iterator[r.Adjust]:
    vocabulary, name = scope.vocabulary, target.text
    own: tuple[Variable, ...] = ()
    if name in vocabulary.values:
        if (value := vocabulary.values.get(name, target.span)) is None:
            return
        own, type = value.parameters, value.body.type
    elif name == r.ANY_TRACK or name in vocabulary.tracks:
        track = vocabulary.tracks.get(name, target.span) if name != r.ANY_TRACK else None
        type = t.NUMBER
        if track and track.type != t.NUMBER:
            scope.error("wrong-type", f"{name} holds no number, so it has no size", target.span)
    else:
        known = [*vocabulary.values.written, *vocabulary.tracks.written, r.ANY_TRACK]
        vocabulary.unknown("value or track", target, known)
        return
    declared = (*own, Variable("player", t.PLAYER))
    if not _few_enough(target, node.names, declared, scope):
        return
    named = _renamed(declared, node.names)
    amount, cause = Variable("amount", type), Variable("cause", t.PIECE)
    inner = scope.binding(amount, *named[: len(node.names)])
    if name not in vocabulary.values:
        inner = inner.binding(cause)
    allowed = {"number": "+-*=", "list": "+-=", "unknown": "+-*="}.get(type.base, "=")
    if node.operator not in allowed:
        scope.error("wrong-type", f"{name} is {type}, so only = can adjust it", node.amount.span)
    yield r.Adjust(
        node.span,
        name,
        len(node.names) < len(declared),
        (*named, amount, cause),
        node.condition and expressions.check(node.condition, inner, t.TRUTH),
        *_modifier(node, type, inner),
    )


def _modifier(node: s.Adjust, type: t.Type, scope: Scope) -> tuple[str, c.Expression]:
    if node.operator == "-" and type == t.NUMBER:
        # As in an effect, the sign belongs to the first term: `-2 + 1` takes 1 off.
        return "+", expressions.check(_minus_first(node.amount), scope, type)
    return node.operator, expressions.check(node.amount, scope, type)


def _minus_first(amount: s.Expression) -> s.Expression:
    is_sum = isinstance(amount, s.Binary) and amount.operator in ("+", "-")
    in_brackets = amount.span.source.text[: amount.span.start].rstrip().endswith("(")
    if isinstance(amount, s.Binary) and is_sum and not in_brackets:
        return evolve(amount, left=_minus_first(amount.left))
    return s.Unary(amount.span, "-", amount)


def _action(node: s.Action, scope: Scope) -> r.Action:
    vocabulary = scope.vocabulary
    step = node.step.text if node.step else next(iter(vocabulary.menus), "")
    if node.step and step not in vocabulary.menus:
        message = f'there is no step "{step}" that says `choose action`'
        vocabulary.report.unknown(step, message, node.step.span, vocabulary.menus)
    scope = evolve(scope, menu=step)
    choices: list[r.Choice] = []
    for choice in node.choices:
        source, type = expressions.items_of(choice.source, scope)
        choices.append(r.Choice(Variable(choice.name.text, type), source))
        scope = scope.binding(choices[-1].variable)
    needs = list(takewhile(lambda effect: isinstance(effect, s.Needs), node.effects))
    return r.Action(
        node.span,
        node.name.text,
        step,
        tuple(choices),
        _period(node.once, scope),
        tuple(
            expressions.check(n.condition, scope, t.TRUTH) for n in needs if isinstance(n, s.Needs)
        ),
        effects.block(node.effects[len(needs) :], scope),
    )


def _period(once: s.Name | None, scope: Scope) -> str | None:
    if once and once.text not in scope.vocabulary.steps:
        scope.vocabulary.unknown("step", once, scope.vocabulary.steps)
    return once and once.text


def _renamed(declared: tuple[Variable, ...], names: tuple[s.Name, ...]) -> tuple[Variable, ...]:
    given = [name.text for name in names] + [variable.name for variable in declared[len(names) :]]
    return tuple(Variable(name, old.type) for name, old in zip(given, declared, strict=True))


def _few_enough(
    subject: s.Name, names: tuple[s.Name, ...], declared: tuple[Variable, ...], scope: Scope
) -> bool:
    if len(names) > len(declared):
        usage = f"({', '.join(variable.name for variable in declared)})" if declared else ""
        extra = names[len(declared)]
        message = f'{subject.text} has nothing for "{extra.text}" to name'
        scope.error("wrong-arguments", message, extra.span, f"write {subject.text}{usage}")
    return len(names) <= len(declared)
