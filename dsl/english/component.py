"""A component's face: which of its fields and rules get a line, and which are only printed."""

import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve, frozen

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.nodes import SELF
from ..modules.index import is_shipped
from ..syntax import ast as s
from . import values
from .actions import action
from .clauses import strung
from .context import Context
from .effects import effects_text, for_each
from .fields import field_text
from .inflect import is_rough, sentence
from .lines import Line
from .modifiers import modifier
from .readings import field_reading, items_of
from .simplify import folded, simple, simple_effects, simple_rule
from .triggers import trigger

# These fields say how a component is printed, not what it does.
_ABOUT_LOOKS = re.compile(r"note|picture|print_\w+")
# Nobody follows a rule that takes more than this to say.
_MOST_WORDS = 50
# Nor the this of the that of the other of something else.
_CHAIN = re.compile(r"(?:\bof\b[^,.:;]*?){4}")


def describe(rules: r.Rules, component: r.Component) -> list[str]:
    """A sentence for each thing that a component does, made from its rules."""
    return [line.text for line in made_lines(rules, component, joined=True)]


def describe_rule(rules: r.Rules, rule: r.Rule) -> str:
    return rule_line(rules, rule).text


def describe_word(rules: r.Rules, word: r.Step | r.Value) -> str:
    return word_line(rules, word).text


def rule_line(rules: r.Rules, rule: r.Rule) -> Line:
    owner = next((each for each in rules.components if rule in each.rules), None)
    return _said(rule, Context.of_a_face(rules, owner, effects_text)).line


def word_line(rules: r.Rules, word: r.Step | r.Value) -> Line:
    """What a step does, or what a value comes to."""
    context = Context.of_a_face(rules, None, effects_text)
    if isinstance(word, r.Step):
        return _Said(word.name, "", effects_text(simple_effects(word.effects, rules), context)).line
    return _Said(word.name, "", values.value(simple(word.body, rules), context)).line


def printed_fields(rules: r.Rules, component: r.Component) -> dict[str, str]:
    """The fields that get no line because they are plain values, such as a cost."""
    return {
        name: _plain_value(held)
        for name, held in _given(rules, component)
        if isinstance(held, c.Constant) and _is_only_printed(name, held, component, rules)
    }


def made_lines(rules: r.Rules, component: r.Component, joined: bool = False) -> list[Line]:
    """With `joined`, rules that act at the same moment share a line."""
    context = Context.of_a_face(rules, component, effects_text)
    said: list[_Said] = []
    for rule, own, figures in _own_rules(rules, component):
        this = evolve(_said(own, context), source=rule, figures=figures)
        # It must not seem to act before a rule that it follows.
        earlier = max((n for n, x in enumerate(said) if x.event == this.event), default=None)
        if joined and earlier is not None and said[earlier].goes_with(this):
            said[earlier] = said[earlier].joined(this)
        else:
            said.append(this)
    figures = {name for each in said for name in each.figures}
    fields = [
        _Said(name, "", field_text(name, held, component, context))
        for name, held in _given(rules, component)
        if not (name in figures or _is_only_printed(name, held, component, rules))
    ]
    return [each.line for each in (*fields, *said)]


def spoken_parts(rules: r.Rules, component: r.Component) -> list[c.Node]:
    """The formulas and effects that its lines are made from."""
    parts: list[c.Node] = []
    for _, own, _ in _own_rules(rules, component):
        parts += r.parts_of(simple_rule(own, rules))
    for _, held in _given(rules, component):
        if not isinstance(held, c.Constant):
            parts += (
                simple_effects(held, rules) if isinstance(held, tuple) else [simple(held, rules)]
            )
    return parts


def _own_rules(
    rules: r.Rules, component: r.Component
) -> Iterator[tuple[r.Rule, r.Rule, frozenset[str]]]:
    """Each rule that does anything; the same with this component's figures; and their fields."""
    written = {item.span for item in items_of(rules, component.kind, component.name)}
    for rule in component.rules:
        own, figures = (rule, ()) if rule.span in written else _as_its_own(rule, component)
        if own:
            yield rule, own, frozenset(figures)


@frozen
class _Said:
    source: r.Rule | str
    # When a trigger acts.
    head: str
    body: str
    figures: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return f"{self.head}: {self.body}" if self.head else self.body

    @property
    def event(self) -> str | None:
        return self.source.event if isinstance(self.source, r.Trigger) else None

    @property
    def line(self) -> Line:
        text = str(self)
        is_plain = not (is_rough(text) or _CHAIN.search(text)) and text.count(" ") < _MOST_WORDS
        return Line((sentence(text),), self.source, self.figures, is_plain)

    def goes_with(self, later: "_Said") -> bool:
        """Only a bare gain or loss is sure to be understood after anything else."""
        is_closed = not re.search(r"[.;:]|\b(?:if|then|for each|gains|loses|but)\b", self.body)
        is_bare = re.fullmatch(r"[+-]\d+ [\w ]+", later.body) and " for " not in later.body
        return bool(
            self.head == later.head != "" and "once" not in self.head and is_closed and is_bare
        )

    def joined(self, later: "_Said") -> "_Said":
        return evolve(self, body=f"{self.body}, {later.body}", figures=self.figures | later.figures)


def _said(written: r.Rule, context: Context) -> _Said:
    match rule := simple_rule(written, context.rules):
        case r.Trigger():
            return _Said(written, *trigger(rule, context))
        case r.Per():
            each = for_each(rule.selection, rule.match, rule.effects, context)
            return _Said(written, "", strung([each]))
        case r.Adjust():
            return _Said(written, "", modifier(rule, context))
        case r.Action():
            return _Said(written, "", action(rule, context))


def _plain_value(held: c.Constant) -> str:
    """Beside its field's name, a value is as it was written."""
    if values.is_nothing(held) and held.type.base not in ("player", "list"):
        return "none"
    return str(held.value) if held.type.base == "cell" else values.constant(held.value, held.type)


def _given(
    rules: r.Rules, component: r.Component
) -> Iterator[tuple[str, c.Expression | c.Effects]]:
    """The fields and counters that the component itself gives, in its own order."""
    for item in items_of(rules, component.kind, component.name):
        name = item.name.text if isinstance(item, s.Field | s.Counter) else ""
        # Which settings leave a published component out is no part of its face.
        if name == "only_if" and is_shipped(item.span.source):
            continue
        if name in component.fields and not _ABOUT_LOOKS.fullmatch(name):
            yield name, component.fields[name]


def _is_only_printed(
    name: str, held: c.Expression | c.Effects, component: r.Component, rules: r.Rules
) -> bool:
    if not isinstance(held, c.Constant):
        return False
    if name in rules.vocabulary.counters:
        return held.type.base != "number" or not held.value
    return not (held.value and field_reading(rules, component.kind, name))


def _as_its_own(rule: r.Rule, component: r.Component) -> tuple[r.Rule | None, frozenset[str]]:
    """A kind's trigger with this component's figures in it, and the fields that those are from.

    None if it then does nothing.
    """
    figures: set[str] = set()

    def settled(node: Any) -> Any:
        match node:
            case c.Builtin(
                name="!=" | ">", arguments=[c.Field() as field, c.Constant(value=0)]
            ) if field.name in figures and _is_formula(field, component):
                # It only keeps a change of nothing from being told.
                return c.Constant(node.span, node.type, True)
            case c.Field() if c.is_variable(node.piece, SELF):
                held = component.fields.get(node.name)
                return held if isinstance(held, c.Expression) else node
            case _:
                node = c.rewrite(node, settled)
                return folded(node) if isinstance(node, c.Expression) else node

    if not isinstance(rule, r.Trigger):
        return rule, frozenset()
    for effect in rule.effects:
        amount = effect.amount if isinstance(effect, c.Change) else None
        if isinstance(amount, c.Field) and c.is_variable(amount.piece, SELF):
            figures.add(amount.name)
    condition = rule.condition and settled(rule.condition)
    effects = tuple(effect for effect in map(settled, rule.effects) if not _is_idle(effect))
    if isinstance(condition, c.Constant):
        effects, condition = effects if condition.value else (), None
    return evolve(rule, condition=condition, effects=effects) if effects else None, frozenset(
        figures
    )


def _is_formula(field: c.Field, component: r.Component) -> bool:
    held = component.fields.get(field.name)
    return c.is_variable(field.piece, SELF) and not isinstance(held, c.Constant | None)


def _is_idle(effect: c.Effect) -> bool:
    amount = effect.amount if isinstance(effect, c.Change) else None
    return isinstance(amount, c.Constant) and amount.value == 0
