"""Reads the `key: value` lines of a definition against the fields that it may have."""

from collections.abc import Collection, Iterable
from typing import Any

from .. import checked as c
from .. import syntax as s
from .. import types as t
from ..source import Span
from ..types import Type
from . import effects, expressions
from .scope import Scope, mistake


class Fields:
    def __init__(
        self, items: Iterable[s.Item], allowed: Collection[str], what: str, scope: Scope
    ) -> None:
        self.scope = scope
        self.written: dict[str, s.Field] = {}
        # Keys that are not allowed. One may be a misspelling of a field that seems to be missing.
        self.strays: list[str] = []
        for item in items:
            if isinstance(item, s.Field):
                self._add(item, allowed, what)

    def _add(self, field: s.Field, allowed: Collection[str], what: str) -> None:
        name, vocabulary = field.name.text, self.scope.vocabulary
        if name in self.written:
            help = f"keep this one or the one at {self.written[name].span}"
            self.scope.error("repeated-field", f'"{name}" is given twice', field.name.span, help)
        elif name in allowed:
            self.written[name] = field
        else:
            self.strays.append(name)
            help = None
            if name in vocabulary.tracks and vocabulary.events:
                help = (
                    f"to move a track, write a rule: on {next(iter(vocabulary.events))}: {name} +1"
                )
            vocabulary.report.lost_words.discard(name)
            message = f'a {what} has no field "{name}"'
            vocabulary.report.unknown(
                name, message, field.name.span, allowed, "unknown-field", help
            )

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
        self.scope.error("wrong-type", f'"{name}" is written out, not worked out', value.span)
        return default

    def word(self, name: str, *options: str) -> Any:
        """One of the options; the first is the default."""
        return self.constant(name, Type("word", options)) or options[0]

    def expressions(self, name: str) -> list[s.Expression]:
        field = self.written.get(name)
        return plain(field.values, self.scope) if field else []


def plain(values: s.Effects, scope: Scope) -> list[s.Expression]:
    for value in values:
        if not isinstance(value, s.Expression):
            scope.error("wrong-type", "this is an effect, but the field holds a value", value.span)
    return [value for value in values if isinstance(value, s.Expression)]


def field_value(
    values: s.Effects, span: Span, type: Type, scope: Scope
) -> c.Expression | c.Effects:
    return effects.block(values, scope) if type == t.EFFECTS else formula(values, span, type, scope)


def formula(values: s.Effects, span: Span, type: Type, scope: Scope) -> c.Expression:
    written = plain(values, scope)
    if len(written) < len(values):
        return mistake(span)
    if len(written) == 1:
        return expressions.check(written[0], scope, type)
    if type.item:
        return expressions.gather(span, written, scope, type.item)
    if not written:
        return scope.error("wrong-type", f"this needs {type}", span)
    help = 'join conditions with "and"' if type == t.TRUTH else None
    return scope.error("wrong-type", "this field holds only one value", written[1].span, help)
