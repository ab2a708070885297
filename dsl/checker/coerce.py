"""Makes a value fit the type that is wanted, and builds the small nodes that this takes."""

from ..ir import nodes as c
from ..ir import types as t
from ..ir.nodes import Variable
from ..ir.types import Type
from ..source import Span


def mistake(span: Span) -> c.Expression:
    return c.Constant(span, t.UNKNOWN, None)


def local(span: Span, variable: Variable) -> c.Expression:
    return c.Local(span, variable.type, variable)


def builtin(span: Span, type: Type, name: str, *arguments: c.Expression) -> c.Expression:
    return c.Builtin(span, type, name, arguments)


def fetched(value: c.Expression) -> c.Expression:
    """The name of what is to be moved means a fresh copy, not one already in play."""
    if value.type.base != "name":
        return value
    return builtin(value.span, Type("piece", value.type.options), "fetch", value)


def listing(span: Span, item: Type, items: tuple[c.Expression, ...]) -> c.Expression:
    constants = [item.value for item in items if isinstance(item, c.Constant)]
    if len(constants) == len(items):
        return c.Constant(span, t.list_of(item), tuple(constants))
    return builtin(span, t.list_of(item), "[]", *items)


def convert(value: c.Expression, wanted: Type) -> c.Expression | None:
    """The conversions that players make without thinking: a zone is its pieces, and so on."""
    span, have = value.span, value.type
    if have.base == "none":
        return c.Constant(span, wanted, t.blank(wanted)) if wanted.base != "unknown" else value
    if wanted.admits(have):
        return value
    match have.base, wanted.base:
        case "zone", "list":
            pieces = t.list_of(Type("piece", have.options))
            return convert(builtin(span, pieces, "contents", value), wanted)
        case "name", "piece":
            return convert(builtin(span, Type("piece", have.options), "find", value), wanted)
        case "piece", "name":
            return convert(builtin(span, Type("name", have.options), ".name", value), wanted)
        case "piece" | "name", "cell":
            piece = convert(value, t.PIECE)
            return piece and builtin(span, t.CELL, ".cell", piece)
        case "list", "list" if have.item and wanted.item:
            each = Variable("it", have.item)
            item = convert(local(span, each), wanted.item) if have.item.base != "none" else None
            if item is None or item.type.base == "list":
                return None
            return c.Each(span, t.list_of(item.type), "list", each, value, (item,))
        case _, "list" if wanted.item and wanted.item.base != "unknown":
            item = convert(value, wanted.item)
            if item is None or isinstance(item, c.Constant):
                return item and listing(span, item.type, (item,))
            return builtin(span, t.list_of(item.type), "as_list", item)
        case _:
            return None


def unify(a: c.Expression, b: c.Expression) -> tuple[c.Expression, c.Expression, Type] | None:
    """Both values as one type, if they can be."""
    if a.type.base == b.type.base == "zone":
        return a, b, a.type.join(b.type)
    for wanted in (_widened(a.type), _widened(b.type)):
        if wanted.base != "none" and (x := convert(a, wanted)) and (y := convert(b, wanted)):
            return x, y, x.type.join(y.type)
    return None


def _widened(type: Type) -> Type:
    if type.base == "zone":
        return t.PIECES
    return t.list_of(_widened(type.item)) if type.item else Type(type.base)
