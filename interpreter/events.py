"""Who hears an event, in what order, and which modifiers bear on an amount."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from attrs import define

from ..dsl import limits
from ..dsl.ir.types import NOBODY, Player
from .errors import Fault, too_long
from .model import trace
from .model.pieces import Piece
from .model.state import Listener, State

if TYPE_CHECKING:
    from .abilities import Modifier, Reaction
    from .compiler import Formula


def on(event: str) -> str:
    return f"on {event}"


def adjust(target: str) -> str:
    return f"adjust {target}"


def menu(step: str) -> str:
    return f"actions in {step}"


@define(eq=False)
class Signal:
    """A declared event, ready to be told."""

    name: str
    key: str
    # "piece", "player" or anything else
    subject: str
    # Each says whether a piece, its one argument, is in that part of the event's order.
    order: tuple[Formula, ...]


def enrol(
    s: State, piece: Piece | None, owner: Player, arrival: int, rules: Iterable[tuple[str, Any]]
) -> None:
    for key, rule in rules:
        others = s.listeners.get(key, ())
        listeners = (*others, (piece, owner, arrival, rule))
        if others and _precedence(others[-1]) > (rule.phase, arrival):
            listeners = tuple(sorted(listeners, key=_precedence))
        s.listeners[key] = listeners


def _precedence(listener: Listener) -> tuple[int, int]:
    _, _, arrival, rule = listener
    return rule.phase, arrival


def dismiss(s: State, piece: Piece, rules: Iterable[tuple[str, Any]]) -> None:
    for key, _ in rules:
        if left := tuple([each for each in s.listeners.get(key, ()) if each[0] is not piece]):
            s.listeners[key] = left
        else:
            s.listeners.pop(key, None)


def emit(s: State, signal: Signal, actor: Player, details: Sequence[Any]) -> None:
    """The game's rules go first, then the subject's own, then the others in the event's order."""
    subject: Piece | None = details[0] if signal.subject == "piece" else None
    if subject is None and signal.subject == "piece":
        return
    spot = s.spots[subject]
    player: Player = details[0] if signal.subject == "player" else spot.owner or actor
    entry = None
    if s.log:
        entry = s.log.add(trace.Happened(s.log.current, signal.name, tuple(map(s.show, details))))
    first: list[Listener] = []
    others: list[Listener] = []
    tags, near = spot.tags, s.boards[spot.area].neighbours(subject) if subject else ()
    for listener in s.listeners.get(signal.key, ()):
        piece, owner, _, rule = listener
        if (rule.counts_neighbours and piece not in near) or (
            rule.tags and rule.tags.isdisjoint(tags)
        ):
            continue
        if (piece and piece is subject) or (rule.for_owner and owner and owner != player):
            continue
        if rule.counts is None or rule.counts(s, piece, owner or player, subject):
            (others if piece else first).append(listener)
    if subject is not None:
        for rule in spot.face.own_rules.get(signal.key, ()):
            first.append((subject, spot.owner, 0, rule))
    if len(others) > 1:
        others.sort(key=lambda listener: _turn(s, signal.order, subject, player, listener))
    if first or others:
        _tell(s, first + others, player, details, entry)


def tell_of_track(
    s: State, key: str, details: Sequence[Any], unmoved: bool, entry: trace.Entry | None
) -> None:
    """A change that a limit stopped altogether is news only to rules that ask for `shortfall`."""
    player: Player = details[0]
    listeners: list[Listener] = []
    for listener in s.listeners[key]:
        _, owner, _, rule = listener
        is_anothers = owner and rule.for_owner and owner != player
        if not is_anothers and (not unmoved or rule.hears_shortfall):
            listeners.append(listener)
    if len(listeners) > 1:
        listeners.sort(key=lambda listener: _turn(s, (), None, player, listener))
    _tell(s, listeners, player, details, entry)


def repeat(s: State, piece: Piece | None, actor: Player) -> None:
    """Runs again what the piece did as it came into play. No other piece hears of it."""
    spot = s.spots[piece]
    for signal in s.program.arrivals[:1]:
        own = [(piece, spot.owner, 0, rule) for rule in spot.face.own_rules.get(signal.key, ())]
        entry = s.log and s.log.add(trace.Happened(s.log.current, "repeat", (s.show(piece),)))
        _tell(s, own, actor, (piece, *s.program.blank_details(signal.name)[1:]), entry)


def run_alone(s: State, reaction: Reaction, piece: Piece | None, player: Player) -> None:
    """Runs a field that holds effects, under the same limits as any rule."""
    because = s.log.current.because if s.log and s.log.current else None
    _tell(s, [(piece, player, 0, reaction)], player, (), because)


def _turn(
    s: State, order: Sequence[Formula], subject: Piece | None, player: Player, listener: Listener
) -> tuple[int, int]:
    """Ties go by seat from the player concerned. The sort is stable, so then the oldest first."""
    piece, owner, _, _ = listener
    if piece is None:
        return -1, 0
    rank = 0
    for includes in order:
        if includes(s, subject, player, piece):
            break
        rank += 1
    return rank, ((owner or player) - player) % len(s.players)


def _tell(
    s: State,
    listeners: Sequence[Listener],
    player: Player,
    details: Sequence[Any],
    entry: trace.Entry | None,
) -> None:
    s.depth += 1
    s.work_left -= len(listeners)
    if s.depth > limits.CASCADE or s.work_left < 0:
        raise Fault("endless", "these rules keep setting each other off")
    for piece, owner, arrival, listening in listeners:
        rule: Reaction = listening
        # An earlier listener may have taken this one out of play.
        if arrival and s.spots[piece].arrival != arrival:
            continue
        try:
            fire = rule.fire_on_record if s.log else rule.fire
            fire(s, [piece, owner or player, *details, *rule.padding, entry])
        except Fault as fault:
            fault.chain.append((s.show(piece) if piece else "the game", rule.span))
            raise
    s.depth -= 1


def modified(
    s: State,
    listeners: Sequence[Listener],
    arguments: Sequence[Any],
    amount: Any,
    cause: Piece | None,
    applied: list[trace.Cause] | None = None,
) -> Any:
    """`amount` after its modifiers. The last of `arguments` is the player it is worked out for."""
    player = arguments[-1]
    s.work_left -= 1
    for piece, owner, _, listening in listeners:
        rule: Modifier = listening
        if rule.for_owner and owner != NOBODY and owner != player:
            continue
        v = [piece, owner or player, *arguments, amount, cause, *rule.padding]
        try:
            if rule.condition is not None and not rule.condition(s, v):
                continue
            amount = rule.result(s, v)
        except RecursionError:
            message = "this modifier depends on what it modifies; `amount` is the value so far"
            raise Fault("endless", message, rule.span) from None
        if s.log:
            title = s.name_of(piece) if piece else rule.title
            noted = s.log.note(rule.span, title, piece is not None, owner or player, None)
            if applied is not None:
                applied.append(noted)
    if s.work_left < 0:
        raise too_long(listeners[0][-1].span)
    return amount
