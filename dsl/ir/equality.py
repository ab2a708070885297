"""Whether two checked nodes say the same, wherever and however they are written."""

from collections.abc import Hashable

from attrs import fields

from . import nodes as c


def structure(node: c.Node) -> Hashable:
    """Equal for nodes that differ only in their places and in what they call their items."""
    parts = list(c.walk(node))
    own = (part.variable for part in parts if isinstance(part, c.Each))
    numbers: dict[Hashable, int] = {variable: n for n, variable in enumerate(own)}

    def label(part: c.Node) -> Hashable:
        names = (each.name for each in fields(type(part)))
        held = (getattr(part, name) for name in names if name not in ("span", *part.CHILDREN))
        details = (numbers.get(x, x) if isinstance(x, c.Variable) else x for x in held)
        return type(part), len(c.children(part)), *details

    return tuple(map(label, parts))
