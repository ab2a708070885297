"""Turns lark's parse tree into AST nodes: one method for each rule of the grammar."""

from collections.abc import Callable
from typing import Any

from attrs import evolve
from lark import Token, Tree

from .. import limits
from ..diagnostics import Diagnostic, RulesError
from ..source import Source, Span
from . import ast as s
from .typography import unescaped

# Rules whose children are a node's fields, in order.
_DIRECT: dict[str, type[s.Node]] = {
    "use": s.Use, "group": s.Group, "change": s.Change, "remove": s.Remove,
    "parameter": s.Parameter, "list_type": s.ListOf, "one_of": s.OneOf,
    "field": s.Field, "counter": s.Counter,
    "remove_rule": s.RemoveRule, "per": s.Per, "choice": s.Choice,
    "assign": s.Assign, "let": s.Let, "move": s.Move, "emit": s.Emit, "repeat": s.Repeat,
    "needs": s.Needs, "for_": s.For, "while_": s.While, "as_": s.As,
    "unary": s.Unary, "conditional": s.Conditional, "member": s.Member,
    "index": s.Index, "call": s.Call, "ranking": s.Ranking,
    "setup": s.Setup, "deal": s.Deal, "put": s.Put, "argument": s.Argument,
    "refuse": s.Refuse, "play": s.Play, "do": s.Do, "expect": s.Expect,
    "name": s.Name, "sort": s.Name, "hint": s.Hint,
}  # fmt: skip
# Rules whose children are a node's one field.
_GATHERED: dict[str, type[s.Node]] = {
    "cell": s.Cell, "listing": s.Listing, "given": s.Given, "roll": s.Roll,
}  # fmt: skip
_SEQUENCES = frozenset(
    ["parameters", "body", "choices", "effects", "arguments", "expressions", "names", "texts",
     "alternatives", "hints"]
)  # fmt: skip


class Builder:
    """`locate` turns a position in the text that lark read into one in the source."""

    def __init__(self, source: Source, locate: Callable[[int], int]) -> None:
        self.source = source
        self.locate = locate

    def build(self, tree: Tree[Token] | Token | None, depth: int = 0) -> Any:
        if not isinstance(tree, Tree):
            return None if tree is None else str(tree)
        rule = str(tree.data)
        meta = tree.meta
        if meta.empty:
            return ()
        span = Span(self.source, self.locate(meta.start_pos), self.locate(meta.end_pos))
        # Every later pass recurses over the tree, so its depth is bounded here, once.
        if depth > limits.NESTING:
            message = f"this is nested more than {limits.NESTING} deep"
            raise RulesError(Diagnostic("limit", message, span, "name its parts with `let`"))
        children = [self.build(child, depth + 1) for child in tree.children]
        if rule in _DIRECT:
            return _DIRECT[rule](span, *children)
        if rule in _GATHERED:
            return _GATHERED[rule](span, *[tuple(children)])
        if rule in _SEQUENCES:
            return tuple(children)
        return getattr(self, rule)(span, *children)

    def number(self, span: Span, digits: str) -> s.Number:
        if len(digits) > 30 or int(digits) > limits.NUMBER:
            raise RulesError(Diagnostic("limit", f"numbers stop at {limits.NUMBER:,}", span))
        return s.Number(span, int(digits))

    def text(self, span: Span, quoted: str) -> s.Text:
        return s.Text(span, unescaped(quoted[1:-1]))

    def dotted(self, span: Span, *parts: str) -> s.Name:
        return s.Name(span, ".".join(parts))

    def type(self, _: Span, name: s.Name) -> s.Name:
        return name

    def tags(self, span: Span, names: Any, items: Any) -> s.Tags:
        return s.Tags(span, names, items or ())

    def icons(self, span: Span, names: Any, items: Any) -> s.Icons:
        return s.Icons(span, names, None, items)

    def emblem(self, span: Span, kind: s.Name, component: s.Text, items: Any) -> s.Icons:
        return s.Icons(span, (kind,), component, items)

    def component(self, span: Span, sort: s.Name, name: s.Text | None, items: Any) -> s.Definition:
        return s.Definition(span, sort, name, items)

    def declaration(
        self, span: Span, sort: s.Name, name: s.Name, parameters: Any, items: Any
    ) -> s.Definition:
        return s.Definition(span, sort, name, items or (), parameters or ())

    def kind(self, span: Span, name: s.Name, *items: s.Item) -> s.Definition:
        return s.Definition(span, _keyword(span, "kind"), name, items)

    def setting(self, span: Span, name: s.Name, type: Any, value: Any, items: Any) -> s.Definition:
        sort = _keyword(span, "setting")
        return s.Definition(span, sort, name, items or (), type=type, value=value)

    def value(
        self, span: Span, name: s.Name, parameters: Any, value: Any, items: Any
    ) -> s.Definition:
        sort = _keyword(span, "value")
        return s.Definition(span, sort, name, items or (), parameters or (), value=value)

    def step(self, span: Span, name: s.Name, parameters: Any, *lines: Any) -> s.Definition:
        effects, items = self._parted(span, lines)
        sort = _keyword(span, "step")
        return s.Definition(span, sort, name, items, parameters or (), effects=effects)

    def field_type(self, span: Span, *parts: Any) -> s.FieldType:
        *names, type, default, items = parts
        return s.FieldType(span, tuple(names), type, default, items or ())

    def phrase(self, span: Span, name: s.Name, words: s.Text | s.Conditional) -> s.Field:
        return s.Field(span, name, (words,))

    def trigger(self, span: Span, timing: Any, event: Any, names: Any, *rest: Any) -> s.Trigger:
        once, condition, effects = rest
        return s.Trigger(span, event, names or (), once, condition, effects, timing)

    def adjust(self, span: Span, targets: Any, names: Any, *rest: Any) -> s.Adjust:
        once, condition, operator, amount, effects = rest
        adjust = s.Adjust(span, targets, names or (), once, condition, operator, amount)
        return evolve(adjust, effects=effects or ())

    def action(self, span: Span, name: s.Name, choices: Any, *rest: Any) -> s.Action:
        step, once, *lines = rest
        return s.Action(span, name, choices or (), step, once, *self._parted(span, lines))

    def _parted(self, span: Span, lines: Any) -> tuple[s.Effects, tuple[s.Field, ...]]:
        """The effects of a step or an action, and its phrases."""
        effects = self.block(span, *(line for line in lines if not isinstance(line, s.Field)))
        return effects, tuple(line for line in lines if isinstance(line, s.Field))

    def block(self, _: Span, *lines: s.Effects) -> s.Effects:
        return tuple(effect for line in lines for effect in line)

    def otherwise(self, _: Span, effects: s.Effects | s.If) -> s.Effects:
        return (effects,) if isinstance(effects, s.If) else effects

    def if_(self, span: Span, condition: Any, then: Any, otherwise: Any) -> s.If:
        return s.If(span, condition, then, otherwise or ())

    def choose(self, span: Span, quota: s.Quota | None, *rest: Any) -> s.Choose:
        name, source, then, otherwise = rest
        return s.Choose(span, name, source, then, otherwise or (), quota)

    def choose_one(self, span: Span, quota: s.Quota | None, *options: s.Field) -> s.ChooseOne:
        return s.ChooseOne(span, options, quota)

    def quota(self, span: Span, up: str | None, _to: str | None, count: Any) -> s.Quota:
        return s.Quota(span, up is not None, count)

    def choose_action(self, span: Span, otherwise: Any) -> s.ChooseAction:
        return s.ChooseAction(span, otherwise or ())

    def binary(self, span: Span, left: Any, operator: str, right: Any) -> s.Expression:
        node = s.Binary(span, left, operator, right)
        found = _closing_where(node) if operator == ".." else None
        return s.Selection(span, found[0], (), found[1]) if found else node

    def comprehension(self, span: Span, function: Any, item: Any, *loops: Any) -> s.Comprehension:
        return s.Comprehension(span, function, item, loops)

    def not_in(self, span: Span, left: Any, _not: str, _in: str, right: Any) -> s.Binary:
        return s.Binary(span, left, "not in", right)

    def is_(self, span: Span, subject: Any, negation: str | None, tags: Any) -> s.Is:
        return s.Is(span, subject, negation is not None, tags)

    def selection(self, span: Span, source: Any, tags: Any, condition: Any = None) -> s.Selection:
        return s.Selection(span, source, tags or (), condition)

    def scenario(self, span: Span, name: s.Text, *lines: s.Line) -> s.Scenario:
        return s.Scenario(span, name, lines)

    def turn(self, span: Span, seat: str, *rest: Any) -> s.Turn:
        return s.Turn(span, _keyword(span, seat), *rest)


def _closing_where(node: s.Expression) -> tuple[s.Expression, s.Expression] | None:
    """The grammar hangs the `where` of `1..n - 1 where ...` on the last term. This takes it off."""
    match node:
        case s.Selection(tags=(), condition=condition) if condition:
            return node.source, condition
        case s.Binary(right=last) | s.Unary(operand=last) if last.span.end == node.span.end:
            if found := _closing_where(last):
                span = evolve(node.span, end=found[0].span.end)
                part = "right" if isinstance(node, s.Binary) else "operand"
                return evolve(node, span=span, **{part: found[0]}), found[1]
            return None
        case _:
            return None


def _keyword(span: Span, word: str) -> s.Name:
    """The word that `span` starts with, which the grammar did not keep."""
    return s.Name(Span(span.source, span.start, span.start + len(word)), word)
