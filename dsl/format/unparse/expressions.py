"""Expressions as text, with only the brackets that the grammar needs."""

from collections.abc import Iterable

from ...syntax import ast as s

# How tightly each form holds together, as in the grammar. `where` and `else` reach as far right
# as they can, so inside anything else they need brackets.
_OPEN, _NOT, _COMPARISON, _RANGE, _PRODUCT, _SIGNED, _SELECTION, _TERM = 0, 3, 4, 5, 7, 8, 9, 10
_BINARY = {"or": 1, "and": 2, "..": _RANGE, "+": 6, "-": 6, **dict.fromkeys("*/%", _PRODUCT)}
ARITHMETIC = ("+", "-", "*", "/", "%")


def _tightness(node: s.Expression) -> int:
    match node:
        case s.Binary():
            return _BINARY.get(node.operator, _COMPARISON)
        case s.Unary():
            return _NOT if node.operator == "not" else _SIGNED
        case s.Is():
            return _COMPARISON
        case s.Selection(condition=None):
            return _SELECTION
        case s.Selection() | s.Conditional():
            return _OPEN
        case _:
            return _TERM


def _operand(node: s.Expression, least: int) -> str:
    return expression(node) if _tightness(node) >= least else f"({expression(node)})"


def expression(node: s.Expression) -> str:
    match node:
        case s.Name():
            return node.text
        case s.Number():
            return str(node.value)
        case s.Text():
            return quoted(node.text)
        case s.Cell():
            return f"({_commas(node.parts)})"
        case s.Listing():
            return f"[{_commas(node.items)}]"
        case s.Unary():
            return ("not " if node.operator == "not" else "-") + _operand(
                node.operand, _tightness(node)
            )
        case s.Binary():
            return binary(node, signed=False)
        case s.Is():
            tags = bars(node.tags) if isinstance(node.tags, tuple) else expression(node.tags)
            return f"{_operand(node.subject, _RANGE)} is {'not ' * node.negated}{tags}"
        case s.Conditional():
            condition, then = _operand(node.condition, 1), _operand(node.then, 1)
            return f"if {condition} then {then} else {expression(node.otherwise)}"
        case s.Selection():
            tags = f" {bars(node.tags)}" if node.tags else ""
            where = f" where {expression(node.condition)}" if node.condition else ""
            return term(node.source) + tags + where
        case s.Member():
            return f"{term(node.subject)}.{node.name.text}"
        case s.Index():
            return f"{term(node.subject)}[{expression(node.place)}]"
        case s.Call(function=s.Name(text="try"), arguments=(s.Binary() as effect, measure)):
            return f"try({binary(effect, effect.operator in ARITHMETIC)}, {expression(measure)})"
        case s.Call():
            return f"{term(node.function)}({_commas(node.arguments)})"
        case s.Comprehension():
            loops = (f" for {loop.name.text} in {expression(loop.source)}" for loop in node.loops)
            return f"{term(node.function)}({expression(node.item)}{''.join(loops)})"
        case s.Ranking():
            ranked = f"{_commas(node.arguments)} by {_commas(node.measures)}"
            return f"{term(node.function)}({ranked})"


def binary(node: s.Binary, signed: bool) -> str:
    """In an effect the first operator is a sign: `glow +2 * 3`."""
    level, left = _tightness(node), node.left
    chains = level not in (_COMPARISON, _RANGE)
    right = _operand(node.right, level + 1)
    if (
        signed
        and isinstance(left, s.Binary)
        and left.operator in ARITHMETIC
        and _tightness(left) >= level
    ):
        return f"{binary(left, signed)} {node.operator} {right}"
    first = _operand(left, level if chains else level + 1)
    if node.operator == "..":
        return f"{first}..{right}"
    return f"{first} {node.operator}{'' if signed and is_a_target(left) else ' '}{right}"


def is_a_target(node: s.Expression) -> bool:
    """Whether it could name a track or a counter."""
    return isinstance(node, s.Name | s.Member)


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def bars(names: Iterable[s.Name]) -> str:
    return "|".join(name.text for name in names)


def _commas(nodes: Iterable[s.Expression]) -> str:
    return ", ".join(map(expression, nodes))


def term(node: s.Expression) -> str:
    return _operand(node, _TERM)


def amount_of(node: s.Adjust) -> str:
    """After a minus, `-(2 + 1)` and `-2 + 1` differ only in their brackets, which must stay."""

    def text(amount: s.Expression, in_brackets: bool) -> str:
        if not (isinstance(amount, s.Binary) and amount.operator in ("+", "-")):
            return (
                _operand(amount, _BINARY["+"]) if amount is not node.amount else expression(amount)
            )
        if in_brackets:
            return f"({expression(amount)})"
        left = text(amount.left, amount.left.span.start > amount.span.start)
        return f"{left} {amount.operator} {_operand(amount.right, _PRODUCT)}"

    if node.operator != "-":
        return expression(node.amount)
    return text(node.amount, node.is_bracketed)
