"""Gains, losses and other changes to tracks and counters: "+2 glow for each jade lantern"."""

from attrs import evolve

from ..ir import nodes as c
from ..ir.equality import structure
from . import amounts, values
from .amounts import Term
from .clauses import Clause
from .context import THAT_NUMBER, Context
from .inflect import YOU, is_plural, listed, singular, spaced
from .simplify import negative


def change(node: c.Change, context: Context, is_price: bool = False) -> Clause:
    """With `is_price`, a loss is paid."""
    target = node.target
    match node.amount:
        case c.Builtin(name="-", arguments=(total, c.Current())):
            return assignment(c.Assign(node.span, target, total, node.actor), context)
        case _:
            pass
    is_loss = amounts.is_a_loss(node.amount)
    size = negative(node.amount) if is_loss else node.amount
    if isinstance(target, c.Counter):
        unit, piece = spaced(target.name), values.value(target.piece, context)
        start, rest = quantity(size, unit, context)
        verb, place = ("remove", f"from {piece}") if is_loss else ("put", f"on {piece}")
        return Clause(f"{verb} {start} {place}{rest}")
    if target.player is None:
        way = "lower" if is_loss else "raise"
        return Clause(f"{way} {values.value(target, context)} by {values.measure(size, context)}")
    who, unit = values.value(target.player, context), values.name_of(target, context)
    share = _share(size, target, unit, who, context) if is_loss else None
    what = share or "".join(quantity(size, unit, context))
    verb = "pay" if is_price and is_loss else "lose" if is_loss else "gain"
    is_order = context.voice.is_reader(who)
    figure = f"{'-' if is_loss else '+'}{what}" * (is_order and what[0].isdigit() and verb != "pay")
    text = f"{verb}{'s' * (who != YOU)} {context.voice.recalled(what, who)}"
    return Clause(text, who, is_order, figure)


def quantity(size: c.Expression, unit: str, context: Context) -> tuple[str, str]:
    """So many of the unit, and what is said after that: "2 petals", " for each lantern"."""
    return _quantity(amounts.terms(size), unit, context)


def _quantity(terms: list[Term], unit: str, context: Context) -> tuple[str, str]:
    first, *others = terms
    rates = ["" if term.of is None else amounts.rate(term.of, context) for term in terms]
    # "One petal for each petal on it" is a long way round.
    is_copied = isinstance(first.of, c.Field) and first.factor == 1 and not others
    if first.factor > 0 and not is_copied and None not in rates and len(terms) <= 3:
        rest = f" {rates[0]}" if rates[0] else ""
        for term, rate in zip(others, rates[1:], strict=True):
            rest += f", {'less' if term.factor < 0 else 'plus'} {abs(term.factor)} {rate}".rstrip()
        return f"{first.factor} {singular(unit) if first.factor == 1 else unit}", rest
    if isinstance(first.of, c.Builtin) and not others and (limited := amounts.bounded(first.of)):
        inner = [Term(x.factor * first.factor, x.of) for x in amounts.terms(limited[0])]
        start, rest = _quantity(inner, unit, context)
        return start, f"{rest}, {amounts.bound(first.of.name, limited[1] * first.factor)}"
    if first.of and not others and values.value(first.of, context) == THAT_NUMBER:
        times = {1: "", 2: "twice "}.get(first.factor, f"{first.factor} times ")
        return f"{times}that {'many' if is_plural(unit) else 'much'} {unit}", ""
    return unit, f" equal to {amounts.sum_of(terms, context)}"


def _share(
    size: c.Expression, target: c.Track, unit: str, who: str, context: Context
) -> str | None:
    """A part of what the track holds: "half your glow", "up to 4 glow"."""
    whole, their = structure(target), context.voice.their(who)
    term, *others = amounts.terms(size)
    match None if others or term.factor != 1 else term.of:
        case c.Builtin(name="/", arguments=[part, c.Constant(value=2)]) if structure(part) == whole:
            return f"half {their} {unit}, rounded down"
        case c.Builtin(name="min") as least if (limited := amounts.bounded(least)) and (
            structure(limited[0]) == whole
        ):
            return f"up to {limited[1]} of {their} {unit}"
        case c.Track() as part if structure(part) == whole:
            return f"all {their} {unit}"
        case _:
            return None


def assignment(node: c.Assign, context: Context) -> Clause:
    target, value = node.target, node.value
    name = values.noun_for(target, context)

    def is_itself(part: c.Expression) -> bool:
        return isinstance(part, c.Current) or structure(part) == structure(target)

    match target, value:
        case c.Counter(), c.Constant(value=bool() as on):
            piece = values.value(target.piece, context)
            return Clause(f"mark {piece} as {'no longer ' * (not on)}{spaced(target.name)}")
        case _, c.Constant(value=bool() as on):
            return Clause(f"turn {name} {'on' if on else 'off'}")
        case c.Counter(), c.Constant(value=0) if value.type.base == "number":
            piece = values.value(target.piece, context)
            return Clause(f"remove all {spaced(target.name)} from {piece}")
        case _, c.Builtin(name="*", arguments=[old, c.Constant(value=2 | 3 as times)]) if is_itself(
            old
        ):
            return Clause(f"{'double' if times == 2 else 'triple'} {name}")
        case _, c.Builtin(name="/", arguments=[old, c.Constant(value=2)]) if is_itself(old):
            return Clause(f"halve {name}, rounded down")
        case _, c.Builtin(name="joined" | "without", arguments=(old, part)) if (
            old.span == target.span
        ):
            verb, to = ("add", "to") if value.name == "joined" else ("take", "from")
            return Clause(f"{verb} {values.value(part, context)} {to} {name}")
        case _ if values.is_nothing(value):
            return Clause(f"clear {name}")
        case _:
            return Clause(f"set {name} to {values.value(value, context)}")


def at_a_rate(
    effects: c.Effects, variable: c.Variable, each: str, context: Context
) -> Clause | None:
    """Gains and losses of plain figures, once for each of some things."""
    changes = [effect for effect in effects if isinstance(effect, c.Change)]
    is_plain = all(isinstance(effect.amount, c.Constant) for effect in changes)
    if (
        not (effects and is_plain)
        or len(changes) < len(effects)
        or variable in c.variables(*effects)
    ):
        return None
    clauses = [change(effect, context) for effect in changes]
    if len({clause.subject for clause in clauses}) > 1:
        return None
    first, rate = clauses[0], f" for {context.voice.recalled(each, clauses[0].subject)}"
    figure = first.figure and listed(x.figure for x in clauses) + rate
    return evolve(first, text=listed(x.text for x in clauses) + rate, figure=figure)
