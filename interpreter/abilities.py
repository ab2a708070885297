"""Compiles `on`, `per` and `adjust` rules into what `events` calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from attrs import define

from ..dsl import checked as c
from ..dsl import rules as r
from ..dsl import types as t
from ..dsl.source import Span
from ..dsl.types import Player
from . import events, record, routines
from .actions import Action
from .compiler import Compiler, Formula, compiled, formula
from .inlining import membership, scaled, without_tags
from .pieces import Piece
from .state import Code, Locals, State

if TYPE_CHECKING:
    from .program import Program

Fire = Callable[[State, Piece | None, Player, Sequence[Any], record.Entry | None], None]
_PHASES = {"+": 0, "-": 0, "*": 1, "=": 2}
_ON_LISTS = {"+": "joined", "-": "without"}


@define(eq=False)
class Reaction:
    span: Span
    fire: Fire
    # Hears only of its owner.
    for_owner: bool = False
    hears_shortfall: bool = False
    # For `per`: whether a newcomer is a match, and tags of which a match must have one.
    counts: Formula | None = None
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
    compiler, once = Compiler(program, rule.parameters, in_piece), rule.once
    condition = rule.condition and compiler.code(program.inline(rule.condition))
    body = _recorded(rule.effects, compiler, rule.span, events.on(rule.event))
    padding = compiler.padding()

    def fire(
        s: State, piece: Piece | None, owner: Player, details: Sequence[Any], because: Any
    ) -> None:
        v = [piece, owner, *details, *padding]
        if condition is not None and not condition(s, v):
            return
        if once is not None:
            lap = s.marks.get(once, 0)
            if s.marks.get((rule, piece, owner)) == lap:
                return
            s.marks[rule, piece, owner] = lap
        body(s, v, because)

    track = program.rules.tracks.get(rule.event)
    about_player = not track.shared if track else program.signals[rule.event].subject == "player"
    asks_shortfall = track is not None and rule.parameters[-1] in c.variables(*r.parts_of(rule))
    return Reaction(rule.span, fire, rule.bare and about_player, asks_shortfall)


def field_effects(program: Program, name: str, effects: c.Effects) -> Reaction:
    compiler = Compiler(program, ())
    body, padding = _recorded(effects, compiler, effects[0].span, name), compiler.padding()
    return Reaction(
        effects[0].span,
        lambda s, piece, owner, _, because: body(s, [piece, owner, *padding], because),
    )


def _per_newcomer(program: Program, rule: r.Per) -> Reaction:
    compiler = Compiler(program, [rule.match])
    selection, tags = without_tags(program.inline(rule.selection))
    body, padding = _recorded(rule.effects, compiler, rule.span, "per"), compiler.padding()
    is_match = membership(c.Local(rule.span, t.PIECE, rule.match), selection)
    return Reaction(
        rule.span,
        lambda s, piece, owner, details, because: body(
            s, [piece, owner, details[0], *padding], because
        ),
        counts=compiled(program, is_match, rule.match),
        tags=tags,
    )


def _per_on_arrival(program: Program, rule: r.Per) -> Reaction:
    times = c.Variable("times", t.NUMBER)
    together = None if rule.match in c.variables(*rule.effects) else scaled(rule.effects, times)
    compiler = Compiler(program, [times if together else rule.match])
    body = _recorded(together or rule.effects, compiler, rule.span, "per")
    matches, padding = formula(program, rule.selection), compiler.padding()

    def fire(s: State, piece: Piece | None, owner: Player, _: Sequence[Any], because: Any) -> None:
        if found := matches(s, piece, owner):
            for each in [len(found)] if together else found:
                body(s, [piece, owner, each, *padding], because)

    return Reaction(rule.span, fire)


def _recorded(
    effects: c.Effects, compiler: Compiler, span: Span, title: str
) -> Callable[[State, Locals, record.Entry | None], None]:
    """Effects that are the cause of what they change, if anyone is keeping a record."""
    code = routines.at_once(tuple(map(compiler.program.inline, effects)), compiler, title)

    def run(s: State, v: Locals, because: record.Entry | None) -> None:
        log = s.log
        if log is None:
            code(s, v)
            return
        outer, piece = log.current, v[0]
        log.current = log.note(span, s.name_of(piece) or title, piece is not None, v[1], because)
        code(s, v)
        log.current = outer

    return run


def _modifier(program: Program, rule: r.Adjust) -> Modifier:
    compiler, so_far = Compiler(program, rule.parameters), rule.parameters[-2]
    result = rule.amount
    if rule.operator != "=":
        name = _ON_LISTS[rule.operator] if so_far.type.base == "list" else rule.operator
        operands = (c.Local(rule.span, so_far.type, so_far), result)
        result = c.Builtin(rule.span, so_far.type, name, operands)
    track = program.rules.tracks.get(rule.target)
    return Modifier(
        rule.span,
        events.adjust(rule.target),
        rule.bare and not (track and track.shared),
        _PHASES[rule.operator],
        rule.condition and compiler.code(program.inline(rule.condition)),
        compiler.code(program.inline(result)),
        compiler.padding(),
    )
