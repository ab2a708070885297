"""What one spot in the text can see."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import Factory, evolve, frozen

from ..ir import nodes as c
from ..ir import types as t
from ..ir.nodes import OWNER, SELF, Variable
from ..ir.types import Type
from ..source import Span
from .coerce import convert, mistake
from .symbols import Symbols


@frozen
class Scope:
    vocabulary: Symbols
    # The kinds that `self` may be; None where there is no piece.
    kinds: tuple[str, ...] | None = None
    locals: Mapping[str, Variable] = Factory(dict[str, Variable])
    # What `where` and `by` are looking at, innermost first.
    candidates: tuple[Variable, ...] = ()
    owner: Variable = OWNER
    # The step whose actions `choose action` offers here.
    menu: str | None = None

    def binding(self, *variables: Variable) -> Scope:
        # Copying names is quicker than looking through them.
        self.vocabulary.budget.look_through(len(self.locals) // 8)
        return evolve(self, locals={**self.locals, **{v.name: v for v in variables}})

    def looking_at(self, candidate: Variable) -> Scope:
        return evolve(self.binding(candidate), candidates=(candidate, *self.candidates))

    def player(self, span: Span) -> c.Expression:
        return c.Local(span, t.PLAYER, self.owner)

    def piece(self, span: Span) -> c.Expression:
        return c.Local(span, Type("piece", self.kinds or ()), SELF)

    def error(self, code: str, message: str, span: Span, help: str | None = None) -> c.Expression:
        self.vocabulary.budget.write(len(message) + len(help or ""), span)
        self.vocabulary.report.error(code, message, span, help)
        return mistake(span)

    def fit(self, value: c.Expression, wanted: Type, help: str | None = None) -> c.Expression:
        """`value` as a `wanted`, or a report that it cannot be one."""
        if fitted := convert(value, wanted):
            return fitted
        if wanted == t.NUMBER and value.type.base in ("list", "zone"):
            help = f"for how many there are, write count({value.span.text})"
        elif wanted == t.TRUTH and value.type.base in ("list", "zone"):
            help = f"to ask whether there is any, write count({value.span.text}) > 0"
        elif wanted == t.TRUTH and value.type == t.NUMBER:
            help = f"compare it, as in {value.span.text} > 0"
        elif wanted.base == "piece" and value.type.base in ("list", "zone"):
            help = "pick one with first(...), best(... by ...) or choose"
        found = "a word" if value.type.base == "word" else value.type
        message = f"`{value.span.text}` is {found}, but this needs {wanted}"
        return self.error("wrong-type", message, value.span, help)
