"""An `adjust` rule: "your price for a lantern is 2 lower"."""

from attrs import evolve

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.phrases import NOUN
from . import amounts, conditions, nouns, values
from .clauses import strung
from .context import Context
from .effects import clauses
from .inflect import YOU, does, is_or_are, is_plural, negated, plural
from .simplify import negative
from .subjects import LOSS, Subjects, as_sizes, moving, once

_USUAL = "the usual amount"


def modifier(rule: r.Adjust, context: Context) -> str:
    subjects = Subjects(rule.condition, context)
    return (_of_a_value if rule.target in context.rules.values else _of_a_track)(rule, subjects)


def _of_a_value(rule: r.Adjust, subjects: Subjects) -> str:
    *own, player, amount, _ = rule.parameters
    rules = subjects.context.rules
    value = rules.values[rule.target]
    arguments = [
        subjects.any(variable, nouns.kinds_measured(rules, value, declared))
        for variable, declared in zip(own, value.parameters, strict=True)
    ]
    who = subjects.player(player, rule.bare)
    subject = values.value_phrase(rule.target, arguments, who, subjects.context)
    subjects.fixed(amount, _USUAL if amount.type.base == "number" else "the usual one")
    context = subjects.context
    if amount.type.item:
        subject = subject.replace(NOUN, plural(context.noun(amount.type.item)))
        subject = subject if subject.startswith(("the ", "your ")) else f"the {subject}"
    if amount.type.base != "truth":
        text = f"{subject} {_altered(rule, is_or_are(subject), context)}"
    elif isinstance(rule.amount, c.Constant):
        text = subject if rule.amount.value else negated(subject)
    else:
        text = f"{subject} if, and only if, {conditions.clause(rule.amount, context)}"
    # A condition that speaks of the subject has to follow it.
    if subjects.conditions and not {*own, player, amount} & c.variables(*subjects.conditions):
        return f"{subjects.proviso.removeprefix(', ')}, {text}"
    return text + subjects.proviso


def _altered(rule: r.Adjust, is_: str, context: Context) -> str:
    amount = rule.amount
    match rule.operator, amount:
        case ("+" | "-", _) if amount.type.item:
            verb = "also include" if rule.operator == "+" else "exclude"
            return f"{verb}{'s' * (is_ == 'is')} {values.value(amount, context)}"
        case "+", _:
            return f"{is_} {_shifted(amount, 'higher', 'lower', context)}"
        case "*", c.Constant(value=2 | 3 as times):
            return f"{is_} {'doubled' if times == 2 else 'tripled'}"
        case "*", _:
            return f"{is_} multiplied by {values.value(amount, context)}"
        case _, c.Builtin(name="reversed", arguments=[usual]) if _is_usual(usual, rule):
            return f"{is_} reversed"
        case _ if _halves(rule):
            return f"{is_} halved, rounded down"
        case _:
            return f"{is_} {values.value(amount, context)}"


def _of_a_track(rule: r.Adjust, subjects: Subjects) -> str:
    player, amount, cause = rule.parameters
    who, unit = subjects.player(player, rule.bare), subjects.unit(rule.target)
    track = subjects.context.rules.tracks.get(rule.target)
    way, least = subjects.direction(amount)
    subjects.counting(amount, way)
    because = subjects.caused_by(cause)
    context, is_shared = subjects.context, track is not None and track.shared
    if way and not is_shared:
        moment = f"{who} would {way} {least}{unit}"
        they = who if who in (YOU, context.voice.owner) else "they"
        instead = f"{does(they, f'{way}s')} {_size(rule, way, unit, context)}"
    else:
        moment = f"{subjects.track(rule.target, who)} would {moving(way, least)}"
        instead = _instead(rule, context)
    text = f"whenever {moment}{because}{subjects.proviso}{once(rule.once, context)}: {instead}"
    after = clauses(as_sizes(rule.effects, amount, way), context)
    # They follow a sentence, so they are no figures; nor orders, if that was of another player.
    then = strung([evolve(x, figure="", is_order=x.is_order and who == YOU) for x in after])
    return f"{text}. Then {then}" if rule.effects else text


def _size(rule: r.Adjust, way: str, unit: str, context: Context) -> str:
    """What is gained or lost in its place."""
    much, less = ("many", "fewer") if is_plural(unit) else ("much", "less")
    [amount] = as_sizes([rule.amount], rule.parameters[-2], way)
    size = negative(amount) if way == LOSS else amount
    match rule.operator, rule.amount:
        case "+", _:
            return _shifted(size, "more", less, context)
        case ("*" | "=", c.Constant(value=0)):
            return "nothing instead"
        case "*", _:
            times = values.operand(rule.amount, context)
            return f"{'twice' if times == '2' else f'{times} times'} as {much}"
        case _ if _halves(rule):
            # Division rounds down, and a loss is below zero.
            return f"half as {much}, rounded {'up' if way == LOSS else 'down'}"
        case _:
            return f"{values.value(size, context)} instead"


def _instead(rule: r.Adjust, context: Context) -> str:
    """Of a change that may go either way."""
    match rule.operator, rule.amount:
        case "+", c.Constant(value=size):
            return f"{size:+} on top"
        case ("*" | "=", c.Constant(value=0)):
            return "cancel the change"
        case "+", _:
            return f"add {values.value(rule.amount, context)} to the change"
        case _:
            altered = f"the change {_altered(rule, 'is', context)}"
            return f"instead, {altered}" if rule.operator == "=" else altered


def _shifted(amount: c.Expression, up: str, down: str, context: Context) -> str:
    """As "2 higher", "1 lower for each lantern" or "higher by your glow"."""
    first, *others = terms = amounts.terms(amount)
    way, size = (down, negative(amount)) if all(x.factor < 0 for x in terms) else (up, amount)
    rate = "" if first.of is None else amounts.rate(first.of, context)
    if rate is None or others:
        return f"{way} by {values.value(size, context)}"
    return f"{abs(first.factor)} {way} {rate}".rstrip()


def _halves(rule: r.Adjust) -> bool:
    match rule.amount:
        case c.Builtin(name="/", arguments=[usual, c.Constant(value=2)]):
            return _is_usual(usual, rule)
        case _:
            return False


def _is_usual(node: c.Expression, rule: r.Adjust) -> bool:
    """Whether it is the rule's `amount`."""
    return c.is_variable(node, rule.parameters[-2])
