"""Whether an expression may come out differently when it is worked out twice."""

from collections import defaultdict

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.builtins import row_of


class Dice:
    def __init__(self, rules: r.Rules) -> None:
        # By name, all that may be worked out for a value or a field.
        self._formulas: defaultdict[str, list[c.Node]] = defaultdict(list)
        for name, value in rules.values.items():
            self._formulas[name].append(value.body)
        for rule in rules.all_rules():
            if isinstance(rule, r.Adjust):
                self._formulas[rule.target] += r.parts_of(rule)
        for component in rules.components:
            for name, held in component.fields.items():
                if isinstance(held, c.Expression) and not isinstance(held, c.Constant):
                    self._formulas[name].append(held)
        self._known: dict[str, bool] = {}

    def may_roll(self, *nodes: c.Node) -> bool:
        return any(map(self._rolls, c.walk(*nodes)))

    def _rolls(self, node: c.Node) -> bool:
        match node:
            case c.Builtin() | c.Each():
                row = row_of(node)
                return row.rolls or (row.reads_field is not None and self._in(row.reads_field))
            case c.Value(name=name) | c.Field(name=name):
                return self._in(name)
            case c.Zone(name=r.BOX):
                return self._in("only_if")
            case _:
                return isinstance(node, c.Try)

    def _in(self, name: str) -> bool:
        if name not in self._known:
            # A formula that leads back to itself is taken to roll, which can only lose a warning.
            self._known[name] = True
            self._known[name] = self.may_roll(*self._formulas[name])
        return self._known[name]
