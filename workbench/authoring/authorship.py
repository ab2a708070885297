"""Tells a designer's own work from what comes with Ludex."""

from ...dsl.ir.rules import Component, Rules
from ...dsl.modules.index import is_shipped
from ...dsl.syntax import ast


def is_all_shipped(rules: Rules) -> bool:
    return all(is_shipped(file.source) for file in rules.files)


def added_or_changed(rules: Rules) -> list[Component]:
    """The components that the designer's own files add or `change`."""
    changes = (
        block.definition
        for file in rules.files
        if not is_shipped(file.source)
        for block in file.blocks
        if isinstance(block, ast.Change)
    )
    changed = {
        (each.sort.text, each.name.text)
        for each in changes
        if isinstance(each, ast.Definition) and each.name
    }
    return [
        each
        for each in rules.components
        if not is_shipped(each.span.source) or (each.kind, each.name) in changed
    ]
