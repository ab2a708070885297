"""Sets a position up by hand, as a scenario's `given` does. No rule fires."""

from collections.abc import Sequence

from ..dsl.diagnostics import Diagnostic, suggestion
from ..dsl.format.unparse import quoted
from ..dsl.ir import nodes as c
from .errors import Fault, SetupError
from .evaluate import mutations, tracks
from .evaluate.effects import CURRENT
from .evaluate.machine import Machine, clamped
from .evaluate.pieces import spare_turned_into
from .model.catalog import Zone
from .model.pieces import BOX, Piece, Place


def assign(m: Machine, node: c.Effect) -> None:
    if not isinstance(node, c.Assign):
        raise SetupError(Diagnostic("bad-setting", "this does not set a track", node.span))
    s, target = m.state, node.target
    env = {c.SELF: None, c.OWNER: s.players[0]}
    if isinstance(target, c.Counter):
        piece = m.evaluate(target.piece, env)
        value = m.evaluate(node.value, {**env, CURRENT: s.counter(piece, target.name)})
        mutations.set_counter(m, piece, target.name, value, None)
        return
    track, player = m.rules.tracks[target.name], m.evaluate(target.player or node.actor, env)
    if player not in s.players:
        raise SetupError(Diagnostic("bad-setting", f"{player} is not in this game"))
    current = s.tracks[track.name, tracks.holder_of(track, player)]
    value = m.evaluate(node.value, {**env, CURRENT: current})
    if (limit := clamped(value, track)) != value:
        bound = f"{'below' if value < limit else 'above'} {limit}"
        raise SetupError(Diagnostic("bad-setting", f"{track.name} cannot go {bound}"))
    tracks.put(m, track, player, value, None)


def put(m: Machine, names: Sequence[str], zone: Zone, place: Place | None) -> None:
    """Fills consecutive places; in a hex zone, down the column."""
    for further, name in enumerate(names):
        if isinstance(place, tuple):
            _put(m, name, zone, (place[0], place[1] + further, *place[2:]))
        else:
            _put(m, name, zone, None if place is None else place + further)


def _put(m: Machine, name: str, zone: Zone, place: Place | None) -> None:
    s, piece = m.state, _source(m, name, zone)
    if piece in s.carried:
        mutations.move(m, piece, BOX, None, None)
    layout = s.layouts.get(zone.number)
    other = layout.at(place) if layout and place is not None else None
    if other is piece:
        pass
    elif layout and other and s.zone_of(piece) is zone and isinstance(place, int):
        swapped = {piece: other, other: piece}
        layout.reorder([swapped.get(each, each) for each in layout.pieces()])
    else:
        _swap(m, piece, other, zone, place)
    s.put = {**s.put, piece: zone.number}


def _swap(m: Machine, piece: Piece, other: Piece | None, zone: Zone, place: Place | None) -> None:
    s = m.state
    origin, from_place, deals = s.zone_of(piece), s.place_of(piece), s.deals
    if other:
        mutations.move(m, other, BOX, None, None)
        s.put = {each: where for each, where in s.put.items() if each is not other}
    mutations.move(m, piece, zone.number, place, None)
    holds = origin.declared.holds
    if other and origin.number != BOX and (not holds or other.component.kind in holds):
        mutations.move(m, other, origin.number, from_place, None)
    s.deals = deals


def _source(m: Machine, name: str, zone: Zone) -> Piece:
    """A copy from the box, else from the bottom of a deck, else from the table."""
    s, holds = m.state, zone.declared.holds
    component = s.catalog.component(name, holds)
    if component is None:
        known = [each.name for each in m.rules.components if not holds or each.kind in holds]
        message = f"{zone.label} holds nothing called {quoted(name)}. "
        raise Fault("unknown-name", (message + (suggestion(name, known, "") or "")).strip())
    copies = s.catalog.copies[component]
    if not copies:
        return spare_turned_into(m, component, None)

    def preference(piece: Piece) -> tuple[bool, bool, bool, int]:
        lies_in, place = s.zone_of(piece), s.place_of(piece)
        is_deck, depth = lies_in.declared.seen_by == "nobody", place if type(place) is int else 0
        return lies_in.number != BOX, not is_deck, bool(lies_in.owner), -depth

    free = [x for x in copies if s.placements[x].component is component and not s.was_put(x)]
    if not free:
        message = f"every copy of {quoted(name)} is already in use: it has {len(copies)}"
        raise Fault("too-few-pieces", message)
    return min(free, key=preference)
