"""Names the features of one game, in the order in which `features.c` numbers them."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from ...dsl.ir import nodes as c
from ...dsl.ir.rules import Component, Zone
from ..box import listed
from ..codegen.numbering import Numbers, TooLarge
from ..codegen.source import Source
from .knowledge import STEP, WIDTH, Knowledge, RowName, Unit
from .traits import identity, traits_of

FIXED_POINT = 65_536
LEAD = "lead"
BESIDE = "beside"
_ONE = Unit(0, FIXED_POINT)
_SIDES = ("my", "their")
_KNOTS, _MARGINS = range(-20, 21), range(-4, 5)
# The most that one trait weighs, in its units.
_FARTHEST = 6
_MOST_PLACES, _MOST_ROWS = 100, 400_000


class Layout:
    """Raises TooLarge."""

    def __init__(self, source: Source) -> None:
        self._source, self._rules, numbering = source, source.rules, source.unit.numbering
        self.readings = [reading.name for reading in source.readings]
        self.plain = list(self._plain())
        self._traits_of: list[Mapping[str, int]] = [{"unknown": 1}]
        self._traits_of += (
            {identity(each): 1, **traits_of(each)} for each in self._rules.components
        )
        self.traits = Numbers[str](chain(*self._traits_of))
        self.sites = Numbers[str]()
        counters = self._rules.vocabulary.counters
        self._counters = [x for x in numbering.counters if counters[x].base in ("number", "truth")]
        self._zone_sites = list(self._sites_of_zones())
        self._action_sites = [
            self.sites[f"{how} {action}"]
            for action in source.unit.action_names
            for how in (*(f"{side} option to" for side in _SIDES), "placing by")
        ]
        self._formulas = [[], *map(self._formulas_on, self._rules.components)]
        self.sites[BESIDE]
        self.size = len(self.plain) + len(self.sites) * len(self.traits)
        if self.size > _MOST_ROWS:
            raise TooLarge("they have too many components for the expert to learn")
        self._plain_rows = Numbers(self.plain)

    def row_of(self, name: RowName) -> int | None:
        site, trait = name
        if not trait:
            return self._plain_rows.get(site)
        if site not in self.sites or trait not in self.traits:
            return None
        return len(self.plain) + self.sites[site] * len(self.traits) + self.traits[trait]

    def row_names(self) -> Iterator[RowName]:
        yield from ((name, "") for name in self.plain)
        yield from ((site, trait) for site in self.sites for trait in self.traits)

    def weights(self, knowledge: Knowledge) -> "array[float]":
        """What it has not learnt weighs nothing."""
        weights = array("f", bytes(4 * WIDTH * self.size))
        for name, steps in knowledge.rows.items():
            if (row := self.row_of(name)) is not None:
                weights[WIDTH * row : WIDTH * (row + 1)] = array("f", map(STEP.__mul__, steps))
        return weights

    def trait_units(self) -> dict[str, Unit]:
        """The usual amount of each trait, among the components that have it."""
        amounts = defaultdict[str, list[int]](list)
        for traits in self._traits_of:
            for trait, amount in traits.items():
                amounts[trait].append(abs(amount))
        usual = {trait: FIXED_POINT * sum(each) // len(each) for trait, each in amounts.items()}
        return {trait: Unit(0, spread) for trait, spread in usual.items()}

    def numbers(self, units: Mapping[str, Unit]) -> list[int]:
        """As `lay_out` in `learning.c` takes them."""
        counters = self._source.unit.numbering.counters
        zones = self._source.unit.program.catalog.zones
        numbers = [
            len(self.plain), len(self.sites), len(self.traits),
            *chain(*(units.get(name, _ONE) for name in (LEAD, *self.readings))),
            *self._zone_sites, *(_fixed_places(zone.declared) for zone in zones),
            self.sites[BESIDE], len(self._source.unit.action_names), *self._action_sites,
            *listed(counters[name] for name in self._counters),
        ]  # fmt: skip
        most = _FARTHEST * FIXED_POINT
        for formulas, traits in zip(self._formulas, self._traits_of, strict=True):
            numbers += [*listed(formulas), len(traits)]
            for trait, amount in traits.items():
                scaled = amount * FIXED_POINT**2 // units.get(trait, _ONE).spread
                numbers += self.traits[trait], max(-most, min(scaled, most))
        return numbers

    def _plain(self) -> Iterator[str]:
        yield from ("output points", "output wins")
        yield from (f"inner {unit}" for unit in (*range(WIDTH), "bias"))
        yield from ("always", "to decide")
        yield from (f"seat {seat}" for seat in range(self._rules.seats[-1] + 1))
        for name in (f"{side} {reading}" for reading in self.readings for side in _SIDES):
            yield from (name, *(f"{name} at {knot}" for knot in _KNOTS))

    def _sites_of_zones(self) -> Iterator[int]:
        """A shared zone has only one side."""
        for zone in self._source.unit.program.catalog.zones:
            for side in _SIDES:
                where = f"{side} {zone.name}" if zone.owner else f"the {zone.name}"
                places = (f"at {n + 1}" for n in range(_fixed_places(zone.declared)))
                ways = ("lying", "exposed", *self._counters, *places)
                yield self._first(f"{how} in {where}" for how in ways)

    def _formulas_on(self, component: Component) -> list[int]:
        """The number of each formula that can be read, and its first site."""
        found: list[int] = []
        for name, held in component.fields.items():
            is_number = isinstance(held, c.Expression) and held.type.base in ("number", "truth")
            if is_number and held in self._source.numbers:
                ways = [f"{lead} over the {of}" for of in ("most", "least") for lead in _MARGINS]
                site = self._first(f"{name} {way}" for way in (*ways, "holds"))
                found += self._source.numbers[held], site
        return found

    def _first(self, sites: Iterable[str]) -> int:
        return min(self.sites[site] for site in sites)


def _fixed_places(zone: Zone) -> int:
    """Only if they are the same in every game is it worth learning what each is good for."""
    if not isinstance(zone.plan, c.Constant) or zone.shape == "hex":
        return 0
    places: int = zone.plan.value if zone.shape == "row" else sum(map(len, zone.plan.value))
    return places if 0 < places <= _MOST_PLACES else 0
