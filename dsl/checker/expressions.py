"""Checks expressions: literals, lists and operators."""

from collections.abc import Iterable
from itertools import repeat

from .. import limits
from ..diagnostics import Fix
from ..ir import builtins
from ..ir import nodes as c
from ..ir import types as t
from ..ir.types import Type
from ..source import Span
from ..syntax import ast as s
from . import calls, effects, names, selections
from .coerce import builtin, convert, fetched, listing, mistake, unify
from .scope import Scope


def check(node: s.Expression, scope: Scope, wanted: Type) -> c.Expression:
    return scope.fit(infer(node, scope, wanted), wanted)


def infer(node: s.Expression, scope: Scope, hint: Type | None = None) -> c.Expression:
    """`hint` is the type that would fit here. It settles what a word or a quoted name means."""
    report = scope.vocabulary.report
    errors = report.errors
    found = _infer(node, scope, hint)
    scope.vocabulary.budget.spend(1, node.span)
    scope.vocabulary.budget.look_through(found.type.size + (hint.size if hint else 0))
    if found.type.depth > limits.NESTING:
        scope.error("limit", f"these lists are nested more than {limits.NESTING} deep", node.span)
    # What holds a mistake has no type to be trusted, so nothing around it is blamed as well.
    return found if report.errors == errors else mistake(node.span)


def check_each(
    nodes: Iterable[s.Expression], scope: Scope, wanted: Iterable[Type]
) -> tuple[c.Expression, ...]:
    """One that is missing or spare puts all after it out of step, so only the first is blamed."""
    report, checked = scope.vocabulary.report, list[c.Expression]()
    errors = report.errors
    for node, type in zip(nodes, wanted, strict=False):
        if type is builtins.TRACK:
            checked.append(names.track_name(node, scope))
            continue
        if type is builtins.PLACE:
            checked.append(effects.place_in(checked[-1], node, scope))
            continue
        value = infer(node, scope, type)
        value = fetched(value) if type is builtins.MOVED else value
        checked.append(scope.fit(value, type) if report.errors == errors else mistake(node.span))
    return tuple(checked)


def _infer(node: s.Expression, scope: Scope, hint: Type | None) -> c.Expression:
    span = node.span
    match node:
        case s.Name():
            return names.resolve(node, scope, hint)
        case s.Number(value=number):
            return c.Constant(span, t.NUMBER, number)
        case s.Text():
            return _text(node, scope, hint)
        case s.Cell():
            return _cell(node, scope)
        case s.Listing(items=items):
            return gather(span, items, scope, hint.item if hint else None)
        case s.Unary(operator="not", operand=operand):
            return builtin(span, t.TRUTH, "not", check(operand, scope, t.TRUTH))
        case s.Unary(operand=operand):
            return negated(span, check(operand, scope, t.NUMBER))
        case s.Binary():
            return _binary(node, scope, hint)
        case s.Is():
            test = selections.tag_test(node, scope)
            return builtin(span, t.TRUTH, "not", test) if node.negated else test
        case s.Conditional():
            return _conditional(node, scope, hint)
        case s.Selection():
            return selections.selection(node, scope)
        case s.Member(subject=subject, name=name):
            return names.member(infer(subject, scope), name, span, scope)
        case s.Index():
            return _index(node, scope)
        case s.Call():
            return calls.call(node, scope)
        case s.Comprehension():
            return calls.comprehension(node, scope)
        case s.Ranking():
            return calls.ranking(node, scope)


def items_of(node: s.Expression, scope: Scope) -> tuple[c.Expression, Type]:
    """A list to go through, and the type of its items."""
    source = check(node, scope, t.ANY_LIST)
    return source, source.type.item or t.UNKNOWN


def item_of(items: c.Expression) -> Type:
    """The type of one item taken from a list. From `[]` that can only be `none`."""
    return t.NONE if items.type == t.ANY_LIST else items.type.item or t.UNKNOWN


def negated(span: Span, number: c.Expression) -> c.Expression:
    if isinstance(number, c.Constant) and number.type == t.NUMBER:
        return c.Constant(span, t.NUMBER, -number.value)
    return builtin(span, t.NUMBER, "negate", number)


def gather(
    span: Span, nodes: Iterable[s.Expression], scope: Scope, hint: Type | None
) -> c.Expression:
    """A list of these items, all made one type."""
    items = [infer(node, scope, hint) for node in nodes]
    types = [item.type for item in items if item.type.base not in ("none", "unknown")]
    wanted = Type(types[0].base, item=types[0].item and t.UNKNOWN) if types else t.UNKNOWN
    if hint and hint.base != "unknown":
        wanted = hint
    if misfit := next((item for item in items if convert(item, wanted) is None), None):
        return scope.fit(misfit, wanted)
    items = [scope.fit(item, wanted) for item in items]
    if types and types[0].item:
        scope.vocabulary.budget.look_through(len(items) * types[0].size)
    if types and not all(types[0].admits(type) for type in types if type.base == "list"):
        items = [scope.fit(item, types[0]) for item in items]
    return listing(span, t.UNKNOWN.join(*(item.type for item in items)), tuple(items))


def _text(node: s.Text, scope: Scope, hint: Type | None) -> c.Expression:
    vocabulary = scope.vocabulary
    wanted = (hint.item or hint) if hint else t.NAME
    if wanted.base in ("text", "number", "truth"):
        return c.Constant(node.span, t.TEXT, node.text)
    if wanted.base == "word" and node.text in vocabulary.words:
        message = f"{node.text} is a word of the game, so it takes no quotes"
        fix = Fix(node.span, node.text)
        vocabulary.report.error("wrong-type", message, node.span, f"write {node.text}", fix)
        return mistake(node.span)
    if kinds := vocabulary.components.get(node.text):
        return c.Constant(node.span, Type("name", tuple(kinds)), node.text)
    if removal := vocabulary.removed.get(node.text):
        if vocabulary.sees(node.span.source, removal.span.source):
            message = f'"{node.text}" is no longer in the game'
            return scope.error("unknown-name", message, node.span, f"{removal.span} removes it")
        # A house rule must not need an edit to the files that it uses: there, it names nothing.
        return c.Constant(node.span, Type("name", (removal.sort.text,)), node.text)
    options = wanted.options if wanted.base in ("name", "piece") else ()
    vocabulary.budget.look_through(len(vocabulary.components) * (5 + len(options)))
    known = (n for n, of in vocabulary.components.items() if not options or set(of) & set(options))
    vocabulary.unknown(options[0] if len(options) == 1 else "component", node, known)
    return mistake(node.span)


def _cell(node: s.Cell, scope: Scope) -> c.Expression:
    parts = check_each(node.parts, scope, repeat(t.NUMBER))
    if len(parts) > 3:
        help = "a list goes in square brackets"
        return scope.error("wrong-type", "a cell is (q, r) or (q, r, turns)", node.span, help)
    together = listing(node.span, t.NUMBER, parts)
    if isinstance(together, c.Constant):
        return c.Constant(node.span, t.CELL, together.value)
    return builtin(node.span, t.CELL, "[]", *parts)


def _binary(node: s.Binary, scope: Scope, hint: Type | None) -> c.Expression:
    span, operator = node.span, node.operator

    def both(operands: Type, result: Type) -> c.Expression:
        sides = check_each([node.left, node.right], scope, repeat(operands))
        return builtin(span, result, operator, *sides)

    match operator:
        case "and" | "or" if selections.is_a_second_tag(node, scope):
            tag = node.right.span.text
            help = f"write {node.left.span.text}|{tag}"
            help = help if operator == "or" else f"test each tag by itself: ... is {tag}"
            return scope.error("wrong-type", f'"{operator}" joins conditions, not tags', span, help)
        case "and" | "or":
            return both(t.TRUTH, t.TRUTH)
        case "<" | "<=" | ">" | ">=":
            return both(t.NUMBER, t.TRUTH)
        case "*" | "/" | "%":
            return both(t.NUMBER, t.NUMBER)
        case "..":
            return both(t.NUMBER, t.NUMBERS)
        case "+" | "-":
            return sum_of(span, infer(node.left, scope, hint), operator, node.right, scope)
        case "in":
            return _membership(node, scope)
        case "not in":
            return builtin(span, t.TRUTH, "not", _membership(node, scope))
        case _:
            return _equality(node, scope)


def sum_of(
    span: Span, left: c.Expression, operator: str, written: s.Expression, scope: Scope
) -> c.Expression:
    if left.type.base not in ("list", "zone", "unknown"):
        left, right = scope.fit(left, t.NUMBER), check(written, scope, t.NUMBER)
        return builtin(span, t.NUMBER, operator, left, right)
    left = scope.fit(left, t.ANY_LIST)
    right = infer(written, scope, left.type if left.type.item != t.UNKNOWN else None)
    if left.type == t.UNKNOWN:
        return mistake(span)
    if operator == "-":
        return builtin(span, left.type, "without", left, scope.fit(right, left.type))
    if together := unify(left, right):
        return builtin(span, together[2], "joined", together[0], together[1])
    return (
        scope.fit(right, left.type) if left.type.item != t.UNKNOWN else scope.fit(right, t.ANY_LIST)
    )


def _sides(node: s.Binary, scope: Scope) -> tuple[c.Expression, c.Expression]:
    """Both sides of a comparison; a bare word takes its meaning from the other side."""
    if isinstance(node.left, s.Name) and not isinstance(node.right, s.Name | s.Text | s.Listing):
        right = infer(node.right, scope)
        return infer(node.left, scope, right.type), right
    left = infer(node.left, scope)
    hint = t.list_of(left.type) if node.operator in ("in", "not in") else left.type
    if hint.item and hint.item.base == "piece" and _is_all_names(node.right):
        hint = t.list_of(Type("name", hint.item.options))
    return left, infer(node.right, scope, hint)


def _is_all_names(node: s.Expression) -> bool:
    items = node.items if isinstance(node, s.Listing) else ()
    return bool(items) and all(isinstance(item, s.Text) for item in items)


def _equality(node: s.Binary, scope: Scope) -> c.Expression:
    left, right = _sides(node, scope)
    bases = {left.type.base, right.type.base}
    if bases == {"piece", "name"}:
        left, right = scope.fit(left, t.NAME), scope.fit(right, t.NAME)
    elif left.type.base == "none":
        left = scope.fit(left, right.type)
    elif bases == {"zone", "list"}:
        left, right = scope.fit(left, t.ANY_LIST), scope.fit(right, t.ANY_LIST)
    if {side.type.item and side.type.item.base for side in (left, right)} == {"piece", "name"}:
        # As with one piece, any copy of that name will do.
        left, right = (scope.fit(side, t.list_of(t.NAME)) for side in (left, right))
    if left.type.base == "piece" and right.type.base == "word":
        help = f"to test a tag, write {left.span.text} is {right.span.text}"
        return scope.error("wrong-type", "a piece is never equal to a word", node.span, help)
    return builtin(node.span, t.TRUTH, node.operator, left, scope.fit(right, left.type))


def _membership(node: s.Binary, scope: Scope) -> c.Expression:
    item, among = _sides(node, scope)
    among = scope.fit(among, t.ANY_LIST)
    if item.type.base == "name" and (as_names := convert(among, t.list_of(t.NAME))):
        among = as_names
    return builtin(node.span, t.TRUTH, "in", scope.fit(item, among.type.item or t.UNKNOWN), among)


def _conditional(node: s.Conditional, scope: Scope, hint: Type | None) -> c.Expression:
    condition = check(node.condition, scope, t.TRUTH)
    then = infer(node.then, scope, hint)
    otherwise = infer(node.otherwise, scope, hint or Type(then.type.base))
    if together := unify(then, otherwise):
        return builtin(node.span, together[2], "if", condition, together[0], together[1])
    return scope.fit(otherwise, then.type)


def _index(node: s.Index, scope: Scope) -> c.Expression:
    subject = infer(node.subject, scope)
    if subject.type.base == "zone":
        place = infer(node.place, scope)
        place = place if place.type == t.CELL else scope.fit(place, t.NUMBER)
        return builtin(node.span, Type("piece", subject.type.options), "at", subject, place)
    subject = scope.fit(subject, t.ANY_LIST)
    place = check(node.place, scope, t.NUMBER)
    return builtin(node.span, item_of(subject), "item", subject, place)
