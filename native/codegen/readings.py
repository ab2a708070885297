"""The numbers that the expert looks at, each as a function of C."""

from collections.abc import Iterator
from typing import NamedTuple

from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from . import definitions
from .expressions import Expressions
from .unit import Function, Unit

# How a value of each type becomes a number. The other types say nothing to a network.
_AS_NUMBER = {"number": "{}", "truth": "{}", "player": "{} == owner", "list": "LENGTH({})"}


class Reading(NamedTuple):
    name: str
    function: str
    # Whether it is read for every player, or only for the one who looks.
    is_personal: bool


def readings_of(unit: Unit) -> Iterator[Reading]:
    """Tracks on show, rounds left, the sizes of zones, the estimate and the values it uses."""
    rules = unit.rules

    def reading(name: str, is_personal: bool, number: str, f: Function | None = None) -> Reading:
        f = f or Function()
        f.line(f"return {number};")
        return Reading(name, unit.define(definitions.FORMULA, f, None), is_personal)

    for name, track in rules.tracks.items():
        held = f"m->s.tracks[{unit.numbering.tracks[name]}][{0 if track.shared else 'owner'}]"
        if track.shown and (form := _AS_NUMBER.get(track.type.base)):
            yield reading(f"track {name}", not track.shared, form.format(held))
        for word in track.type.options if track.shown and track.type.base == "word" else ():
            is_it = f"{held} == {unit.numbering.strings[word]}"
            yield reading(f"track {name} {word}", not track.shared, is_it)
    for name, routine in unit.step_routines.items():
        for n, slot in enumerate(routine.slots):
            if isinstance(slot, tuple) and slot[1] == "items" and _counts_rounds(unit, slot[0]):
                yield reading(f"loop {name} {n}", False, f"rounds_left(m, {routine.number}, {n})")
    for name, zone in rules.zones.items():
        first = unit.program.catalog.zone_numbers[name]
        count = f"m->s.count[{first}{'' if zone.shared else ' + owner - 1'}]"
        yield reading(f"zone {name}", not zone.shared, count)
        if zone.shape == "tableau":
            # It says who will take the last.
            yield reading(f"parity {name}", not zone.shared, f"{count} % 2")
    yield reading("players", False, "m->s.players")
    if estimate := rules.estimate or rules.score:
        yield Reading("estimate", "estimate", True)
        for node in _values_in(rules, estimate).values():
            f, own = Function(), {c.SELF: "self", c.OWNER: "owner"}
            self, owner = (c.Local(node.span, each.type, each) for each in own)
            value = Expressions(unit, f).value(
                c.Value(node.span, node.type, node.name, self, owner, ()), own
            )
            number = _AS_NUMBER[node.type.base].format(value)
            yield reading(f"value {node.name}", _is_personal(rules, node.name), number, f)


def _counts_rounds(unit: Unit, node: c.Effect) -> bool:
    match node:
        case c.For(source=c.Constant() | c.Builtin(name="..")):
            return unit.analysis.may_stop(*node.effects)
        case _:
            return False


def _values_in(rules: r.Rules, formula: c.Expression) -> dict[str, c.Value]:
    found: dict[str, c.Value] = {}
    waiting = [formula]
    while waiting:
        for node in c.walk(waiting.pop()):
            if isinstance(node, c.Value) and not node.arguments and node.name not in found:
                found[node.name] = node
                waiting.append(rules.values[node.name].body)
    return {name: node for name, node in found.items() if node.type.base in _AS_NUMBER}


def _is_personal(rules: r.Rules, value: str) -> bool:
    """Whether it speaks of its player, other than to hand them on to a value that does not."""
    nodes = list(c.walk(rules.values[value].body))
    uses = (node for node in nodes if isinstance(node, c.Value) and not node.arguments)
    handed_on = {node.player for node in uses if not _is_personal(rules, node.name)}
    locals = (node for node in nodes if isinstance(node, c.Local) and node not in handed_on)
    return any(node.variable is c.OWNER for node in locals)
