"""Who hears an event, in what order, and what each rule then does.

The listeners and their order are settled when the event is told. Whether one acts is tested when
its turn comes, so it sees what those before it have done.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from ...dsl import limits
from ...dsl.ir import nodes as c
from ...dsl.ir import rules as r
from ...dsl.ir.nodes import OWNER, SELF
from ...dsl.ir.types import Player, blank
from ...dsl.source import Span
from ..errors import Fault
from ..model.frames import Block, Call, Env
from ..model.pieces import Piece
from ..model.state import InForce, Listener
from ..model.trace import Entry
from ..notation import show
from . import effects
from .machine import EFFECT, Machine
from .mutations import subject_of, takes_effect


def emit(m: Machine, event: r.Event, actor: Player, details: Sequence[Any]) -> None:
    """The game's rules go first, then the subject's own, then the others in the event's order."""
    s, about = m.state, subject_of(m.rules, event.name)
    subject: Piece | None = details[0] if about == "piece" else None
    if about == "piece" and subject is None:
        return
    player: Player = details[0] if about == "player" else s.placements[subject].owner or actor
    if event.arrival:
        s.arrived_by[subject] = event.name
    entry = m.recorder.emitted(event, player, details)
    listeners = _listeners(m, event.name, player)
    games = [each for each in listeners if each.piece is None]
    others = [each for each in listeners if each.piece not in (None, subject)]
    ranks = _ranks(m, event, subject, player) if others else {}
    others.sort(key=lambda x: (ranks.get(x.piece, len(event.order)), _seat(m, x, player)))
    _tell(m, [*games, *_own_rules(m, subject, event), *others], player, details, entry)


def tell_of_track(
    m: Machine, track: r.Track, details: Sequence[Any], has_moved: bool, entry: Entry | None
) -> None:
    """A change that a limit stopped altogether is news only to rules that ask for `shortfall`."""
    if track.name in m.state.listeners:
        player: Player = details[0]
        listeners = [x for x in _listeners(m, track.name, player) if has_moved or _asks(m, x.rule)]
        listeners.sort(key=lambda each: (each.piece is not None, _seat(m, each, player)))
        _tell(m, listeners, player, details, entry)


def repeat(m: Machine, piece: Piece | None, actor: Player) -> None:
    """Runs again what the piece did as it came into play. No other piece hears of it."""
    if event := _arrival_of(m, piece):
        entry = m.recorder.happened("repeat", [piece])
        _tell(m, _own_rules(m, piece, event), actor, _about(piece, event), entry)


def take_back(m: Machine, piece: Piece | None, track: str) -> None:
    """Runs backwards what a piece in play gave as it came, and what others have given for it.

    Every `per` has paid for it, but an `on` rule only if it was there first.
    """
    s, now = m.state, m.state.placements[piece]
    if not (now.arrival and (event := _arrival_of(m, piece))):
        return
    player = now.owner or s.players[0]
    others = [
        each
        for each in _listeners(m, event.name, player)
        if each.piece is not piece and (isinstance(each.rule, r.Per) or each.arrival < now.arrival)
    ]
    givers = [*_own_rules(m, piece, event), *others]
    lasting = [each for each in givers if isinstance(each.rule, r.Per) or not each.rule.once]
    entry = m.recorder.happened("take_back", [piece])
    _tell(m, lasting, player, _about(piece, event), entry, undoes=track)


def _about(piece: Piece | None, event: r.Event) -> list[Any]:
    return [piece, *(blank(parameter.type) for parameter in event.parameters[1:])]


def follow_up(m: Machine, rule: r.Adjust, env: Env, because: Entry | None) -> None:
    """A modifier's own effects run as a rule that has heard of the change does."""
    trigger = r.Trigger(rule.span, rule.target, False, rule.parameters, None, None, rule.effects)
    details = [env[parameter] for parameter in rule.parameters]
    _tell(m, [InForce(trigger, env[SELF], env[OWNER], 0)], env[OWNER], details, because)


def run_field(m: Machine, piece: Piece | None, name: str, player: Player) -> None:
    """A field that holds effects runs as a rule does, for whatever set off the one that ran it."""
    held = m.state.placements[piece].component.fields.get(name)
    if isinstance(held, tuple) and held:
        cause = m.recorder.cause
        rule = r.Trigger(held[0].span, name, True, (), None, None, held)
        _tell(m, [InForce(rule, piece, player, 0)], player, (), cause and cause.because)


def _listeners(m: Machine, name: str, player: Player) -> list[Listener]:
    """A bare rule about a player hears only of its owner."""
    in_force = m.state.listeners.get(name, ())
    m.spend(len(in_force), None)
    if subject_of(m.rules, name) != "player":
        return list(in_force)
    return [x for x in in_force if not (_is_bare(x.rule) and x.owner and x.owner != player)]


def _is_bare(rule: r.Trigger | r.Per) -> bool:
    return isinstance(rule, r.Trigger) and rule.bare


def _asks(m: Machine, rule: r.Trigger | r.Per) -> bool:
    parts = list(c.walk(*r.parts_of(rule)))
    m.spend(EFFECT * len(parts), rule.span)
    shortfall = rule.parameters[-1] if isinstance(rule, r.Trigger) else None
    return any(isinstance(part, c.Local) and part.variable is shortfall for part in parts)


def _own_rules(m: Machine, subject: Piece | None, event: r.Event) -> list[Listener]:
    """What a piece does about itself, in play or not: its `on` rules, then its `per` counts."""
    placement = m.state.placements[subject]
    rules = placement.component.rules
    m.spend(len(rules), event.span)
    triggers = [x for x in rules if isinstance(x, r.Trigger) and x.event == event.name]
    counts = [x for x in rules if isinstance(x, r.Per) and event.arrival]
    return [InForce(rule, subject, placement.owner, 0) for rule in (*triggers, *counts)]


def _ranks(
    m: Machine, event: r.Event, subject: Piece | None, player: Player
) -> dict[Piece | None, int]:
    """For each piece, the first part of the event's `order` that holds it."""
    ranks: dict[Piece | None, int] = {}
    for rank, selection in enumerate(event.order):
        ranks = dict.fromkeys(m.evaluate(selection, {SELF: subject, OWNER: player}), rank) | ranks
    return ranks


def _seat(m: Machine, listener: Listener, player: Player) -> int:
    """Ties go by seat from the player concerned. Sorting is stable, so then the oldest."""
    return ((listener.owner or player) - player) % len(m.state.players)


def _arrival_of(m: Machine, piece: Piece | None) -> r.Event | None:
    """The event that told of the piece. If none has, the likeliest to."""
    if piece in m.state.arrived_by:
        return m.rules.events[m.state.arrived_by[piece]]
    component = m.state.placements[piece].component
    m.spend(len(component.rules) + len(m.rules.events), None)
    return likeliest_arrival(m.rules, component)


def likeliest_arrival(rules: r.Rules, component: r.Component) -> r.Event | None:
    heard = {rule.event for rule in component.rules if isinstance(rule, r.Trigger)}

    def likelihood(event: r.Event) -> tuple[bool, bool]:
        kinds = event.parameters[0].type.options
        return not kinds or component.kind in kinds, event.name in heard

    return max((x for x in rules.events.values() if x.arrival), key=likelihood, default=None)


def _tell(
    m: Machine,
    listeners: Iterable[Listener],
    player: Player,
    details: Sequence[Any],
    because: Entry | None,
    undoes: str | None = None,
) -> None:
    m.cascade += 1
    for rule, piece, owner, arrival in listeners:
        if m.cascade > limits.CASCADE:
            raise Fault("endless", "these rules keep setting each other off")
        m.spend(EFFECT, rule.span)
        # An earlier listener may have taken this one out of play.
        if arrival and m.state.placements[piece].arrival != arrival:
            continue
        env: Env = {SELF: piece, OWNER: owner or player}
        try:
            if isinstance(rule, r.Trigger):
                env.update(zip(rule.parameters, details, strict=True))
                if takes_effect(m, rule, env):
                    _act(m, rule.span, f"on {rule.event}", rule.effects, env, because, undoes)
            elif not m.is_silent(piece, rule.span):
                _pay(m, rule, env, details[0], because, undoes)
        except Fault as fault:
            fault.chain.append((show(m.state, piece) if piece else "the game", rule.span))
            raise
    m.cascade -= 1


def _pay(
    m: Machine, rule: r.Per, env: Env, newcomer: Piece, because: Entry | None, undoes: str | None
) -> None:
    """For all the matches if the newcomer is the rule's own piece; else for it, if it is one."""
    matches = m.evaluate(rule.selection, env)
    if newcomer is not env[SELF]:
        m.spend(len(matches), rule.span)
        matches = (newcomer,) if newcomer in matches else ()
    if len(matches) > 1 and m.program.is_paid_at_once[rule]:
        _act(m, rule.span, "per", rule.effects, env, because, undoes, len(matches))
    else:
        for match in matches:
            _act(m, rule.span, "per", rule.effects, {**env, rule.match: match}, because, undoes)


def _act(
    m: Machine,
    rule: Span,
    title: str,
    body: c.Effects,
    env: Env,
    because: Entry | None,
    undoes: str | None,
    times: int = 1,
) -> None:
    cause = m.recorder.acting(rule, title, env[SELF], env[OWNER], because)
    effects.run_inside(m, Block(body, 0, env, Call(rule, title, cause, times=times, undoes=undoes)))
