"""What can be done to a game, as data. A game is its set-up and a list of these."""

from collections.abc import Callable
from functools import lru_cache

from attrs import frozen

from ..dsl.diagnostics import Diagnostic, suggestion
from ..dsl.format.unparse import quoted
from ..dsl.ir import nodes as c
from ..dsl.pipeline import check_effects
from . import changes, machine, routines, staging
from .compiler import Compiler
from .errors import Fault, GameOver, SetupError
from .instructions import Ask
from .model.state import State
from .model.zones import Place
from .moves import Move, offered
from .program import Program
from .queries import evaluate


@frozen
class Play:
    move: Move
    until: str | None = None

    def apply(self, s: State) -> None:
        machine.answer(s, self.move, self.until)


@frozen
class Resume:
    until: str | None = None

    def apply(self, s: State) -> None:
        machine.run(s, s.stack, self.until)


@frozen
class Put:
    names: tuple[str, ...]
    # `river` or `P1.line`
    zone: str
    place: Place | None = None

    def text(self, s: State) -> str:
        at = "" if self.place is None else f" at {s.show(self.place)}"
        return f"put {', '.join(map(quoted, self.names))} in {self.zone}{at}"

    def apply(self, s: State) -> None:
        areas = {
            area.label: n for n, area in enumerate(s.program.areas) if area.owner <= len(s.players)
        }
        try:
            if self.zone not in areas:
                hint = suggestion(self.zone, areas, otherwise="")
                raise Fault(
                    "unknown-name", f'there is no zone "{self.zone}" in this game. {hint}'.strip()
                )
            staging.put(s, self.names, areas[self.zone], self.place)
        except Fault as fault:
            raise SetupError(Diagnostic(fault.code, fault.message)) from None
        _look_again(s)


@frozen
class Set:
    """`P1.glow = 20`, which fires no rule."""

    text: str

    def apply(self, s: State) -> None:
        for assign in check_effects(s.program.rules, self.text):
            if not isinstance(assign, c.Assign):
                raise SetupError(
                    Diagnostic("bad-setting", "this does not set a track", assign.span)
                )
            _assign(s, assign)
        _look_again(s)


@frozen
class Do:
    """Effects run for P1, with every rule firing."""

    text: str

    def apply(self, s: State) -> None:
        try:
            _compiled(s.program, self.text)(s)
            machine.catch_up(s)
        except GameOver:
            s.stack = s.moves = None
        _look_again(s)


Deed = Play | Resume | Put | Set | Do


@lru_cache(maxsize=64)
def _compiled(program: Program, text: str) -> Callable[[State], None]:
    compiler = Compiler(program, ())
    effects = tuple(map(program.inline, check_effects(program.rules, text)))
    code, padding = routines.at_once(effects, compiler, "do"), compiler.padding()
    return lambda s: code(s, [None, s.players[0], *padding])


def _assign(s: State, assign: c.Assign) -> None:
    target, value = assign.target, evaluate(s, assign.value, {})
    if isinstance(target, c.Counter):
        changes.set_counter(s, evaluate(s, target.piece, {}), target.name, value, None)
        return
    gauge = s.program.gauges[target.name]
    player = evaluate(s, target.player, {}) if target.player else s.players[0]
    low, high = gauge.lowest, gauge.highest
    if player not in s.players:
        raise SetupError(Diagnostic("bad-setting", f"{player} is not in this game"))
    if (low is not None and value < low) or (high is not None and value > high):
        bound = f"below {low}" if low is not None and value < low else f"above {high}"
        raise SetupError(Diagnostic("bad-setting", f"{target.name} cannot go {bound}"))
    changes.put_track(s, gauge, player, value, None)


def _look_again(s: State) -> None:
    """Lists the moves of the waiting decision afresh. With none, it waits to be resumed."""
    if s.stack is not None:
        routine, position, v, _, _ = s.stack
        asks = routine.instructions[position : position + 1]
        if asks and isinstance(asks[0], Ask) and (s.moves is not None or position > 0):
            s.moves = offered(s, asks[0], v.copy())
