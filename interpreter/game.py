"""One game in play: the face that programs see."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, Self

from attrs import frozen

from ..dsl.diagnostics import Diagnostic, LudexError, suggestion
from ..dsl.ir.rules import MAIN_STEP, Rules
from ..dsl.ir.types import Player
from ..dsl.pipeline import check_expression
from . import commands
from .commands import SAVE_FORMAT, Command, Play, Played, Put, Resume, Set
from .errors import IllegalMove, SavedGameError, SetupError, refusal, reporting
from .evaluate.machine import Machine, Meter
from .evaluate.program import program_of
from .evaluate.recorder import Tracer
from .model.moves import Move
from .model.pieces import Place
from .model.trace import Trace
from .queries import Position
from .setup import Setup, boxed, checked_setup, within_range

if TYPE_CHECKING:
    from .saving import SavedGame

__all__ = ["SAVE_FORMAT", "Game", "Moment", "Move", "Setup", "checked_setup", "commands"]


@frozen(eq=False)
class Moment:
    """A position, with the command that led to it from the moment before."""

    position: Position
    command: Command
    trace: Trace | None = None
    before: Moment | None = None
    # How many moments came before it, and how much work the game has taken so far.
    number: int = 0
    work: int = 0

    def backwards(self) -> Iterator[Moment]:
        """This one, and then each before it."""
        moment = self
        while moment:
            yield moment
            moment = moment.before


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
        self._unbox(rules, checked_setup(rules, players, seed, settings or {}, deals or {}), record)
        self.now = self._after(Resume(until), None)

    @property
    def over(self) -> bool:
        return self.position.over

    @property
    def player(self) -> Player | None:
        """Who is to decide: 1 for P1. None if the game is over or stopped before a step."""
        moves = self.position.moves
        return None if moves is None else moves.player

    @property
    def winners(self) -> tuple[Player, ...]:
        return self.position.winners

    @property
    def ending(self) -> str:
        return self.position.ending

    def legal_moves(self) -> Sequence[Move]:
        return self.position.moves or ()

    def move(self, action: str, *arguments: Any) -> Move:
        """The legal move that these words mean. A piece is given by its name or by its place."""
        return self.position.find_move(action, arguments)

    def describe(self, move: Move) -> str:
        """A legal move as a scenario would write it."""
        if move not in self.legal_moves():
            raise self._why_not(move)
        return self.position.text_of(move)

    def play(self, move: Move, until: str | None = None) -> None:
        """Makes a move, and plays on to the next decision or to just before the step `until`."""
        self.apply(Play(move, until))

    def resume(self, until: str | None = None) -> None:
        """Plays on from a stop before a step."""
        self.apply(Resume(until))

    def undo(self) -> None:
        """Goes back to just before the last move."""
        last = next((each for each in self.backwards() if isinstance(each.command, Play)), None)
        if last is None or last.before is None:
            raise refusal("there is no move to undo")
        self.now = last.before

    def copy(self) -> Self:
        return copy(self)

    def value(self, expression: str) -> Any:
        """Works out an expression of the language, such as `P1.glow` or `count(river)`."""
        return self.position.evaluate(check_expression(self.rules, expression))

    def put(self, names: Sequence[str], zone: str, at: Place | None = None) -> None:
        """As `put` in a scenario's `given`."""
        self.apply(Put((names,) if isinstance(names, str) else tuple(names), zone, at))

    def set(self, assignment: str) -> None:
        """As `P1.glow = 20` in a scenario's `given`."""
        self.apply(Set(assignment))

    def save(self) -> str:
        from . import saving  # cattrs is slow to import, and most runs save nothing.

        history = [moment.command for moment in self.moments()]
        return saving.write(self.rules.name, self.setup, history, self.position.state)

    @classmethod
    def load(cls, rules: Rules, text: str, *, record: bool = False) -> Game:
        from . import saving

        saved = saving.read(text, rules.name)
        setup, (_, *history) = saved.setup, saved.history
        try:
            game = cls(
                rules, setup.players, setup.seed, within_range(rules, setup.settings),
                deals=setup.deals, until=saved.first_stop, record=record,
            )  # fmt: skip
        except LudexError as error:
            raise _changed(error.diagnostics[0].message) from None
        if error := game.replay(history):
            raise _changed(error.diagnostics[0].message)
        if saving.digest(game.position.state) != saved.position:
            raise _changed("its moves now lead to a different position")
        return game

    # The rest serves the workbench, and is not part of the public API.

    @staticmethod
    def read(text: str) -> SavedGame:
        """What `save` wrote, under whatever rules."""
        from . import saving

        return saving.read(text)

    @classmethod
    def boxed(cls, rules: Rules, setup: Setup) -> Self:
        """Stopped before anything has left the box."""
        game = cls.__new__(cls)
        game._unbox(rules, setup, record=False)
        return game

    @property
    def position(self) -> Position:
        return self.now.position

    def saved(self, history: Sequence[Command]) -> dict[str, Any]:
        """What `save` writes, as data, but with only this part of the history."""
        from . import saving

        return saving.as_data(self.rules.name, self.setup, history, self.position.state)

    def at(self, position: Position, *, record: bool = False) -> Self:
        """A game with no past, which goes on from a position under the same rules."""
        other = self.copy()
        other.now, other.recording = Moment(position, Resume()), record
        return other

    def metered(self, new_meter: Callable[[], Meter]) -> Self:
        """A copy which, like its own copies, counts each command's work on a meter from there."""
        other = self.copy()
        other._new_meter = new_meter
        return other

    def apply(self, command: Command | Played) -> None:
        moves = self.position.moves
        if isinstance(command, Played):
            command = command.among(moves)
        if isinstance(command, Play) and command.move not in (moves or ()):
            raise self._why_not(command.move)
        if not (isinstance(command, Resume) and (moves or self.over)):
            self.now = self._after(command, self.now)

    def replay(self, history: Iterable[Command | Played]) -> LudexError | None:
        """Goes as far as the rules allow, and gives what stopped it."""
        try:
            for command in history:
                self.apply(command)
        except LudexError as error:
            return error
        return None

    def moments(self) -> list[Moment]:
        return list(self.backwards())[::-1]

    def backwards(self) -> Iterator[Moment]:
        return self.now.backwards()

    def _unbox(self, rules: Rules, setup: Setup, record: bool) -> None:
        self.rules, self.setup, self.recording = rules, setup, record
        self._new_meter: Callable[[], Meter] = Meter
        program = program_of(rules)
        with reporting():
            self.now = Moment(Position(program, boxed(program, setup)), Resume(MAIN_STEP))

    def _after(self, command: Command, before: Moment | None) -> Moment:
        if isinstance(command, Play | Resume) and command.until is not None:
            self._need_step(command.until)
        with reporting():
            m = Machine(self.position.program, self.position.state, self._new_meter())
            tracer = Tracer(m.state) if self.recording else None
            m.recorder = tracer or m.recorder
            command.apply(m)
        number, work = (before.number + 1, before.work) if before else (0, 0)
        position, trace = Position(m.program, m.state), tracer and tracer.trace
        return Moment(position, command, trace, before, number, work + m.meter.spent)

    def _why_not(self, move: Move) -> IllegalMove:
        self.move(move.action, *move.arguments)
        help = "take moves from legal_moves()"
        return refusal(f"{move.action} is not on offer in that form", help)

    def _need_step(self, name: str) -> None:
        if name not in self.rules.steps:
            message = f'{self.rules.name} has no step called "{name}"'
            help = suggestion(name, self.rules.steps)
            raise SetupError(Diagnostic("unknown-name", message, None, help))


def _changed(how: str) -> SavedGameError:
    message = "this game was saved under other rules, and does not play the same under these"
    return SavedGameError(Diagnostic("bad-save", message, None, how))
