"""A component, ready to play. Its rules are compiled when a game first meets them."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.source import Span
from .chance import stable_hash
from .model.hexes import Shape
from .model.pieces import Piece

if TYPE_CHECKING:
    from .abilities import Reaction
    from .compiler import Formula
    from .program import Program


class Face:
    def __init__(self, program: Program, component: r.Component) -> None:
        self.program = program
        self.component = component
        self.name = component.name
        self.tags = component.tags
        self.constants: dict[str, Any] = {
            name: held.value
            for name, held in component.fields.items()
            if isinstance(held, c.Constant)
        }
        covers, notches = (self.constants.get(name, ()) for name in ("covers", "notches"))
        shape = Shape(covers, notches) if covers else None
        copies = [
            Piece(self, copy, stable_hash(component.kind, self.name, copy), shape)
            for copy in range(1, max(1, component.copies) + 1)
        ]
        # Stands for the component where no copy is at hand, even if it has none.
        self.sample = copies[0]
        self.pieces = copies[: component.copies] if self.constants.get("only_if", True) else []

    def span_of(self, field: str) -> Span:
        held = self.component.fields.get(field)
        return held.span if isinstance(held, c.Expression) else self.component.span

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        return {
            name: self.program.formula(held)
            for name, held in self.component.fields.items()
            if isinstance(held, c.Expression) and name not in self.constants
        }

    @cached_property
    def effects(self) -> dict[str, Reaction]:
        return {
            name: self.program.field_effects(name, held)
            for name, held in self.component.fields.items()
            if isinstance(held, tuple) and held
        }

    @cached_property
    def listening(self) -> list[tuple[str, Any]]:
        return self.program.listening(self.component.rules, in_piece=True)

    @cached_property
    def own_rules(self) -> dict[str, list[Reaction]]:
        return self.program.about_itself(self.component.rules)

    @cached_property
    def leaves_alone(self) -> set[str]:
        """The remembered values that are the same with it in play as without."""
        bearings = self.program.bearings()
        return {name for name, bearing in bearings.items() if not bearing.includes(self)}

    @cached_property
    def signs(self) -> set[tuple[str, int]]:
        """The owner's tracks that its rules are written to raise (1) or lower (-1)."""
        parts = (part for rule in self.component.rules for part in r.parts_of(rule))
        return {
            (node.target.name, _sign(node.amount))
            for node in c.walk(*parts)
            if isinstance(node, c.Change) and _is_the_owners(node.target) and self._applies(node)
        }

    def _applies(self, change: c.Change) -> bool:
        """A kind's rule such as `points +self.points` says nothing of a piece that prints 0."""
        amount = change.amount
        return not (isinstance(amount, c.Field) and self.constants.get(amount.name) == 0)


def _is_the_owners(target: c.Track | c.Counter) -> bool:
    player = target.player if isinstance(target, c.Track) else target.piece
    return player is None or (isinstance(player, c.Local) and player.variable is c.OWNER)


def _sign(amount: c.Expression) -> int:
    match amount:
        case c.Constant(value=number):
            return (number > 0) - (number < 0)
        case c.Builtin(name="negate"):
            return -1
        case c.Builtin(name="+" | "-", arguments=(first, _)):
            return _sign(first)
        case _:
            return 1
