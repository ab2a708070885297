"""Which effects could ever come to a decision, by themselves or through the rules they set off."""

from collections.abc import Iterator

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r

# ("step", name), ("on", event or track) or ("field", name): effects that others can start.
Entry = tuple[str, str]
_DECISION: Entry = ("choose", "")


def may_wait(*nodes: c.Effect) -> bool:
    """Whether the effects hold a choice or a step, before which a game can be stopped."""
    # What `try` runs is a what-if, and never waits.
    return any(
        isinstance(node, c.RunStep | c.Choose | c.ChooseAction)
        or may_wait(*(child for child in c.children(node) if isinstance(child, c.Effect)))
        for node in nodes
    )


class Decisions:
    def __init__(self, rules: r.Rules) -> None:
        self._arrivals = [name for name, event in rules.events.items() if event.arrival]
        starts: dict[Entry, set[Entry]] = {}
        for entry, effects in self._bodies(rules):
            starts.setdefault(entry, set()).update(self._started_by(effects))
        self._entries = starts.keys()
        self._asking = {_DECISION}
        while more := {
            entry
            for entry in starts.keys() - self._asking
            if not self._asking.isdisjoint(starts[entry])
        }:
            self._asking |= more

    def may_ask(self, *effects: c.Effect) -> bool:
        return not self._asking.isdisjoint(self._started_by(effects))

    def is_heard(self, event: str) -> bool:
        return ("on", event) in self._entries

    def _bodies(self, rules: r.Rules) -> Iterator[tuple[Entry, c.Effects]]:
        for name, step in rules.steps.items():
            yield ("step", name), step.effects
        for rule in rules.all_rules():
            if isinstance(rule, r.Trigger | r.Per):
                events = [rule.event] if isinstance(rule, r.Trigger) else self._arrivals
                yield from ((("on", event), rule.effects) for event in events)
        for component in rules.components:
            for name, held in component.fields.items():
                if isinstance(held, tuple):
                    yield ("field", name), held

    def _started_by(self, effects: c.Effects) -> Iterator[Entry]:
        for node in effects:
            match node:
                case c.Choose() | c.ChooseAction():
                    yield _DECISION
                case c.RunStep():
                    yield "step", node.step
                case c.RunField():
                    yield "field", node.field.name
                case c.Emit():
                    yield "on", node.event
                case c.Change(target=target) | c.Assign(target=target):
                    yield "on", target.name
                case c.Do(name="repeat"):
                    yield from (("on", event) for event in self._arrivals)
                case _:
                    inner = (child for child in c.children(node) if isinstance(child, c.Effect))
                    yield from self._started_by(tuple(inner))
