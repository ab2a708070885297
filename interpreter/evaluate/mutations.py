"""Every change to the pieces, and to the rules that are in force. None of them tells an event."""

from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from ...dsl import limits
from ...dsl.format.unparse import quoted
from ...dsl.ir import rules as r
from ...dsl.ir import types as t
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import Player
from ...dsl.source import Span
from ..errors import Fault, GameOver
from ..model.frames import Env
from ..model.pieces import BOX, Piece, Place, Placement
from ..model.state import InForce
from .machine import EFFECT, Machine, within

# All `+` and `-` apply first, then `*`, then `=`.
_PHASES = {"+": 0, "-": 0, "*": 1, "=": 2}


def move(m: Machine, piece: Piece, number: int, place: Place | None, span: Span | None) -> None:
    s = m.state
    old, zone = s.placements[piece], s.catalog.zones[number]
    m.spend(2 * EFFECT, span)
    m.recorder.moving(piece)
    _take(m, piece, old.zone, number, span)
    # A piece that only shifts within its zone stays in play, and keeps its seniority.
    stays = number == old.zone
    if old.arrival and not stays:
        del s.own[old.owner][piece]
        _dismiss(m, piece, old.component, span)
    if zone.name == r.BOX:
        _box(m, piece, span)
    else:
        _lay(m, piece, number, place, span)
        s.arrivals += zone.declared.in_play
        arrival = old.arrival if stays else s.arrivals if zone.declared.in_play else 0
        s.placements[piece] = Placement(number, zone.owner, old.component, old.tags, arrival)
        if arrival and not stays:
            s.own[zone.owner][piece] = None
            enrol(m, old.component.rules, piece, zone.owner, arrival)
    m.recorder.moved(span, piece, old)


def _take(m: Machine, piece: Piece, number: int, destination: int, span: Span | None) -> None:
    s = m.state
    if number == BOX:
        return
    layout, name = s.layouts[number], s.catalog.zones[number].name
    m.spend(layout.effort(), span)
    layout.remove(piece)
    if not layout:
        del s.layouts[number]
    # It has come out as a scenario asked, so the next of its name is left to chance.
    if destination != number and piece.name in s.deals.get(name, ()):
        names = list(s.deals[name])
        names.remove(piece.name)
        s.deals = {**s.deals, name: tuple(names)}
    # A formula may look at the piece before it lands: the plan of the zone that it goes to.
    s.placements[piece] = s.placements[piece]._replace(zone=BOX)


def _lay(m: Machine, piece: Piece, number: int, place: Place | None, span: Span | None) -> None:
    layout = m.layout(number)
    m.spend(layout.effort(piece.shape), span)
    try:
        layout.add(piece, place)
    except Fault as fault:
        zone = m.state.catalog.zones[number]
        raise Fault(fault.code, f"{zone.label}: {fault.message}", span) from None
    m.state.layouts[number] = layout


def _box(m: Machine, piece: Piece, span: Span | None) -> None:
    """A piece in the box is as it was printed."""
    s = m.state
    m.spend(len(s.catalog.counters), span)
    s.placements.pop(piece, None)
    s.arrived_by.pop(piece, None)
    for name in s.catalog.counters:
        s.counters.pop((piece, name), None)


def turn_over(m: Machine, piece: Piece, component: r.Component, span: Span | None) -> None:
    old = m.state.placements[piece]
    m.state.placements[piece] = old._replace(component=component, tags=component.tags)
    if old.arrival:
        _dismiss(m, piece, old.component, span)
        enrol(m, component.rules, piece, old.owner, old.arrival)
    m.recorder.altered(old.component.name, f"becomes {quoted(component.name)}")


def retag(m: Machine, piece: Piece | None, tag: str, gains: bool, span: Span) -> None:
    old = m.state.placements[piece]
    if piece and tag and (tag in old.tags) != gains:
        m.spend(len(old.tags), span)
        m.state.placements[piece] = old._replace(tags=old.tags ^ {tag})
        m.recorder.altered(old.component.name, f"{'gains' if gains else 'loses'} the tag {tag}")


def turn_place(m: Machine, piece: Piece | None, face_down: bool, span: Span | None) -> None:
    if piece and (layout := m.state.layout_of(piece)):
        m.spend(layout.effort(), span)
        layout.turn(piece, face_down)


def set_counter(m: Machine, piece: Piece | None, name: str, value: Any, span: Span | None) -> None:
    if piece and value != (before := m.state.counter(piece, name)):
        is_number = type(value) is int
        m.state.counters[piece, name] = within(limits.NUMBER, value, span) if is_number else value
        m.recorder.counter_changed(span, piece, name, before)


def end(m: Machine, winners: Iterable[Player], ending: str = "") -> NoReturn:
    m.state.winners, m.state.ending = tuple(sorted(set(filter(None, winners)))), ending
    m.recorder.ended()
    raise GameOver


def takes_effect(m: Machine, rule: r.Trigger | r.Adjust, env: Env) -> bool:
    """Whether its condition holds and it is not used up. If so, a `once per` rule now is."""
    if rule.condition and not m.evaluate(rule.condition, env):
        return False
    if rule.once and m.state.is_used(rule.span, rule.once, env[SELF], env[OWNER]):
        return False
    use(m, rule, env[SELF], env[OWNER])
    return True


def use(
    m: Machine, rule: r.Trigger | r.Adjust | r.Action, piece: Piece | None, player: Player
) -> None:
    if rule.once:
        m.state.used[rule.span, piece, player] = m.state.runs.get(rule.once, 0)


def enrol(
    m: Machine, rules: Iterable[r.Rule], piece: Piece | None, owner: Player, arrival: int
) -> None:
    """Puts rules in force, each in its place among the others."""
    for rule in rules:
        for table, key in _keys(m, rule, piece):
            others = table.get(key, ())
            m.spend(EFFECT + len(others), rule.span)
            table[key] = tuple(sorted((*others, InForce(rule, piece, owner, arrival)), key=_rank))


def _rank(entry: InForce[r.Rule]) -> tuple[int, int]:
    return _PHASES[entry.rule.operator] if isinstance(entry.rule, r.Adjust) else 0, entry.arrival


def _dismiss(m: Machine, piece: Piece, component: r.Component, span: Span | None) -> None:
    for rule in component.rules:
        for table, key in _keys(m, rule, piece):
            entries = table.pop(key, ())
            m.spend(EFFECT + len(entries), span)
            if others := tuple([entry for entry in entries if entry.piece is not piece]):
                table[key] = others


def _keys(
    m: Machine, rule: r.Rule, piece: Piece | None
) -> Iterator[tuple[dict[str, tuple[InForce[Any], ...]], str]]:
    """Where a rule is listed while it is in force."""
    s, rules = m.state, m.rules
    match rule:
        case r.Trigger():
            # A piece's bare rule about a piece is about itself, and so hears of no other.
            if not (piece and rule.bare and subject_of(rules, rule.event) == "piece"):
                yield s.listeners, rule.event
        case r.Per():
            yield from ((s.listeners, name) for name, e in rules.events.items() if e.arrival)
        case r.Adjust(target=r.ANY_TRACK):
            yield from ((s.modifiers, n) for n, x in rules.tracks.items() if x.type == t.NUMBER)
        case r.Adjust():
            yield s.modifiers, rule.target
        case r.Action():
            yield s.actions, rule.step


def subject_of(rules: r.Rules, name: str) -> str | None:
    """The sort of thing that an event is about. A change to a player's track is about them."""
    if name in rules.tracks:
        return None if rules.tracks[name].shared else "player"
    parameters = rules.events[name].parameters
    return parameters[0].type.base if parameters else None
