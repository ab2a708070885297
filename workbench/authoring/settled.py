"""Components as they are under given settings, for `show` and `print`."""

from collections.abc import Collection
from typing import Any

from attrs import define, evolve

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.builtins import row_of
from ...interpreter.queries import Position
from ..options import Options

# What is the same wherever the pieces lie, and can be written on a face.
_PLAIN = ("number", "truth", "word", "name", "text")


def settled(rules: r.Rules, options: Options) -> r.Rules:
    """With whatever depends only on the settings worked out. Raises SetupError."""
    if not options.settings:
        return rules
    adjusted = {rule.target for rule in rules.all_rules() if isinstance(rule, r.Adjust)}
    settler = _Settler(options.start(rules).position, options.settings.keys(), adjusted)
    return evolve(rules, components=tuple(map(settler.component, rules.components)))


@define
class _Settler:
    position: Position
    given: Collection[str]
    adjusted: Collection[str]

    def component(self, component: r.Component) -> r.Component:
        fields = {
            name: self._whole(held) if isinstance(held, c.Expression) else self._parts(held)
            for name, held in component.fields.items()
        }
        rules = tuple(filter(None, map(self._rule, component.rules)))
        return evolve(component, fields=fields, rules=rules)

    def _rule(self, rule: r.Rule) -> r.Rule | None:
        """None if the settings switch it off."""
        if isinstance(rule, r.Per | r.Action):
            return evolve(rule, effects=self._parts(rule.effects))
        condition = rule.condition and self._whole(rule.condition)
        if isinstance(condition, c.Constant):
            if not condition.value:
                return None
            condition = None
        if isinstance(rule, r.Adjust):
            return evolve(rule, condition=condition, amount=self._part(rule.amount))
        return evolve(rule, condition=condition, effects=self._parts(rule.effects))

    def _whole(self, node: c.Expression) -> c.Expression:
        if isinstance(node, c.Constant) or node.type.base not in _PLAIN or not self._is_known(node):
            return c.rewrite(node, self._part)
        return c.Constant(node.span, node.type, self.position.evaluate(node))

    def _part(self, node: Any) -> Any:
        """Inside a sentence, a setting's name says more than "true" would."""
        is_figure = isinstance(node, c.Expression) and node.type.base != "truth"
        return self._whole(node) if is_figure else c.rewrite(node, self._part)

    def _parts(self, effects: c.Effects) -> c.Effects:
        return tuple(map(self._part, effects))

    def _is_known(self, node: c.Expression) -> bool:
        rules = self.position.rules
        match node:
            case c.Constant():
                return True
            case c.Setting(name=name):
                return name in self.given or self._is_known(rules.settings[name].default)
            case c.Value(name=name, arguments=[]):
                return name not in self.adjusted and self._is_known(rules.values[name].body)
            case c.Builtin(arguments=[_, *_]) if not row_of(node).rolls:
                is_plain = (node.type.item or node.type).base in _PLAIN
                return is_plain and all(map(self._is_known, node.arguments))
            case _:
                return False
