"""What a component is measured against.

Its blank is one of its kind with nothing printed on it. A variant of it lacks just one rule.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from attrs import evolve

from ...dsl.checker.components import Template, check_kind
from ...dsl.checker.symbols import symbols_of
from ...dsl.ir import nodes as c
from ...dsl.ir import types as t
from ...dsl.ir.rules import Component, Rule, Rules
from ...dsl.modules.files import SHIPPED
from ...dsl.syntax.ast import Definition
from .plan import Key, Plan, Way, key_of


def blank_name(name: str) -> str:
    """No designer's name holds a line break."""
    return f"blank\n{name}"


def variant_name(name: str, rule: int) -> str:
    return f"without {rule}\n{name}"


def variant_counts(rules: Rules) -> Counter[Key]:
    variants = (each for each in rules.components if each.name.startswith("without "))
    return Counter(Key(each.kind, each.name.partition("\n")[2]) for each in variants)


def is_own(component: Component) -> bool:
    """Whether any of it is written in a file that does not come with Ludex."""
    return any(path is None or not path.is_relative_to(SHIPPED) for path in paths_of(component))


def paths_of(component: Component) -> set[Path | None]:
    """The files that it is written in."""
    fields = (held for held in component.fields.values() if isinstance(held, c.Expression))
    return {part.span.source.path for part in (component, *component.rules, *fields)}


def own_rules(rules: Rules, component: Component) -> list[Rule]:
    """Without those of its kind."""
    blank = blank_name(component.name)
    [shared] = (x.rules for x in rules.components if (x.kind, x.name) == (component.kind, blank))
    return list(component.rules[: len(component.rules) - len(shared)])


def with_value(plan: Plan, key: Key, field: str, value: int) -> Plan:
    """The same plan, but that a number printed on one component is another."""

    def changed(component: Component) -> Component:
        if key_of(component) != key:
            return component
        number = c.Constant(component.span, t.NUMBER, value)
        return evolve(component, fields={**component.fields, field: number})

    rules = evolve(plan.rules, components=tuple(map(changed, plan.rules.components)))
    # Its variants are left as they were, and so are no longer its.
    return evolve(plan, rules=rules, studied={})


def with_controls(rules: Rules, ways: Mapping[str, Way]) -> Rules:
    """The same game. The controls have no copies, so they come in only as another piece's back."""
    return _with_controls(rules, frozenset(kind for kind, way in ways.items() if way == Way.CHOSEN))


@lru_cache(maxsize=8)
def _with_controls(rules: Rules, chosen: frozenset[str]) -> Rules:
    vocabulary = symbols_of(rules)
    templates = {
        name: check_kind(definition, vocabulary)
        for (sort, name), definition in rules.definitions.items()
        if sort == "kind" and isinstance(definition, Definition)
    }
    controls = [
        control
        for component in rules.components
        if component.copies
        for control in _controls(component, templates[component.kind], component.kind in chosen)
    ]
    return evolve(rules, components=(*rules.components, *controls))


def _controls(component: Component, kind: Template, is_chosen: bool) -> Iterator[Component]:
    """The variants follow the blank, which is how the compiled engine finds them."""
    yield _blank(component, kind, is_chosen)
    rules = component.rules
    for n in range(len(rules) - len(kind.rules) if is_own(component) else 0):
        name = variant_name(component.name, n)
        yield evolve(component, name=name, copies=0, rules=(*rules[:n], *rules[n + 1 :]))


def _blank(component: Component, kind: Template, is_chosen: bool) -> Component:
    fields = dict(kind.defaults)
    for name, type in kind.kind.fields.items():
        if name in fields or name not in component.fields:
            continue
        if type.base == "effects":
            fields[name] = ()
        elif type.base == "list" or (type.base == "number" and is_chosen):
            # So a blank is free, and a component's effect is net of its price.
            fields[name] = c.Constant(component.span, type, t.blank(type))
        else:
            # What is left may say where the piece is dealt, which must not change.
            fields[name] = component.fields[name]
    return evolve(
        component,
        name=blank_name(component.name),
        copies=0,
        tags=frozenset([component.kind]),
        fields=fields,
        rules=kind.rules,
    )
