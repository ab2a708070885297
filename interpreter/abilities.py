"""Compiles `on`, `per` and `adjust` rules into what `events` calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from attrs import define

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir import types as t
from ..dsl.source import Span
from . import events, routines
from .actions import Action
from .compiler import Compiler, Formula, compiled
from .inlining import membership, scaled, without_tags
from .model.state import Code, Locals, State

if TYPE_CHECKING:
    from .program import Program

_PHASES = {"+": 0, "-": 0, "*": 1, "=": 2}
_ON_LISTS = {"+": "joined", "-": "without"}


@define(eq=False)
class Reaction:
    span: Span
    # Each is given the piece, its owner, the event's details, padding, and the record's entry.
    fire: Code
    fire_on_record: Code
    padding: Locals
    # Hears only of its owner.
    for_owner: bool = False
    hears_shortfall: bool = False
    # For `per`: a newcomer is a match if it passes all of these that are given.
    counts: Formula | None = None
    counts_neighbours: bool = False
    tags: frozenset[str] | None = None
    phase: int = 0


@define(eq=False)
class Modifier:
    span: Span
    title: str
    for_owner: bool
    phase: int
    condition: Code | None
    result: Code
    padding: Locals


def listening(program: Program, rule: r.Rule, in_piece: bool) -> Iterator[tuple[str, Any]]:
    """What a rule listens for while it is in force, by key."""
    match rule:
        case r.Trigger() if not (in_piece and rule.bare and _is_about_a_piece(program, rule)):
            yield events.on(rule.event), trigger(program, rule, in_piece)
        case r.Per():
            reaction = _per_newcomer(program, rule)
            yield from ((signal.key, reaction) for signal in program.arrivals)
        case r.Adjust():
            modifier = _modifier(program, rule)
            numbers = [
                name for name, track in program.rules.tracks.items() if track.type == t.NUMBER
            ]
            targets = numbers if rule.target == r.ANY_TRACK else [rule.target]
            yield from ((events.adjust(target), modifier) for target in targets)
        case r.Action():
            compiler = Compiler(program, [choice.variable for choice in rule.choices], in_piece)
            yield events.menu(rule.step), Action(rule, compiler)
        case _:
            pass


def about_itself(program: Program, rules: Sequence[r.Rule]) -> dict[str, list[Reaction]]:
    """What a piece does when it is an event's subject: its `on` rules, then its `per` counts."""
    found: dict[str, list[Reaction]] = {}
    for rule in rules:
        if isinstance(rule, r.Trigger) and _is_about_a_piece(program, rule):
            found.setdefault(events.on(rule.event), []).append(trigger(program, rule, True))
    for rule in rules:
        if isinstance(rule, r.Per):
            for signal in program.arrivals:
                found.setdefault(signal.key, []).append(_per_on_arrival(program, rule))
    return found


def _is_about_a_piece(program: Program, rule: r.Trigger) -> bool:
    return rule.event in program.signals and program.signals[rule.event].subject == "piece"


def trigger(program: Program, rule: r.Trigger, in_piece: bool) -> Reaction:
    compiler = Compiler(program, rule.parameters, in_piece)
    holds = rule.condition and compiler.code(program.inline(rule.condition))

    def guarded(body: Code) -> Code:
        return _only_if(
            holds, _only_if(_first_time(rule.span, rule.once) if rule.once else None, body)
        )

    reaction = _reaction(rule.effects, compiler, rule.span, events.on(rule.event), guarded)
    track = program.rules.tracks.get(rule.event)
    about_player = not track.shared if track else program.signals[rule.event].subject == "player"
    reaction.for_owner = rule.bare and about_player
    reaction.hears_shortfall = bool(track) and rule.parameters[-1] in c.variables(*r.parts_of(rule))
    return reaction


def _first_time(rule: Span, period: str) -> Code:
    """A test that passes once for each piece and owner in each run of the step `period`."""

    def is_first_time(s: State, v: Locals) -> bool:
        mark, lap = (rule, v[0], v[1]), s.marks.get(period, 0)
        before, s.marks[mark] = s.marks.get(mark), lap
        return before != lap

    return is_first_time


def _only_if(holds: Code | None, body: Code) -> Code:
    return (lambda s, v: holds(s, v) and body(s, v)) if holds else body


def field_effects(program: Program, name: str, effects: c.Effects) -> Reaction:
    return _reaction(effects, Compiler(program, ()), effects[0].span, name)


def _per_newcomer(program: Program, rule: r.Per) -> Reaction:
    reaction = _reaction(rule.effects, Compiler(program, [rule.match]), rule.span, "per")
    selection, reaction.tags = without_tags(program.inline(rule.selection))
    match selection:
        case c.Builtin(name="neighbours", arguments=(c.Local(variable=c.SELF),)):
            reaction.counts_neighbours = True
        case _:
            is_match = membership(c.Local(rule.span, t.PIECE, rule.match), selection)
            reaction.counts = compiled(program, is_match, rule.match)
    return reaction


def _per_on_arrival(program: Program, rule: r.Per) -> Reaction:
    times = c.Variable("times", t.NUMBER)
    together = None if rule.match in c.variables(*rule.effects) else scaled(rule.effects, times)
    compiler = Compiler(program, ())
    slot = compiler.slot(times if together else rule.match)
    matches = compiler.code(program.inline(rule.selection))

    def for_the_matches(body: Code) -> Code:
        def fire(s: State, v: Locals) -> None:
            if found := matches(s, v):
                for v[slot] in (len(found),) if together else found:
                    body(s, v)

        return fire

    return _reaction(together or rule.effects, compiler, rule.span, "per", for_the_matches)


def _reaction(
    effects: c.Effects,
    compiler: Compiler,
    span: Span,
    title: str,
    around: Callable[[Code], Code] = lambda body: body,
) -> Reaction:
    """`around` says when the effects run. Each time, they are the cause of what they change."""
    body = routines.at_once(tuple(map(compiler.program.inline, effects)), compiler, title)

    def on_record(s: State, v: Locals) -> None:
        assert s.log is not None
        outer, (piece, owner, *_, because) = s.log.current, v
        s.log.current = s.log.note(
            span, s.name_of(piece) or title, piece is not None, owner, because
        )
        body(s, v)
        s.log.current = outer

    return Reaction(span, around(body), around(on_record), compiler.padding())


def _modifier(program: Program, rule: r.Adjust) -> Modifier:
    compiler, so_far = Compiler(program, rule.parameters), rule.parameters[-2]
    result = rule.amount
    if rule.operator != "=":
        name = _ON_LISTS[rule.operator] if so_far.type.base == "list" else rule.operator
        operands = (c.Local(rule.span, so_far.type, so_far), result)
        result = c.Builtin(rule.span, so_far.type, name, operands)
    target = program.rules.tracks.get(rule.target) or program.rules.values.get(rule.target)
    condition = rule.condition and compiler.code(program.inline(rule.condition))
    return Modifier(
        rule.span,
        events.adjust(rule.target),
        rule.bare and not (target and target.shared),
        _PHASES[rule.operator],
        _only_if(condition, _first_time(rule.span, rule.once)) if rule.once else condition,
        compiler.code(program.inline(result)),
        compiler.padding(),
    )
