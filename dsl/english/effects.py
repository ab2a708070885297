"""Effects as instructions: "+2 glow for each jade lantern you own"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from ..ir import nodes as c
from ..ir.equality import structure
from . import conditions, phrases, selections, values
from .comments import step_reading
from .context import Context, substituted
from .inflect import YOU, does, filled, listed, plural, quoted, singular, spaced

_HOW_MANY = "the number of "
# The plural noun at the head of a phrase, and what follows it.
_COUNTED = re.compile(r"((?:\w+ )*?\w+s)( .*|)")
_MOST_WORDS_REPEATED = 3
_YOURS = re.compile(r"^(?:[+-](?=\d)|gain |lose )")
_SAID_TO_YOU = {"+": "you gain ", "-": "you lose ", "gain ": "you gain ", "lose ": "you lose "}
_COMPOUND = (c.If, c.For, c.While, c.Choose, c.Let)


def effects_text(effects: c.Effects, context: Context) -> str:
    """Semicolons part the effects wherever one of them has commas of its own."""
    parts = list(_parts(effects, context))
    for place, above in enumerate(parts[:-1], 1):
        # After another player's gain or loss, a bare "+3" would seem to be theirs too.
        if re.search(r" (?:gains|loses) ", above):
            parts[place] = _YOURS.sub(lambda found: _SAID_TO_YOU[found[0]], parts[place])
    return ("; " if any(map(_has_parts, parts)) else ", ").join(parts) or "do nothing"


def _has_parts(text: str) -> bool:
    return any(mark in text for mark in (", ", "; ", ": "))


def _inner(effects: c.Effects, context: Context) -> str:
    """The effects inside another, in brackets unless it is plain where they end."""
    text = effects_text(effects, context)
    return f"({text})" if "; " in text else text


def _parts(effects: c.Effects, context: Context) -> Iterator[str]:
    waiting = _as_written(effects, context)
    while waiting:
        effect = waiting.pop(0)
        if isinstance(effect, c.RunStep) and (inside := context.steps_of(effect)):
            waiting[:0] = _as_written(inside, context)
        elif not isinstance(effect, c.Let):
            yield _effect(effect, context)
        elif effect.variable.name == "owner":
            player = values.value(effect.value, context)
            if player.count(" ") < _MOST_WORDS_REPEATED:
                context = context.calling(effect.variable, player)
            else:
                yield f"turn to {player}"
                context = context.meeting(effect.variable, "player")
        elif _is_used_once_and_at_once(effect, waiting):
            waiting[0] = substituted(waiting[0], {effect.variable: effect.value})
        else:
            name = quoted(spaced(effect.variable.name))
            yield f"let {name} be {values.value(effect.value, context)}"
            context = context.calling(effect.variable, name)


def _as_written(effects: c.Effects, context: Context) -> list[c.Effect]:
    """Without what the checker has put in for hooks."""
    events = context.rules.events
    return [
        effect
        for effect in effects
        if not isinstance(effect, c.Wait)
        and not (isinstance(effect, c.Emit) and events[effect.event].is_hook)
    ]


def _is_used_once_and_at_once(let: c.Let, later: list[c.Effect]) -> bool:
    """Only then is the value sure to be the same where it is used."""
    uses = [n for n in c.walk(*later) if isinstance(n, c.Local) and n.variable is let.variable]
    return (
        len(uses) == 1
        and not isinstance(later[0], _COMPOUND)
        and let.variable in c.variables(later[0])
    )


def _effect(node: c.Effect, context: Context) -> str:
    match node:
        case c.Change():
            return change(node, context)
        case c.Assign():
            return _assign(node, context)
        case c.Do(name="deal", arguments=(zone, pieces, c.Builtin(name="min") as least)) if (
            size := _up_to(least, pieces)
        ):
            what, where = selections.selection_of(pieces, context), values.value(zone, context)
            to = "as" if where.endswith(f" {plural(what.short)}") else "to"
            source = what.many.replace(" in ", " from ", 1)
            return f"deal up to {size} random {source} {to} {where}"
        case c.Do():
            return phrases.text(node, context)
        case c.Emit():
            words = [values.value(argument, context) for argument in node.arguments]
            about = f" for {listed(words)}" if words else ""
            return f"set off {quoted(spaced(node.event))}{about}"
        case c.RunStep():
            return _step(node, context)
        case c.RunField():
            return f"apply {values.noun_for(node.field, context)}"
        case c.If():
            then = f"if {conditions.clause(node.condition, context)}, {_branch(node.then, context)}"
            return then + _otherwise(node.otherwise, ", otherwise", context)
        case c.For():
            return _for(node, context)
        case c.While():
            condition = conditions.clause(node.condition, context)
            return f"as long as {condition}, {_inner(node.effects, context)}"
        case c.Choose():
            unless = "; if none is chosen," if node.up_to else "; if there is none,"
            return _choose(node, context) + _otherwise(node.otherwise, unless, context)
        case c.ChooseAction():
            taking = _by(node.player, "take an action", context)
            return taking + _otherwise(node.otherwise, "; if there is none,", context)
        case _:
            raise NotImplementedError(f"the English has no case for {type(node).__name__}")


def _up_to(least: c.Builtin, pieces: c.Expression) -> int | None:
    """The 3 of `min(3, count(pieces))`."""
    match c.children(least.arguments[0]):
        case [c.Constant(value=size), c.Builtin(name="count", arguments=(counted,))]:
            return size if structure(counted) == structure(pieces) else None
        case _:
            return None


def _for(node: c.For, context: Context) -> str:
    among = selections.selection_of(node.source, context)
    match node.effects:
        case [c.Change(target=c.Track(player=c.Local() as who), amount=c.Constant()) as only] if (
            who.variable is node.variable
        ):
            return change(only, context.calling(node.variable, among.each))
        case _:
            inner = context.meeting(node.variable, among.short)
            is_written_out = isinstance(node.source, c.Constant)
            each = f"each of {values.value(node.source, context)}" if is_written_out else among.each
            return f"for {each}, {_inner(node.effects, inner)}"


def _branch(effects: c.Effects, context: Context) -> str:
    """An "otherwise" must not seem to belong to an inner "if"."""
    text = effects_text(effects, context)
    return f"({text})" if "; " in text or text.startswith("if ") else text


def _otherwise(effects: c.Effects, joiner: str, context: Context) -> str:
    return f"{joiner} {_inner(effects, context)}" if effects else ""


def _by(player: c.Expression, instruction: str, context: Context) -> str:
    who = values.value(player, context)
    return instruction if who == YOU else f"{who} must {instruction}"


def _step(node: c.RunStep, context: Context) -> str:
    step = context.rules.steps[node.step]
    words = [values.value(argument, context) for argument in node.arguments]
    # The phrase may go on after a slot, and then must not seem to be more of it.
    words = [f"({word})" if " with " in word else word for word in words]
    slots = {parameter.name: word for parameter, word in zip(step.parameters, words, strict=True)}
    given = f" with {listed(f'{{{slot}}}' for slot in slots)}" if slots else ""
    phrase = step_reading(step.span, is_heard=False) or f"do {quoted(spaced(node.step))}{given}"
    if not values.is_you(node.player, context):
        phrase = phrase.replace("your ", "their ")
    return _by(node.player, filled(phrase, slots), context)


def _choose(node: c.Choose, context: Context) -> str:
    count = values.operand(node.count, context) if node.count else "1"
    if node.source.span == node.span:
        return _choose_effects(node, count, context)
    among = selections.selection_of(node.source, context)
    what = (
        conditions.alternatives(node.source) if isinstance(node.source, c.Constant) else among.any
    )
    then = _inner(node.effects, context.meeting(node.variable, among.short))
    if count != "1":
        what = f"of {values.value(node.source, context)}"
        is_plain = count.isdigit() and not isinstance(node.source, c.Constant)
        what = "up to " * node.up_to + (among.counted(count) if is_plain else f"{count} {what}")
        return f"{_by(node.player, f'choose {what}', context)}, and for each, {then}"
    if node.up_to:
        return f"{values.value(node.player, context)} may choose {what}, then {then}"
    return f"{_by(node.player, f'choose {what}', context)}, then {then}"


def _choose_effects(node: c.Choose, count: str, context: Context) -> str:
    """`choose { a: ..., b: ... }` is checked into a choice of label, with an `if` for each."""
    options = [_inner(option.then, context) for option in node.effects if isinstance(option, c.If)]
    if count != "1":
        how_many = f"choose {'up to ' * node.up_to}{count} of these"
        return _by(node.player, f"{how_many}: {'; '.join(options)}", context)
    what = f"choose {'one' if options[1:] else 'this'}: {'; or '.join(options)}"
    if node.up_to:
        return f"{values.value(node.player, context)} may {what}"
    return _by(node.player, what, context)


def _assign(node: c.Assign, context: Context) -> str:
    target, value = node.target, node.value
    match target, value:
        case c.Counter(), c.Constant(value=bool() as on):
            becomes = "becomes" if on else "is no longer"
            return (
                f"{values.value(target.piece, context)} {becomes} {conditions.marked(target.name)}"
            )
        case _, c.Builtin(name="joined" | "without", arguments=(old, part)) if (
            old.span == target.span
        ):
            verb, to = ("add", "to") if value.name == "joined" else ("take", "from")
            return f"{verb} {values.value(part, context)} {to} {values.noun_for(target, context)}"
        case _:
            return f"set {values.noun_for(target, context)} to {values.value(value, context)}"


def change(node: c.Change, context: Context) -> str:
    target = node.target
    match node.amount:
        case c.Builtin(name="-", arguments=(total, c.Current())):
            return _assign(c.Assign(node.span, target, total, node.actor), context)
        case _:
            pass
    size, rest = _factors(node.amount, context)
    if isinstance(target, c.Track):
        unit, who = values.name_of(target, context), target.player
    else:
        unit, who = spaced(target.name), None
    on = f" on {values.value(target.piece, context)}" if isinstance(target, c.Counter) else ""
    subject = values.value(who, context) if who else YOU
    verb = "loses" if size < 0 else "gains"
    rate = "" if rest is None else _rate(rest, context)
    if rate is None:
        assert rest is not None
        total = (
            values.value(rest, context)
            if abs(size) == 1
            else f"{abs(size)} times {values.operand(rest, context)}"
        )
        start = verb[:-1] if subject == YOU else does(subject, verb)
        return f"{start} {unit}{on} equal to {total}"
    unit = singular(unit) if abs(size) == 1 else unit
    start = f"{size:+}" if subject == YOU else f"{does(subject, verb)} {abs(size)}"
    return f"{start} {unit}{on}{rate}"


def _factors(amount: c.Expression, context: Context) -> tuple[int, c.Expression | None]:
    """An amount as a whole number times the rest of it."""
    match amount:
        case c.Constant(value=size):
            return size, None
        case c.Value() if isinstance(body := context.spelt_out(amount), c.Constant):
            return body.value, None
        case c.Builtin(name="+" | "-", arguments=(c.Constant(value=a), c.Constant(value=b))):
            return (a + b if amount.name == "+" else a - b), None
        case c.Builtin(name="negate", arguments=(inner,)):
            size, rest = _factors(inner, context)
            return -size, rest
        case c.Builtin(name="*", arguments=(left, right)):
            (a, first), (b, second) = _factors(left, context), _factors(right, context)
            both = evolve(amount, arguments=(first, second)) if first and second else None
            return a * b, both or first or second
        case _:
            return 1, amount


def _rate(amount: c.Expression, context: Context) -> str | None:
    if lead := selections.lead_in(amount, context):
        return f" for each {lead.one}"
    match amount:
        case c.Builtin(name="count", arguments=(counted,)):
            return f" for {selections.selection_of(counted, context).each}"
        case c.Builtin(name="/", arguments=(total, c.Constant(value=size))) if size > 1:
            if isinstance(total, c.Builtin) and total.name == "count":
                return f" for every {size} {values.measure(total, context)}"
            if lead := selections.lead_in(total, context):
                return f" for every {size} {lead.many}"
            return f" for every {size} of {values.operand(total, context)}"
        case c.Each(function="sum", bodies=(body,)):
            among = selections.selection_of(amount.source, context)
            inner = _rate(body, context.meeting(amount.variable, among.short))
            return inner and f", for {among.each},{inner}"
        case c.Value() if body := context.spelt_out(amount):
            return _rate(body, context)
        case c.Value() if (phrase := values.phrase_of(amount, context)).startswith(_HOW_MANY):
            found = _COUNTED.fullmatch(phrase.removeprefix(_HOW_MANY))
            return found and f" for each {singular(found[1])}{found[2]}"
        case _:
            return None
