"""What one spot in a rule calls its variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

from attrs import evolve, frozen

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.nodes import OWNER, SELF, Variable
from ..ir.types import Type
from . import nouns
from .inflect import quoted, rough, spaced
from .voice import Voice

# A list is tried as one form of phrase and then as another, at each level of its nesting. Without
# a memory that would take twice as long for each level.
remembered = lru_cache(maxsize=1024)
THIS = "this"
IT = "it"
THAT_NUMBER = "that number"


@frozen(eq=False)
class Context:
    rules: r.Rules
    names: Mapping[Variable, str]
    voice: Voice
    # That of the piece whose face this is.
    kind: str | None
    # Effects hold formulas, but only a what-if has effects in it. This says those.
    effects_text: Callable[[c.Effects, Context], str]

    @classmethod
    def of_a_face(
        cls,
        rules: r.Rules,
        component: r.Component | None,
        effects_text: Callable[[c.Effects, Context], str],
    ) -> Context:
        voice = Voice.of(rules, component)
        kind = component.kind if component else None
        return cls(rules, {SELF: THIS, OWNER: voice.owner}, voice, kind, effects_text)

    def calling(self, variable: Variable, name: str) -> Context:
        return evolve(self, names={**self.names, variable: name})

    def meeting(self, variable: Variable, noun: str) -> Context:
        """From here on the variable is "that lantern", unless another already is."""
        names = (name for name in (f"that {noun}", f"that other {noun}") if not self._has(name))
        return self.calling(
            variable, next(names, rough(f"the {noun} {quoted(spaced(variable.name))}"))
        )

    def picking(self, variable: Variable, noun: str) -> Context:
        """A piece that has just been picked is "it", if nothing else is."""
        is_free = variable.type.base == "piece" and not self._has(IT)
        return self.calling(variable, IT) if is_free else self.meeting(variable, noun)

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
        return nouns.of_type(self.rules, type)

    def _has(self, name: str) -> bool:
        return name in self.names.values()
