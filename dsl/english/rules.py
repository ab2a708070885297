"""Each of the four forms of rule, as one sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.nodes import Variable
from . import conditions, selections, values
from .comments import reading, step_reading
from .context import THIS, Context, substituted
from .effects import change, effects_text
from .inflect import YOU, filled, listed, negated, plural, possessive, quoted, spaced

_PARTICIPLE = re.compile(r"(?:ed|lt|wn|en|ung|ght|aid|old|ost)$")
# A phrase for an event that starts with one of these needs no "when".
_TIMES = ("at ", "on ", "before ", "after ", "when ", "whenever ")
_BECAUSE = " because of "
_TURNS = {"": "", "before": ", first of all", "after": ", last of all"}


def rule_text(rule: r.Rule, context: Context) -> str:
    match rule:
        case r.Trigger():
            return _trigger(rule, context)
        case r.Per():
            return _per(rule, context)
        case r.Adjust():
            subjects = _Subjects(rule.condition, context)
            text = _adjust(rule, subjects) + _once(rule.once)
            subjects.fixed(rule.parameters[-2], "what it would have been")
            then = effects_text(_follow_up(rule), subjects.context)
            return f"{text}; then {then}" if rule.effects else text
        case r.Action():
            return _action(rule, context)


class _Subjects:
    """Names a rule's parameters, using up each condition that an adjective can say instead."""

    def __init__(self, condition: c.Expression | None, context: Context) -> None:
        self.conditions = c.conjuncts(condition)
        self.context = context

    def fixed(self, variable: Variable, name: str) -> str:
        self.context = self.context.calling(variable, name)
        return name

    def any(self, variable: Variable) -> str:
        for test in self.conditions:
            if name := self._only(test, variable):
                self.conditions.remove(test)
                several = " or " in name
                self.fixed(variable, f"that {spaced(variable.name)}" if several else name)
                return name
        if variable.type.base == "number":
            self.fixed(variable, f"the {spaced(variable.name)}")
            return "any number"
        found, rest = selections.Selection(self.context.noun(variable.type)), list[c.Expression]()
        for test in self.conditions:
            found, left = selections.narrowed(found, variable, test, self.context)
            rest += left
        self.conditions, self.context = rest, self.context.meeting(variable, found.short)
        return found.any

    def direction(self, amount: Variable) -> str:
        """Of a change to a track, if the condition tests its sign."""
        if (test := _sign_tested(self.conditions, amount, "<", ">")) is None:
            return "change"
        self.conditions.remove(test)
        return "rise" if test.name == ">" else "fall"

    def caused_by(self, cause: Variable) -> str:
        before = len(self.conditions)
        name = self.any(cause)
        if len(self.conditions) < before:
            return _BECAUSE + name
        self.fixed(cause, "its cause")
        return ""

    @property
    def proviso(self) -> str:
        return f", if {conditions.all_of(self.conditions, self.context)}" if self.conditions else ""

    def _only(self, test: c.Expression, variable: Variable) -> str | None:
        """What the test says that the variable is, if it leaves no doubt."""
        if not (isinstance(test, c.Builtin) and test.name in ("==", "in")):
            return None
        left, right = test.arguments
        if isinstance(left, c.Builtin) and left.name == ".name" and isinstance(right, c.Constant):
            left = left.arguments[0]
        if not c.is_variable(left, variable) or not self.context.can_say(right):
            return None
        if test.name == "==":
            return values.value(right, self.context)
        return conditions.alternatives(right) if isinstance(right, c.Constant) else None


def _trigger(rule: r.Trigger, context: Context) -> str:
    subjects = _Subjects(rule.condition, context)
    timing, _, name = rule.event.rpartition(" ")
    if timing and name in context.rules.steps:
        when = f"{timing} {_step(rule, context.rules.steps[name], subjects)}"
    elif name in context.rules.events:
        when = _event(rule, context.rules.events[name], subjects) + _TURNS[timing]
    else:
        when = _track_change(rule, subjects)
    when = when if when.startswith(_TIMES) else f"when {when}"
    head = f"{when}{subjects.proviso}{_once(rule.once)}"
    return f"{head}: {effects_text(rule.effects, subjects.context)}"


def _step(rule: r.Trigger, step: r.Step, subjects: _Subjects) -> str:
    """By its phrase, "you hang a lantern"; else by its name, "your turn", "the night"."""
    player, *own = rule.parameters
    slots = {x.name: subjects.any(each) for x, each in zip(step.parameters, own, strict=True)}
    things = [slots[x.name] for x in step.parameters if x.type.base != "number"]
    given = f" with {listed(things)}" if things else ""
    if step.name in subjects.context.rules.vocabulary.shared_steps:
        subjects.fixed(player, "the first player")
        return f"the {spaced(step.name)}{given}"
    who = subjects.fixed(player, YOU) if rule.bare else subjects.any(player)
    if (phrase := step_reading(step.span, is_heard=True)) is None:
        return f"{possessive(who)} {spaced(step.name)}{given}"
    if who != YOU:
        verb, space, rest = phrase.partition(" ")
        phrase = plural(verb) + space + rest.replace("your ", "their ")
    return f"{who} {filled(phrase, slots)}"


def _event(rule: r.Trigger, event: r.Event, subjects: _Subjects) -> str:
    own_phrase = subjects.context.arrival if event.arrival and rule.bare else None
    phrase, slots = own_phrase or reading(event.span) or _usual_phrase(event), dict[str, str]()
    for declared, variable in zip(event.parameters, rule.parameters, strict=True):
        own = {"piece": THIS, "player": YOU}.get(variable.type.base)
        is_mentioned = f"{{{declared.name}}}" in phrase
        if rule.bare and own and variable is rule.parameters[0]:
            slots[declared.name] = subjects.fixed(variable, own)
        elif variable.type.base != "number" and (is_mentioned or variable is rule.parameters[0]):
            slots[declared.name] = subjects.any(variable)
            phrase += "" if is_mentioned else f", for {{{declared.name}}}"
        else:
            name = subjects.fixed(variable, f"the {spaced(declared.name)}")
            slots[declared.name] = "any number of" if variable.type.base == "number" else name
    return filled(phrase, slots)


def _usual_phrase(event: r.Event) -> str:
    name = spaced(event.name)
    if not event.parameters:
        return f"on {name}"
    subject = f"{{{event.parameters[0].name}}}"
    if event.arrival or _PARTICIPLE.search(name):
        return f"{subject} {'has' if event.parameters[0].type.base == 'player' else 'is'} {name}"
    return f"on {subject}'s {name}"


def _track_change(rule: r.Trigger, subjects: _Subjects) -> str:
    player, amount, cause, was, shortfall = rule.parameters
    track = _track(rule.event, rule.bare, player, subjects)
    for variable, name in ((amount, "change"), (was, "old value"), (shortfall, "shortfall")):
        subjects.fixed(variable, f"the {name}")
    return f"on a {subjects.direction(amount)} in {track}{subjects.caused_by(cause)}"


def _track(name: str, bare: bool, player: Variable, subjects: _Subjects) -> str:
    track = subjects.context.rules.tracks.get(name)
    whose = possessive(subjects.fixed(player, YOU) if bare else subjects.any(player))
    if track is None:
        return f"any of {whose} tracks"
    return f"{'the' if track.shared else whose} {reading(track.span) or spaced(name)}"


def _per(rule: r.Per, context: Context) -> str:
    among = selections.selection_of(rule.selection, context)
    inner = context.meeting(rule.match, among.short)
    changes = [effect for effect in rule.effects if isinstance(effect, c.Change)]
    is_plain = len(changes) == len(rule.effects) and all(
        isinstance(effect.amount, c.Constant) for effect in changes
    )
    if is_plain and changes and rule.match not in c.variables(*changes):
        return f"{listed(change(effect, inner) for effect in changes)} for {among.each}"
    return f"for {among.each}: {effects_text(rule.effects, inner)}"


def _adjust(rule: r.Adjust, subjects: _Subjects) -> str:
    *own, player, amount, cause = rule.parameters
    context = subjects.context
    subjects.fixed(amount, "what it would be")
    if rule.target in context.rules.values:
        subject = _value(rule, own, player, subjects)
        if isinstance(rule.amount, c.Constant) and amount.type.base == "truth":
            return (subject if rule.amount.value else negated(subject)) + subjects.proviso
        if amount.type.base == "truth":
            when = conditions.clause(rule.amount, subjects.context)
            return f"{subject} exactly when {when}{subjects.proviso}"
    else:
        track = _track(rule.target, rule.bare, player, subjects)
        direction = subjects.direction(amount)
        because = subjects.caused_by(cause)
        subject = f"each {direction} in {track}{because}"
        if rule.operator == "+" and isinstance(rule.amount, c.Constant):
            if direction == "change":
                doer = because.removeprefix(_BECAUSE) or "anything"
                when = f"whenever {doer} changes {track}{subjects.proviso}"
                return f"{when}: {rule.amount.value:+} on top"
            size, grows = abs(rule.amount.value), (rule.amount.value > 0) == (direction == "rise")
            return f"{subject} is {size} {'larger' if grows else 'smaller'}{subjects.proviso}"
    return f"{subject} {_modifier(rule, subjects.context)}{subjects.proviso}"


def _follow_up(rule: r.Adjust) -> c.Effects:
    """A reader takes "a fall" for its size, but its `amount` is below zero."""
    amount = rule.parameters[-2]
    if _sign_tested(c.conjuncts(rule.condition), amount, "<") is None:
        return rule.effects
    size = c.Local(rule.span, amount.type, amount)
    minus = c.Builtin(rule.span, amount.type, "negate", (size,))
    return tuple(substituted(effect, {amount: minus}) for effect in rule.effects)


def _sign_tested(tests: list[c.Expression], amount: Variable, *operators: str) -> c.Builtin | None:
    for test in tests:
        match test:
            case c.Builtin(arguments=(left, c.Constant(value=0))) if (
                test.name in operators and c.is_variable(left, amount)
            ):
                return test
            case _:
                pass
    return None


def _value(rule: r.Adjust, own: Sequence[Variable], player: Variable, subjects: _Subjects) -> str:
    arguments = [subjects.any(variable) for variable in own]
    who = subjects.fixed(player, YOU) if rule.bare else subjects.any(player)
    phrase = values.value_phrase(rule.target, arguments, who, subjects.context)
    item = rule.parameters[-2].type.item
    return (
        f"the list of {phrase.replace('...', subjects.context.noun(item) + 's')}"
        if item and "..." in phrase
        else phrase
    )


def _modifier(rule: r.Adjust, context: Context) -> str:
    size = rule.amount.value if isinstance(rule.amount, c.Constant) else None
    amount, is_value = values.value(rule.amount, context), rule.target in context.rules.values
    match rule.operator, size:
        case ("+" | "-", _) if rule.amount.type.item:
            return f"{'includes' if rule.operator == '+' else 'leaves out'} {amount}"
        case "+", int() if is_value:
            return f"is {abs(size)} {'lower' if size < 0 else 'higher'}"
        case "+", _ if isinstance(rule.amount, c.Builtin) and rule.amount.name == "negate":
            return f"is lowered by {values.value(rule.amount.arguments[0], context)}"
        case "+", _:
            return f"is raised by {amount}"
        case "*", 2:
            return "is doubled"
        case "*", _:
            return f"is multiplied by {amount}"
        case "=", 0 if not is_value:
            return "is cancelled"
        case _:
            return f"becomes {amount}"


def _action(rule: r.Action, context: Context) -> str:
    choices: list[str] = []
    for choice in rule.choices:
        source = choice.source
        if isinstance(source, c.Builtin) and source.name == "[]" and len(source.arguments) == 1:
            context = context.calling(choice.variable, values.value(source.arguments[0], context))
            continue
        among = selections.selection_of(source, context)
        choices.append(
            conditions.alternatives(source) if isinstance(source, c.Constant) else among.any
        )
        context = context.meeting(choice.variable, among.short)
    step = (
        "" if rule.step in ("", *context.rules.vocabulary.menus[:1]) else f" in {spaced(rule.step)}"
    )
    head = f"action {quoted(spaced(rule.name))}{step}{_once(rule.once)}"
    using = f", choosing {listed(choices)}" if choices else ""
    needs = f", if {conditions.all_of(list(rule.needs), context)}" if rule.needs else ""
    return f"{head}{using}{needs}: {effects_text(rule.effects, context)}"


def _once(period: str | None) -> str:
    return f", once per {spaced(period)}" if period else ""
