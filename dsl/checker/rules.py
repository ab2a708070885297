"""Checks the four forms of rule: `on`, `per`, `adjust` and `action`."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from ..diagnostics import either
from ..ir import nodes as c
from ..ir import rules as r
from ..ir import types as t
from ..ir.nodes import Variable
from ..syntax import ast as s
from . import effects, expressions, hooks
from .fields import Fields
from .scope import Scope


def check_rules(items: Iterable[s.Node], scope: Scope) -> Iterator[r.Rule]:
    for item in items:
        match item:
            case s.Trigger() if item.timing and item.event.text in scope.vocabulary.steps:
                yield from _step_hook(item, scope)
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


def track_details(track: r.Track) -> tuple[Variable, ...]:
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
    if node.timing and name not in vocabulary.events:
        _refuse_hook(node, scope)
        return
    if name in vocabulary.steps and name not in vocabulary.events and name not in vocabulary.tracks:
        help = f"write `on before {name}` or `on after {name}`"
        scope.error("unknown-name", f"{name} is a step, not an event", node.event.span, help)
        return
    if name not in vocabulary.events and name not in vocabulary.tracks:
        known = [*vocabulary.events, *vocabulary.tracks.written]
        vocabulary.unknown("event", node.event, known)
        # The rest is read as if the likeliest event had been named, to find its mistakes too.
        name = vocabulary.closest(name, known) or name
    if name in vocabulary.events:
        declared = vocabulary.events[name]
    elif name in vocabulary.tracks and (track := vocabulary.tracks.get(name, node.event.span)):
        declared = track_details(track)
    else:
        return
    if not _few_enough(node.event, node.names, declared, scope):
        return
    parameters = _renamed(declared, node.names, scope)
    # The subject has only the name that the rule gives it; the details keep their own.
    inner = scope.binding(*parameters[0 if node.names else 1 :])
    yield _hearing(node, node.heard if node.timing else name, not node.names, parameters, inner)


def _step_hook(node: s.Trigger, scope: Scope) -> Iterator[r.Trigger]:
    """As in `adjust`, one name more than the step has parameters binds the player."""
    name = node.event.text
    declared = (*scope.vocabulary.steps[name], hooks.PLAYER)
    if _few_enough(node.event, node.names, declared, scope):
        *own, player = _renamed(declared, node.names, scope)
        names_player = len(node.names) == len(declared)
        inner = scope.binding(*own, player) if names_player else scope.binding(*own)
        bare = not (names_player or name in scope.vocabulary.shared_steps)
        yield _hearing(node, node.heard, bare, (player, *own), inner)


def _hearing(
    node: s.Trigger, event: str, bare: bool, parameters: tuple[Variable, ...], scope: Scope
) -> r.Trigger:
    return r.Trigger(
        node.span,
        event,
        bare,
        parameters,
        _period(node.once, scope),
        node.condition and expressions.check(node.condition, scope, t.TRUTH),
        effects.block(node.effects, scope),
    )


def _refuse_hook(node: s.Trigger, scope: Scope) -> None:
    vocabulary, name = scope.vocabulary, node.event.text
    if name in vocabulary.tracks:
        help = f"`on {name}` hears of a change, and `adjust {name}` alters one before it is made"
        scope.error("wrong-type", f"{name} is a track, not a step", node.event.span, help)
    else:
        vocabulary.unknown("step", node.event, [*vocabulary.steps, *vocabulary.events])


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
        if node.once:
            message = f"{name} is worked out whenever anyone looks, so looking cannot use it up"
            help = "let the rule depend on a counter, and change the counter in an `on` rule"
            scope.error("misplaced", message, node.once.span, help)
        elif node.effects:
            message = f"{name} is worked out whenever anyone looks, so looking can have no effects"
            help = "put the effects in an `on` rule"
            scope.error("misplaced", message, node.effects[0].span, help)
    elif name == r.ANY_TRACK or name in vocabulary.tracks:
        track = vocabulary.tracks.get(name, target.span) if name != r.ANY_TRACK else None
        type = t.NUMBER
        if track and track.type != t.NUMBER:
            scope.error("wrong-type", f"{name} holds no number, so it has no size", target.span)
    elif name in vocabulary.fields_of(()):
        help = "adjust a value that is worked out from it, or alter the component with `change`"
        scope.error("wrong-type", f"{name} is printed, so it cannot be adjusted", target.span, help)
        return
    else:
        known = [*vocabulary.values.written, *vocabulary.tracks.written, r.ANY_TRACK]
        vocabulary.unknown("value or track", target, known)
        return
    declared = (*own, Variable("player", t.PLAYER))
    if not _few_enough(target, node.names, declared, scope):
        return
    named = _renamed(declared, node.names, scope)
    amount, cause = Variable("amount", type), Variable("cause", t.PIECE)
    inner = scope.binding(amount, *named[: len(node.names)])
    if name not in vocabulary.values:
        inner = inner.binding(cause)
    allowed = {"number": "+-*=", "list": "+-=", "unknown": "+-*="}.get(type.base, "=")
    if node.operator not in allowed:
        message = f"{name} is {type}, so only {either(list(allowed))} can adjust it"
        scope.error("wrong-type", message, node.amount.span)
        return
    yield r.Adjust(
        node.span,
        name,
        len(node.names) < len(declared),
        (*named, amount, cause),
        _period(node.once, scope),
        node.condition and expressions.check(node.condition, inner, t.TRUTH),
        *_modifier(node, type, inner),
        effects.block(node.effects, inner),
    )


def _modifier(node: s.Adjust, type: t.Type, scope: Scope) -> tuple[str, c.Expression]:
    if node.operator == "-" and type == t.NUMBER:
        # As in an effect, the sign belongs to the first term: `-2 + 1` takes 1 off.
        return "+", expressions.check(_minus_first(node.amount, node), scope, type)
    return node.operator, expressions.check(node.amount, scope, type)


def _minus_first(amount: s.Expression, whole: s.Node) -> s.Expression:
    # A node's span leaves out its own brackets, while that of the node around it takes them in.
    if isinstance(whole, s.Adjust):
        in_brackets = whole.is_bracketed
    else:
        in_brackets = amount.span.start > whole.span.start
    if isinstance(amount, s.Binary) and amount.operator in ("+", "-") and not in_brackets:
        return evolve(amount, left=_minus_first(amount.left, amount))
    return s.Unary(amount.span, "-", amount)


def _action(node: s.Action, scope: Scope) -> r.Action:
    vocabulary = scope.vocabulary
    step = node.step.text if node.step else next(iter(vocabulary.menus), "")
    vocabulary.budget.look_through(len(vocabulary.menus), node.span)
    if node.step and step not in vocabulary.menus:
        message = f'there is no step "{step}" that says `choose action`'
        vocabulary.suggest(step, message, node.step.span, vocabulary.menus)
    elif not vocabulary.menus and not vocabulary.report.lost_words:
        help = "write `choose action` in the step where a player may take it"
        scope.error("misplaced", "no step offers actions", node.name.span, help)
    Fields(node.items, ["news"], "action", scope)
    vocabulary.refuse_repeats(choice.name for choice in node.choices)
    scope = evolve(scope, menu=step)
    choices: list[r.Choice] = []
    for choice in node.choices:
        source, type = expressions.items_of(choice.source, scope)
        choices.append(r.Choice(vocabulary.variable(choice.name, type), source))
        scope = scope.binding(choices[-1].variable)
    needs = [effect for effect in node.effects if isinstance(effect, s.Needs)]
    others = tuple(effect for effect in node.effects if not isinstance(effect, s.Needs))
    errors = vocabulary.report.errors
    checked = effects.block(others, scope)
    late = [need for need in needs if others and need.span.start > others[0].span.start]
    # A line among the `needs` is one mistake, however many follow it. It may be a misspelt one.
    if late and vocabulary.report.errors == errors:
        effects.refuse_needs(late[0], scope)
    return r.Action(
        node.span,
        node.name.text,
        step,
        tuple(choices),
        _period(node.once, scope),
        tuple(
            expressions.check(n.condition, scope, t.TRUTH) for n in needs[: len(needs) - len(late)]
        ),
        checked,
    )


def _period(once: s.Name | None, scope: Scope) -> str | None:
    if once and once.text not in scope.vocabulary.steps:
        scope.vocabulary.unknown("step", once, scope.vocabulary.steps)
    return once and once.text


def _renamed(
    declared: tuple[Variable, ...], names: tuple[s.Name, ...], scope: Scope
) -> tuple[Variable, ...]:
    scope.vocabulary.budget.spend(len(declared))
    scope.vocabulary.refuse_repeats(names)
    given = (
        scope.vocabulary.variable(name, old.type, _filter_advice(name, scope))
        for name, old in zip(names, declared, strict=False)
    )
    return (*given, *(evolve(old) for old in declared[len(names) :]))


def _filter_advice(name: s.Name, scope: Scope) -> str:
    if name.text in scope.vocabulary.tags:
        return f"a name in brackets is no filter: write (x) if x is {name.text}"
    return "a name in brackets is no filter: give it another name, or leave the brackets out"


def _few_enough(
    subject: s.Name, names: tuple[s.Name, ...], declared: tuple[Variable, ...], scope: Scope
) -> bool:
    if len(names) > len(declared):
        usage = f"({', '.join(variable.name for variable in declared)})" if declared else ""
        extra = names[len(declared)]
        message = f'{subject.text} has nothing for "{extra.text}" to name'
        scope.error("wrong-arguments", message, extra.span, f"write {subject.text}{usage}")
    return len(names) <= len(declared)
