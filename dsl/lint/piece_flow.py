"""Which components, words and zones an expression may stand for, in any game.

A set of them is an integer with a bit for each, so that ten thousand components cost little
more than ten. A list stands for the set of its items.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import reduce
from typing import cast

from ..ir import nodes as c
from ..ir import rules as r
from ..ir.builtins import row_of
from ..ir.types import Type
from .conditions import ANYTHING, Conditions
from .ranges import Ranges

_MOST_STEPS = 1_000_000


class GaveUp(Exception):
    """Warnings are a courtesy: they are worth neither a long wait nor a guess."""


class PieceFlow:
    def __init__(self, rules: r.Rules) -> None:
        self.rules = rules
        about = (rules.score, rules.estimate, rules.automatic)
        self.nodes = list(c.walk(*dict.fromkeys(rules.bodies()), *filter(None, about)))
        self.all_rules = rules.all_rules()
        self.adjusted = {rule.target for rule in self.all_rules if isinstance(rule, r.Adjust)}
        self.ranges = Ranges(rules, self.adjusted)
        self.conditions = Conditions(self)
        self._bits: dict[Hashable, int] = {}
        self._steps = 0
        self.tagged: dict[str, int] = defaultdict(int)
        self.named: dict[str, int] = defaultdict(int)
        self.boxed = 0
        for component in rules.components:
            bit = self.bit(component)
            self.named[component.name] |= bit
            self.boxed |= bit if component.copies else 0
            for tag in component.tags:
                self.tagged[tag] |= bit
        # Where each variable, and by its name each track, counter and value, is filled from.
        self._sources: dict[c.Variable | str, list[c.Expression | c.Variable]] = defaultdict(list)
        for variable, source in self._bindings():
            self._sources[variable].append(source)
        self._known: dict[object, int] = {}
        # The components that may lie in each zone, and those that pieces are turned over into.
        self.held = dict.fromkeys(rules.zones, 0)
        self.backs = 0
        # Those that are put on or under something, and of them, those that are put on.
        self.carried = self.on_top = 0
        # The tags that rules give or take.
        self.changing_tags = 0
        # While the pieces are followed, one from who knows where is one that is out already.
        self._following = True
        self._follow_the_pieces()
        self._following = False
        self._known.clear()

    def bit(self, member: Hashable) -> int:
        return self._bits.setdefault(member, 1 << len(self._bits))

    def with_tags(self, tags: Iterable[str]) -> int:
        having = [self.tagged[tag] for tag in tags]
        self.spend(len(having))
        return union(having)

    @property
    def in_play(self) -> int:
        self.spend(len(self.held) // 4)
        zones = (self.held[name] for name, zone in self.rules.zones.items() if zone.in_play)
        return union(zones) | self.on_top

    @property
    def out_of_the_box(self) -> int:
        self.spend(len(self.held) // 4)
        return union(self.held.values()) | self.backs | self.carried

    def of(self, node: c.Expression) -> int:
        self.spend()
        return self._of(node) & self._allowed(node.type)

    def of_variable(self, variable: c.Variable) -> int:
        return self._filled(variable, variable.type)

    def of_constant(self, value: object, type: Type) -> int:
        if type.item and isinstance(value, tuple):
            items = cast(tuple[object, ...], value)
            return union(self.of_constant(item, type.item) for item in items)
        if type.base in ("name", "word"):
            return self.named[str(value)] if type.base == "name" else self.bit(value)
        return 0 if type.base == "piece" else ANYTHING

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise GaveUp

    def _filled(self, holder: c.Variable | str, type: Type) -> int:
        if holder not in self._sources:
            return self._any(type)
        if holder not in self._known:
            # It may lead back to itself, as an event's subject does when it is passed on.
            self._known[holder] = self._any(type)
            self._known[holder] = union(
                self.of_variable(source) if isinstance(source, c.Variable) else self.of(source)
                for source in self._sources[holder]
            )
        return self._known[holder]

    def _any(self, type: Type) -> int:
        is_piece = (type.item or type).base == "piece"
        return self.out_of_the_box if is_piece and self._following else self._allowed(type)

    def _of(self, node: c.Expression) -> int:
        match node:
            case c.Constant(value=value):
                return self.of_constant(value, node.type)
            case c.Local(variable=variable):
                # Since it was named, the piece may have been turned over.
                found = self.of_variable(variable)
                return found | self.backs if found and node.type.base == "piece" else found
            case c.Current():
                return self.of(node.target)
            case c.Zone(name=name):
                return self.bit((c.Zone, name))
            case c.Value(name=name) | c.Track(name=name) | c.Counter(name=name):
                return self._filled(name, node.type)
            case c.Each(function="where", bodies=[condition]):
                return self.of(node.source) & self.conditions.where(condition, node.variable)
            case c.Each():
                return self._picked(node)
            case c.Builtin():
                return self._builtin(node)
            case _:
                return ANYTHING

    def _builtin(self, node: c.Builtin) -> int:
        match node.name:
            case "own" | "rival" | "every":
                return self.in_play
            case "neighbours":
                zones = self.rules.zones.values()
                self.spend(len(zones))
                shaped = (self.held[zone.name] for zone in zones if zone.shape != "pile")
                pieces = self.of(node.arguments[0])
                return union(held for held in shaped if held & pieces)
            case ".carried" | "carried":
                return self.carried
            case ".carrier":
                return self.out_of_the_box
            case "contents" | "at" | "uncovered":
                zones = self._zones(node.arguments[0])
                return union(self.held.get(zone, self.boxed) for zone in zones)
            case _:
                return self._picked(node)

    def _picked(self, node: c.Builtin | c.Each) -> int:
        among = row_of(node).picks_from
        if among is None:
            return ANYTHING
        return union(map(self.of, cast(list[c.Expression], c.children(node)[among])))

    def _zones(self, node: c.Expression) -> list[str]:
        zones = self.of(node)
        self.spend(len(self.held))
        return [name for name in (*self.held, r.BOX) if zones & self.bit((c.Zone, name))]

    def _allowed(self, type: Type) -> int:
        if type.item:
            return self._allowed(type.item)
        if type.options and type.base in ("piece", "name"):
            return self.with_tags(type.options) | self.backs
        return ANYTHING

    def _bindings(self) -> Iterator[tuple[c.Variable | str, c.Expression | c.Variable]]:
        rules = self.rules
        yield from ((name, value.body) for name, value in rules.values.items())
        yield from ((name, track.start) for name, track in rules.tracks.items())
        for starts in (rules.counters, *(component.fields for component in rules.components)):
            counters = starts.keys() & rules.vocabulary.counters.keys()
            yield from ((name, cast(c.Expression, starts[name])) for name in counters)
        for node in self.nodes:
            if isinstance(node, c.Let):
                yield node.variable, node.value
            elif isinstance(node, c.For | c.Choose | c.Each):
                yield node.variable, node.source
            elif isinstance(node, c.RunStep):
                yield from zip(rules.steps[node.step].parameters, node.arguments, strict=True)
            elif isinstance(node, c.Assign):
                yield node.target.name, node.value
            elif isinstance(node, c.Value):
                yield from zip(rules.values[node.name].parameters, node.arguments, strict=True)
            elif isinstance(node, c.Emit):
                yield from zip(rules.events[node.event].parameters, node.arguments, strict=True)
        for rule in self.all_rules:
            if isinstance(rule, r.Action):
                yield from ((choice.variable, choice.source) for choice in rule.choices)
            elif isinstance(rule, r.Adjust):
                yield rule.target, rule.amount
            elif isinstance(rule, r.Trigger) and rule.event in rules.events:
                yield from zip(rule.parameters, rules.events[rule.event].parameters, strict=True)

    def _follow_the_pieces(self) -> None:
        """Every move in the rules is made, again and again, until no zone gains anything."""
        effects = [node for node in self.nodes if isinstance(node, c.Do)]
        before: list[int] = []
        while (now := self._so_far()) != before:
            before = now
            self._known.clear()
            for effect in effects:
                match effect.name, effect.arguments:
                    case ("move", [pieces, zone, *_]) | ("deal", [zone, pieces, *_]):
                        self._move(self.of(pieces), self._zones(zone))
                    case "put_on" | "put_under", [pieces, *_]:
                        found = self.of(pieces) & (self.boxed | self.backs)
                        self.carried |= found
                        self.on_top |= found if effect.name == "put_on" else 0
                    case "take_back", _:
                        pass
                    case "turn_over", [pieces, name]:
                        self._turn_over(self.of(pieces), self.of(name))
                    case "add_tag" | "remove_tag", [_, tag]:
                        self.changing_tags |= self.of(tag)
                    case _:
                        if not row_of(effect).in_place:
                            raise GaveUp

    def _so_far(self) -> list[int]:
        return [*self.held.values(), self.backs, self.changing_tags, self.carried, self.on_top]

    def _move(self, pieces: int, zones: list[str]) -> None:
        for name in self.held.keys() & zones:
            holds = self.rules.zones[name].holds or self.rules.kinds
            self.held[name] |= pieces & (self.boxed & self.with_tags(holds) | self.backs)

    def _turn_over(self, pieces: int, backs: int) -> None:
        self.backs |= backs & self.with_tags(self.rules.kinds)
        self.spend(len(self.held))
        for name, held in self.held.items():
            self.held[name] |= self.backs if held & pieces else 0
        self.carried |= self.backs if self.carried & pieces else 0
        self.on_top |= self.backs if self.on_top & pieces else 0


def union(sets: Iterable[int]) -> int:
    return reduce(int.__or__, sets, 0)
