"""What can be done to a game, as data. A game is its set-up and a list of these."""

from collections.abc import Sequence
from typing import Any, cast

from attrs import frozen

from ..dsl.diagnostics import Diagnostic, suggestion
from ..dsl.format.unparse import quoted
from ..dsl.ir import nodes as c
from ..dsl.ir.rules import Step
from ..dsl.pipeline import check_effects
from . import staging
from .errors import Fault, GameOver, SetupError, refusal
from .evaluate import course, effects
from .evaluate.machine import Machine
from .model.catalog import ZoneNumber
from .model.frames import Block, Call, Env, Frame
from .model.moves import Move, Moves
from .model.pieces import Piece, Place

# The version of the form in which `saving` writes them down.
SAVE_FORMAT = 1


@frozen
class Play:
    move: Move
    until: str | None = None

    def apply(self, m: Machine) -> None:
        course.play_on(m, self.move, self.until)


@frozen
class Resume:
    until: str | None = None

    def apply(self, m: Machine) -> None:
        course.play_on(m, None, self.until)


@frozen
class Put:
    names: tuple[str, ...]
    # `river` or `P1.line`
    zone: str
    place: Place | None = None

    @property
    def text(self) -> str:
        at = "" if self.place is None else f" at {self.place}"
        return f"put {', '.join(map(quoted, self.names))} in {self.zone}{at}"

    def apply(self, m: Machine) -> None:
        s = m.state
        zones = {zone.label: zone for zone in s.catalog.zones if zone.owner <= len(s.players)}
        if self.zone not in zones:
            hint = suggestion(self.zone, zones, otherwise="")
            message = f'there is no zone "{self.zone}" in this game. {hint}'.strip()
            raise SetupError(Diagnostic("unknown-name", message))
        try:
            staging.put(m, self.names, zones[self.zone], self.place)
        except Fault as fault:
            raise SetupError(Diagnostic(fault.code, fault.message)) from None
        course.ask_again(m)


@frozen
class Set:
    """`P1.glow = 20`, which fires no rule."""

    text: str

    def apply(self, m: Machine) -> None:
        for effect in check_effects(m.rules, self.text):
            staging.assign(m, effect)
        course.ask_again(m)


@frozen
class Do:
    """Effects run for P1, with every rule firing."""

    text: str

    def apply(self, m: Machine) -> None:
        s, body = m.state, check_effects(m.rules, self.text)
        span, unfinished = (body or [m.rules])[0].span, list[Frame]()
        env: Env = {c.SELF: None, c.OWNER: s.players[0]}
        # Golden transcripts put a change down to `do` only where it has a step or a choice.
        cause = m.recorder.began(Step(span, "do", (), body), env) if _may_wait(body) else None
        call = Call(span, "do", cause)
        try:
            effects.run_inside(m, Block(body, 0, env, call))
            course.run(m, unfinished)
        except GameOver:
            s.stack, s.moves = (), None
            return
        s.stack += tuple(unfinished)
        course.ask_again(m)


def _may_wait(body: Sequence[c.Node]) -> bool:
    return any(
        isinstance(node, c.RunStep | c.Choose | c.ChooseAction) or _may_wait(c.children(node))
        for node in body
        if isinstance(node, c.Effect)
    )


@frozen
class Roll:
    """Fixes the coming rolls of `random`, after any that are fixed already."""

    values: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"roll {', '.join(self.values)}"

    def apply(self, m: Machine) -> None:
        m.state.fixed_rolls += self.values


Command = Play | Resume | Put | Set | Do | Roll


@frozen
class Played:
    """A `Play` in words, which mean the same once the rules have been loaded again."""

    action: str
    arguments: tuple[str, ...]
    piece: str | None = None
    until: str | None = None

    def among(self, moves: Moves | None) -> Play:
        for group in moves.groups if moves else ():
            offerer = group.piece and word_for(group.piece)
            is_alike = (group.name, offerer) == (self.action, self.piece)
            if is_alike and len(group.options) == len(self.arguments):
                pairs = zip(group.options, self.arguments, strict=True)
                found = [[x for x in options if _is_written(x, word)] for options, word in pairs]
                if all(found):
                    arguments = tuple(options[0] for options in found)
                    return Play(Move(self.action, arguments, group.piece), self.until)
        raise refusal(f"{self.action} {' '.join(self.arguments)} is no longer a legal move")


Portable = Played | Resume | Put | Set | Do | Roll


def portable(command: Command) -> Portable:
    if not isinstance(command, Play):
        return command
    action, arguments, piece = command.move
    words = tuple(x.label if isinstance(x, ZoneNumber) else word_for(x) for x in arguments)
    return Played(action, words, piece and word_for(piece), command.until)


def _is_written(option: Any, word: str) -> bool:
    """The first release wrote a zone as its number."""
    return word == word_for(option) or (isinstance(option, ZoneNumber) and word == option.label)


def word_for(value: Any) -> str:
    """A piece is its kind, its printed name and its copy; the rest is as a scenario writes it."""
    match value:
        case Piece():
            return f"{value.component.kind} {value.name} #{value.copy}"
        case tuple():
            return f"({', '.join(map(word_for, cast(tuple[Any, ...], value)))})"
        case bool() | None:
            return str(value).lower()
        case _:
            return str(value)
