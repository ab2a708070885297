"""Changes to tracks: first the modifiers, then the limits, then the rules that hear of it."""

from typing import Any

from ...dsl import limits
from ...dsl.ir import rules as r
from ...dsl.ir.types import NOBODY, Player
from ...dsl.source import Span
from ..model.pieces import Piece
from ..model.trace import Entry
from . import events
from .machine import Machine, clamped, within
from .modifiers import Applied, adjusted


def change(
    m: Machine, track: r.Track, player: Player, amount: int, cause: Piece | None, span: Span
) -> None:
    """`player` is whom it concerns, even if the track is shared."""
    if amount and player:
        _shift(m, track, player, *adjusted(m, track, (), player, amount, cause), cause, span)


def undo(
    m: Machine, track: r.Track, player: Player, amount: int, cause: Piece | None, span: Span
) -> None:
    """The opposite of what that change would come to. It uses no modifier up."""
    if amount and player:
        amount, applied = adjusted(m, track, (), player, amount, cause, lasting_only=True)
        _shift(m, track, player, -amount, applied, cause, span)


def _shift(
    m: Machine,
    track: r.Track,
    player: Player,
    amount: int,
    applied: list[Applied],
    cause: Piece | None,
    span: Span,
) -> None:
    holder = holder_of(track, player)
    before = m.state.tracks[track.name, holder]
    # Clamp once per effect, not once per match: +3 then -1 at the limit differs from +2.
    after = m.state.tracks[track.name, holder] = _allowed(track, before + amount, span)
    entry = m.recorder.track_changed(
        span, track, holder, before, amount, [x.cause for x in applied]
    )
    for rule, env, _ in applied:
        if rule.effects:
            events.follow_up(m, rule, env, entry)
    shortfall = max(0, after - (before + amount))
    if after != before or shortfall:
        details = (player, after - before, cause, before, shortfall)
        events.tell_of_track(m, track, details, after != before, entry)


def assign(
    m: Machine, track: r.Track, player: Player, value: Any, cause: Piece | None, span: Span
) -> None:
    key = track.name, holder_of(track, player)
    before = m.state.tracks[key]
    entry = put(m, track, player, value, span)
    if (after := m.state.tracks[key]) != before:
        amount = after - before if type(after) is int else 0
        events.tell_of_track(m, track, (player, amount, cause, before, 0), True, entry)


def put(m: Machine, track: r.Track, player: Player, value: Any, span: Span | None) -> Entry | None:
    """Sets a track without telling any rule."""
    holder = holder_of(track, player)
    before = m.state.tracks[track.name, holder]
    if not player or (value := _allowed(track, value, span)) == before:
        return None
    m.state.tracks[track.name, holder] = value
    return m.recorder.track_changed(span, track, holder, before)


def holder_of(track: r.Track, player: Player) -> Player:
    return NOBODY if track.shared else player


def _allowed(track: r.Track, value: Any, span: Span | None) -> Any:
    return within(limits.NUMBER, clamped(value, track), span) if type(value) is int else value
