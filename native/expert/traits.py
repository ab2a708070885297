"""What a component has in common with others, by which it is rated before it has been met."""

from collections import Counter
from collections.abc import Iterator
from typing import cast

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r

Traits = Counter[str]


def identity(component: r.Component) -> str:
    return f"is {component.kind} {component.name}"


def traits_of(component: r.Component) -> Traits:
    """Its tags, its printed values and what its rules do, each with how much."""
    traits = Traits(f"tag {tag}" for tag in sorted(component.tags))
    for name, held in component.fields.items():
        if isinstance(held, tuple):
            _add_effects(traits, f"field {name}", held)
        elif isinstance(held, c.Constant) and not name.startswith("print_"):
            for trait, amount in _printed(name, held):
                traits[trait] += amount
        elif not isinstance(held, c.Constant):
            traits.update(f"field {name} minds {tag}" for tag in _tags_in(held))
    for rule in component.rules:
        head, parts = _head(rule), r.parts_of(rule)
        traits[head] += 1
        traits.update(f"minds {tag}" for tag in _tags_in(*parts))
        _add_effects(traits, head, parts)
    return Traits({trait: amount for trait, amount in traits.items() if amount})


def _printed(name: str, held: c.Constant) -> Iterator[tuple[str, int]]:
    value: object = held.value
    match held.type.base, held.type.item and held.type.item.base:
        case ("number" | "truth", _):
            yield f"field {name}", cast(int, value)
        case ("word" | "name", _) if value:
            yield f"field {name} {value}", 1
        case (_, "word" | "name"):
            yield from ((f"field {name} {item}", 1) for item in cast(tuple[str, ...], value))
        case _:
            pass


def _head(rule: r.Rule) -> str:
    match rule:
        case r.Trigger():
            return f"on {rule.event}{'' if rule.bare else ' of another'}"
        case r.Per():
            named = (
                node for node in c.walk(rule.selection) if isinstance(node, c.Value | c.Builtin)
            )
            return f"per {next((node.name for node in named), '')}"
        case r.Adjust():
            return f"adjust {rule.target}"
        case r.Action():
            return f"action in {rule.step}"


def _add_effects(traits: Traits, head: str, parts: tuple[c.Node, ...]) -> None:
    for node in c.walk(*parts):
        if isinstance(node, c.Change) and isinstance(node.amount, c.Constant):
            traits[f"{head} adds {node.target.name}"] += node.amount.value
        elif isinstance(node, c.Change | c.Assign):
            traits[f"{head} changes {node.target.name}"] = 1
        elif isinstance(node, c.RunStep):
            traits[f"{head} does {node.step}"] = 1


def _tags_in(*nodes: c.Node) -> list[str]:
    return sorted(
        {tag for node in c.walk(*nodes) if isinstance(node, c.Tagged) for tag in node.tags}
    )
