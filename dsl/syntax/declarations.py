"""The names that a piece of syntax brings into being."""

from . import ast as s

Named = s.Name | s.Text


def declared_by(node: s.Node) -> list[Named]:
    """Its own names, not those of the nodes inside it."""
    match node:
        case s.Definition(name=name) if name:
            return [name]
        case s.Tags() | s.FieldType() | s.Trigger() | s.Adjust():
            return list(node.names)
        case s.Group():
            return [node.name, *node.words]
        case s.OneOf():
            return list(node.words)
        case s.Parameter() | s.Let() | s.Choice() | s.Counter() | s.Action():
            return [node.name]
        case s.For() | s.Choose():
            return [node.variable]
        case s.ChooseOne():
            return [option.name for option in node.options]
        case _:
            return []
