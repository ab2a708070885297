"""One game in play: the face that programs see."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeVar

from ..dsl import limits
from ..dsl.diagnostics import Diagnostic, suggestion
from ..dsl.ir import nodes as c
from ..dsl.ir.rules import Rules
from ..dsl.ir.types import Player
from ..dsl.pipeline import check_expression
from . import commands, machine
from .errors import Fault, PlayError, SetupError
from .functions import contents
from .model import trace
from .model.state import State, as_lists
from .model.zones import Place
from .moves import Move, text_of
from .notation import find_move, refusal
from .program import program_of
from .queries import evaluate
from .setup import checked_setup

__all__ = ["Game", "Move"]
T = TypeVar("T")


class Moment(NamedTuple):
    """A state, with the deed that led to it from the moment before."""

    state: State
    deed: commands.Deed
    log: trace.Log | None
    before: Moment | None


class Game:
    """Starts a game and plays on to its first decision, or to just before the step `until`.

    With `record`, the game keeps every change and its cause.
    """

    def __init__(
        self,
        rules: Rules,
        players: int | None = None,
        seed: int = 0,
        settings: Mapping[str, Any] | None = None,
        *,
        deals: Mapping[str, Sequence[str]] | None = None,
        until: str | None = None,
        record: bool = False,
    ) -> None:
        self.rules = rules
        self.recording = trace
        self.setup = setup = checked_setup(rules, players, seed, settings or {}, deals or {})
        try:
            boxed = program_of(rules).new_state(setup.players, seed, setup.settings, setup.deals)
        except Fault as fault:
            raise fault.as_error() from None
        self.now = self._after(boxed, commands.Resume(self._step(until)), None)

    @property
    def now(self) -> Moment:
        """The latest moment. Those before it are made up here, if moves were played in haste."""
        if self._hasty:
            *earlier, last = (commands.Play(move) for move in self._hasty)
            self.now = Moment(self._state, last, None, self._replayed(earlier))
        return self._kept

    @now.setter
    def now(self, moment: Moment) -> None:
        self._kept, self._state = moment, moment.state
        # The moves since then, played on one state that nobody else holds, unless `_is_shared`.
        self._hasty: list[Move] = []
        self._is_shared = True

    @property
    def state(self) -> State:
        self._is_shared = True
        return self._state

    @property
    def over(self) -> bool:
        return self._state.stack is None

    @property
    def player(self) -> Player | None:
        """Who is to decide: 1 for P1. None if the game is over or stopped before a step."""
        moves = self._state.moves
        return None if moves is None else moves.player

    @property
    def winners(self) -> tuple[Player, ...]:
        return self._state.winners

    @property
    def ending(self) -> str:
        return self._state.ending

    def legal_moves(self) -> Sequence[Move]:
        moves = self._state.moves
        return () if moves is None else moves

    def move(self, action: str, *arguments: Any) -> Move:
        """The legal move that these words mean. A piece is given by its name or by its place."""
        return self.look(lambda s: find_move(s, action, arguments))

    def describe(self, move: Move) -> str:
        """A legal move as a scenario would write it."""
        moves = self.state.moves
        if moves is None or move not in moves:
            raise self._why_not(move)
        return text_of(self.state, move, moves)

    def play(self, move: Move, until: str | None = None) -> None:
        """Makes a move, and plays on to the next decision or to just before the step `until`."""
        moves = self._state.moves
        if moves is None or move not in moves:
            raise self._why_not(move)
        if until is not None or self.recording:
            self.apply(commands.Play(move, self._step(until)))
            return
        # Keeping every state would cost a fifth of the time, and few games are ever looked back on.
        s = self._state.copy() if self._is_shared else self._state
        s.work_left = limits.WORK
        try:
            machine.answer(s, move)
            self._state, self._is_shared = s, False
            self._hasty.append(move)
        except BaseException as error:
            self.now = self._replayed(map(commands.Play, self._hasty))
            raise _reported(error) from None

    def resume(self, until: str | None = None) -> None:
        """Plays on from a stop before a step."""
        if self.player is None and not self.over:
            self.apply(commands.Resume(self._step(until)))

    def undo(self) -> None:
        """Goes back to just before the last move."""
        last = next((m for m in self._backwards() if isinstance(m.deed, commands.Play)), None)
        if last is None or last.before is None:
            raise refusal("there is no move to undo")
        self.now = last.before

    def copy(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other.now = self.now
        return other

    __copy__ = copy

    def value(self, expression: str) -> Any:
        """Works out an expression of the language, such as `P1.glow` or `count(river)`."""
        return self.evaluate(check_expression(self.rules, expression))

    def put(self, names: Sequence[str], zone: str, at: Place | None = None) -> None:
        """As `put` in a scenario's `given`."""
        self.apply(commands.Put((names,) if isinstance(names, str) else tuple(names), zone, at))

    def set(self, assignment: str) -> None:
        """As `P1.glow = 20` in a scenario's `given`."""
        self.apply(commands.Set(assignment))

    def save(self) -> str:
        from .saving import save  # cattrs is slow to import, and most runs save nothing.

        return save(self)

    @classmethod
    def load(cls, rules: Rules, text: str, *, record: bool = False) -> Game:
        from .saving import load

        return load(rules, text, trace)

    # The rest serves the workbench, and is not part of the public API.

    def apply(self, deed: commands.Deed) -> None:
        self.now = self._after(self._state, deed, self.now)

    def evaluate(self, expression: c.Expression) -> Any:
        def work_out(s: State) -> Any:
            value = evaluate(s, expression, {})
            is_zone = expression.type.base == "zone"
            return list(contents(s, value)) if is_zone else as_lists(value, expression.type)

        return self.look(work_out)

    def area(self, zone: c.Zone) -> int:
        return self.look(lambda s: evaluate(s, zone, {}))

    def moments(self) -> list[Moment]:
        return list(self._backwards())[::-1]

    def _backwards(self) -> Iterator[Moment]:
        moment = self.now
        while moment:
            yield moment
            moment = moment.before

    def _replayed(self, deeds: Iterable[commands.Deed]) -> Moment:
        moment = self._kept
        for deed in deeds:
            moment = self._after(moment.state, deed, moment)
        return moment

    def _after(self, state: State, deed: commands.Deed, before: Moment | None) -> Moment:
        s = state.copy()
        log = s.log = trace.Log() if self.recording else None
        try:
            deed.apply(s)
        except (Fault, RecursionError) as error:
            raise _reported(error) from None
        s.log = None
        return Moment(s, deed, log, before)

    def look(self, look: Callable[[State], T]) -> T:
        """Looks at a copy, since even a question may roll a die."""
        try:
            return look(self._state.copy())
        except (Fault, RecursionError) as error:
            raise _reported(error) from None

    def _why_not(self, move: Move) -> Exception:
        self.move(move.action, *move.arguments)
        return refusal(
            f"{move.action} is not on offer in that form", "take moves from legal_moves()"
        )

    def _step(self, name: str | None) -> str | None:
        if name is not None and name not in self.rules.steps:
            message = f'{self.rules.name} has no step called "{name}"'
            raise SetupError(
                Diagnostic("unknown-name", message, None, suggestion(name, self.rules.steps))
            )
        return name


def _reported(error: BaseException) -> BaseException:
    if isinstance(error, RecursionError):
        message = "these rules go too deep: one of them depends on itself"
        return PlayError(Diagnostic("endless", message))
    return error.as_error() if isinstance(error, Fault) else error
