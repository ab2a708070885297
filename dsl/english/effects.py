"""Effects as instructions: "+2 glow for each jade lantern you own"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from ..ir import nodes as c
from ..ir.equality import structure
from . import conditions, phrases, selections, values
from .comments import reading
from .context import Voice, substituted
from .inflect import YOU, does, filled, listed, plural, quoted, singular, spaced

_HOW_MANY = "the number of "
# The plural noun at the head of a phrase, and what follows it.
_COUNTED = re.compile(r"((?:\w+ )*?\w+s)( .*|)")
_MOST_WORDS_REPEATED = 3
_YOURS = re.compile(r"^(?:[+-](?=\d)|gain |lose )")
_SAID_TO_YOU = {"+": "you gain ", "-": "you lose ", "gain ": "you gain ", "lose ": "you lose "}
_COMPOUND = (c.If, c.For, c.While, c.Choose, c.Let)


def deeds(effects: c.Effects, voice: Voice) -> str:
    """Semicolons part the effects wherever one of them has commas of its own."""
    parts = list(_parts(effects, voice))
    for place, above in enumerate(parts[:-1], 1):
        # After another player's gain or loss, a bare "+3" would seem to be theirs too.
        if re.search(r" (?:gains|loses) ", above):
            parts[place] = _YOURS.sub(lambda found: _SAID_TO_YOU[found[0]], parts[place])
    return ("; " if any(map(_has_parts, parts)) else ", ").join(parts) or "do nothing"


def _has_parts(text: str) -> bool:
    return any(mark in text for mark in (", ", "; ", ": "))


def _inner(effects: c.Effects, voice: Voice) -> str:
    """The effects inside another, in brackets unless it is plain where they end."""
    text = deeds(effects, voice)
    return f"({text})" if "; " in text else text


def _parts(effects: c.Effects, voice: Voice) -> Iterator[str]:
    waiting = list(effects)
    while waiting:
        effect = waiting.pop(0)
        if isinstance(effect, c.RunStep) and (inside := voice.steps_of(effect)):
            waiting[:0] = inside
        elif not isinstance(effect, c.Let):
            yield _deed(effect, voice)
        elif effect.variable.name == "owner":
            player = values.value(effect.value, voice)
            if player.count(" ") < _MOST_WORDS_REPEATED:
                voice = voice.calling(effect.variable, player)
            else:
                yield f"turn to {player}"
                voice = voice.meeting(effect.variable, "player")
        elif _is_used_once_and_at_once(effect, waiting):
            waiting[0] = substituted(waiting[0], {effect.variable: effect.value})
        else:
            name = quoted(spaced(effect.variable.name))
            yield f"let {name} be {values.value(effect.value, voice)}"
            voice = voice.calling(effect.variable, name)


def _is_used_once_and_at_once(let: c.Let, later: list[c.Effect]) -> bool:
    """Only then is the value sure to be the same where it is used."""
    uses = [n for n in c.walk(*later) if isinstance(n, c.Local) and n.variable is let.variable]
    return (
        len(uses) == 1
        and not isinstance(later[0], _COMPOUND)
        and let.variable in c.variables(later[0])
    )


def _deed(node: c.Effect, voice: Voice) -> str:
    match node:
        case c.Change():
            return change(node, voice)
        case c.Assign():
            return _assign(node, voice)
        case c.Do(name="deal", arguments=(zone, pieces, c.Builtin(name="min") as least)) if (
            size := _up_to(least, pieces)
        ):
            what, where = selections.things(pieces, voice), values.value(zone, voice)
            to = "as" if where.endswith(f" {plural(what.short)}") else "to"
            source = what.many.replace(" in ", " from ", 1)
            return f"deal up to {size} random {source} {to} {where}"
        case c.Do():
            return phrases.text(node, voice)
        case c.Emit():
            words = [values.value(argument, voice) for argument in node.arguments]
            about = f" for {listed(words)}" if words else ""
            return f"set off {quoted(spaced(node.event))}{about}"
        case c.RunStep():
            return _step(node, voice)
        case c.RunField():
            return f"apply {values.noun_for(node.field, voice)}"
        case c.If():
            then = f"if {conditions.claim(node.condition, voice)}, {_branch(node.then, voice)}"
            return then + _otherwise(node.otherwise, ", otherwise", voice)
        case c.For():
            return _for(node, voice)
        case c.While():
            condition = conditions.claim(node.condition, voice)
            return f"as long as {condition}, {_inner(node.effects, voice)}"
        case c.Choose():
            return _choose(node, voice) + _otherwise(node.otherwise, "; if there is none,", voice)
        case c.ChooseAction():
            taking = _by(node.player, "take an action", voice)
            return taking + _otherwise(node.otherwise, "; if there is none,", voice)
        case _:
            raise NotImplementedError(f"the English has no case for {type(node).__name__}")


def _up_to(least: c.Builtin, pieces: c.Expression) -> int | None:
    """The 3 of `min(3, count(pieces))`."""
    match c.children(least.arguments[0]):
        case [c.Constant(value=size), c.Builtin(name="count", arguments=(counted,))]:
            return size if structure(counted) == structure(pieces) else None
        case _:
            return None


def _for(node: c.For, voice: Voice) -> str:
    among = selections.things(node.source, voice)
    match node.effects:
        case [c.Change(target=c.Track(player=c.Local() as who), amount=c.Constant()) as only] if (
            who.variable is node.variable
        ):
            return change(only, voice.calling(node.variable, among.each))
        case _:
            inner = voice.meeting(node.variable, among.short)
            is_written_out = isinstance(node.source, c.Constant)
            each = f"each of {values.value(node.source, voice)}" if is_written_out else among.each
            return f"for {each}, {_inner(node.effects, inner)}"


def _branch(effects: c.Effects, voice: Voice) -> str:
    """An "otherwise" must not seem to belong to an inner "if"."""
    text = deeds(effects, voice)
    return f"({text})" if "; " in text or text.startswith("if ") else text


def _otherwise(effects: c.Effects, joiner: str, voice: Voice) -> str:
    return f"{joiner} {_inner(effects, voice)}" if effects else ""


def _by(player: c.Expression, instruction: str, voice: Voice) -> str:
    who = values.value(player, voice)
    return instruction if who == YOU else f"{who} must {instruction}"


def _step(node: c.RunStep, voice: Voice) -> str:
    step = voice.rules.steps[node.step]
    words = [values.value(argument, voice) for argument in node.arguments]
    # The phrase may go on after a slot, and then must not seem to be more of it.
    words = [f"({word})" if " with " in word else word for word in words]
    slots = {parameter.name: word for parameter, word in zip(step.parameters, words, strict=True)}
    given = f" with {listed(f'{{{slot}}}' for slot in slots)}" if slots else ""
    phrase = reading(step.span) or f"do {quoted(spaced(node.step))}{given}"
    if not values.is_you(node.player, voice):
        phrase = phrase.replace("your ", "their ")
    return _by(node.player, filled(phrase, slots), voice)


def _choose(node: c.Choose, voice: Voice) -> str:
    # `choose { a: ..., b: ... }` is checked into a choice of label, with an `if` for each.
    if node.source.span == node.span:
        options = (
            _inner(option.then, voice) for option in node.effects if isinstance(option, c.If)
        )
        return _by(node.player, "choose one: " + "; or ".join(options), voice)
    among = selections.things(node.source, voice)
    what = (
        conditions.alternatives(node.source) if isinstance(node.source, c.Constant) else among.any
    )
    inner = voice.meeting(node.variable, among.short)
    return f"{_by(node.player, f'choose {what}', voice)}, then {_inner(node.effects, inner)}"


def _assign(node: c.Assign, voice: Voice) -> str:
    target, value = node.target, node.value
    match target, value:
        case c.Counter(), c.Constant(value=bool() as on):
            becomes = "becomes" if on else "is no longer"
            return f"{values.value(target.piece, voice)} {becomes} {conditions.marked(target.name)}"
        case _, c.Builtin(name="joined" | "without", arguments=(old, part)) if (
            old.span == target.span
        ):
            verb, to = ("add", "to") if value.name == "joined" else ("take", "from")
            return f"{verb} {values.value(part, voice)} {to} {values.noun_for(target, voice)}"
        case _:
            return f"set {values.noun_for(target, voice)} to {values.value(value, voice)}"


def change(node: c.Change, voice: Voice) -> str:
    target = node.target
    match node.amount:
        case c.Builtin(name="-", arguments=(total, c.Current())):
            return _assign(c.Assign(node.span, target, total, node.actor), voice)
        case _:
            pass
    size, rest = _factors(node.amount, voice)
    if isinstance(target, c.Track):
        unit, who = values.name_of(target, voice), target.player
    else:
        unit, who = spaced(target.name), None
    on = f" on {values.value(target.piece, voice)}" if isinstance(target, c.Counter) else ""
    subject = values.value(who, voice) if who else YOU
    verb = "loses" if size < 0 else "gains"
    rate = "" if rest is None else _rate(rest, voice)
    if rate is None:
        assert rest is not None
        total = (
            values.value(rest, voice)
            if abs(size) == 1
            else f"{abs(size)} times {values.operand(rest, voice)}"
        )
        start = verb[:-1] if subject == YOU else does(subject, verb)
        return f"{start} {unit}{on} equal to {total}"
    unit = singular(unit) if abs(size) == 1 else unit
    start = f"{size:+}" if subject == YOU else f"{does(subject, verb)} {abs(size)}"
    return f"{start} {unit}{on}{rate}"


def _factors(amount: c.Expression, voice: Voice) -> tuple[int, c.Expression | None]:
    """An amount as a whole number times the rest of it."""
    match amount:
        case c.Constant(value=size):
            return size, None
        case c.Value() if isinstance(body := voice.spelt_out(amount), c.Constant):
            return body.value, None
        case c.Builtin(name="+" | "-", arguments=(c.Constant(value=a), c.Constant(value=b))):
            return (a + b if amount.name == "+" else a - b), None
        case c.Builtin(name="negate", arguments=(inner,)):
            size, rest = _factors(inner, voice)
            return -size, rest
        case c.Builtin(name="*", arguments=(left, right)):
            (a, first), (b, second) = _factors(left, voice), _factors(right, voice)
            both = evolve(amount, arguments=(first, second)) if first and second else None
            return a * b, both or first or second
        case _:
            return 1, amount


def _rate(amount: c.Expression, voice: Voice) -> str | None:
    if lead := selections.lead_in(amount, voice):
        return f" for each {lead.one}"
    match amount:
        case c.Builtin(name="count", arguments=(counted,)):
            return f" for {selections.things(counted, voice).each}"
        case c.Builtin(name="/", arguments=(total, c.Constant(value=size))) if size > 1:
            if isinstance(total, c.Builtin) and total.name == "count":
                return f" for every {size} {values.measure(total, voice)}"
            if lead := selections.lead_in(total, voice):
                return f" for every {size} {lead.many}"
            return f" for every {size} of {values.operand(total, voice)}"
        case c.Each(function="sum", bodies=(body,)):
            among = selections.things(amount.source, voice)
            inner = _rate(body, voice.meeting(amount.variable, among.short))
            return inner and f", for {among.each},{inner}"
        case c.Value() if body := voice.spelt_out(amount):
            return _rate(body, voice)
        case c.Value() if (phrase := values.phrase_of(amount, voice)).startswith(_HOW_MANY):
            found = _COUNTED.fullmatch(phrase.removeprefix(_HOW_MANY))
            return found and f" for each {singular(found[1])}{found[2]}"
        case _:
            return None
