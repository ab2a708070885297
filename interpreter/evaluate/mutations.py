"""Every change to the pieces, and to the rules that are in force. None of them tells an event."""

from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from ...dsl import limits
from ...dsl.ir import rules as r
from ...dsl.ir import types as t
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import Player
from ...dsl.source import Span
from ..errors import Fault, GameOver
from ..model.frames import Env
from ..model.pieces import BOX, Piece, Place, Placement, Rest
from ..model.state import InForce
from ..model.zones import no_such_place
from .machine import EFFECT, Machine, within

# All `+` and `-` apply first, then `*`, then `=`.
_PHASES = {"+": 0, "-": 0, "*": 1, "=": 2}


def move(m: Machine, piece: Piece, number: int, place: Place | None, span: Span | None) -> None:
    """Whatever the piece carries goes with it."""
    _land(m, piece, number, place, span)
    _bring_along(m, piece, span)


def put_on(m: Machine, piece: Piece, number: int, rest: Rest, span: Span | None) -> None:
    s, zone = m.state, m.state.catalog.zones[number]
    m.spend(len(s.carried), span)
    if zone.name == r.BOX:
        raise Fault("no-room", f"{piece} cannot lie on something that is in the box", span)
    if rest.place is not None and not m.layout(number).has_place(rest.place):
        raise Fault("no-room", f"{zone.label}: {no_such_place(rest.place).message}", span)
    carrier = rest.carrier
    while carrier and carrier is not piece and carrier in s.carried:
        carrier = s.carried[carrier].carrier
    if carrier is piece:
        raise Fault("no-room", f"{piece} cannot lie on itself, or on what it carries", span)
    _land(m, piece, number, rest, span)
    _bring_along(m, piece, span)


def _bring_along(m: Machine, piece: Piece, span: Span | None) -> None:
    """Each carried piece follows its carrier, and is itself followed before the next."""
    s, carriers = m.state, [piece]
    while s.carried and carriers:
        m.spend(len(s.carried), span)
        if (carrier := carriers.pop()) is not piece:
            rest = s.carried[carrier]
            _land(m, carrier, s.placements[rest.carrier].zone, rest, span)
        carriers += reversed(s.carried_by(carrier))


def _land(
    m: Machine, piece: Piece, number: int, at: Place | Rest | None, span: Span | None
) -> None:
    s = m.state
    old, zone = s.placements[piece], s.catalog.zones[number]
    m.spend(2 * EFFECT, span)
    m.recorder.moving(piece)
    _take(m, piece, old.zone, number, span)
    rest = at if isinstance(at, Rest) and zone.name != r.BOX else None
    if rest is None or rest != s.carried.get(piece):
        _lift(m, piece, rest, span)
    in_play = zone.declared.in_play and not (rest and _is_buried(m, rest))
    # A piece that only shifts within its zone stays in play, and keeps its seniority.
    stays = number == old.zone and in_play == bool(old.arrival)
    if old.arrival and not stays:
        del s.own[old.owner][piece]
        _dismiss(m, piece, old.component, span)
    if zone.name == r.BOX:
        _box(m, piece, span)
    else:
        if not isinstance(at, Rest):
            _lay(m, piece, number, at, span)
        s.arrivals += in_play
        arrival = old.arrival if stays else s.arrivals if in_play else 0
        s.placements[piece] = Placement(number, zone.owner, old.component, old.tags, arrival)
        if arrival and not stays:
            s.own[zone.owner][piece] = None
            enrol(m, old.component.rules, piece, zone.owner, arrival)
    m.recorder.moved(span, piece, old)


def _lift(m: Machine, piece: Piece, rest: Rest | None, span: Span | None) -> None:
    """A piece that is picked up, and not just borne along, loses all that it had from its spot."""
    s = m.state
    if rest or piece in s.carried:
        m.spend(len(s.carried), span)
        others = {x: on for x, on in s.carried.items() if x is not piece}
        s.carried = {**others, piece: rest} if rest else others
    if piece in s.face_down:
        m.spend(len(s.face_down), span)
        s.face_down -= {piece}
    forget(m, [piece])


def _is_buried(m: Machine, rest: Rest) -> bool:
    """Under a piece, or on one that is out of play."""
    return rest.is_under or not (rest.carrier is None or m.state.placements[rest.carrier].arrival)


def _take(m: Machine, piece: Piece, number: int, destination: int, span: Span | None) -> None:
    s = m.state
    if number == BOX:
        return
    name = s.catalog.zones[number].name
    if layout := s.layout_of(piece):
        m.spend(layout.effort_to_remove(piece), span)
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
    m.spend(layout.effort_to_add(piece, place), span)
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
    m.recorder.altered(piece, old.component.name, becomes=component.name)


def retag(m: Machine, piece: Piece | None, tag: str, gains: bool, span: Span) -> None:
    old = m.state.placements[piece]
    if piece and tag and (tag in old.tags) != gains:
        m.spend(len(old.tags), span)
        m.state.placements[piece] = old._replace(tags=old.tags ^ {tag})
        m.recorder.altered(piece, old.component.name, **{"gains" if gains else "loses": tag})


def turn(m: Machine, piece: Piece | None, face_down: bool, span: Span | None) -> None:
    """In a row or tableau it is the place that turns. Face up, all see it whatever its zone."""
    s = m.state
    if piece is None or s.placements[piece].zone == BOX:
        return
    if (layout := s.layout_of(piece)) and layout.has_faces:
        m.spend(layout.effort(), span)
        layout.turn(piece, face_down)
    elif face_down != (piece in s.face_down):
        m.spend(len(s.face_down), span)
        s.face_down ^= {piece}
    if face_down:
        forget(m, [piece])
        m.recorder.hidden(piece)
    elif s.zone_of(piece).declared.seen_by != "all":
        show_to(m, piece, s.players, span)


def show_to(m: Machine, piece: Piece | None, players: Iterable[Player], span: Span | None) -> None:
    s = m.state
    if piece and (new := frozenset([p for p in players if p and not s.sees(p, piece)])):
        m.spend(EFFECT + len(s.shown), span)
        s.shown = {**s.shown, piece: new.union(s.shown.get(piece, ()))}
        m.recorder.shown(piece, new)


def forget(m: Machine, pieces: Iterable[Piece]) -> None:
    """Whoever was shown one of these can no longer tell it."""
    if (s := m.state).shown:
        m.spend(len(s.shown), None)
        lost = set(pieces)
        s.shown = {piece: players for piece, players in s.shown.items() if piece not in lost}


def set_counter(m: Machine, piece: Piece | None, name: str, value: Any, span: Span | None) -> None:
    if piece and value != (before := m.state.counter(piece, name)):
        is_number = type(value) is int
        m.state.counters[piece, name] = within(limits.NUMBER, value, span) if is_number else value
        m.recorder.counter_changed(span, piece, name, before)


def end(m: Machine, span: Span | None, winners: Iterable[Player], ending: str = "") -> NoReturn:
    m.state.winners, m.state.ending = tuple(sorted(set(filter(None, winners)))), ending
    m.recorder.ended(span)
    raise GameOver


def takes_effect(m: Machine, rule: r.Trigger | r.Adjust, env: Env) -> bool:
    """Whether its condition holds and it is not used up. If so, a `once per` rule now is."""
    if m.is_silent(env[SELF], rule.span):
        return False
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
