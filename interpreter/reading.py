"""How much of a game an expression reads, which says when it can be remembered, moved or skipped.

Anything that is not listed here counts as reading everything, so a new built-in is safe as it is.
"""

from collections.abc import Iterable
from enum import IntEnum

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from .nodes import Adjusted, Bind, Remembered


class Reach(IntEnum):
    """Each includes those before it."""

    VARIABLES = 0
    # What pieces show: their names, tags and constant fields.
    FACES = 1
    # Which pieces are in play, whose they are, and what rules they bring.
    PLAY = 2
    STATE = 3
    # It may roll a die or go wrong, so it must run exactly when it is written to.
    CHANCE = 4


_WORDS = {
    Reach.VARIABLES: "+ - * / negate abs min max at_least at_most == != < <= > >= and or not if in"
    " count has_any occurrences [] .. printed joined without item first last reversed as_list"
    " distance .q .r",
    Reach.FACES: ".name .tags has_tag raises lowers distinct",
    Reach.PLAY: "players own rival every in_own in_rival in_every .arrival",
    Reach.CHANCE: "random fits",
}
_BUILTINS = {name: reach for reach, names in _WORDS.items() for name in names.split()}


class Reader:
    def __init__(self, rules: r.Rules, formula_fields: set[str]) -> None:
        self.rules = rules
        self.formula_fields = formula_fields
        self.modifiers: dict[str, list[r.Adjust]] = {}
        for rule in rules.all_rules():
            if isinstance(rule, r.Adjust):
                self.modifiers.setdefault(rule.target, []).append(rule)
        self._kinds_with_copies = {each.kind for each in rules.components if each.copies > 1}
        self._values: dict[str, Reach] = {}

    def reach(self, nodes: Iterable[c.Node]) -> Reach:
        return max(map(self.own_reach, c.walk(*nodes)), default=Reach.VARIABLES)

    def is_safe(self, *nodes: c.Node) -> bool:
        """Whether nothing would differ if they were worked out earlier, twice, or not at all."""
        return self.reach(nodes) < Reach.CHANCE

    def is_a_row(self, zone: str) -> bool:
        return zone in self.rules.zones and self.rules.zones[zone].shape in ("row", "tableau")

    def own_reach(self, node: c.Node) -> Reach:
        """What the node reads itself, apart from its parts."""
        match node:
            case c.Constant() | c.Local() | c.Zone() | c.Each() | Bind() | Remembered():
                return Reach.VARIABLES
            case c.Tagged():
                return Reach.FACES
            case c.Field():
                return Reach.CHANCE if node.name in self.formula_fields else Reach.FACES
            case c.Track() | c.Counter() | c.Setting():
                return Reach.STATE
            case c.Value() | Adjusted():
                return self._of_value(node.name)
            case c.Builtin():
                return self._of_builtin(node)
            case _:
                return Reach.CHANCE

    def _of_builtin(self, node: c.Builtin) -> Reach:
        match node.name, node.arguments:
            case "/", (_, divisor) if not (isinstance(divisor, c.Constant) and divisor.value):
                return Reach.CHANCE
            case "contents" | "in_zone", (*_, c.Zone(name=name)) if name in self.rules.zones:
                return Reach.PLAY if self.rules.zones[name].in_play else Reach.STATE
            case "find", _ if self._kinds_with_copies.isdisjoint(
                node.type.options or self.rules.kinds
            ):
                return Reach.VARIABLES
            case _:
                return _BUILTINS.get(node.name, Reach.STATE)

    def _of_value(self, name: str) -> Reach:
        if name not in self._values:
            # This stands if a modifier leads back to the value that it modifies.
            self._values[name] = Reach.CHANCE
            parts = [part for rule in self.modifiers.get(name, ()) for part in r.parts_of(rule)]
            reach = self.reach([self.rules.values[name].body, *parts])
            self._values[name] = max(reach, Reach.PLAY) if parts else reach
        return self._values[name]
