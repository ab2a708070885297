"""`on before` and `on after`. Each hook that a rule hears becomes an event, told where it belongs.

So a step or an event that nobody hooks stays exactly as it was written.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import evolve

from ..ir import nodes as c
from ..ir import rules as r
from ..ir import types as t
from ..ir.nodes import OWNER, Variable
from ..source import Span
from .coerce import local
from .symbols import Symbols

PLAYER = Variable("player", t.PLAYER)


def around_step(step: r.Step, vocabulary: Symbols) -> r.Step:
    """Its hooks tell of the player whom it runs for, and then of its arguments."""
    owner, *given = (local(step.span, variable) for variable in (OWNER, *step.parameters))
    told = c.Emit(step.span, step.name, owner, (owner, *given))
    return evolve(step, effects=tuple(_around(step.effects, told, vocabulary)))


def around_event(emit: c.Emit, vocabulary: Symbols) -> Iterator[c.Effect]:
    """A name that is both a step's and an event's means the step."""
    if emit.event in vocabulary.steps or not any(_hooks_of(emit.event, vocabulary)):
        yield emit
        return
    details: list[c.Expression] = []
    for parameter, given in zip(vocabulary.events[emit.event], emit.arguments, strict=True):
        yield c.Let(given.span, variable := evolve(parameter, type=given.type), given)
        details.append(local(given.span, variable))
    emit = evolve(emit, arguments=tuple(details))
    yield from _around([emit], emit, vocabulary)


def _hooks_of(name: str, vocabulary: Symbols) -> list[str | None]:
    hooks = (f"before {name}", f"after {name}")
    return [hook if hook in vocabulary.hooks else None for hook in hooks]


def _around(body: Sequence[c.Effect], told: c.Emit, vocabulary: Symbols) -> Iterator[c.Effect]:
    before, after = _hooks_of(told.event, vocabulary)
    if before:
        yield from (evolve(told, event=before), c.Wait(told.span))
    yield from body
    if after:
        yield from (c.Wait(told.span), evolve(told, event=after))


def events_of(
    hooks: Mapping[str, Span], steps: Mapping[str, r.Step], events: Mapping[str, r.Event]
) -> Iterator[r.Event]:
    for hook, span in hooks.items():
        name = hook.partition(" ")[2]
        if name in steps:
            yield r.Event(span, hook, (evolve(PLAYER), *steps[name].parameters), (), False)
        elif name in events:
            yield evolve(events[name], span=span, name=hook, arrival=False)


def run_for_nobody(steps: Mapping[str, r.Step]) -> set[str]:
    """The steps that the course of play comes to without ever naming a player."""
    unnamed: dict[str, list[str]] = {name: [] for name in steps}
    named: dict[str, list[str]] = {name: [] for name in steps}
    for name, step in steps.items():
        for node in c.walk(*step.effects):
            if isinstance(node, c.RunStep):
                (unnamed if c.is_variable(node.player, OWNER) else named)[name].append(node.step)

    def reached(starts: Iterable[str], *calls: Mapping[str, list[str]]) -> set[str]:
        found, waiting = set[str](), list(starts)
        while waiting:
            if (name := waiting.pop()) in steps and name not in found:
                found.add(name)
                waiting += (callee for table in calls for callee in table[name])
        return found

    shared = reached([r.MAIN_STEP], unnamed)
    return shared - reached((x for name in shared for x in named[name]), unnamed, named)
