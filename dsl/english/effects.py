"""Effects as instructions: "choose a lantern in the river, then move it to the box"."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ..ir import nodes as c
from ..ir.equality import structure
from . import amounts, conditions, phrases, selections, values
from .changes import assignment, at_a_rate, change
from .clauses import Clause, strung
from .context import Context
from .events import event_phrase
from .inflect import YOU, filled, listed, rough, spaced
from .lets import told
from .noun_phrase import Things
from .readings import step_reading
from .simplify import both, denied, mentions


def effects_text(effects: c.Effects, context: Context) -> str:
    return strung(list(clauses(effects, context)))


def inner_text(effects: c.Effects, context: Context) -> str:
    """Of those inside another."""
    return strung(list(clauses(effects, context)), is_inner=True)


def clauses(effects: c.Effects, context: Context) -> Iterator[Clause]:
    while effects:
        effect, effects = effects[0], effects[1:]
        if not isinstance(effect, c.Let):
            yield _effect(effect, context)
            continue
        way = told(effect, effects, context)
        yield from filter(None, [way.opening, way.first and _effect(way.first, context)])
        effects, context = way.effects, way.context


def _effect(node: c.Effect, context: Context) -> Clause:
    match node:
        case c.Change():
            return change(node, context)
        case c.Assign():
            return assignment(node, context)
        case c.Do():
            return _built_in(node, context)
        case c.Emit():
            return _emit(node, context)
        case c.RunStep():
            return _step(node, context)
        case c.RunField():
            field = values.noun_for(evolve(node.field, named=False), context)
            return _by(node.field.player, "take {}", context, field)
        case c.If():
            return Clause(_if(node, context), is_open=True)
        case c.For():
            return for_each(node.source, node.variable, node.effects, context)
        case c.While():
            condition = conditions.clause(node.condition, context)
            text = f"repeat as long as {condition}: {inner_text(node.effects, context)}"
            return Clause(text, is_open=True)
        case c.Choose():
            lack = "nothing is chosen" if node.up_to else "there is nothing to choose"
            return _unless(_choose(node, context), lack, node.otherwise, context)
        case c.ChooseAction():
            taking = _by(node.player, "take an action", context)
            return _unless(taking, "there is nothing to do", node.otherwise, context)
        case _:
            raise NotImplementedError(f"the English has no case for {type(node).__name__}")


def _built_in(node: c.Do, context: Context) -> Clause:
    match node.name, node.arguments:
        case "deal", [zone, pieces, count]:
            what, where = selections.selection_of(pieces, context), values.value(zone, context)
            some = what.taken.being("random")
            if most := _up_to(count, pieces):
                dealt = f"up to {some.counted(most)}"
            elif isinstance(count, c.Constant):
                dealt = some.counted(count.value)
            else:
                dealt = f"as many {some.many} as {values.value(count, context)}"
            return Clause(f"deal {dealt} to {where}")
        case "reveal", [pieces, c.Builtin(name="as_list", arguments=[player])]:
            return _by(player, "look at {}", context, values.value(pieces, context))
        case "repeat", [piece, player]:
            effects = values.attribute("effects", values.value(piece, context), context)
            return _by(player, "repeat {}", context, effects)
        case _:
            return Clause(phrases.text(node, context))


def _up_to(count: c.Expression, pieces: c.Expression) -> int | None:
    """The 3 of `min(3, count(pieces))`."""
    match amounts.bounded(count):
        case c.Builtin(name="count", arguments=[counted]), most:
            return most if structure(counted) == structure(pieces) else None
        case _:
            return None


def _by(player: c.Expression, instruction: str, context: Context, *given: str) -> Clause:
    """What a player does. The words that are `given` fill its braces as they are."""
    who = values.value(player, context)
    text = context.voice.done_by(who, instruction)
    for words in given:
        text = text.replace("{}", words, 1)
    return Clause(text, who, context.voice.is_reader(who))


def _emit(node: c.Emit, context: Context) -> Clause:
    event = context.rules.events[node.event]
    words = [values.value(argument, context) for argument in node.arguments]
    slots = dict(zip((each.name for each in event.parameters), words, strict=True))
    phrase, is_a_time = event_phrase(event)
    text = filled(phrase, slots)
    if is_a_time:
        return Clause(f"do all that happens {text}")
    subject = next((word for word in words if text.startswith(f"{word} ")), "")
    return Clause(text.removeprefix(subject).lstrip(), subject)


def _step(node: c.RunStep, context: Context) -> Clause:
    step = context.rules.steps[node.step]
    words = [values.value(argument, context) for argument in node.arguments]
    slots = {parameter.name: word for parameter, word in zip(step.parameters, words, strict=True)}
    if (heard := step_reading(step, is_heard=True)) is None:
        given = f" with {listed(words)}" if words else ""
        return _by(node.player, "carry out {}", context, rough(f"the {spaced(node.step)}{given}"))
    more = (step_reading(step, is_heard=False) or heard).removeprefix(heard)
    # Words that follow a long slot would seem to be more of it.
    is_long = any(word.count(" ") > 2 for word in words)
    phrase = f"{heard},{more}" if more and is_long else heard + more
    done = _by(node.player, phrase, context)
    return evolve(done, text=filled(done.text, slots))


def _if(node: c.If, context: Context) -> str:
    if not node.then and node.otherwise:
        node = c.If(node.span, denied(node.condition), node.otherwise, ())
    match node.then:
        case [c.If(otherwise=()) as only] if not node.otherwise:
            return _if(evolve(only, condition=both(node.condition, only.condition)), context)
        case _:
            pass
    then = inner_text(node.then, context)
    text = f"if {conditions.clause(node.condition, context)}, {then}"
    if not node.otherwise:
        return text
    otherwise = inner_text(node.otherwise, context)
    # An "otherwise" would seem to belong to an inner "if".
    is_in_doubt = any(isinstance(part, c.If) for part in c.walk(*node.then))
    text = f"{text}; otherwise{',' * (not otherwise.startswith('if '))} {otherwise}"
    return rough(text) if is_in_doubt else text


def for_each(
    source: c.Expression, variable: c.Variable, effects: c.Effects, context: Context
) -> Clause:
    among, uses = selections.selection_of(source, context), mentions(variable, *effects)
    match source:
        case c.Builtin(name="..", arguments=[c.Constant(value=1), last]) if not uses:
            times = values.value(last, context)
            often = f"{times} times" if times.isdigit() else f"as many times as {times}"
            return Clause(f"do this {often}: {inner_text(effects, context)}", is_open=True)
        case c.Constant() if among.after:
            each = f"each of {values.value(source, context)}"
        case c.Builtin(name="first" | "random", arguments=[_, _]):
            each = f"each of {values.value(source, context)}"
        case _ if among.name:
            return _as_one(list(clauses(effects, context.calling(variable, among.name))))
        case _:
            each = among.each
    if rated := at_a_rate(effects, variable, each, context):
        return rated
    match effects:
        case [c.Do(arguments=[first, *_]) | c.RunStep(arguments=[first, *_])] if (
            uses == 1 == mentions(variable, first) and c.size(first) <= 2
        ):
            return _effect(effects[0], context.calling(variable, each))
        case _:
            inner = context.meeting(variable, among.short)
            said = list(clauses(effects, inner))
            if {clause.subject for clause in said} == {inner.names[variable]}:
                return evolve(_as_one([evolve(x, subject="") for x in said]), subject=each)
            return Clause(f"for {each}, {strung(said, is_inner=True)}", is_open=True)


def _as_one(said: list[Clause]) -> Clause:
    if len(said) == 1:
        return said[0]
    return Clause(strung(said, is_inner=True), is_open=any(clause.is_open for clause in said))


def _unless(done: Clause, lack: str, otherwise: c.Effects, context: Context) -> Clause:
    if not otherwise:
        return done
    instead = f"; if {lack}, {inner_text(otherwise, context)}"
    return evolve(done, text=done.text + instead, is_open=True)


def _choose(node: c.Choose, context: Context) -> Clause:
    count = values.operand(node.count, context) if node.count else "1"
    if node.source.span == node.span:
        return _choose_effects(node, count, context)
    among = selections.selection_of(node.source, context)
    if among.name and not node.up_to:
        return for_each(node.source, node.variable, node.effects, context)
    who = values.value(node.player, context)
    is_automatic = context.voice.is_automatic(who)
    then = inner_text(node.effects, context.picking(node.variable, among.short))
    if count != "1":
        is_plain = count.isdigit() and not (isinstance(node.source, c.Constant) and among.after)
        whole = values.value(node.source, context)
        some = among.counted(count) if is_plain else f"{count} of {whole}"
        # Whom the rules play takes the first option, and never stops sooner.
        what = f"the first {some}" if is_automatic else f"up to {some}" if node.up_to else some
        return _choosing(node, "choose", f"{what}, and for each, {then}", context)
    what = f"the first {among.one}" if is_automatic else one_of(node.source, among)
    what = context.voice.recalled(what, who)
    if node.up_to and not is_automatic:
        return _choosing(node, "may choose", f"{what}; if so, {then}", context)
    then = then if who == YOU else then.removeprefix(f"{who} ")
    return _choosing(node, "choose", f"{what}, then {then}", context)


def _choosing(node: c.Choose, verb: str, rest: str, context: Context) -> Clause:
    chosen = _by(node.player, verb + " {}", context, rest)
    return evolve(chosen, is_order=chosen.is_order and not verb.startswith("may "), is_open=True)


def one_of(source: c.Expression, among: Things) -> str:
    """What is picked from a list."""
    if isinstance(source, c.Constant) and (among.after or among.noun in ("type", "option")):
        return conditions.alternatives(source)
    if isinstance(source, c.Builtin) and source.name == "[]":
        return among.after[0].removeprefix("among ").replace(" and ", " or ")
    return among.any


def _choose_effects(node: c.Choose, count: str, context: Context) -> Clause:
    """`choose { a: ..., b: ... }` is checked into a choice of label, with an `if` for each."""
    who = values.value(node.player, context)
    bodies = (option.then for option in node.effects if isinstance(option, c.If))
    options = [context.voice.recalled(inner_text(body, context), who) for body in bodies]
    if count != "1":
        how_many = f"up to {count}" if node.up_to else count
        return _choosing(node, "choose", f"{how_many} of these: {'; '.join(options)}", context)
    verb, what = ("choose", "one") if options[1:] else ("do", "this")
    verb = f"may {verb}" if node.up_to else verb
    return _choosing(node, verb, f"{what}: {'; or '.join(options)}", context)
