"""A position of the interpreter's, as the numbers that `read_position` takes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir import types as t
from ..interpreter.model.frames import Asking, Block, Entering, ForLoop, Frame
from ..interpreter.model.pieces import Piece
from ..interpreter.model.state import State
from ..interpreter.model.zones import Layout
from ..interpreter.notation import show
from .box import listed
from .codegen.numbering import UNSET, TooLarge, cell
from .codegen.unit import Routine, Slot, Unit

_NAMES = t.list_of(t.NAME)


def position_of(unit: Unit, s: State) -> list[int]:
    """Raises TooLarge for one that the compiled rules cannot be in, as in a scenario's `do`."""
    numbering, rules = unit.numbering, unit.rules
    numbers = [
        seed_number(s.seed),
        len(s.players),
        s.rolls,
        s.arrivals,
        bool(s.put),
        _bits(s.winners),
    ]
    numbers += (
        numbering.strings[s.ending],
        *listed(x for word in s.fixed_rolls for x in _roll(unit, s, word)),
    )
    numbers += (
        numbering.scalar(s.settings[name], each.type) for name, each in rules.settings.items()
    )
    for name, track in rules.tracks.items():
        for seat in s.catalog.seats:
            numbers += numbering.flat(s.tracks.get((name, seat), t.blank(track.type)), track.type)
    numbers += (s.runs.get(period or "", 0) for period in numbering.periods)
    deals = {s.catalog.zone_numbers[name]: wanted for name, wanted in s.deals.items()}
    for number in range(len(s.catalog.zones)):
        numbers += s.shuffles.get(number, 0), *numbering.flat(deals.get(number, ()), _NAMES)
    limited = (rule for rule in unit.analysis.all_rules if not isinstance(rule, r.Per))
    periods = {rule.span: rule.once for rule in limited if rule.once}
    uses = [
        (unit.onces[rule], numbering.periods[periods[rule]], numbering.pieces[piece], player)
        for (rule, piece, player), run in s.used.items()
        if run == s.runs.get(periods[rule], 0)
    ]
    return [
        *numbers,
        *_rows(uses),
        *_pieces(unit, s),
        *_rows(list(_frames(unit, s))),
        *_moves(unit, s),
    ]


def seed_number(seed: int) -> int:
    if abs(seed) >= 2**63:
        raise TooLarge("the seed is too long")
    return seed


def _rows(rows: Sequence[Sequence[int]]) -> list[int]:
    return [len(rows), *chain(*rows)]


def _bits(players: Any) -> int:
    return sum(1 << player for player in players)


def _roll(unit: Unit, s: State, word: str) -> Iterator[int]:
    """What a fixed roll would mean in each of the `ROLL_TYPES`."""
    strings, numbers = unit.numbering.strings, list[int]()
    with suppress(ValueError):
        numbers = [int(part) for part in word.strip("()").split(",")]
    names = {component.name for component in unit.rules.components}
    meanings: Sequence[Any] = (
        [strings[name] for name in ("", *names) if word == (f'"{name}"' if name else "none")],
        numbers if word[0] != "(" else [],
        [truth for truth in (False, True) if show(s, truth) == word],
        [seat for seat in s.catalog.seats if str(seat) == word],
        [number for text, number in strings.items() if show(s, text) == word],
        [cell(numbers)] if word[0] == "(" and numbers else [],
        [zone.number for zone in s.catalog.zones if zone.label == word],
    )
    return (int(each[0]) if each else UNSET for each in meanings)


def _pieces(unit: Unit, s: State) -> list[int]:
    numbering, number_of = unit.numbering, unit.numbering.pieces
    zones = [[number, *_layout(unit, s, number, layout)] for number, layout in s.layouts.items()]
    marked = filter(None, dict.fromkeys([*s.placements, *s.put, *s.arrived_by, *s.shown]))
    placed = [
        [
            number_of[piece], piece in s.placements, now.zone, numbering.components[now.component],
            now.arrival, numbering.events[s.arrived_by[piece]] + 1 if piece in s.arrived_by else 0,
            s.put.get(piece, -1) + 1, _bits(s.shown.get(piece, ())), piece in s.face_down,
            *numbering.flat(now.tags, t.list_of(t.WORD)),
        ]
        for piece in sorted(marked, key=lambda piece: s.placements[piece].arrival)
        for now in [s.placements[piece]]
    ]  # fmt: skip
    carried = [
        [number_of[piece], number_of[carrier], _place(place), isinstance(place, tuple), is_under]
        for piece, (carrier, place, is_under) in s.carried.items()
    ]
    types = unit.rules.vocabulary.counters
    counters = [
        [numbering.counters[name], number_of[piece], *numbering.flat(value, types[name])]
        for (piece, name), value in s.counters.items()
    ]
    effects = unit.analysis.names
    is_retagged = any(now.tags != now.component.tags for now in s.placements.values())
    if (carried and effects.isdisjoint(("put_on", "put_under"))) or (
        is_retagged and effects.isdisjoint(("add_tag", "remove_tag"))
    ):
        raise TooLarge("the position was made with effects that the rules do not have")
    return [*_rows(zones), *_rows(placed), *_rows(carried), *_rows(counters)]


def _layout(unit: Unit, s: State, number: int, layout: Layout) -> list[int]:
    slots, shape = layout.slots(), s.catalog.zones[number].declared.shape
    if shape in ("row", "tableau"):
        rows = range(1, slots[-1].row + 1)
        columns = [[slot.column for slot in slots if slot.row == row] for row in rows]
        plan = unit.numbering.flat(columns, t.list_of(t.NUMBERS))
    else:
        plan = listed(map(cell, sorted(layout.blocked())))
    face_down = listed(_place(slot.place) for slot in slots if slot.face_down)
    lying = [(unit.numbering.pieces[x.piece], _place(x.place)) for x in slots if x.piece]
    return [*plan, *face_down, *_rows(lying)]


def _place(place: Any) -> int:
    return UNSET if place is None else cell(place) if isinstance(place, tuple) else place


def _frames(unit: Unit, s: State) -> Iterator[list[int]]:
    """One for each call, outermost first. The innermost of its frames says where it stopped."""
    for _, frames in groupby(s.stack, lambda x: x if isinstance(x, Entering) else x.call):
        *outer, top = frames
        if isinstance(top, Entering):
            routine, point = unit.step_routines[top.step.name], 0
        else:
            is_answered = top is s.stack[-1] and s.moves is not None
            routine, point = _point(unit, [*outer, top], "answer" if is_answered else "ask")
        held: dict[Slot, Any] = {**top.env}
        for frame in (*outer, top):
            if isinstance(frame, ForLoop):
                held |= {(frame.node, "items"): frame.items, (frame.node, "done"): frame.done}
            elif isinstance(frame, Asking):
                held |= {(frame.node, "picks"): frame.picks, (frame.node, "rest"): frame.rest}
        variables = (
            unit.numbering.flat(held.get(slot), type) for slot, type in routine.slots.items()
        )
        yield [routine.number, point, *chain(*variables)]


def _point(unit: Unit, frames: Sequence[Frame], asking: str) -> tuple[Routine, int]:
    if isinstance(top := frames[-1], Asking):
        node, where = top.node, asking
    else:
        block = next(frame for frame in reversed(frames) if isinstance(frame, Block))
        node, where = block.effects[block.done - 1], "after"
    routine = unit.routine_at.get(node)
    if routine is None or (node, where) not in routine.points:
        raise TooLarge("the game waits in an effect that is not one of the rules")
    return routine, routine.points[node, where]


def _moves(unit: Unit, s: State) -> list[int]:
    if s.moves is None:
        return [0, 0]
    asking, groups = s.stack[-1], list[list[int]]()
    assert isinstance(asking, Asking)
    for group in s.moves.groups:
        asker = group.action or asking.node
        assert not isinstance(asker, c.ChooseAction)
        offer = unit.offer_of[asker]
        numbers = [offer, unit.numbering.pieces[group.piece]]
        for options, type in zip(group.options, list(unit.offers)[offer].types, strict=True):
            numbers += len(options), *chain(*(_option(unit, option, type) for option in options))
        groups.append(numbers)
    return [s.moves.player, *_rows(groups)]


def _option(unit: Unit, option: Piece | None, type: t.Type) -> list[int]:
    """None ends an `up to`."""
    if option is None and type.base not in ("piece", "none"):
        return [-1, UNSET] if type.item else [UNSET]
    return unit.numbering.flat(option, type)
