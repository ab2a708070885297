"""Reads the `key: value` lines of a definition against the fields that it may have."""

from collections.abc import Collection, Sequence
from typing import Any

from ..diagnostics import Fix, a_or_an, either
from ..ir import nodes as c
from ..ir import types as t
from ..ir.types import Type
from ..source import Span
from ..syntax import ast as s
from . import effects, expressions
from .coerce import mistake
from .scope import Scope


class Fields:
    def __init__(
        self, items: Sequence[s.Item], allowed: Collection[str], what: str, scope: Scope
    ) -> None:
        self.scope = scope
        self.written: dict[str, s.Field] = {}
        # Keys that are not allowed. One may be a misspelling of a field that seems to be missing.
        self.strays: list[str] = []
        self._keys = {item.name.text for item in items if isinstance(item, s.Field)}
        for item in items:
            if isinstance(item, s.Field):
                self._add(item, allowed, what)

    def _add(self, field: s.Field, allowed: Collection[str], what: str) -> None:
        name, vocabulary = field.name.text, self.scope.vocabulary
        # Where only one of a newcomer's two spellings is a key, the other means it too.
        spellings = (name, vocabulary.spelling(name), vocabulary.original(name))
        name = next((each for each in spellings if each in allowed), name)
        if name in self.written:
            help = f"keep this one or the one at {self.written[name].span}"
            self.scope.error("repeated-field", f'"{name}" is given twice', field.name.span, help)
        elif name in allowed:
            self.written[name] = field
        else:
            self.strays.append(name)
            message = f'{a_or_an(what)} has no field "{name}"'
            known = [each for each in allowed if each not in self._keys]
            vocabulary.suggest(
                name, message, field.name.span, known, "unknown-field", self._home_of(name, allowed)
            )

    def _home_of(self, name: str, allowed: Collection[str]) -> str:
        """Where a key that is no field here does belong."""
        vocabulary = self.scope.vocabulary
        vocabulary.budget.look_through(len(vocabulary.kinds) + len(allowed))
        if name in vocabulary.events:
            return f"a rule starts with `on`, as in on {name}: ..."
        if kinds := [a_or_an(kind) for kind, fields in vocabulary.kinds.items() if name in fields]:
            return f'only {either(kinds)} has "{name}"'
        if name in vocabulary.tracks and vocabulary.events:
            return f"to move a track, write a rule: on {next(iter(vocabulary.events))}: {name} +1"
        if name in vocabulary.settings or name in ("players", "seed"):
            return "a setting goes in a scenario, or on the command line"
        return f"its fields are {either(list(allowed), 'and')}"

    def __contains__(self, name: str) -> bool:
        return name in self.written

    def formula(self, name: str, type: Type) -> c.Expression | None:
        field = self.written.get(name)
        return field and formula(field.values, field.span, type, self.scope)

    def constant(self, name: str, type: Type, default: Any = None) -> Any:
        value = self.formula(name, type)
        if value is None or value.type == t.UNKNOWN:
            return default
        if isinstance(value, c.Constant):
            return value.value
        help = "it is fixed before any game starts, so write the value itself"
        self.scope.error("wrong-type", f'"{name}" is written out, not worked out', value.span, help)
        return default

    def wording(self, name: str) -> c.Constant | None:
        """Words in quotes, with the place where they are written. None if there are none."""
        text = self.constant(name, t.TEXT)
        return c.Constant(self.written[name].values[0].span, t.TEXT, text) if text else None

    def word(self, name: str, *options: str) -> Any:
        """One of the options; the first is the default."""
        return self.constant(name, Type("word", options)) or options[0]

    def expressions(self, name: str) -> list[s.Expression]:
        field = self.written.get(name)
        return plain(field.values, self.scope) if field else []


def lacks_commas(written: s.Expression, type: Type, scope: Scope) -> bool:
    """`amber jade` parses as a selection, but where words are wanted it is two of them."""
    match written:
        case s.Selection(source=s.Name() as first, tags=[second], condition=None) if (
            type.item or type
        ).base == "word":
            if first == second or not type.item:
                message, help = "this field holds only one value", None
                if first == second:
                    message, help = f'"{first.text}" is written twice', "remove it"
                    help += ', or for two of them put "," before it' * bool(type.item)
                scope.error("wrong-type", message, second.span, help)
            else:
                gap = Span(first.span.source, first.span.end, first.span.end)
                message = f'"," is missing before "{second.text}"'
                scope.vocabulary.report.error("syntax", message, gap, 'add "," here', Fix(gap, ","))
            return True
        case s.Selection(source=s.Number(), tags=[word], condition=None) if (
            type.item and type.item.base == "word"
        ):
            help = f"write it once for each, as in: {word.text}, {word.text}"
            scope.error("syntax", "a list takes no number before a word", written.span, help)
            return True
        case _:
            return False


def plain(values: s.Effects, scope: Scope) -> list[s.Expression]:
    for value in values:
        if not isinstance(value, s.Expression):
            scope.error("wrong-type", "this is an effect, but the field holds a value", value.span)
    return [value for value in values if isinstance(value, s.Expression)]


def field_value(
    values: s.Effects, span: Span, type: Type, scope: Scope
) -> c.Expression | c.Effects:
    if type == t.UNKNOWN:
        return mistake(span)
    return effects.block(values, scope) if type == t.EFFECTS else formula(values, span, type, scope)


def formula(values: s.Effects, span: Span, type: Type, scope: Scope) -> c.Expression:
    written = plain(values, scope)
    if len(written) < len(values):
        return mistake(span)
    if type == t.TEXT and written and isinstance(written[0], s.Selection):
        return scope.error("wrong-type", "text goes in quotes", written[0].span)
    if len(written) == 1 and lacks_commas(written[0], type, scope):
        return mistake(span)
    if len(written) == 1:
        return expressions.check(written[0], scope, type)
    if type.item:
        return expressions.gather(span, written, scope, type.item)
    if not written:
        return scope.error("wrong-type", f"this needs {type}", span)
    help = 'join conditions with "and"' if type == t.TRUTH else None
    if all(isinstance(each, s.Number) for each in written):
        help = "a number is whole, and has no commas"
    return scope.error("wrong-type", "this field holds only one value", written[1].span, help)
