"""Components that never enter play, rules that never fire, and selections that never match."""

from collections.abc import Callable, Iterator
from functools import cached_property

from ..diagnostics import Diagnostic, a_or_an
from ..ir import nodes as c
from ..ir import rules as r
from ..source import Source
from .piece_flow import PieceFlow

# Why something is dead, and what to do about it.
Reason = tuple[str, str | None]


class DeadRules:
    def __init__(self, flow: PieceFlow, concerns: Callable[[Source], bool]) -> None:
        self.flow = flow
        self.rules = flow.rules
        self.concerns = concerns
        nodes = flow.nodes
        self.emitted = {node.event for node in nodes if isinstance(node, c.Emit)}
        self.moved = {node.target.name for node in nodes if isinstance(node, c.Change | c.Assign)}
        self.run = {r.MAIN_STEP, *(node.step for node in nodes if isinstance(node, c.RunStep))}
        self.asked_for = {tag for n in nodes if isinstance(n, c.Tagged) for tag in n.tags}
        kinds = (self.rules.definitions["kind", name] for name in self.rules.kinds)
        # A kind's rule serves all its components, and need not suit each.
        self.of_kinds = {item.span for kind in kinds for item in getattr(kind, "items", ())}
        self.in_play, self.out = flow.in_play, flow.out_of_the_box

    def warnings(self) -> Iterator[Diagnostic]:
        for rule in self.rules.rules:
            yield from self._rule(rule, None)
        for component in self.rules.components:
            yield from self._component(component)
        for step in self.rules.steps.values():
            yield from self._selections(*step.effects)
        for value in self.rules.values.values():
            yield from self._selections(value.body)

    def _component(self, component: r.Component) -> Iterator[Diagnostic]:
        if self.concerns(component.span.source) and (reason := self._why_never_in(component)):
            message = f'"{component.name}" can never enter play: {reason[0]}'
            yield Diagnostic("never-in-play", message, component.span, reason[1])
            return
        definition = self.rules.definitions[component.kind, component.name]
        written = {item.span: item for item in getattr(definition, "items", ())}
        seen: set[object] = set()
        for rule in component.rules:
            if rule.span not in self.of_kinds and self.concerns(rule.span.source):
                # Syntax is equal wherever it stands and however it is spaced.
                key = written.get(rule.span, rule), getattr(rule, "target", None)
                if key in seen:
                    message = "this rule is written twice, so it acts twice"
                    yield Diagnostic("repeated-rule", message, rule.span, "remove one of them")
                seen.add(key)
                yield from self._rule(rule, component)
        for held in component.fields.values():
            yield from self._selections(*((held,) if isinstance(held, c.Expression) else held))

    def _why_never_in(self, component: r.Component) -> Reason | None:
        flow = self.flow
        bit, kind = flow.bit(component), component.kind
        for field in ("only_if", "needs"):
            condition = component.fields.get(field)
            if isinstance(condition, c.Expression) and self._never_holds(condition):
                return f"its `{field}` never holds", f"`{condition.span.text}` is always false"
        if bit & self.out:
            return None
        if component.copies == 0:
            # Taking all copies away with `change` is deliberate, and so is a note that says why.
            written = self.rules.definitions[kind, component.name]
            spans = (item.span for item in getattr(written, "items", ()))
            if "note" in component.fields or not all(written.span.holds(s) for s in spans):
                return None
            return "it has no copies", "give it some, or say in a `note` why it stays out"
        if flow.tagged[kind] & self.out:
            return "no rule takes it out of the box", self._unlike_the_others(component)
        # A kind that stays in the box, but which rules select, is a table that they look up.
        if kind in self.asked_for and not component.rules:
            return None
        return f"no rule takes {a_or_an(kind)} out of the box", f"deal {kind} pieces into a zone"

    def _unlike_the_others(self, component: r.Component) -> str | None:
        """A printed value that none of its kind in the game shares is the likely reason."""
        flow, kind = self.flow, component.kind
        for field in self.rules.kinds[kind].fields:
            value = component.fields.get(field)
            if isinstance(value, c.Constant):
                having = flow.conditions.faces(field)[value.value]
                if not having & self.out & flow.boxed & flow.tagged[kind]:
                    return f"no {kind} with `{field}: {value.span.text}` is ever dealt"
        return None

    def _rule(self, rule: r.Rule, component: r.Component | None) -> Iterator[Diagnostic]:
        if not self.concerns(rule.span.source):
            return
        # An empty selection is the cause of whatever else is wrong with the rule.
        if empty := list(self._selections(*r.parts_of(rule))):
            yield from empty
        elif reason := self._why_silent(rule, component):
            message = f"this rule can never fire: {reason[0]}"
            yield Diagnostic("never-fires", message, rule.span, reason[1])

    def _why_silent(self, rule: r.Rule, component: r.Component | None) -> Reason | None:
        match rule:
            case r.Trigger(event=name) if " " in name and (reason := self._why_no_hook(name)):
                return reason
            case r.Trigger(event=name) if name not in self.emitted and name not in self.moved:
                if name in self.rules.tracks:
                    return f"nothing ever changes {name}", None
                return f"{name} never happens", f"some rule must say `emit {name}`"
            case r.Adjust(target=name) if name in self.rules.tracks and name not in self.moved:
                return f"nothing ever changes {name}", None
            case r.Action(step=step) if step not in self.run:
                return f"the step {step} is never played", None
            case _:
                pass
        is_dealt = component and self.flow.bit(component) & self.out
        if component and is_dealt and (reason := self._why_unheard(rule, component)):
            return reason
        conditions = (
            rule.needs if isinstance(rule, r.Action) else [getattr(rule, "condition", None)]
        )
        for condition in filter(None, conditions):
            if self._never_holds(condition):
                return f"`{condition.span.text}` never holds", None
        return None

    def _why_no_hook(self, hook: str) -> Reason | None:
        timing, name = hook.split(" ")
        step = self.rules.steps.get(name)
        if step is None and hook not in self.emitted:
            return f"{name} never happens", f"some rule must say `emit {name}`"
        if step and name not in self.run:
            return f"the step {name} is never played", None
        if step and timing == "after" and name in self._final_steps:
            return f"the game is over before {name} is done", f"write on before {name}"
        return None

    @cached_property
    def _final_steps(self) -> set[str]:
        """Those that always end the game, by themselves or by a step that they run."""
        final: set[str] = set()

        def ends(effect: c.Effect) -> bool:
            if isinstance(effect, c.RunStep):
                return effect.step in final
            return isinstance(effect, c.Do) and effect.name == "end"

        steps = self.rules.steps.values()
        while more := {step.name for step in steps if any(map(ends, step.effects))} - final:
            final |= more
        return final

    def _never_holds(self, condition: c.Expression) -> bool:
        if not self.concerns(condition.span.source) or self.flow.conditions.may_be(condition):
            return False
        return not any(self._selections(condition))

    def _why_unheard(self, rule: r.Rule, component: r.Component) -> Reason | None:
        bit = self.flow.bit(component)
        event = self.rules.events.get(rule.event) if isinstance(rule, r.Trigger) else None
        subject = event.parameters[0] if event and event.parameters else None
        if event and isinstance(rule, r.Trigger) and subject and subject.type.base == "piece":
            if bit & self.flow.of_variable(subject):
                return None
            if rule.bare:
                help = f"a bare `on` hears only of its own piece; for any, write on {event.name}(x)"
                return f'"{component.name}" is never the subject of {event.name}', help
        if bit & self.in_play:
            return None
        return f"{a_or_an(component.kind)} never lies where its rules act", None

    def _selections(self, *nodes: c.Node) -> Iterator[Diagnostic]:
        for node in c.walk(*(node for node in nodes if self.concerns(node.span.source))):
            if isinstance(node, c.Each) and node.function == "where" and self._never_matches(node):
                message = f"`{node.span.text}` can never match anything"
                yield Diagnostic("never-matches", message, node.span, self._why_no_match(node))

    def _never_matches(self, node: c.Each) -> bool:
        """If what it selects from is empty already, the fault is there and not here."""
        flow = self.flow
        pieces = flow.of(node.source)
        return pieces != 0 and not pieces & flow.conditions.where(node.bodies[0], node.variable)

    def _why_no_match(self, node: c.Each) -> str:
        test = node.bodies[0]
        if not isinstance(test, c.Tagged):
            return f"`{test.span.text}` holds for none of them"
        tags = " or ".join(sorted(test.tags))
        if self.flow.with_tags(test.tags):
            return f"no {tags} is ever among `{node.source.span.text}`"
        return f"no component has the tag {tags}"
