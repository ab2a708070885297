"""A component's face: which of its fields and rules get a line, and which are only printed."""

import operator
import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.nodes import SELF
from ..modules.index import is_shipped
from ..syntax import ast as s
from . import conditions, values
from .comments import reading
from .context import Context
from .effects import effects_text
from .inflect import filled, sentence, spaced
from .lines import Line
from .rules import rule_text

# These fields say how a component is printed, not what it does.
_ABOUT_LOOKS = re.compile(r"note|picture|print_\w+")
_COMPARISONS = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge,
}  # fmt: skip


def describe(rules: r.Rules, component: r.Component) -> list[str]:
    """A sentence for each thing that a component does, fit to print on its face."""
    return [line.text for line in made_lines(rules, component, joined=True)]


def made_lines(rules: r.Rules, component: r.Component, joined: bool) -> list[Line]:
    context = Context.of_a_face(rules, component.kind)
    lines = [
        Line((sentence(_field(name, held, component, context)),), name)
        for name, held in _given(rules, component)
        if not _is_only_printed(name, held, component, rules)
    ]
    written = {item.span for item in _items(rules, component.kind, component.name)}
    for rule in component.rules:
        if own := (rule if rule.span in written else _as_its_own(rule, component)):
            read = (x for x in c.walk(*r.parts_of(rule)) if isinstance(x, c.Field))
            figures = frozenset(x.name for x in read if rule.span not in written)
            lines.append(Line((sentence(rule_text(own, context)),), rule, figures))
    return lines


def describe_rule(rules: r.Rules, rule: r.Rule) -> str:
    return sentence(rule_text(rule, Context.of_a_face(rules)))


def describe_word(rules: r.Rules, word: r.Step | r.Value) -> str:
    """What a step does, or what a value comes to."""
    context = Context.of_a_face(rules)
    if isinstance(word, r.Step):
        return sentence(effects_text(word.effects, context))
    return sentence(values.value(word.body, context))


def printed_fields(rules: r.Rules, component: r.Component) -> dict[str, str]:
    """The fields that `describe` leaves out because they are plain values, such as a cost."""
    return {
        name: values.constant(held.value, held.type)
        for name, held in _given(rules, component)
        if isinstance(held, c.Constant) and _is_only_printed(name, held, component, rules)
    }


def _given(
    rules: r.Rules, component: r.Component
) -> Iterator[tuple[str, c.Expression | c.Effects]]:
    """The fields and counters that the component itself gives, in its own order."""
    for item in _items(rules, component.kind, component.name):
        name = item.name.text if isinstance(item, s.Field | s.Counter) else ""
        # Which settings leave a published component out is no part of its face.
        if name == "only_if" and is_shipped(item.span.source):
            continue
        if name in component.fields and not _ABOUT_LOOKS.fullmatch(name):
            yield name, component.fields[name]


def _items(rules: r.Rules, sort: str, name: str) -> tuple[s.Item, ...]:
    definition = rules.definitions.get((sort, name))
    return definition.items if isinstance(definition, s.Definition) else ()


def _phrase(name: str, component: r.Component, rules: r.Rules) -> str | None:
    for item in _items(rules, "kind", component.kind):
        if isinstance(item, s.FieldType) and name in (each.text for each in item.names):
            return reading(item.span)
    return None


def _is_only_printed(
    name: str, held: c.Expression | c.Effects, component: r.Component, rules: r.Rules
) -> bool:
    if not isinstance(held, c.Constant):
        return False
    if name in rules.vocabulary.counters:
        return held.type.base != "number" or not held.value
    return not (held.value and _phrase(name, component, rules))


def _field(
    name: str, held: c.Expression | c.Effects, component: r.Component, context: Context
) -> str:
    phrase = _phrase(name, component, context.rules)
    if not isinstance(held, c.Expression):
        text = effects_text(held, context)
    elif held.type.base == "truth":
        text = conditions.clause(held, context)
    else:
        text = values.value(held, context) if phrase else values.measure(held, context)
    if name in context.rules.vocabulary.counters:
        return f"starts with {text} {spaced(name)}"
    if name == "only_if":
        return f"in the game only if {text}"
    if phrase is None:
        return f"{spaced(name)}: {text}"
    slots = {name: text}
    if isinstance(held, c.Constant) and held.type.item:
        in_order = (values.constant(item, held.type.item) for item in held.value)
        slots |= {"either": conditions.alternatives(held), "in_order": ", then ".join(in_order)}
    return filled(phrase, slots)


def _as_its_own(rule: r.Rule, component: r.Component) -> r.Rule | None:
    """A kind's trigger with this component's figures in it; None if it then does nothing."""
    if not isinstance(rule, r.Trigger):
        return rule

    def settled(node: Any) -> Any:
        node = c.rewrite(node, settled)
        match node:
            case c.Field() if c.is_variable(node.piece, SELF):
                held = component.fields.get(node.name)
                return held if isinstance(held, c.Constant) else node
            case c.Builtin(arguments=(c.Constant() as a, c.Constant() as b)) if (
                node.name in _COMPARISONS
            ):
                return c.Constant(node.span, node.type, _COMPARISONS[node.name](a.value, b.value))
            case _:
                return node

    condition = rule.condition and settled(rule.condition)
    effects = tuple(effect for effect in map(settled, rule.effects) if not _is_idle(effect))
    if isinstance(condition, c.Constant):
        effects, condition = effects if condition.value else (), None
    return evolve(rule, condition=condition, effects=effects) if effects else None


def _is_idle(effect: c.Effect) -> bool:
    amount = effect.amount if isinstance(effect, c.Change) else None
    return isinstance(amount, c.Constant) and amount.value == 0
