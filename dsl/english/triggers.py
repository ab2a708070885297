"""An `on` rule: when it acts, and what it does."""

import re

from ..ir import phrases
from ..ir import rules as r
from ..ir.nodes import Tagged, Variable, is_variable
from . import nouns
from .context import THAT_NUMBER, THIS, Context
from .effects import effects_text
from .events import event_phrase, is_a_time, owners_phrase
from .inflect import does, filled, is_plural, listed, possessive, rough, spaced, third_person
from .readings import reading, step_reading
from .subjects import Subjects, as_sizes, moving, once

_TURNS = {"before": ", first of all", "after": ", last of all"}


def trigger(rule: r.Trigger, context: Context) -> tuple[str, str]:
    subjects, effects = Subjects(rule.condition, context), rule.effects
    timing, _, name = rule.event.rpartition(" ")
    if timing and name in context.rules.steps:
        when = f"{timing} {_step(rule, context.rules.steps[name], subjects)}"
    elif name in context.rules.events:
        when = _event(rule, context.rules.events[name], subjects)
        if timing:
            when = when + _TURNS[timing] if is_a_time(when) else f"just {timing} {when}"
        elif not is_a_time(when):
            when = f"when {when}"
    else:
        when, way = _track_change(rule, subjects)
        effects = as_sizes(effects, rule.parameters[1], way)
    return f"{when}{subjects.proviso}{once(rule.once, context)}", effects_text(
        effects, subjects.context
    )


def _step(rule: r.Trigger, step: r.Step, subjects: Subjects) -> str:
    """By its phrase, "you hang a lantern"; else by its name, "your turn", "each night"."""
    player, *own = rule.parameters
    slots = {x.name: subjects.any(each) for x, each in zip(step.parameters, own, strict=True)}
    things = [slots[x.name] for x in step.parameters if x.type.base != "number"]
    given = rough(f" with {listed(things)}") if things else ""
    if step.name in subjects.context.rules.vocabulary.shared_steps:
        subjects.fixed(player, "the first player")
        noun = nouns.of_step(subjects.context.rules, step.name)
        return f"{'the' if ' ' in noun else 'each'} {noun}{given}"
    who = subjects.player(player, rule.bare)
    if (phrase := step_reading(step, is_heard=True)) is None:
        return f"{possessive(who)} {spaced(step.name)}{given}"
    return f"{who} {filled(subjects.context.voice.done_by(who, phrase), slots)}"


def _event(rule: r.Trigger, event: r.Event, subjects: Subjects) -> str:
    context, slots = subjects.context, dict[str, str]()
    kind = context.rules.kinds[context.kind] if context.kind else None
    own_phrase = reading(kind) if kind and event.arrival and rule.bare else None
    phrase = (
        context.voice.turned(own_phrase, context.voice.owner)
        if own_phrase
        else event_phrase(event)[0]
    )
    active = owners_phrase(event)
    numbers = [each for each in rule.parameters if each.type.base == "number"]
    for declared, variable in zip(event.parameters, rule.parameters, strict=True):
        own = {"piece": THIS, "player": context.voice.owner}.get(variable.type.base)
        is_subject, is_mentioned = variable is rule.parameters[0], f"{{{declared.name}}}" in phrase
        if rule.bare and own and is_subject:
            slots[declared.name] = subjects.fixed(variable, own)
        elif variable in numbers:
            subjects.fixed(variable, f"the {spaced(declared.name)}" if numbers[1:] else THAT_NUMBER)
            slots[declared.name] = "any number of"
        elif is_mentioned or is_subject:
            if is_subject and active and (owner := subjects.owner_of(variable)):
                phrase = (
                    event.arrival and _of_its_kind(variable, declared.name, subjects)
                ) or active
                slots[phrases.OWNER] = owner
            slots[declared.name] = subjects.any(variable, is_owned=event.arrival)
            phrase += "" if is_mentioned else f", for {{{declared.name}}}"
        else:
            slots[declared.name] = subjects.fixed(variable, f"the {spaced(declared.name)}")
    return filled(phrase, slots)


def _of_its_kind(piece: Variable, slot: str, subjects: Subjects) -> str | None:
    """The phrase of the one kind that the piece must be, with a gap for "you" and for "this"."""
    tests = (
        x for x in subjects.conditions if isinstance(x, Tagged) and is_variable(x.piece, piece)
    )
    kinds = (subjects.context.rules.kinds.get(min(x.tags)) for x in tests if len(x.tags) == 1)
    for phrase in (reading(kind) or "" for kind in kinds if kind):
        if found := re.fullmatch(r"you (\w+)(.*)\bthis\b(.*)", phrase):
            return f"{{{phrases.OWNER}}} {third_person(found[1])}{found[2]}{{{slot}}}{found[3]}"
    return None


def _track_change(rule: r.Trigger, subjects: Subjects) -> tuple[str, str | None]:
    """The moment, and whether it is a gain or a loss."""
    player, amount, cause, was, shortfall = rule.parameters
    who, unit = subjects.player(player, rule.bare), subjects.unit(rule.event)
    way, least = subjects.direction(amount)
    subjects.counting(amount, way)
    subjects.fixed(was, f"the old {unit}")
    subjects.fixed(shortfall, f"the {unit} that could not be paid")
    if way and not subjects.context.rules.tracks[rule.event].shared:
        moment = f"{does(who, f'{way}s')} {least}{unit}" + " at once" * bool(least)
    else:
        track = subjects.track(rule.event, who)
        moment = f"{track} {moving(way, least, '' if is_plural(unit) else 's')}"
    return f"whenever {moment}{subjects.caused_by(cause)}", way
