"""Checks effects. The grammar reads `glow +1` as a sum; here it becomes a change to a track."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ..ir import builtins
from ..ir import nodes as c
from ..ir import types as t
from ..ir.nodes import Variable
from ..ir.rules import BOX
from ..ir.types import Type
from ..source import Span
from ..syntax import ast as s
from ..syntax import keywords
from . import calls, expressions, hooks, names
from .coerce import builtin, fetched, local
from .scope import Scope

_ARITHMETIC = ("+", "-", "*", "/", "%")


def block(written: s.Effects, scope: Scope) -> c.Effects:
    checked: list[c.Effect] = []
    for node in written:
        if isinstance(node, s.Let):
            value = expressions.infer(node.value, scope)
            variable = scope.vocabulary.variable(node.name, value.type)
            checked.append(c.Let(node.span, variable, value))
            scope = scope.binding(variable)
        elif not (words := _stray_words(node, scope)):
            checked += _effect(node, scope)
        elif isinstance(node, s.Assign):
            scope = scope.binding(*(Variable(word.text, t.UNKNOWN) for word in words))
    return tuple(checked)


def _stray_words(node: s.Effect, scope: Scope) -> tuple[s.Name, ...]:
    """With its keyword misspelt, `emit hung` or `let n = 1` still parses: as a selection.

    Reports such a pair of words, and gives them.
    """
    match node:
        case s.Binary(left=start) | s.Assign(target=start) | s.Is(subject=start):
            return _stray_words(start, scope)
        case s.Selection(source=s.Name() as first, tags=[second, *_]):
            if first.text == second.text:
                scope.error("syntax", f'"{first.text}" is written twice', second.span, "remove it")
            elif not names.is_visible(first.text, scope):
                scope.vocabulary.unknown("word", first, [*keywords.EFFECTS, *names.visible(scope)])
            else:
                message = f'"{second.text}" cannot follow "{first.text}"'
                scope.error("not-an-effect", message, second.span, _example(scope))
            return first, second
        case _:
            return ()


def refuse_needs(node: s.Needs, scope: Scope) -> None:
    help = "on a component it is a field, `needs: ...`; elsewhere use `if`"
    scope.error("misplaced", "`needs` lines go at the top of an action", node.span, help)


def _effect(node: s.Effect, scope: Scope) -> Iterator[c.Effect]:
    span = node.span
    match node:
        case s.If():
            condition = expressions.check(node.condition, scope, t.TRUTH)
            yield c.If(span, condition, block(node.then, scope), block(node.otherwise, scope))
        case s.While():
            condition = expressions.check(node.condition, scope, t.TRUTH)
            yield c.While(span, condition, block(node.effects, scope))
        case s.For() | s.Choose():
            source, type = expressions.items_of(node.source, scope)
            each = scope.vocabulary.variable(node.variable, type)
            effects = block(node.effects, scope.binding(each))
            if isinstance(node, s.For):
                yield c.For(span, each, source, effects)
            else:
                otherwise = block(node.otherwise, scope)
                choice = c.Choose(span, scope.player(span), each, source, effects, otherwise)
                yield _of_several(choice, node.quota, scope)
        case s.Emit():
            if emit := _emit(node.event, scope):
                yield from hooks.around_event(emit, scope.vocabulary)
        case s.As():
            player = Variable("owner", t.PLAYER)
            yield c.Let(span, player, expressions.check(node.player, scope, t.PLAYER))
            yield from block(node.effects, evolve(scope, owner=player))
        case s.ChooseOne():
            yield _of_several(_choose_one(node, scope), node.quota, scope)
        case s.ChooseAction():
            menu = scope.menu or next(iter(scope.vocabulary.menus), "")
            yield c.ChooseAction(span, scope.player(span), menu, block(node.otherwise, scope))
        case s.Needs():
            refuse_needs(node, scope)
        case _:
            if effect := simple(node, scope):
                yield effect


def simple(node: s.Effect, scope: Scope) -> c.Effect | None:
    span = node.span
    match node:
        case s.Assign():
            return assign(node, scope)
        case s.Move():
            return _move(node, scope)
        case s.Repeat(piece=piece):
            return c.Do(
                span, "repeat", (expressions.check(piece, scope, t.PIECE), scope.player(span))
            )
        case s.Binary(operator="+" | "-" | "*" | "/" | "%"):
            return _change(node, scope)
        case s.Name() | s.Member() | s.Call():
            return _run(node, scope)
        case s.Binary(operator="and"):
            scope.error(
                "not-an-effect", '"and" joins conditions', span, "join effects with a comma"
            )
        case s.Binary(operator="=="):
            scope.error(
                "not-an-effect", "== asks a question", span, "to set a track, write a single ="
            )
        case _:
            scope.error("not-an-effect", f"`{span.text}` does nothing", span, _example(scope))
    return None


def assign(node: s.Assign, scope: Scope) -> c.Assign | None:
    target = _target(node.target, scope)
    wanted = target.type if target else t.UNKNOWN
    value = expressions.infer(node.value, scope, wanted)
    help = None
    if isinstance(target, c.Counter):
        help = "a counter that starts as `none` holds a piece; for a player, start it as P1"
    elif target:
        help = "a track that starts as `none` holds a piece; for a player, add `holds: player`"
    value = scope.fit(value, wanted, help if (wanted, value.type) == (t.PIECE, t.PLAYER) else None)
    return target and c.Assign(node.span, target, value, scope.player(node.span))


def _change(node: s.Binary, scope: Scope) -> c.Effect | None:
    """`glow -2 + 1` reads as `glow = glow - 2 + 1`: a change by all that follows the track."""
    spine = [node]
    while isinstance(left := spine[-1].left, s.Binary) and left.operator in _ARITHMETIC:
        spine.append(left)
    first, *rest = reversed(spine)
    target = _target(first.left, scope)
    if target is None:
        for term in spine:
            expressions.infer(term.right, scope)
        return None
    actor, current = scope.player(node.span), c.Current(target.span, target.type, target)
    if target.type != t.NUMBER or any(term.operator not in "+-" for term in spine):
        # The target will stand in the change up to three times, with any change inside it.
        scope.vocabulary.budget.spend(2 * c.size(target))
        total = _reading(expressions.check(node, scope, target.type), current)
        if target.type != t.NUMBER:
            return c.Assign(node.span, target, total, actor)
        # As in `(glow + 1) * 2`, the track is not a term of its own.
        return c.Change(node.span, target, builtin(node.span, t.NUMBER, "-", total, current), actor)
    amount = expressions.check(first.right, scope, t.NUMBER)
    amount = expressions.negated(amount.span, amount) if first.operator == "-" else amount
    for term in rest:
        operand = expressions.check(term.right, scope, t.NUMBER)
        amount = builtin(term.span, t.NUMBER, term.operator, amount, operand)
    return c.Change(node.span, target, amount, actor)


def _reading(total: c.Expression, current: c.Current) -> c.Expression:
    """`total` starts with the target, which must not be worked out a second time."""
    if type(total) is type(current.target) and total.span == current.span:
        return current
    return c.rewrite(total, lambda part: _reading(part, current))


def _target(node: s.Expression, scope: Scope) -> c.Track | c.Counter | None:
    vocabulary = scope.vocabulary
    if isinstance(node, s.Name) and not names.is_visible(node.text, scope):
        vocabulary.unknown("track", node, [*vocabulary.tracks.written, *vocabulary.counters])
        return None
    target = expressions.infer(node, scope)
    if isinstance(target, c.Track | c.Counter):
        return target
    if target.type != t.UNKNOWN:
        help = "only tracks and counters move"
        if isinstance(target, c.Value):
            help = f"to alter a value, write: adjust {target.name}: +1"
        scope.error("not-an-effect", f"`{node.span.text}` cannot be changed", node.span, help)
    return None


def _move(node: s.Move, scope: Scope) -> c.Effect:
    pieces = fetched(expressions.infer(node.pieces, scope))
    zone = expressions.infer(node.zone, scope, t.ZONE)
    onto = f"to lay it on a piece, write put_on({node.pieces.span.text}, {node.zone.span.text})"
    zone = scope.fit(zone, t.ZONE, onto if zone.type.base in ("piece", "name") else None)
    holds = Type("piece", zone.type.options)
    many = pieces.type.base in ("list", "zone")
    arguments = (scope.fit(pieces, t.list_of(holds) if many else holds), zone)
    if node.place is not None:
        arguments += (place_in(zone, node.place, scope),)
    return c.Do(node.span, "move", arguments)


def place_in(zone: c.Expression, node: s.Expression, scope: Scope) -> c.Expression:
    if isinstance(zone, c.Zone) and zone.name != BOX:
        declared = scope.vocabulary.zones.get(zone.name, zone.span)
        is_hex = declared is not None and declared.shape == "hex"
        return expressions.check(node, scope, t.CELL if is_hex else t.NUMBER)
    place = expressions.infer(node, scope)
    return place if place.type == t.CELL else scope.fit(place, t.NUMBER)


def _emit(node: s.Expression, scope: Scope) -> c.Emit | None:
    written = node.function if isinstance(node, s.Call) else node
    name, events = names.as_name(written), scope.vocabulary.events
    if name.text not in events:
        scope.vocabulary.unknown("event", name, events)
        return None
    given = calls.arguments(name, events[name.text], node, scope)
    return None if given is None else c.Emit(node.span, name.text, scope.player(node.span), given)


def _run(node: s.Name | s.Member | s.Call, scope: Scope) -> c.Effect | None:
    """A step, a built-in effect, or a piece's field that holds effects."""
    vocabulary, span = scope.vocabulary, node.span
    function = node.function if isinstance(node, s.Call) else node
    if isinstance(function, s.Name) and function.text in vocabulary.steps:
        return _step(function, scope.player(span), node, scope)
    if isinstance(function, s.Member) and function.name.text in vocabulary.steps:
        subject = expressions.infer(function.subject, scope)
        if subject.type == t.PLAYER:
            return _step(function.name, subject, node, scope)
    written = names.as_name(function).text
    name = vocabulary.original(written)
    built_in = [form.name for form in builtins.FUNCTIONS if form.result == t.EFFECTS]
    if isinstance(node, s.Call) and name in built_in:
        found = calls.builtin_call(name, node, scope)
        return c.Do(span, name, found.arguments) if isinstance(found, c.Builtin) else None
    is_known = name in builtins.FUNCTION_NAMES or names.is_visible(written, scope)
    if isinstance(function, s.Name) and not is_known:
        known = [*vocabulary.steps, *built_in, *vocabulary.tracks.written]
        known += [] if scope.kinds is None else vocabulary.fields_of(scope.kinds)
        vocabulary.unknown("step", function, known)
        return None
    value = expressions.infer(node, scope)
    if isinstance(value, c.Field) and value.type == t.EFFECTS:
        return c.RunField(span, value)
    if value.type != t.UNKNOWN:
        help = f"say by how much, as in {span.text} +1" if isinstance(value, c.Track) else None
        scope.error("not-an-effect", f"`{span.text}` does nothing", span, help or _example(scope))
    return None


def _step(name: s.Name, player: c.Expression, node: s.Expression, scope: Scope) -> c.Effect | None:
    given = calls.arguments(name, scope.vocabulary.steps[name.text], node, scope)
    if given is None:
        return None
    # As in `move`, a name that is handed to a step means a fresh copy, not one already in play.
    fresh = (
        evolve(each, name="fetch") if isinstance(each, c.Builtin) and each.name == "find" else each
        for each in given
    )
    return c.RunStep(node.span, name.text, player, tuple(fresh))


def _of_several(choice: c.Choose, quota: s.Quota | None, scope: Scope) -> c.Choose:
    if quota is None:
        return choice
    return evolve(choice, count=expressions.check(quota.count, scope, t.NUMBER), up_to=quota.up_to)


def _choose_one(node: s.ChooseOne, scope: Scope) -> c.Choose:
    span: Span = node.span
    labels = tuple(option.name.text for option in node.options)
    answer = Variable("answer", Type("word", labels))
    branches: list[c.Effect] = []
    seen: set[str] = set()
    for option in node.options:
        label = c.Constant(option.name.span, answer.type, option.name.text)
        if label.value in seen:
            scope.error("duplicate", f'there are two options called "{label.value}"', label.span)
        seen.add(option.name.text)
        chosen = builtin(label.span, t.TRUTH, "==", local(label.span, answer), label)
        branches.append(c.If(option.span, chosen, block(option.values, scope), ()))
    if not labels:
        scope.error("missing-field", "this choice has no options", span, "write `label: effect`")
    options = c.Constant(span, t.list_of(answer.type), labels)
    return c.Choose(span, scope.player(span), answer, options, tuple(branches), ())


def _example(scope: Scope) -> str:
    track = next(iter(scope.vocabulary.tracks.written), "points")
    return f"an effect looks like: {track} +1"
