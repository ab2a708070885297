"""Tells a designer's own work from what comes with Ludex."""

from ..dsl import syntax
from ..dsl.rules import Component, Rules
from ..dsl.shipped import is_shipped


def is_all_shipped(rules: Rules) -> bool:
    return all(is_shipped(file.source) for file in rules.files)


def added_or_changed(rules: Rules) -> list[Component]:
    """The components that the designer's own files add or `change`."""
    changes = (
        block.definition
        for file in rules.files
        if not is_shipped(file.source)
        for block in file.blocks
        if isinstance(block, syntax.Change)
    )
    changed = {
        (each.sort.text, each.name.text)
        for each in changes
        if isinstance(each, syntax.Definition) and each.name
    }
    return [
        each
        for each in rules.components
        if not is_shipped(each.span.source) or (each.kind, each.name) in changed
    ]
