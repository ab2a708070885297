"""What every game of one set of rules is played with: its pieces, and its zones by number."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, cast

from attrs import frozen

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.types import NOBODY, Player, blank
from .hexes import Hexes
from .pieces import BOX, Cell, Piece, Shape
from .zones import Layout, Pile, Tableau


class ZoneNumber(int):
    """A zone as the value of a formula, which can be told from a number when it is written."""

    label: str

    @classmethod
    def of(cls, zone: "Zone") -> "ZoneNumber":
        number = cls(zone.number)
        number.label = zone.label
        return number


@frozen(eq=False)
class Zone:
    """One player's zone, or a shared one."""

    number: int
    declared: r.Zone
    owner: Player

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def label(self) -> str:
        return label(self.name, self.owner)

    def empty(self, plan: Any) -> Layout:
        """`plan` is what the declaration's `size`, `rows` or `blocked` has come to."""
        match self.declared.shape:
            case "pile":
                return Pile()
            case "row":
                return Tableau.of_one_row(plan)
            case "tableau":
                return Tableau.of_rows(plan)
            case "hex":
                return Hexes.without(plan)


class Catalog:
    def __init__(self, rules: r.Rules) -> None:
        self.rules = rules
        self.seats = [Player(n) for n in range(rules.seats[-1] + 1)]
        self._make_pieces()
        self._number_zones()
        self.zone_values = [ZoneNumber.of(zone) for zone in self.zones]
        self.counters = {name: blank(type) for name, type in rules.vocabulary.counters.items()}
        self.counters |= {name: cast(c.Constant, n).value for name, n in rules.counters.items()}
        choices = (node for node in c.walk(*rules.bodies()) if isinstance(node, c.Choose))
        labels = (word for choice in choices for word in choice.variable.type.options)
        # What is written without quotes.
        self.words = {*rules.vocabulary.words, *labels}

    def _make_pieces(self) -> None:
        self.copies: dict[r.Component, list[Piece]] = {}
        # Stands for a component where no copy is at hand, even if it has none.
        self.sample: dict[r.Component, Piece] = {}
        self._named = defaultdict[str, list[r.Component]](list)
        # Those that are in the box only while a formula holds.
        self.conditional: dict[r.Component, c.Expression] = {}
        for component in self.rules.components:
            pieces, only_if = _pieces_of(component), component.fields.get("only_if")
            is_left_out = isinstance(only_if, c.Constant) and not only_if.value
            self.copies[component] = [] if is_left_out else pieces[: component.copies]
            self.sample[component] = pieces[0]
            self._named[component.name].append(component)
            if isinstance(only_if, c.Expression) and not isinstance(only_if, c.Constant):
                self.conditional[component] = only_if
        self.pieces = [piece for copies in self.copies.values() for piece in copies]
        nothing = r.Component(self.rules.span, "", "", 0, frozenset(), {}, ())
        self.nowhere = Piece(nothing, 0, 0, None).boxed

    def _number_zones(self) -> None:
        """Player n's zone has the number of its name, plus n. Nobody's is the box."""
        box = r.Zone(self.rules.span, r.BOX, (), True, False, "nobody", "pile", None)
        self.zones = [Zone(BOX, box, NOBODY)]
        self.zone_numbers = {r.BOX: BOX}
        for name, zone in self.rules.zones.items():
            self.zone_numbers[name] = len(self.zones)
            for owner in [NOBODY] if zone.shared else self.seats:
                declared = zone if owner or zone.shared else box
                self.zones.append(Zone(len(self.zones), declared, owner))

    def component(self, name: str, kinds: Sequence[str] = ()) -> r.Component | None:
        for component in self._named.get(name, ()):
            if not kinds or component.kind in kinds:
                return component
        return None


def label(name: str, owner: int) -> str:
    """A track or zone as a scenario writes it."""
    return f"{Player(owner)}.{name}" if owner else name


def stable_hash(*parts: str | int) -> int:
    """The same on every machine and in every run, as Python's own is not."""
    text = "\0".join(map(str, parts))
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "big")


def _pieces_of(component: r.Component) -> list[Piece]:
    covers, notches = (
        cast(tuple[Cell, ...], component.printed(name) or ()) for name in ("covers", "notches")
    )
    shape = Shape(covers, notches) if covers else None
    return [
        Piece(component, copy, stable_hash(component.kind, component.name, copy), shape)
        for copy in range(1, max(1, component.copies) + 1)
    ]
