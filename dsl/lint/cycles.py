"""Triggers that set each other off, round and round.

A rule is a link from what it hears to what it does. A rule that has `once`, or a condition that
may stop it, is no link: its writer has thought of the matter.
"""

from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from ..diagnostics import Diagnostic
from ..ir import nodes as c
from ..ir import rules as r
from ..source import Source
from .piece_flow import PieceFlow
from .ranges import ANY_NUMBER, NEGATIVE, POSITIVE, Range

_MOST_CIRCLES = 20


class Event(NamedTuple):
    """An event, or a track that rises, falls, or may do either."""

    name: str
    change: Range = POSITIVE
    # Whether it concerns the piece or the player whose rule it is, as a bare `on` requires.
    own: bool = True


def trigger_cycles(flow: PieceFlow, concerns: Callable[[Source], bool]) -> Iterator[Diagnostic]:
    links: dict[Event, dict[Event, r.Trigger]] = {}
    triggers = [rule for rule in flow.all_rules if isinstance(rule, r.Trigger) and not rule.once]
    for rule in triggers:
        for heard, caused in _Tracer(flow, rule).links():
            links.setdefault(heard, {}).setdefault(caused, rule)
    reported: set[r.Trigger] = set()
    for _ in range(_MOST_CIRCLES):
        try:
            TopologicalSorter(links).prepare()
        except CycleError as error:
            circle: list[Event] = error.args[1][::-1]
        else:
            return
        steps = [(links[heard][caused], heard, caused) for heard, caused in pairwise(circle)]
        rules = list(dict.fromkeys(rule for rule, _, _ in steps))
        rule, heard, caused = max(steps, key=lambda step: _blame(step[0], flow, concerns))
        del links[heard][caused]
        if concerns(rule.span.source) and rule not in reported:
            reported.add(rule)
            yield _warning(rule, [other for other in rules if other is not rule])


def _blame(rule: r.Trigger, flow: PieceFlow, concerns: Callable[[Source], bool]) -> tuple[int, ...]:
    """A component's rule is likelier at fault than the game's, and a later than an earlier."""
    return concerns(rule.span.source), rule not in flow.rules.rules, rule.span.start


def _warning(rule: r.Trigger, others: list[r.Trigger]) -> Diagnostic:
    message = "this rule and others set each other off" if others else "this rule sets itself off"
    through = [f"through `on {other.event}` at {other.span}" for other in others]
    help = "\n".join([*through, "stop it with `once per STEP`, or with `if cause != self`"])
    return Diagnostic("feeding-triggers", message, rule.span, help)


class _Tracer:
    def __init__(self, flow: PieceFlow, rule: r.Trigger) -> None:
        self.flow = flow
        self.rule = rule
        self.is_the_games = rule in flow.rules.rules
        self.heard = Event(rule.event)
        self.steps_seen: set[str] = set()

    def links(self) -> Iterator[tuple[Event, Event]]:
        rule, flow = self.rule, self.flow
        track = flow.rules.tracks.get(rule.event)
        for change in (POSITIVE, NEGATIVE, ANY_NUMBER) if track else (POSITIVE,):
            self.heard, self.steps_seen = Event(rule.event, change), set()
            flow.ranges.supposed = {rule.parameters[1]: change} if track else {}
            is_sure = rule.condition is None or not flow.conditions.may_be(rule.condition, False)
            caused = list(self._caused(rule.effects)) if is_sure else []
            flow.ranges.supposed = {}
            hears_all = not rule.bare or self.is_the_games or (track is not None and track.shared)
            for event in caused:
                yield self.heard, event
                if hears_all:
                    # What the game does for another player is still not this one's own.
                    theirs = event._replace(own=False) if self.is_the_games else event
                    yield self.heard._replace(own=False), theirs

    def _caused(self, effects: c.Effects) -> Iterator[Event]:
        for effect in effects:
            self.flow.spend()
            match effect:
                case c.Change(target=c.Track() as track):
                    amount = self.flow.ranges.of(effect.amount)
                    ways = [way for way in (POSITIVE, NEGATIVE) if not (amount & way).empty]
                    if ways:
                        change = ANY_NUMBER if ways[1:] else ways[0]
                        yield Event(track.name, change, self._is_own(track.player))
                case c.Emit():
                    subject = next(iter(effect.arguments), None)
                    yield Event(effect.event, own=self._is_own(subject))
                case c.Do(name="repeat", arguments=[c.Local(variable=c.SELF), _]):
                    events = self.flow.rules.events.values()
                    yield from (Event(event.name) for event in events if event.arrival)
                case c.RunStep(step=step) if step not in self.steps_seen:
                    self.steps_seen.add(step)
                    yield from self._caused(self.flow.rules.steps[step].effects)
                case c.If():
                    yield from self._either(effect)
                case c.For():
                    yield from self._caused(effect.effects)
                case _:
                    pass

    def _either(self, effect: c.If) -> Iterator[Event]:
        may_be = self.flow.conditions.may_be
        # A game marks thresholds with such conditions, and a runaway rise passes them all.
        passes = self.is_the_games and self.heard.change == POSITIVE and may_be(effect.condition)
        if passes or not may_be(effect.condition, False):
            yield from self._caused(effect.then)
        elif not may_be(effect.condition):
            yield from self._caused(effect.otherwise)

    def _is_own(self, subject: c.Expression | None) -> bool:
        if subject is None or subject.type.base not in ("piece", "player"):
            return True
        return isinstance(subject, c.Local) and subject.variable in (c.SELF, c.OWNER)
