"""Rolls, deals and shuffles, and how a scenario's `roll` and `deal` lines steer them.

Chance is a stable hash of the seed and the occasion. Each piece sorts by a key of its own, so one
piece more in the box moves no other.
"""

from collections.abc import Sequence
from typing import TypeVar

from ...dsl.diagnostics import plural
from ...dsl.source import Span
from ..errors import Fault
from ..model.catalog import stable_hash
from ..model.pieces import Piece
from ..notation import show
from . import mutations
from .machine import EFFECT, Machine

T = TypeVar("T")
_MASK = 2**64 - 1


def shuffled(items: Sequence[T], *occasion: str | int) -> list[T]:
    salt = stable_hash(*occasion) | 1
    keys = [
        (item.key if isinstance(item, Piece) else stable_hash(place)) * salt & _MASK
        for place, item in enumerate(items)
    ]
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]


def roll(m: Machine, items: Sequence[T], count: int, span: Span) -> tuple[T, ...]:
    """The items in a random order, of which the first `count` will be used."""
    s = m.state
    m.spend(EFFECT * (1 + len(items)), span)
    s.rolls += 1
    fixed, rest = list[T](), shuffled(items, s.seed, "random", s.rolls)
    while s.fixed_rolls and rest and len(fixed) < count:
        wanted, s.fixed_rolls = s.fixed_rolls[0], s.fixed_rolls[1:]
        m.spend(EFFECT * len(rest), span)
        if wanted not in (written := [show(s, item) for item in rest]):
            raise Fault(
                "bad-setting", f"the scenario's next roll is {wanted}, which this cannot give", span
            )
        fixed.append(rest.pop(written.index(wanted)))
    order = (*fixed, *rest)
    m.recorder.rolled(order[: max(0, count)])
    return order


def deal(
    m: Machine, number: int, source: Sequence[Piece | None], count: int | None, span: Span
) -> None:
    s, layout = m.state, m.layout(number)
    zone, there = s.catalog.zones[number], layout.pieces()
    pieces = [x for x in dict.fromkeys(source) if x and (not there or s.zone_of(x) is not zone)]
    if count is None:
        count = len(pieces) if (room := layout.room()) is None else room
    # Pieces that were put by hand may be missed later, and that is no fault of the rules.
    elif count > len(pieces) and not s.put:
        message = f"{zone.label} needs {plural(count, 'piece')}, but there are only {len(pieces)}"
        raise Fault("too-few-pieces", message, span)
    pieces = _shuffled_for(m, number, pieces, span)
    if s.deals:
        wanted, rest = _wanted(m, zone.name, [*there, *pieces], span)
        # Those that another zone is waiting for go last.
        awaited = {name for other, names in s.deals.items() if other != zone.name for name in names}
        rest.sort(key=lambda piece: piece.name in awaited)
        new = set(pieces)
        pieces = [piece for piece in wanted + rest if piece in new]
    pieces = pieces[: max(0, count)]
    m.recorder.dealt(zone.name, pieces)
    for piece in pieces:
        mutations.move(m, piece, number, None, span)
    if s.deals.get(zone.name) and (layout := s.layouts.get(number)):
        wanted, rest = _wanted(m, zone.name, layout.pieces(), span)
        layout.reorder(wanted + rest)


def shuffle(m: Machine, number: int, span: Span) -> None:
    layout = m.state.layouts.get(number)
    pieces = _shuffled_for(m, number, layout.pieces() if layout else (), span)
    if layout:
        m.spend(layout.effort(), span)
        name = m.state.catalog.zones[number].name
        wanted, rest = _wanted(m, name, pieces, span)
        layout.reorder(wanted + rest)
        m.recorder.dealt(name, wanted + rest)
        mutations.forget(m, pieces)


def _shuffled_for(m: Machine, number: int, pieces: Sequence[Piece], span: Span) -> list[Piece]:
    s = m.state
    m.spend(EFFECT + 4 * len(pieces), span)
    s.shuffles[number] = s.shuffles.get(number, 0) + 1
    return shuffled(pieces, s.seed, s.catalog.zones[number].label, s.shuffles[number])


def _wanted(
    m: Machine, zone: str, pieces: Sequence[Piece], span: Span
) -> tuple[list[Piece], list[Piece]]:
    """The pieces that a scenario names for this zone, in its order; and the rest."""
    wanted, rest = list[Piece](), list(pieces)
    for name in m.state.deals.get(zone, ()):
        m.spend(len(rest), span)
        if piece := next((piece for piece in rest if piece.name == name), None):
            rest.remove(piece)
            wanted.append(piece)
    return wanted, rest
