"""A component is measured against its blank: one of its kind with nothing printed on it."""

from collections.abc import Mapping
from functools import lru_cache

from attrs import evolve

from ...dsl.checker.components import Template, check_kind
from ...dsl.checker.symbols import symbols_of
from ...dsl.ir import nodes as c
from ...dsl.ir.rules import Component, Rules
from ...dsl.ir.types import blank
from ...dsl.syntax.ast import Definition
from .plan import Way


def blank_name(name: str) -> str:
    """No designer's name holds a line break."""
    return f"blank\n{name}"


def with_blanks(rules: Rules, ways: Mapping[str, Way]) -> Rules:
    """The same game. The blanks have no copies, so they come in only as another piece's back."""
    return _with_blanks(rules, frozenset(kind for kind, way in ways.items() if way == Way.CHOSEN))


@lru_cache(maxsize=8)
def _with_blanks(rules: Rules, chosen: frozenset[str]) -> Rules:
    vocabulary = symbols_of(rules)
    templates = {
        name: check_kind(definition, vocabulary)
        for (sort, name), definition in rules.definitions.items()
        if sort == "kind" and isinstance(definition, Definition)
    }
    blanks = [
        _blank(component, templates[component.kind], component.kind in chosen)
        for component in rules.components
        if component.copies
    ]
    return evolve(rules, components=(*rules.components, *blanks))


def _blank(component: Component, kind: Template, is_chosen: bool) -> Component:
    fields = dict(kind.defaults)
    for name, type in kind.kind.fields.items():
        if name in fields or name not in component.fields:
            continue
        if type.base == "effects":
            fields[name] = ()
        elif type.base == "list" or (type.base == "number" and is_chosen):
            # So a blank is free, and a component's effect is net of its price.
            fields[name] = c.Constant(component.span, type, blank(type))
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
