"""Checks what asks about tags: `own jade where light > 1`, and `x is jade`."""

from __future__ import annotations

from collections.abc import Iterable

from ..ir import nodes as c
from ..ir import types as t
from ..ir.nodes import Variable
from ..ir.rules import BOX
from ..ir.types import Type
from ..source import Span
from ..syntax import ast as s
from . import expressions, names
from .coerce import builtin, local, mistake
from .scope import Scope


def tags_of(written: Iterable[s.Name], scope: Scope) -> frozenset[str]:
    vocabulary = scope.vocabulary
    for name in written:
        if stray := next((w for w in vocabulary.expand([name]) if not vocabulary.is_tag(w)), None):
            names.unknown_tag(s.Name(name.span, stray), scope)
    return frozenset(vocabulary.expand(written))


def tag_test(node: s.Is, scope: Scope) -> c.Expression:
    span, subject = node.span, expressions.infer(node.subject, scope)
    if isinstance(node.tags, s.Text):
        return builtin(
            span,
            t.TRUTH,
            "==",
            scope.fit(subject, t.NAME),
            expressions.check(node.tags, scope, t.NAME),
        )
    if isinstance(node.tags, s.Member):
        tag = expressions.check(node.tags, scope, t.WORD)
        return builtin(span, t.TRUTH, "has_tag", scope.fit(subject, t.PIECE), tag)
    first = node.tags[0]
    if subject.type.base not in ("piece", "name") or first.text in ("none", "self"):
        return builtin(
            span, t.TRUTH, "in", subject, expressions.gather(span, node.tags, scope, subject.type)
        )
    return _tagged(span, scope.fit(subject, t.PIECE), node.tags, scope)


def selection(node: s.Selection, scope: Scope) -> c.Expression:
    if turned := _turned_round(node, scope):
        message = "a selection starts with a set"
        return scope.error("wrong-type", message, node.source.span, f"write {turned}")
    if isinstance(node.source, s.Name) and _is_only_a_tag(node.source.text, scope):
        help = f"say whose, as in: own {node.source.text}"
        return scope.error("wrong-type", "a selection starts with a set", node.source.span, help)
    if _is_no_selection(node, scope):
        return mistake(node.span)
    source, item = expressions.items_of(node.source, scope)
    if source.type == t.UNKNOWN:
        return source
    if node.tags:
        source = scope.fit(source, t.PIECES)
        each = Variable("it", source.type.item or t.UNKNOWN)
        test = _tagged(node.span, local(node.span, each), node.tags, scope)
        kinds = tuple(name.text for name in node.tags)
        item = Type("piece", kinds) if set(kinds) <= scope.vocabulary.kinds.keys() else each.type
        source = c.Each(node.span, t.list_of(item), "where", each, source, (test,))
    if node.condition is None:
        return source
    candidate = Variable("it", item if item != t.UNKNOWN else t.PIECE)
    condition = expressions.check(node.condition, scope.looking_at(candidate), t.TRUTH)
    return c.Each(node.span, source.type, "where", candidate, source, (condition,))


def is_a_second_tag(node: s.Binary, scope: Scope) -> bool:
    tag = node.right.text if isinstance(node.right, s.Name) else ""
    return isinstance(node.left, s.Selection | s.Is) and _is_only_a_tag(tag, scope)


def _tagged(
    span: Span, piece: c.Expression, tags: tuple[s.Name, ...], scope: Scope
) -> c.Expression:
    vocabulary, name = scope.vocabulary, tags[0].text
    is_fixed = vocabulary.is_tag(name) or name in vocabulary.groups or name in vocabulary.words
    is_variable = name in scope.locals and scope.locals[name].type.base == "word"
    if len(tags) == 1 and (is_variable or (not is_fixed and names.is_visible(name, scope))):
        return builtin(span, t.TRUTH, "has_tag", piece, expressions.check(tags[0], scope, t.WORD))
    return c.Tagged(span, t.TRUTH, piece, tags_of(tags, scope))


def _is_no_selection(node: s.Selection, scope: Scope) -> bool:
    """Any two words side by side parse as a selection. Reports those that were meant otherwise."""
    first, second = node.source, node.tags[0] if node.tags else None
    if second is None:
        return False
    if isinstance(first, s.Number):
        help = f"write {first.value} alone, or put an operator between them"
        scope.error("syntax", f'"{second.text}" cannot follow a number', second.span, help)
    elif second == (first.name if isinstance(first, s.Member) else first):
        scope.error("syntax", f'"{second.text}" is written twice', second.span, "remove it")
    elif isinstance(first, s.Name) and not names.is_visible(first.text, scope):
        # No set could stand before another.
        known = [] if _is_only_a_zone(second.text, scope) else [*names.visible(scope), "not"]
        scope.vocabulary.unknown("word", first, known)
        if scope.vocabulary.is_tag(node.tags[-1].text):
            tags_of(node.tags, scope)
    else:
        return False
    return True


def _is_only_a_tag(name: str, scope: Scope) -> bool:
    return name in scope.vocabulary.tags and names.visible(scope).count(name) == 1


def _turned_round(node: s.Selection, scope: Scope) -> str | None:
    """`box lantern`, for `lantern box`."""
    if not (isinstance(node.source, s.Name) and len(node.tags) == 1):
        return None
    vocabulary, first, second = scope.vocabulary, node.source.text, node.tags[0].text
    if not (_is_only_a_zone(second, scope) and vocabulary.is_tag(first)):
        return None
    return f"{second} {first}" if names.visible(scope).count(first) == 1 else None


def _is_only_a_zone(name: str, scope: Scope) -> bool:
    return (name == BOX or name in scope.vocabulary.zones) and not scope.vocabulary.is_tag(name)
