"""All that is printed, as the numbers that `read_box` takes."""

from collections.abc import Iterable, Iterator
from itertools import chain

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir import types as t
from ..interpreter.errors import PlayError, reporting
from ..interpreter.evaluate.events import likeliest_arrival
from ..interpreter.evaluate.pieces import signs_of
from ..interpreter.hidden import backs
from ..interpreter.model.catalog import stable_hash
from .codegen.definitions import keys_of
from .codegen.numbering import TooLarge, signed
from .codegen.source import Source

_WORDS = t.list_of(t.WORD)


def box_of(source: Source) -> list[int]:
    unit, numbering, catalog = source.unit, source.unit.numbering, source.unit.program.catalog
    try:
        with reporting():
            back_of = backs(unit.program)
    except PlayError:
        raise TooLarge("their `back_of` goes wrong") from None
    in_order = {back: rank for rank, back in enumerate(sorted(set(back_of.values())))}
    nothing = catalog.nowhere.component
    first_named: dict[int, int] = {}
    namesakes: dict[r.Component, int] = {}
    for component in reversed(unit.rules.components):
        name = numbering.strings[component.name]
        namesakes[component], first_named[name] = (
            first_named.get(name, 0),
            numbering.components[component],
        )
    numbers = _component(source, nothing, 0, 0)
    for component in unit.rules.components:
        numbers += _component(source, component, in_order[back_of[component]], namesakes[component])
    for piece in numbering.pieces:
        numbers += (numbering.components[piece.component], signed(piece.key)) if piece else (0, 0)
    words = list(numbering.strings)[1 : numbering.words]
    pieces = [piece for piece in numbering.pieces if piece]
    lists = (
        [first_named.get(name, 0) for name in range(len(numbering.strings))],
        [numbering.components[component] for component in catalog.conditional],
        list(chain(*source.in_force(unit.rules.rules, on_a_piece=False))),
        [numbering.strings[word] for word in sorted(words)],
        [numbering.pieces[piece] for piece in sorted(pieces, key=lambda piece: piece.key)],
        [0, *(piece.copy for piece in pieces)],
    )
    labels = [zone.label.encode(errors="replace") for zone in catalog.zones]
    holds = [zone.declared.holds for zone in catalog.zones]
    return [
        *numbers,
        *chain(*map(listed, lists)),
        *numbering.flat(labels, t.list_of(t.NUMBERS)),
        *numbering.flat(holds, t.list_of(_WORDS)),
    ]


def listed(numbers: Iterable[int]) -> list[int]:
    items = list(numbers)
    return [len(items), *items]


def _component(source: Source, component: r.Component, back: int, namesake: int) -> list[int]:
    numbering, catalog, rules = source.unit.numbering, source.unit.program.catalog, source.rules
    copies, sample = catalog.copies.get(component, []), catalog.sample.get(component)
    needs, arrival = component.fields.get("needs"), likeliest_arrival(rules, component)
    shape = sample and sample.shape
    numbers = [
        numbering.strings[component.name], numbering.strings[component.kind],
        numbering.pieces[copies[0]] if copies else 0, len(copies), numbering.pieces[sample],
        component.copies, back, signed(stable_hash(component.kind, component.name)),
        int(needs.value) if isinstance(needs, c.Constant) else 1, source.numbers.get(needs, 0),
        source.numbers.get(component.fields.get("only_if"), 0), namesake,
        numbering.events[arrival.name] + 1 if arrival else 0,
        *listed(chain(*source.in_force(component.rules, on_a_piece=True))),
        *listed(_about_itself(source, component)),
        *numbering.flat(shape.covers if shape else (), t.CELLS),
        *numbering.flat(shape.notches if shape else (), t.CELLS),
    ]  # fmt: skip
    is_asked = source.unit.analysis.names & {"raises", "lowers"}
    signs = signs_of(component) if is_asked else set[tuple[str, int]]()
    for way in (1, -1):
        numbers += numbering.flat(sorted(track for track, sign in signs if sign == way), _WORDS)
    numbers += numbering.flat(sorted(component.tags), _WORDS)
    for name, type in zip(numbering.fields, source.field_types(), strict=True):
        match held := component.fields.get(name):
            case c.Constant():
                numbers += [0, *numbering.flat(held.value, type)]
            case tuple():
                numbers += [0, source.numbers[held]]
            case _:
                numbers += [source.numbers.get(held, 0), *numbering.flat(t.blank(type), type)]
    for name, start in catalog.counters.items():
        own = component.fields.get(name)
        start = own.value if isinstance(own, c.Constant) else start
        numbers += numbering.flat(start, rules.vocabulary.counters[name])
    return numbers


def _about_itself(source: Source, component: r.Component) -> Iterator[int]:
    """Keys and rules: its `on` rules about a piece, then its `per` counts."""
    triggers = [
        x for x in component.rules if isinstance(x, r.Trigger) and source.is_about_a_piece(x)
    ]
    for rule in (*triggers, *(x for x in component.rules if isinstance(x, r.Per))):
        for key in keys_of(source.rules, rule):
            yield from (source.unit.numbering.keys[key], source.numbers[rule])
