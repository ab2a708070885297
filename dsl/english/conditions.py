"""Conditions as clauses: "there are at least 3 jade lanterns in play"."""

from __future__ import annotations

import re

from attrs import evolve

from ..ir import nodes as c
from ..ir.builtins import MIRRORED, OPPOSITE, row_of
from ..ir.equality import structure
from ..ir.types import TRUTH
from . import amounts, nouns, phrases, selections, values
from .context import Context
from .inflect import does, in_the_past, is_or_are, listed, negated, rough, spaced
from .noun_phrase import Things
from .simplify import denied, substituted, where

_COUNTS = {
    "==": "exactly", "!=": "not exactly", "<": "{less} than", "<=": "at most", ">": "more than",
    ">=": "at least",
}  # fmt: skip
_AGAINST = {
    "==": "as {much} {} as", "!=": "either more or {less} {} than", "<": "{less} {} than",
    "<=": "no more {} than", ">": "more {} than", ">=": "at least as {much} {} as",
}  # fmt: skip
_SUBJECT = re.compile(r"(you |that \w+ )(?:have|has|own|owns) ")
# Before a condition's name in a context, this says that it was so when the name was given.
EARLIER = "earlier: "


def clause(node: c.Expression, context: Context, holds: bool = True) -> str:
    """That the condition holds; or, without `holds`, that it does not."""
    is_ = "is" if holds else "is not"
    match node:
        case c.Builtin():
            return _built_in(node, context, holds)
        case c.Constant():
            return "always" if node.value == holds else "never"
        case c.Tagged():
            sort = selections.tagged(Things(context.noun(node.piece.type)), node, context)
            return f"{values.value(node.piece, context)} {is_} {sort.any}"
        case c.Each(function="any" | "all", bodies=(body,)):
            return _quantified(node, body, context, holds)
        case c.Each() if row_of(node).result == TRUTH:
            return phrases.text(node, context) if holds else phrases.denial(node, context)
        case c.Value():
            phrase = values.phrase_of(node, context)
            return phrase if holds else negated(phrase)
        case c.Field(name="needs"):
            needs = values.noun_for(node, context)
            return f"{needs} are met" if holds else f"{needs} are not met"
        case c.Counter() | c.Field():
            return f"{values.value(node.piece, context)} {is_} {marked(node.name)}"
        case c.Try():
            supposing = context.effects_text((node.effect,), context)
            return rough(f"{clause(node.measure, context, holds)} after this: {supposing}")
        case c.Local():
            return _noted(values.value(node, context), holds)
        case _:
            return f"{values.noun_for(node, context)} {'is on' if holds else 'is off'}"


def _noted(name: str, holds: bool) -> str:
    if not name.startswith(EARLIER):
        return rough(f"{name} {'is' if holds else 'is not'} true")
    was = name.removeprefix(EARLIER)
    said = was if holds else negated(was)
    return in_the_past(said) or rough(f"at first {said}")


def marked(name: str) -> str:
    """A counter that is true or false, as an adjective."""
    return spaced(name) if name.endswith("ed") else f"marked as {spaced(name)}"


def all_of(conditions: list[c.Expression], context: Context) -> str:
    if len(conditions) == 1:
        return clause(conditions[0], context)
    return _joined([part_of("and", condition, context) for condition in conditions], "and")


def _joined(parts: list[str], joiner: str) -> str:
    """A subject is not said again. An "either" comes last, where it can take in nothing else."""
    first, *others = sorted(parts, key=lambda part: part.startswith("either "))
    found = _SUBJECT.match(first)
    for start in (found[0], found[1]) if found and f" {joiner} " not in first else ():
        # A "no" must not seem to reach the parts that have none.
        is_clear = " no " not in first or all(" no " in part for part in others)
        if is_clear and all(part.startswith(start) for part in others):
            others = [part.removeprefix(start) for part in others]
            break
    has_pairs = joiner == "or" and any(" and " in part for part in parts)
    return f"{',' * has_pairs} {joiner} ".join([first, *others])


def part_of(joiner: str, node: c.Expression, context: Context, holds: bool = True) -> str:
    """With "either" where an "or" is inside an "and"."""
    while isinstance(node, c.Builtin) and node.name == "not":
        node, holds = node.arguments[0], not holds
    text = clause(node, context, holds)
    if not (isinstance(node, c.Builtin) and node.name in ("and", "or")):
        return text
    if (own := _joiner(node, holds)) == joiner:
        return text
    led = text if own == "and" else f"either {text}"
    return rough(led) if "either " in text or ", or " in text else led


def _joiner(node: c.Builtin, holds: bool) -> str:
    return "and" if (node.name == "and") == holds else "or"


def _quantified(node: c.Each, body: c.Expression, context: Context, holds: bool) -> str:
    if node.function == "all":
        among = selections.selection_of(node.source, context)
        inner = context.meeting(node.variable, among.short)
        text, that = clause(body, inner), inner.names[node.variable]
        if holds and text.startswith(f"{that} ") and text.count(that) == 1 and " not " not in text:
            return (among.name or f"every {among.one}") + text.removeprefix(that)
        its = re.fullmatch(rf"{re.escape(that)}'s ([\w ]+?) (is (?!not ).*)", text)
        if holds and its and text.count(that) == 1:
            return f"the {its[1]} of {among.name or f'every {among.one}'} {its[2]}"
        if holds and node.variable.type.base == "word" and text.count(f" of {that}") == 1:
            return text.replace(that, f"every {among.one}")
        body, holds = denied(body), not holds
    found = selections.selection_of(where(node.source, node.variable, body), context)
    return _count(found, ">" if holds else "==", 0)


def _built_in(node: c.Builtin, context: Context, holds: bool) -> str:
    match node.name, node.arguments:
        case "not", [condition]:
            return clause(condition, context, not holds)
        case "and" | "or", sides:
            joiner = _joiner(node, holds)
            return _joined([part_of(joiner, x, context, holds) for x in sides], joiner)
        case "if", [condition, *sides]:
            then, otherwise = (part_of("if", side, context, holds) for side in sides)
            return rough(f"{then} if {clause(condition, context)}, and otherwise {otherwise}")
        case name, _ if name in OPPOSITE:
            return _comparison(node if holds else evolve(node, name=OPPOSITE[name]), context)
        case "in", [item, among] if text := _membership(item, among, context, holds):
            return text
        case _ if row_of(node).result != TRUTH:
            return rough(f"{values.noun_for(node, context)} {'is' if holds else 'is not'} true")
        case _:
            return phrases.text(node, context) if holds else phrases.denial(node, context)


def _comparison(node: c.Builtin, context: Context) -> str:
    operator, (left, right) = node.name, node.arguments
    if isinstance(left, c.Constant) or _is_it(right, context) > _is_it(left, context):
        operator, left, right = MIRRORED[operator], right, left
        node = evolve(node, name=operator, arguments=(left, right))
    if left.type.base == "number" and (text := _of_amounts(left, operator, right, context)):
        return text
    if operator == "==" and (text := _leading(left, right, context)):
        return text
    is_same = operator == "=="
    match left, right:
        case c.Builtin(name="%", arguments=(number, c.Constant(value=2))), c.Constant(
            value=0 | 1 as left_over
        ) if operator in ("==", "!="):
            is_even = (left_over == 0) == is_same
            return f"{phrases.Slot(number, context):is} {'even' if is_even else 'odd'}"
        case c.Builtin(name="%", arguments=(number, size)), c.Constant(value=0) if operator in (
            "==",
            "!=",
        ):
            multiple = f"a multiple of {values.operand(size, context)}"
            return f"{phrases.Slot(number, context):is} {'not ' * (not is_same)}{multiple}"
        case c.Builtin(name=".arrival"), c.Builtin(name=".arrival") if operator in "<>":
            one, other = (values.value(side.arguments[0], context) for side in (left, right))
            return f"{one} came into play {'after' if operator == '>' else 'before'} {other}"
        case c.Builtin(name=".owner", arguments=(piece,)), _ if operator in ("==", "!="):
            belongs = "belongs" if is_same else "does not belong"
            return f"{values.value(piece, context)} {belongs} to {values.value(right, context)}"
        case _ if values.is_nothing(right):
            return _exists(left, not is_same, context)
        case c.Builtin(name=".name", arguments=(piece,)), c.Constant():
            return phrases.text(evolve(node, arguments=(piece, right)), context)
        case _, c.Constant(value=bool() as wanted):
            return clause(left, context, wanted == is_same)
        case _:
            return phrases.text(node, context)


def _leading(own: c.Expression, top: c.Expression, context: Context) -> str | None:
    """`glow == max(x.glow for x in players)`."""
    match top:
        case c.Each(function="max" | "min", source=c.Builtin(name="players"), bodies=[body]):
            players = (part for part in c.walk(own) if isinstance(part, c.Local | c.Constant))
            for player in (each for each in players if each.type == top.variable.type):
                if structure(substituted(body, {top.variable: player})) == structure(own):
                    most = values.extreme(
                        body, top.function == "min", context.looking_at(top.variable)
                    )
                    return f"{does(values.value(player, context), 'has')} {most}, even in a tie"
            return None
        case _:
            return None


def _is_it(node: c.Expression, context: Context) -> bool:
    """What is said of the candidate of a selection has to start with it."""
    return any(context.names.get(variable) == "it" for variable in c.variables(node))


def _of_amounts(
    left: c.Expression, operator: str, right: c.Expression, context: Context
) -> str | None:
    found = amounts.counted(left, context)
    if found is None or not (
        found.holder or (isinstance(left, c.Builtin) and left.name == "count")
    ):
        return None
    if isinstance(right, c.Constant):
        track = context.rules.tracks[left.name] if isinstance(left, c.Track) else None
        may_be_negative = track is not None and track.min != 0 and operator != ">"
        if right.value < 0 or (right.value == 0 and operator == "<"):
            return None
        return (
            None if may_be_negative and right.value == 0 else _count(found, operator, right.value)
        )
    other = amounts.counted(right, context)
    if found.holder and other and other.holder and found.unheld == other.unheld:
        much, less = ("much", "less") if found.is_mass else ("many", "fewer")
        against = _AGAINST[operator].format(found.unheld.many, much=much, less=less)
        return f"{found.holder.has} {against} {other.holder.name}"
    return None


def _count(found: Things, operator: str, number: int) -> str:
    one, several = (found.holder.has,) * 2 if found.holder else ("there is", "there are")
    things = found.unheld
    if (operator, number) in (("==", 0), ("<=", 0), ("<", 1)):
        return f"{several} no {things.many}" if found.holder else f"{one} no {things.one}"
    if (operator, number) in (("!=", 0), (">", 0), (">=", 1)):
        is_measured = found.holder and found.holder.verb != "owns" and not found.is_mass
        return f"{one} at least {things.counted(1)}" if is_measured else f"{one} {things.any}"
    limit = _COUNTS[operator].format(less="less" if found.is_mass else "fewer")
    return f"{one if number == 1 else several} {limit} {things.counted(number)}"


def _exists(node: c.Expression, is_there: bool, context: Context) -> str:
    match node:
        case c.Field() | c.Counter():
            holder = values.value(node.piece, context)
            return f"{does(holder, 'has')} {values.some(node, is_there, context)}"
        case (
            c.Builtin(name="first" | "last" | "random", arguments=[among])
            | c.Each(function="best" | "worst", source=among)
        ):
            found = selections.selection_of(among, context)
        case _ if node.type.item:
            found = selections.selection_of(node, context)
        case _:
            name = values.value(node, context)
            if name.startswith("the "):
                found = Things(name.removeprefix("the "))
            else:
                noun = context.noun(node.type)
                return f"there is such a {noun}" if is_there else f"there is no such {noun}"
    return _count(found, ">" if is_there else "==", 0)


def _membership(
    item: c.Expression, among: c.Expression, context: Context, holds: bool
) -> str | None:
    start = does(values.value(item, context), "is") + ("" if holds else " not")
    match among:
        case c.Constant() if among.type.item:
            return f"{start} {alternatives(among)}"
        case c.Builtin(name="[]"):
            return f"{start} {listed((values.value(x, context) for x in among.arguments), 'or')}"
        case c.Builtin(name="contents", arguments=(zone,)):
            return f"{start} {selections.inside(zone, context)}"
        case c.Builtin(name="neighbours" | "beside", arguments=(piece,)):
            return f"{start} next to {values.value(piece, context)}"
        case c.Field() if verb := nouns.verb_of_field(context.rules, among.name):
            said = f"{values.value(among.piece, context)} {verb} {values.value(item, context)}"
            return said if holds else negated(said)
        case c.Field() | c.Counter() | c.Track() if item.type.base != "number":
            held = values.noun_for(among, context)
            verbs = (
                ("includes", "does not include")
                if is_or_are(held) == "is"
                else ("include", "do not include")
            )
            return f"{held} {verbs[not holds]} {values.value(item, context)}"
        case _ if item.type.base == "word":
            return None
        case _:
            found = selections.known(among, Things(context.noun(item.type)), context)
            if found and found.holder and found.holder.verb and found.unheld == Things(found.noun):
                has = found.holder.has
                return f"{has if holds else negated(has)} {values.value(item, context)}"
            inside = "in" if isinstance(among, c.Local) else "among"
            return f"{start} {found.any if found else f'{inside} {values.value(among, context)}'}"


def alternatives(among: c.Constant) -> str:
    return listed((values.constant(x, among.type.item or among.type) for x in among.value), "or")
