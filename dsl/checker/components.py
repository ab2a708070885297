"""Checks kinds, and each component against its kind."""

from collections.abc import Iterator, Mapping

from attrs import evolve, frozen

from .. import limits
from ..diagnostics import either
from ..ir import builtins
from ..ir import nodes as c
from ..ir import rules as r
from ..ir import types as t
from ..ir.types import Type
from ..modules.released import is_released
from ..syntax import ast as s
from . import expressions, selections
from .declarations import settings_of
from .fields import Fields, field_value, lacks_commas
from .rules import check_rules
from .scope import Scope
from .symbols import Symbols

# The fields that give a piece its shape in a hex zone.
_SHAPE = ("covers", "notches")


@frozen
class Template:
    """What a kind gives to each of its components."""

    kind: r.Kind
    defaults: Mapping[str, c.Expression | c.Effects]
    # Of each of these, a component gives exactly one.
    required: tuple[tuple[str, ...], ...]
    rules: tuple[r.Rule, ...]
    # How much each component takes over from it.
    size: int


def declare_fields(kind: s.Definition, vocabulary: Symbols) -> None:
    assert kind.name is not None
    fields = vocabulary.kinds[kind.name.text]
    for item in kind.items:
        if isinstance(item, s.FieldType):
            type = vocabulary.type_of(item.type, kinds_are_names=True)
            for name in item.names:
                if _is_free(name, type, fields, vocabulary):
                    vocabulary.add_field(kind.name.text, name.text, type)


def _is_free(name: s.Name, type: Type, fields: Mapping[str, Type], vocabulary: Symbols) -> bool:
    if name.text in fields or _every_piece_has(name.text):
        vocabulary.report.error("duplicate", f'there is already a field "{name.text}"', name.span)
        return False
    # `x.cost` must have one type, whatever kind of piece `x` turns out to be.
    known = builtins.KNOWN_FIELDS.get(name.text) if is_released("field", name.text) else None
    other = known or vocabulary.field_types.get(name.text)
    if other and _shape(other) != _shape(type) and t.UNKNOWN not in (type, other):
        message = f'elsewhere "{name.text}" is {other}, so it cannot be {type} here'
        vocabulary.report.error("wrong-type", message, name.span, "give this field another name")
        return False
    return True


def _every_piece_has(name: str) -> bool:
    is_common = name in builtins.COMMON_FIELDS and is_released("field", name)
    return is_common or is_released("piece", name)


def _shape(type: Type) -> tuple[str, ...]:
    return (type.base, *_shape(type.item)) if type.item else (type.base,)


def declare_counter(counter: s.Counter, vocabulary: Symbols) -> None:
    name, scope = counter.name, Scope(vocabulary)
    type = t.settled(expressions.infer(counter.start, scope).type)
    declared = (vocabulary.tracks, vocabulary.zones, vocabulary.values, vocabulary.settings)
    is_declared = any(name.text in names for names in (*declared, vocabulary.fields_of(())))
    if is_declared or _every_piece_has(name.text) or is_released("reserved", name.text):
        scope.error("duplicate", f'"{name.text}" already means something else', name.span)
    else:
        vocabulary.counters.setdefault(name.text, type)


def counter_starts(
    items: tuple[s.Node, ...], vocabulary: Symbols, shared: bool = False
) -> dict[str, c.Expression]:
    """Counters that are `shared` by all pieces may be declared by several files."""
    starts: dict[str, c.Expression] = {}
    scope = Scope(vocabulary)
    for item in items:
        if isinstance(item, s.Counter) and item.name.text in vocabulary.counters:
            if item.name.text in starts and not shared:
                message = f'there is already a counter "{item.name.text}" here'
                scope.error("duplicate", message, item.name.span)
            start = expressions.check(item.start, scope, vocabulary.counters[item.name.text])
            if not isinstance(start, c.Constant):
                help = "to work it out, set it in a rule"
                scope.error("wrong-type", "a counter's start is written out", start.span, help)
            elif start.value and not shared and _is_taken_for_a_shape(item.name.text, vocabulary):
                message = f'in a hex zone "{item.name.text}" is the shape of a piece'
                scope.error("duplicate", message, item.name.span, "give the counter another name")
            starts[item.name.text] = start
    return starts


def _is_taken_for_a_shape(counter: str, vocabulary: Symbols) -> bool:
    if counter == "covers":
        vocabulary.budget.spend(len(vocabulary.zones.written))
        return any(zone.shape == "hex" for zone in vocabulary.zones.all().values())
    return counter == "notches" and "covers" in vocabulary.field_types


def check_kind(definition: s.Definition, vocabulary: Symbols) -> Template:
    assert definition.name is not None
    name = definition.name.text
    scope, types = Scope(vocabulary, (name,)), vocabulary.kinds[name]
    defaults: dict[str, c.Expression | c.Effects] = {**counter_starts(definition.items, vocabulary)}
    required: list[tuple[str, ...]] = []
    for item in definition.items:
        if isinstance(item, s.FieldType):
            names = tuple(name.text for name in item.names if name.text in types)
            if item.default is None:
                required += [names] if names and types[names[0]] != t.UNKNOWN else []
            else:
                for field in names:
                    defaults[field] = field_value(item.default, item.span, types[field], scope)
    rules = tuple(check_rules(definition.items, scope))
    for field in _SHAPE:
        if field in types and isinstance(default := defaults.get(field), c.Expression):
            _check_cells(field, default, scope)
            if not isinstance(default, c.Constant):
                message = f'"{field}" is worked out, so it gives these pieces no shape'
                vocabulary.report.warn(
                    "ignored-value", message, default.span, "write the cells out"
                )
    parts = (
        c.size(*held) if isinstance(held, tuple) else c.size(held) for held in defaults.values()
    )
    size = len(types) + len(rules) + sum(parts)
    kind = r.Kind(definition.span, name, types, *_readings(definition, scope), defaults)
    return Template(kind, defaults, tuple(required), rules, size)


def _readings(kind: s.Definition, scope: Scope) -> tuple[c.Constant | None, dict[str, c.Constant]]:
    """The `reads` of a kind, and of each of its fields."""
    own: list[s.Item] = []
    of_fields: dict[str, c.Constant] = {}
    for item in kind.items:
        if isinstance(item, s.Field) and item.name.text != "reads":
            help = f"write {item.name.text}: text = {item.values[0].span.text}"
            scope.error("syntax", "a kind gives each field a type", item.values[0].span, help)
        elif isinstance(item, s.Field):
            own.append(item)
        elif isinstance(item, s.FieldType):
            reads = settings_of(item.items, ["reads"], "field of a kind", scope).wording("reads")
            of_fields.update({name.text: reads for name in item.names if reads})
    return Fields(own, ["reads"], "kind", scope).wording("reads"), of_fields


def _check_cells(field: str, value: c.Expression, scope: Scope) -> None:
    cells: tuple[object, ...] = (value.value or ()) if isinstance(value, c.Constant) else ()
    if t.blank(t.CELL) in cells:
        help = "leave it out, or write a cell such as (1, 0)"
        scope.error("wrong-type", f'"{field}" lists cells, and none is no cell', value.span, help)
    elif len(cells) > limits.PLACES:
        scope.error("limit", f'"{field}" may list {limits.PLACES:,} cells', value.span)


def check_component(
    definition: s.Definition, template: Template, vocabulary: Symbols
) -> r.Component:
    assert definition.name is not None
    kind = template.kind
    scope = Scope(vocabulary, (kind.name,))
    vocabulary.budget.look_through(template.size, definition.span)
    vocabulary.budget.spend(len(template.required))
    common = _common_fields(kind, vocabulary)
    given = Fields(definition.items, {**kind.fields, **common}, kind.name, scope)
    fields = {**template.defaults, **counter_starts(definition.items, vocabulary)}
    for name, type in kind.fields.items():
        if name in given:
            written = given.written[name]
            fields[name] = field_value(written.values, written.span, type, scope)
    for name in _SHAPE:
        if name in given and isinstance(cells := fields[name], c.Expression):
            _check_cells(name, cells, scope)
            given.constant(name, t.CELLS)
    text = None
    for name, type in common.items():
        if vocabulary.original(name) == "text":
            text = given.wording(name)
        elif name in given and type == t.TEXT:
            fields[name] = given.wording(name) or c.Constant(definition.span, type, "")
        elif name not in ("copies", "tags") and (formula := given.formula(name, type)):
            fields[name] = formula
    for alternatives in template.required:
        _require(alternatives, given, definition)
    return r.Component(
        definition.name.span,
        kind.name,
        definition.name.text,
        _copies(given),
        frozenset([kind.name, *_tags(given)]),
        fields,
        (*check_rules(definition.items, scope), *template.rules),
        text,
    )


def _common_fields(kind: r.Kind, vocabulary: Symbols) -> dict[str, Type]:
    spelt = (
        (name if is_released("field", name) else vocabulary.spelling(name), type)
        for name, type in builtins.COMMON_FIELDS.items()
    )
    return {name: type for name, type in spelt if name not in kind.fields}


def _require(alternatives: tuple[str, ...], given: Fields, definition: s.Definition) -> None:
    assert definition.name is not None
    present = [given.written[name] for name in alternatives if name in given]
    names = either([f'"{name}"' for name in alternatives])
    if len(present) > 1:
        given.scope.error("repeated-field", f"give {names}, not both", present[1].name.span)
    misspelt = any(given.scope.vocabulary.closest(stray, alternatives) for stray in given.strays)
    if not (present or misspelt or definition.damaged):
        kind = definition.sort.text
        type = given.scope.vocabulary.kinds[kind][alternatives[0]]
        given.scope.error(
            "missing-field",
            f'the {kind} "{definition.name.text}" has no {names}',
            evolve(definition.span, end=definition.name.span.end),
            f"add a line `{alternatives[0]}: ...` with {type}",
        )


def _copies(given: Fields) -> int:
    copies: int = given.constant("copies", t.NUMBER, 1)
    if not 0 <= copies <= limits.COPIES:
        span = given.written["copies"].span
        given.scope.error("limit", f"copies go from 0 to {limits.COPIES:,}", span)
        return 1
    return copies


def _tags(given: Fields) -> Iterator[str]:
    scope = given.scope
    for tag in given.expressions("tags"):
        if isinstance(tag, s.Name):
            yield from selections.tags_of([tag], scope) if tag.text != "none" else ()
        elif isinstance(tag, s.Text) and scope.vocabulary.is_tag(tag.text):
            expressions.infer(tag, scope, t.WORD)
        elif not lacks_commas(tag, t.list_of(t.WORD), scope):
            help = "write tags without quotes, with commas between them"
            scope.error("wrong-type", f"`{tag.span.text}` is not a tag", tag.span, help)
