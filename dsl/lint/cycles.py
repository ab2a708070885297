"""Triggers that set each other off, round and round.

A rule is a link from what it hears to what it does. A rule that has `once`, or a condition that
may stop it, is no link: its writer has thought of the matter. A test of `cause` is worked out for
each rule that may be the cause, since it stops some and lets others through.
"""

from collections.abc import Callable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Literal, NamedTuple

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
    # The rule that moves the track. A step is no cause, and a listener may not care what is.
    cause: r.Trigger | Literal["step", "any"] = "any"


class _Link(NamedTuple):
    rule: r.Trigger
    heard: Event
    caused: Event
    # The parts of its condition that may fail.
    tests: list[c.Expression]


# None leads from an event with its cause to the same event with any.
_Graph = dict[Event, dict[Event, r.Trigger | None]]


def trigger_cycles(flow: PieceFlow, concerns: Callable[[Source], bool]) -> Iterator[Diagnostic]:
    holders: dict[r.Rule, list[r.Component]] = {}
    for component in flow.rules.components:
        flow.spend(len(component.rules))
        for rule in component.rules:
            holders.setdefault(rule, []).append(component)

    def blame(rule: r.Trigger) -> tuple[int, ...]:
        """A component's rule is likelier at fault than the game's, and a later than an earlier."""
        return concerns(rule.span.source), rule in holders, rule.span.start

    graph, reported = _graph(flow, holders), set[r.Trigger]()
    for _ in range(_MOST_CIRCLES):
        flow.spend(sum(map(len, graph.values())))
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            circle: list[Event] = error.args[1][::-1]
        else:
            return
        steps = [(rule, a, b) for a, b in pairwise(circle) if (rule := graph[a][b])]
        rule, heard, caused = max(steps, key=lambda step: blame(step[0]))
        del graph[heard][caused]
        if concerns(rule.span.source) and rule not in reported:
            reported.add(rule)
            others = list(dict.fromkeys(other for other, _, _ in steps if other is not rule))
            is_one_piece = sum(each.copies for each in holders.get(rule, ())) == 1
            yield _warning(rule, others, is_one_piece and caused.cause is rule)


def _graph(flow: PieceFlow, holders: Mapping[r.Rule, list[r.Component]]) -> _Graph:
    triggers = (rule for rule in flow.all_rules if isinstance(rule, r.Trigger) and not rule.once)
    links = [link for rule in triggers for link in _Tracer(flow, rule, rule not in holders).links()]
    graph: _Graph = {}
    with_causes: dict[Event, list[Event]] = {}
    for event in dict.fromkeys(link.caused for link in links if link.caused.cause != "any"):
        graph[event] = {event._replace(cause="any"): None}
        with_causes.setdefault(event._replace(cause="any"), []).append(event)

    def passes(link: _Link, cause: r.Trigger | str) -> bool:
        own = holders.get(link.rule, [])
        pieces = [] if isinstance(cause, str) else holders.get(cause, [])
        flow.spend((2 + len(pieces)) * c.size(*link.tests))
        is_self = pieces == own and sum(each.copies for each in own) <= 1
        return any(
            all(_Cause(link.rule.parameters[2], piece, is_self).holds(t) for t in link.tests)
            for piece in pieces or [None]
        )

    for link in links:
        let_through = (e for e in with_causes.get(link.heard, ()) if passes(link, e.cause))
        for heard in let_through if link.tests else [link.heard]:
            graph.setdefault(heard, {}).setdefault(link.caused, link.rule)
    return graph


def _warning(rule: r.Trigger, others: list[r.Trigger], is_its_own_cause: bool) -> Diagnostic:
    message = "this rule and others set each other off" if others else "this rule sets itself off"
    through = [f"through `on {other.event}` at {other.span}" for other in others]
    advice = f"stop it with `once per STEP`, as in `on {rule.event} once per {r.MAIN_STEP}`"
    if is_its_own_cause and not others:
        advice += ", or with `if cause != self`"
    return Diagnostic("feeding-triggers", message, rule.span, "\n".join([*through, advice]))


class _Cause(NamedTuple):
    """What a listener's `variable` holds: a piece of a component, or none."""

    variable: c.Variable
    component: r.Component | None
    is_self: bool

    def holds(self, test: c.Expression) -> bool | None:
        """None if that depends on more than the cause."""
        match test:
            case c.Builtin(name="not", arguments=[inner]):
                return None if (held := self.holds(inner)) is None else not held
            case c.Builtin(name="==" | "!=", arguments=[a, b]):
                same = self._is(b, a) if self._is(a, b) is None else self._is(a, b)
                return None if same is None else same == (test.name == "==")
            case c.Tagged() if c.is_variable(test.piece, self.variable):
                return bool(self.component and self.component.tags & test.tags)
            case _:
                return None

    def _is(self, a: c.Expression, b: c.Expression) -> bool | None:
        match a, b:
            case c.Local(variable=self.variable), c.Local(variable=c.SELF):
                return self.is_self
            case c.Local(variable=self.variable), c.Constant(value=None):
                return self.component is None
            case c.Builtin(name=".name", arguments=[c.Local(variable=self.variable)]), c.Constant():
                return self.component is not None and self.component.name == b.value
            case _:
                return None


class _Tracer:
    def __init__(self, flow: PieceFlow, rule: r.Trigger, is_the_games: bool) -> None:
        self.flow = flow
        self.rule = rule
        self.is_the_games = is_the_games
        self.heard = Event(rule.event)
        self.steps_seen: set[str] = set()

    def links(self) -> Iterator[_Link]:
        rule, flow = self.rule, self.flow
        track = flow.rules.tracks.get(rule.event)
        for change in (POSITIVE, NEGATIVE, ANY_NUMBER) if track else (POSITIVE,):
            self.heard, self.steps_seen = Event(rule.event, change), set()
            flow.ranges.supposed = {rule.parameters[1]: change} if track else {}
            tests = [t for t in c.conjuncts(rule.condition) if flow.conditions.may_be(t, False)]
            is_link = all(track and rule.parameters[2] in c.variables(test) for test in tests)
            caused = list(self._caused(rule.effects)) if is_link else []
            flow.ranges.supposed = {}
            hears_all = not rule.bare or self.is_the_games or (track is not None and track.shared)
            for event in caused:
                yield _Link(rule, self.heard, event, tests)
                if hears_all:
                    # What the game does for another player is still not this one's own.
                    theirs = event._replace(own=False) if self.is_the_games else event
                    yield _Link(rule, self.heard._replace(own=False), theirs, tests)

    def _caused(self, effects: c.Effects) -> Iterator[Event]:
        for effect in effects:
            self.flow.spend()
            match effect:
                case c.Change(target=c.Track() as track):
                    amount = self.flow.ranges.of(effect.amount)
                    ways = [way for way in (POSITIVE, NEGATIVE) if not (amount & way).empty]
                    if ways:
                        change = ANY_NUMBER if ways[1:] else ways[0]
                        yield Event(track.name, change, self._is_own(track.player), self.rule)
                case c.Emit():
                    subject = next(iter(effect.arguments), None)
                    yield Event(effect.event, own=self._is_own(subject))
                case c.Do(name="repeat", arguments=[c.Local(variable=c.SELF), _]):
                    events = self.flow.rules.events.values()
                    yield from (Event(event.name) for event in events if event.arrival)
                case c.RunStep(step=step) if step not in self.steps_seen:
                    self.steps_seen.add(step)
                    for event in self._caused(self.flow.rules.steps[step].effects):
                        yield event if event.cause == "any" else event._replace(cause="step")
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
