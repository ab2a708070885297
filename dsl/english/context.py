"""What one spot in a rule calls its variables, and how the game's own words are put there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from attrs import evolve, frozen

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.nodes import OWNER, SELF, Variable
from ..ir.types import Type
from .comments import reading
from .inflect import YOU, possessive, quoted, spaced

N = TypeVar("N", bound=c.Node)
# A list is tried as one form of phrase and then as another, at each level of its nesting. Without
# a memory that would take twice as long for each level.
remembered = lru_cache(maxsize=1024)
THIS = "this"
IT = "it"
# A value or a step with no phrase of its own is spelt out if it has no more parts than this.
_MOST_PARTS_SPELT_OUT = 24
_MOST_PARTS_OF_AN_ARGUMENT = 6


@frozen(eq=False)
class Context:
    rules: r.Rules
    names: Mapping[Variable, str]
    # How this kind of piece comes into play, if its kind has a phrase for that.
    arrival: str | None = None

    @classmethod
    def of_a_face(cls, rules: r.Rules, kind: str | None = None) -> Context:
        arrival = reading(rules.kinds[kind].span) if kind else None
        return cls(rules, {SELF: THIS, OWNER: YOU}, arrival)

    def calling(self, variable: Variable, name: str) -> Context:
        return evolve(self, names={**self.names, variable: name})

    def meeting(self, variable: Variable, noun: str) -> Context:
        """From here on the variable is "that lantern", unless another already is."""
        names = (f"that {noun}", f"that other {noun}", f"the {noun} {quoted(variable.name)}")
        return self.calling(variable, next((n for n in names if not self._has(n)), names[-1]))

    def looking_at(self, candidate: Variable) -> Context:
        """Only the innermost candidate is "it"."""
        outer = next((variable for variable, name in self.names.items() if name == IT), None)
        context = self.meeting(outer, self.noun(outer.type)) if outer else self
        return context.calling(candidate, IT)

    def can_say(self, node: c.Expression) -> bool:
        """Whether it mentions only variables that have been introduced, or its own."""
        own = {part.variable for part in c.walk(node) if isinstance(part, c.Each)}
        return c.variables(node) - own <= self.names.keys()

    def noun(self, type: Type) -> str:
        if type.base in ("piece", "name"):
            kinds = type.options or _usual_kinds(self.rules)
            return spaced(kinds[0]) if len(kinds) == 1 else "piece"
        if type.base == "word":
            if type.options and all(word in self.rules.tags for word in type.options):
                return "tag"
            groups = (name for name, words in self.rules.groups.items() if words == type.options)
            return spaced(next(groups, "entry"))
        return {"list": "group", "truth": "answer", "unknown": "one"}.get(type.base, type.base)

    def bearers(self, tags: Iterable[str]) -> str | None:
        """The kind of the components that carry these tags, if it is the same for all."""
        kinds = {_bearers(self.rules).get(tag) for tag in tags} - {None}
        return spaced(kind) if len(kinds) == 1 and (kind := kinds.pop()) else None

    def spelt_out(self, node: c.Value) -> c.Expression | None:
        """What a short value stands for, unless it has a phrase or a modifier may alter it."""
        value = self.rules.values[node.name]
        if reading(value.span) or node.name in _adjusted(self.rules):
            return None
        if (value.min, value.max) != (None, None) or not _is_short([value.body], node.arguments):
            return None
        if self.rules.vocabulary.sizes.get(node.name, 0) > 2 * _MOST_PARTS_SPELT_OUT:
            return None
        given = dict(zip(value.parameters, node.arguments, strict=True))
        return substituted(value.body, {SELF: node.piece, OWNER: node.player, **given})

    def steps_of(self, node: c.RunStep) -> c.Effects | None:
        """The same for a short step that runs no other."""
        step = self.rules.steps[node.step]
        runs_others = any(isinstance(part, c.RunStep) for part in c.walk(*step.effects))
        if reading(step.span) or runs_others or not _is_short(step.effects, node.arguments):
            return None
        given = {OWNER: node.player, **dict(zip(step.parameters, node.arguments, strict=True))}
        return tuple(substituted(effect, given) for effect in step.effects)

    def _has(self, name: str) -> bool:
        return name in self.names.values()


def for_player(phrase: str, player: str) -> str:
    """A phrase that speaks to "you", turned to another player."""
    if player == YOU:
        return phrase
    if re.search(r"\byour\b", phrase) and not re.search(r"\byou\b", phrase):
        return re.sub(r"\byour\b", lambda _: possessive(player), phrase)
    if re.search(r"\byou (?:may|must|can|would)\b", phrase):
        return re.sub(r"\byou\b", lambda _: player, phrase).replace("your ", "their ")
    return f"{phrase} (for {player})"


def substituted(node: N, given: Mapping[Variable, c.Expression]) -> N:
    def replace(part: c.Node) -> c.Node:
        if isinstance(part, c.Local):
            return given.get(part.variable, part)
        return c.rewrite(part, replace)

    return replace(node)  # pyright: ignore[reportReturnType]


def _is_short(body: Iterable[c.Node], arguments: Iterable[c.Node]) -> bool:
    return len(list(c.walk(*body))) <= _MOST_PARTS_SPELT_OUT and all(
        len(list(c.walk(argument))) <= _MOST_PARTS_OF_AN_ARGUMENT for argument in arguments
    )


@lru_cache(maxsize=8)
def _adjusted(rules: r.Rules) -> frozenset[str]:
    return frozenset(rule.target for rule in rules.all_rules() if isinstance(rule, r.Adjust))


@lru_cache(maxsize=8)
def _bearers(rules: r.Rules) -> dict[str, str]:
    """Each tag's commonest kind."""
    counts = Counter((tag, each.kind) for each in rules.components for tag in sorted(each.tags))
    return dict(pair for pair, _ in reversed(counts.most_common()))


@lru_cache(maxsize=8)
def _usual_kinds(rules: r.Rules) -> tuple[str, ...]:
    """What the players' zones in play are said to hold."""
    zones = [zone for zone in rules.zones.values() if zone.in_play and not zone.shared]
    if not all(zone.holds for zone in zones):
        return ()
    return tuple(dict.fromkeys(kind for zone in zones for kind in zone.holds))
