"""Numbers: what they count, and sums of them."""

from __future__ import annotations

import re
from typing import NamedTuple

from attrs import evolve

from ..ir import nodes as c
from ..ir.equality import structure
from . import nouns, selections, values
from .context import Context
from .inflect import is_plural, listed, rough, singular
from .noun_phrase import Holder, Things

_HOW_MANY = "the number of "
# The plural noun at the head of a phrase, with what comes before and after it.
_COUNTED = re.compile(r"((?:[\w-]+ )*?)(\w+s)\b(?!') ?(.*)")
_OF_THE_LEADER = "of the player with the most"
_SOMEBODY = "somebody"
_FRACTIONS = {2: "half", 3: "a third of", 4: "a quarter of"}
_MOST_TERMS = 3


class Term(NamedTuple):
    factor: int
    # None in a bare figure.
    of: c.Expression | None


def terms(amount: c.Expression) -> list[Term]:
    """An amount multiplied out, with those that are added before those that are taken away."""
    found = _terms(amount, 1)
    figure = sum(term.factor for term in found if term.of is None)
    rest = [term for term in found if term.of is not None and term.factor]
    is_first = found[0].of is None or not rest
    figures = [Term(figure, None)] if figure or not rest else []
    return sorted([*figures, *rest] if is_first else [*rest, *figures], key=lambda x: x.factor < 0)


def is_a_loss(amount: c.Expression) -> bool:
    """As it was written: `-3 + n` takes away 3 less n."""
    written = [term.factor for term in _terms(amount, 1) if term.factor]
    return all(term.factor < 0 for term in terms(amount)) or (
        written[:1] < [0] and len(terms(amount)) > 1
    )


def _terms(amount: c.Expression, factor: int) -> list[Term]:
    match amount:
        case c.Constant(value=int()):
            return [Term(factor * amount.value, None)]
        case c.Builtin(name="negate", arguments=[inner]):
            return _terms(inner, -factor)
        case c.Builtin(name="+" | "-", arguments=[left, right]):
            return _terms(left, factor) + _terms(right, factor if amount.name == "+" else -factor)
        case (
            c.Builtin(name="*", arguments=[c.Constant(value=figure), rest])
            | c.Builtin(name="*", arguments=[rest, c.Constant(value=figure)])
        ):
            return _terms(rest, factor * figure)
        case c.Builtin(name="*", arguments=[c.Builtin(name="negate") as left, right]):
            return _terms(evolve(amount, arguments=(*left.arguments, right)), -factor)
        case c.Each(function="sum", bodies=[c.Constant(value=int(figure))]):
            return [
                Term(
                    factor * figure, c.Builtin(amount.span, amount.type, "count", (amount.source,))
                )
            ]
        case _:
            return [Term(factor, amount)]


def counted(amount: c.Expression, context: Context) -> Things | None:
    """What it is the number of."""
    match amount:
        case c.Builtin(name="count", arguments=[among]):
            return selections.selection_of(among, context)
        case c.Track(player=c.Expression() as player) if amount.type.base == "number":
            holder = Holder(values.value(player, context), "has")
            return Things.measured_in(values.name_of(amount, context), holder)
        case c.Counter() | c.Field() if amount.type.base == "number":
            unit = nouns.of_field(context.rules, amount.name)
            holder = Holder(values.value(amount.piece, context))
            is_counted = isinstance(amount, c.Counter) or is_plural(unit)
            return Things.measured_in(unit, holder) if is_counted else None
        case c.Value() if (phrase := values.phrase_of(amount, context)).startswith(_HOW_MANY):
            found = _COUNTED.fullmatch(phrase.removeprefix(_HOW_MANY))
            after = (found[3],) if found and found[3] else ()
            return found and Things(singular(found[2]), tuple(found[1].split()), after=after)
        case c.Each(function="max", source=c.Builtin(name="players"), bodies=[body]):
            held = counted(body, context.calling(amount.variable, _SOMEBODY))
            is_plain = held and held.holder and held.holder.name == _SOMEBODY
            return held.unheld.that(_OF_THE_LEADER) if held and is_plain else None
        case c.Each(function="sum", bodies=[body]):
            return _for_all(amount, body, context)
        case c.Builtin(name="max" | "min", arguments=[c.Builtin(name="[]") as several]):
            return _of_several(amount.name, several.arguments, context)
        case _:
            return None


def _for_all(total: c.Each, body: c.Expression, context: Context) -> Things | None:
    """As "petals on the lanterns you own"; "lanterns next to each boat"."""
    among = selections.selection_of(total.source, context)
    name = among.all if isinstance(body, c.Field | c.Counter) else among.each
    term, *others = terms(body)
    if others or term.factor != 1 or term.of is None:
        return None
    found = counted(term.of, context.calling(total.variable, name))
    return found if found and found.one.count(name) == 1 else None


def _of_several(
    function: str, amounts: tuple[c.Expression, ...], context: Context
) -> Things | None:
    match function, amounts:
        case "max", (
            [c.Constant(value=0), c.Builtin(name="-", arguments=sides)]
            | [c.Builtin(name="-", arguments=sides), c.Constant(value=0)]
        ):
            return _excess(*sides, context=context)
        case _:
            pass
    found = [each for amount in amounts if (each := counted(amount, context))]
    holders = {each.holder for each in found}
    if len(found) < len(amounts) or not found or None in holders:
        return None
    if function == "min" and len(holders) == 1 and not any(each.is_mass for each in found):
        return Things("set", after=(f"of {listed(x.unheld.any for x in found)}", str(*holders)))
    is_everybody = len(holders) == len(found) == max(context.rules.seats)
    is_one_thing = len({each.unheld for each in found}) == 1
    if function == "max" and is_everybody and is_one_thing:
        return found[0].unheld.that(_OF_THE_LEADER)
    return None


def _excess(more: c.Expression, less: c.Expression, context: Context) -> Things | None:
    found, other = counted(more, context), counted(less, context)
    if found and isinstance(less, c.Constant) and less.value > 0:
        return found.that(f"beyond the first {less.value}".removesuffix(" 1"))
    if found and other and other.holder and found.unheld == other.unheld:
        return found.that(f"more than {other.holder.name}")
    return None


def rate(amount: c.Expression, context: Context) -> str | None:
    """As "for each lantern", "for every 3 glow you have"."""
    match amount:
        case c.Builtin(name="/", arguments=[total, c.Constant(value=size)]) if size > 1:
            [term, *others] = terms(total)
            found = counted(term.of, context) if term.of and term.factor == 1 else None
            return f"for every {size} {found.many}" if found and not others else None
        case _:
            found = counted(amount, context)
            return f"for each {found.one}" if found and not found.is_mass else None


def total(amount: c.Expression, context: Context) -> str:
    """A sum, from left to right."""
    return sum_of(terms(amount), context)


def sum_of(parts: list[Term], context: Context) -> str:
    text = ""
    for term in parts:
        said = _term(term._replace(factor=abs(term.factor)), context)
        sign = "minus" if term.factor < 0 else "plus"
        comma = "," if ", " in text or " for e" in text else ""
        text = (
            f"{text}{comma} {sign} {said}" if text else f"minus {said}" if term.factor < 0 else said
        )
    return rough(text) if len(parts) > _MOST_TERMS else text


def _term(term: Term, context: Context) -> str:
    if term.of is None:
        return str(term.factor)
    if term.factor == 1:
        return values.operand(term.of, context, is_term=True)
    if each := rate(term.of, context):
        return f"{term.factor} {each}"
    times = "twice" if term.factor == 2 else f"{term.factor} times"
    return f"{times} {values.operand(term.of, context)}"


def arithmetic(node: c.Builtin, context: Context) -> str | None:
    """None where the operator's own phrase will do."""
    if terms(node)[0].of is not node:
        return total(node, context)
    match node.name, node.arguments:
        case "*", [left, right] if structure(left) == structure(right):
            return f"{values.operand(left, context)} times itself"
        case "/", [whole, c.Constant(value=parts)] if parts in _FRACTIONS:
            return f"{_FRACTIONS[parts]} {values.operand(whole, context)}, rounded down"
        case "abs", [c.Builtin(name="-", arguments=sides)]:
            return f"the difference between {listed(values.operand(x, context) for x in sides)}"
        case "min" | "max", [c.Builtin(name="[]", arguments=[_, _] as both)]:
            if limited := bounded(node):
                inner, limit = limited
                return f"{values.value(inner, context)}, {bound(node.name, limit)}"
            which = "lower" if node.name == "min" else "higher"
            return f"the {which} of {listed(values.operand(x, context) for x in both)}"
        case _:
            return None


def bounded(node: c.Expression) -> tuple[c.Expression, int] | None:
    """The amount and the figure of a `min` or a `max` of those two."""
    match node:
        case c.Builtin(
            name="min" | "max",
            arguments=[
                c.Builtin(name="[]", arguments=[c.Constant(value=limit), inner])
                | c.Builtin(name="[]", arguments=[inner, c.Constant(value=limit)])
            ],
        ):
            return inner, limit
        case _:
            return None


def bound(function: str, limit: int) -> str:
    return f"but at {'most' if function == 'min' else 'least'} {limit}"


def over_all(node: c.Each, context: Context) -> str | None:
    """The total, the highest or the lowest of something that each item has."""
    among, [body] = selections.selection_of(node.source, context), node.bodies
    word = {"sum": "total", "max": "highest", "min": "lowest"}[node.function]
    match body:
        case c.Builtin(name="count", arguments=[each]) if (
            c.is_variable(each, node.variable) and node.function != "sum"
        ):
            return (
                f"the size of the {'largest' if node.function == 'max' else 'smallest'} {among.one}"
            )
        case _:
            pass
    if found := counted(node, context):
        return _HOW_MANY + found.many
    its = values.value(body, context.looking_at(node.variable))
    if its.startswith("its ") and not re.search(r"\bits?\b|,", its[4:]):
        return f"the {word} {its[4:]} {'of' if node.function == 'sum' else 'among'} {among.all}"
    if node.function != "sum" and (found := re.fullmatch(r"the ([^,]*)\bit\b([^,]*)", its)):
        return f"the {word} {found[1]}any {among.one}{found[2]}"
    return None
