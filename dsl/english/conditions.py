"""Conditions as clauses: "there are at least 3 jade lanterns in play"."""

from __future__ import annotations

from attrs import evolve

from ..ir import nodes as c
from ..ir.builtins import OPPOSITE, row_of
from ..ir.types import TRUTH
from . import effects, phrases, selections, values
from .context import Context
from .inflect import does, listed, negated, spaced

_COUNTS = {
    "==": "exactly", "!=": "not exactly", "<": "fewer than", "<=": "at most", ">": "more than",
    ">=": "at least",
}  # fmt: skip


def clause(node: c.Expression, context: Context, holds: bool = True) -> str:
    """That the condition holds; or, without `holds`, that it does not."""
    is_ = "is" if holds else "is not"
    match node:
        case c.Builtin():
            return _built_in(node, context, holds)
        case c.Constant():
            return "always" if node.value == holds else "never"
        case c.Tagged():
            sort = selections.tagged(
                selections.Selection(context.noun(node.piece.type)), node, context
            )
            return f"{values.value(node.piece, context)} {is_} {sort.any}"
        case c.Each(function="any" | "all", bodies=(body,)):
            among = selections.selection_of(node.source, context)
            which = "every" if (node.function == "all") == holds else "some"
            inner = context.meeting(node.variable, among.short)
            text, that = part_of("for", body, inner, holds), inner.names[node.variable]
            if text.startswith(f"{that} ") and text.count(that) == 1:
                return f"{which} {among.one}{text.removeprefix(that)}"
            return f"for {which} {among.one}, {text}"
        case c.Each() if row_of(node).result == TRUTH:
            return phrases.text(node, context) if holds else phrases.denial(node, context)
        case c.Value():
            if body := context.spelt_out(node):
                return part_of("value", body, context, holds)
            phrase = values.phrase_of(node, context)
            return phrase if holds else negated(phrase)
        case c.Field(name="needs"):
            needs = values.noun_for(node, context)
            return f"{needs} are met" if holds else f"{needs} are not met"
        case c.Counter() | c.Field():
            return f"{values.value(node.piece, context)} {is_} {marked(node.name)}"
        case c.Try():
            supposing = effects.effects_text((node.effect,), context)
            return f"after ({supposing}), {clause(node.measure, context, holds)}"
        case c.Local():
            return f"{values.value(node, context)} {is_} true"
        case _:
            return f"{values.noun_for(node, context)} {'is on' if holds else 'is off'}"


def marked(name: str) -> str:
    """A counter that is true or false, as an adjective."""
    return spaced(name) if name.endswith("ed") else f'marked "{spaced(name)}"'


def all_of(conditions: list[c.Expression], context: Context) -> str:
    if len(conditions) == 1:
        return clause(conditions[0], context)
    return " and ".join(part_of("and", condition, context) for condition in conditions)


def part_of(joiner: str, node: c.Expression, context: Context, holds: bool = True) -> str:
    """In brackets where "and" meets "or"."""
    while isinstance(node, c.Builtin) and node.name == "not":
        node, holds = node.arguments[0], not holds
    text = clause(node, context, holds)
    is_joined = isinstance(node, c.Builtin) and node.name in ("and", "or")
    return f"({text})" if is_joined and _joiner(node, holds) != joiner else text


def _joiner(node: c.Expression, holds: bool) -> str:
    is_and = isinstance(node, c.Builtin) and node.name == "and"
    return "and" if is_and == holds else "or"


def _built_in(node: c.Builtin, context: Context, holds: bool) -> str:
    match node.name, node.arguments:
        case "not", [condition]:
            return clause(condition, context, not holds)
        case "and" | "or", sides:
            joiner = _joiner(node, holds)
            return f" {joiner} ".join(part_of(joiner, side, context, holds) for side in sides)
        case "if", [condition, *sides]:
            then, otherwise = (part_of("if", side, context, holds) for side in sides)
            return f"({then} if {clause(condition, context)}, otherwise {otherwise})"
        case name, _ if name in OPPOSITE:
            return _comparison(node if holds else evolve(node, name=OPPOSITE[name]), context)
        case "in", [item, among] if text := _membership(item, among, context, holds):
            return text
        case _ if row_of(node).result != TRUTH:
            return f"{values.noun_for(node, context)} {'is' if holds else 'is not'} true"
        case _:
            return phrases.text(node, context) if holds else phrases.denial(node, context)


def _comparison(node: c.Builtin, context: Context) -> str:
    operator, (left, right) = node.name, node.arguments
    match left, right:
        case c.Builtin(name="count", arguments=(counted,)), c.Constant(value=number):
            return _count(selections.selection_of(counted, context), operator, number)
        case c.Builtin(name="%", arguments=(number, c.Constant(value=2))), c.Constant(
            value=0 | 1 as left_over
        ) if operator in ("==", "!="):
            is_even = (left_over == 0) == (operator == "==")
            return f"{phrases.Slot(number, context):is} {'even' if is_even else 'odd'}"
        case c.Builtin(name=".arrival"), c.Builtin(name=".arrival") if operator in "<>":
            one, other = (values.value(side.arguments[0], context) for side in (left, right))
            return f"{one} came into play {'after' if operator == '>' else 'before'} {other}"
        case c.Builtin(name=".owner", arguments=(piece,)), _ if operator in ("==", "!="):
            belongs = "belongs" if operator == "==" else "does not belong"
            return f"{values.value(piece, context)} {belongs} to {values.value(right, context)}"
        case c.Builtin(name=".name", arguments=(piece,)), c.Constant():
            return phrases.text(evolve(node, arguments=(piece, right)), context)
        case _, c.Constant(value=bool() as wanted):
            return clause(left, context, wanted == (operator == "=="))
        case _:
            return phrases.text(node, context)


def _count(counted: selections.Selection, operator: str, number: int) -> str:
    one, several = "there is", "there are"
    if counted.after and counted.after[0].endswith((" own", " owns")) and "or" not in counted.after:
        one = several = counted.after[0].replace("an opponent owns", "your opponents own")
        counted = evolve(counted, after=counted.after[1:])
    if (operator, number) in (("==", 0), ("<=", 0), ("<", 1)):
        return f"{one} no {counted.one}"
    if (operator, number) in (("!=", 0), (">", 0), (">=", 1)):
        return f"{one} {counted.any}"
    return f"{one if number == 1 else several} {_COUNTS[operator]} {counted.counted(str(number))}"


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
            return f"{start} in {values.value(zone, context)}"
        case _ if item.type.base == "word":
            return None
        case _:
            found = selections.known(among, selections.Selection(context.noun(item.type)), context)
            inside = "in" if isinstance(among, c.Local) else "among"
            return f"{start} {found.any if found else f'{inside} {values.value(among, context)}'}"


def alternatives(among: c.Constant) -> str:
    return listed((values.constant(x, among.type.item or among.type) for x in among.value), "or")
