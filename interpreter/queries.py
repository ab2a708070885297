"""The one door through which a game is read. Nothing here changes it.

Whatever has to be worked out is worked out on a copy, since even a question may roll a die. It
raises PlayError if a rule goes wrong.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from ..dsl.ir import nodes as c
from ..dsl.ir import rules as r
from ..dsl.ir.types import PIECES, Player
from . import hidden, matching, notation, reasons
from .errors import GameOver, Reason, reporting
from .evaluate import course, mutations, pieces, tracks
from .evaluate.machine import Machine, Meter, Program
from .evaluate.modifiers import worked_out
from .evaluate.recorder import PreviewTracer, Tracer
from .hidden import Back
from .model import trace
from .model.catalog import Zone, ZoneNumber, label, stable_hash
from .model.frames import Asking, Call, Entering, Env
from .model.hexes import footprint
from .model.moves import Group, Move, Moves
from .model.pieces import BOX, Cell, Piece, Place, Placement, Rest
from .model.state import State
from .model.trace import Trace
from .model.zones import Slot
from .notation import is_cell

__all__ = [
    "Back", "Board", "Cell", "Env", "Group", "Meter", "Move", "Moves", "Piece", "Place", "Position",
    "Rest", "Slot", "Trace", "Zone", "ZoneNumber", "footprint", "is_cell", "stable_hash",
    "trace",
]  # fmt: skip


class Board(NamedTuple):
    """A zone as it lies, to be drawn."""

    zone: Zone
    pieces: tuple[Piece, ...]
    # Of a row or tableau, the empty places too.
    slots: list[Slot]
    uncovered: tuple[Piece, ...]
    blocked: frozenset[Cell]
    # Where a piece of one cell could join it.
    spaces: tuple[Cell, ...]
    # What lies on its pieces and places, oldest first.
    carried: Mapping[Piece, Rest]

    @property
    def marked_cells(self) -> list[Cell]:
        """The cells that have something on them, but are the place of no piece."""
        taken = {slot.place for slot in self.slots}
        places = dict.fromkeys(rest.place for rest in self.carried.values())
        return [place for place in places if isinstance(place, tuple) and place not in taken]


class Unmet(NamedTuple):
    """A `needs` that bars a piece from an action, whatever else is picked."""

    action: r.Action
    piece: Piece
    need: c.Expression
    # The variables of the `needs`.
    given: Env


class Position:
    __slots__ = ("program", "state")

    def __init__(self, program: Program, state: State) -> None:
        # These two are the interpreter's own.
        self.program = program
        self.state = state

    # The game

    @property
    def rules(self) -> r.Rules:
        return self.program.catalog.rules

    @property
    def players(self) -> tuple[Player, ...]:
        return self.state.players

    @property
    def settings(self) -> Mapping[str, Any]:
        return self.state.settings

    @property
    def moves(self) -> Moves | None:
        """None if the game is over or stopped before a step."""
        return self.state.moves

    @property
    def over(self) -> bool:
        return not self.state.stack

    @property
    def winners(self) -> tuple[Player, ...]:
        return self.state.winners

    @property
    def ending(self) -> str:
        return self.state.ending

    @property
    def rolls(self) -> int:
        return self.state.rolls

    @property
    def calls(self) -> list[Call]:
        """The steps, actions and rules that the waiting decision lies in, outermost first."""
        return list(dict.fromkeys(frame.call for frame in self.state.stack if self.moves))

    @property
    def picks(self) -> int:
        """How many picks the waiting decision has still to come, itself included."""
        top = self.state.stack[-1] if self.moves else None
        return top.picks if isinstance(top, Asking) else 0

    @property
    def choice(self) -> c.Choose | c.ChooseAction | None:
        """The effect that the waiting decision answers."""
        top = self.state.stack[-1] if self.moves else None
        return top.node if isinstance(top, Asking) else None

    def is_in_step(self, step: str | None) -> bool:
        return any(call.is_step and call.title == step for call in self.calls)

    def track(self, track: r.Track, player: Player) -> Any:
        value = self.state.tracks[track.name, tracks.holder_of(track, player)]
        return notation.exported(value, track.type)

    @staticmethod
    def label(track: r.Track, player: Player) -> str:
        return label(track.name, tracks.holder_of(track, player))

    # Pieces and zones

    def component(self, name: str, kinds: Sequence[str] = ()) -> r.Component | None:
        return self.program.catalog.component(name, kinds)

    def copies(self, component: r.Component) -> Sequence[Piece]:
        return self.program.catalog.copies[component]

    def backs(self) -> Mapping[r.Component, Back]:
        with reporting():
            return hidden.backs(self.program)

    def out(self) -> dict[Piece, Placement]:
        """The pieces that are out of the box."""
        return {x: now for x, now in self.state.placements.items() if x and now.zone != BOX}

    def placement(self, piece: Piece) -> Placement:
        return self.state.placements[piece]

    def zone_of(self, piece: Piece) -> Zone:
        return self.state.zone_of(piece)

    def place_of(self, piece: Piece) -> Place | None:
        return self.state.place_of(piece)

    def name_of(self, piece: Piece) -> str:
        return self.state.name_of(piece)

    def sees(self, player: int, piece: Piece) -> bool:
        return self.state.sees(player, piece)

    def is_face_down(self, piece: Piece) -> bool:
        return self.state.is_face_down(piece)

    def shown_to(self, piece: Piece) -> list[Player]:
        """Those who see it only because they have been shown it."""
        return [player for player in self.players if player in self.state.shown.get(piece, ())]

    def rest_of(self, piece: Piece) -> Rest | None:
        return self.state.carried.get(piece)

    def carried_by(self, piece: Piece | None) -> list[Piece]:
        """With all that those carry in turn, each after its carrier."""
        found, waiting = list[Piece](), list(self.state.carried_by(piece))
        while waiting:
            found.append(waiting.pop(0))
            waiting[:0] = self.state.carried_by(found[-1])
        return found

    def carried_at(self, board: Board, place: Place, piece: Piece | None) -> list[Piece]:
        """What lies on a place, and on the piece that is there."""
        direct = [x for x, rest in board.carried.items() if rest.place == place]
        on_the_place = [each for x in direct for each in (x, *self.carried_by(x))]
        return on_the_place + self.carried_by(piece) if board.carried else []

    def counters(self, piece: Piece) -> dict[str, Any]:
        """Those that are not as they started."""
        s = self.state
        now = {name: s.counter(piece, name) for name in s.catalog.counters}
        return {name: value for name, value in now.items() if value != s.counter_start(piece, name)}

    @property
    def zones(self) -> list[Zone]:
        """All but the box, and those of seats that nobody sits in."""
        zones = self.program.catalog.zones
        return [zone for zone in zones if zone.name != r.BOX and zone.owner <= len(self.players)]

    def at(self, zone: Zone, place: Place) -> Piece | None:
        layout = self.state.layouts.get(zone.number)
        return layout.at(place) if layout else None

    def board(self, zone: Zone) -> Board:
        if (layout := self.state.layouts.get(zone.number)) is None:
            with self._scratch() as m:
                layout = m.layout(zone.number)
        carried = {x: rest for x, rest in self.state.carried.items() if self.zone_of(x) is zone}
        return Board(
            zone, layout.pieces(), layout.slots(), layout.uncovered(), layout.blocked(),
            layout.spaces(None), carried,
        )  # fmt: skip

    # Words

    def show(self, value: Any) -> str:
        return notation.show(self.state, value)

    def text_of(self, move: Move) -> str:
        assert self.moves is not None
        return notation.text_of(self.state, move, self.moves)

    def texts_of(self, moves: Sequence[Move]) -> list[str]:
        assert self.moves is not None
        return notation.texts_of(self.state, moves, self.moves)

    def find_move(self, action: str, words: Sequence[Any]) -> Move:
        with self._scratch() as m:
            return matching.find_move(m, action, words)

    # Formulas

    def evaluate(self, expression: c.Expression, given: Env | None = None) -> Any:
        """A zone gives the list of its pieces."""
        with self._scratch() as m:
            value = m.evaluate(expression, self._top | (given or {}))
            if expression.type.base == "zone":
                return notation.exported(pieces.contents(m, value, expression.span), PIECES)
            return notation.exported(value, expression.type)

    def certain(
        self, formula: c.Expression, player: Player, given: Mapping[c.Variable, Any], meter: Meter
    ) -> Any:
        """Worked out for a player, with some variables given. None if it rolls a die."""
        with self._scratch(meter) as m:
            value = m.evaluate(formula, {c.SELF: None, c.OWNER: player, **given})
            return value if m.state.rolls == self.rolls else None

    def zone(self, expression: c.Zone) -> Zone:
        with self._scratch() as m:
            number: int = m.evaluate(expression, self._top)
        return self.program.catalog.zones[number]

    def results(self) -> list[int]:
        """What a finished game is worth to each player."""
        if (value := self.rules.final_result) is None:
            return self.for_each_player(self.rules.score)
        with self._scratch() as m:
            return [worked_out(m, value, {c.SELF: None, c.OWNER: p}) for p in self.players]

    def for_each_player(self, formula: c.Expression | None) -> list[int]:
        with self._scratch() as m:
            return [m.evaluate_for(player, formula) if formula else 0 for player in self.players]

    def automatic(self) -> tuple[Player, ...]:
        with self._scratch() as m:
            return course.automatic(m)

    def why_not(self, condition: c.Expression) -> list[Reason]:
        with self._scratch() as m:
            return list(reasons.why_not(m, condition, self._top))

    def consulted(self, expression: c.Expression, given: Env | None = None) -> Trace:
        """The modifiers that take effect as it is worked out."""
        with self._scratch() as m:
            m.recorder = tracer = Tracer(m.state)
            m.evaluate(expression, self._top | (given or {}))
            return tracer.trace

    def unmet(self) -> list[Unmet]:
        """For each piece that an action of the waiting decision is about, what bars it."""
        with self._scratch() as m:
            offers = matching.actions_on_offer(m.state)
            return [each for action, piece in offers for each in _unmet(m, action, piece)]

    # What if

    def preview(
        self, move: Move, meter: Meter, tell: Callable[[trace.Entry], None] | None = None
    ) -> tuple[Position, Trace]:
        """A legal move's own effects, without the rest of the turn or anybody's reply.

        The position is for looking at: it cannot be played on. `tell` hears of each entry of the
        trace as it is made.
        """
        with self._scratch(meter) as m:
            s, stack = m.state, [m.state.stack[-1]]
            assert s.moves is not None
            m.recorder = tracer = PreviewTracer(s, tell)
            try:
                course.answer(m, stack, s.moves, move)
                course.run(m, stack)
            except GameOver:
                s.stack = ()
            s.moves = None
            return Position(self.program, s), tracer.trace

    def after_step(self, step: r.Step) -> tuple[Position, Trace]:
        """As if the step were run now, as far as its first choice. That too is for looking at."""
        with self._scratch() as m:
            m.recorder = tracer = PreviewTracer(m.state)
            with suppress(GameOver):
                course.run(m, [Entering(step, self._top, Call(step.span, step.name, None))])
            return Position(self.program, m.state), tracer.trace

    def as_at(self, scene: trace.Scene) -> Position:
        return Position(self.program, scene.state)

    def imagined(self, player: Player, rng: hidden.Dice) -> Position:
        """One that the player could not tell from this: all that is hidden is dealt afresh."""
        with self._scratch() as m:
            hidden.redeal(m, player, rng)
            return Position(self.program, m.state)

    def watched(self, player: Player) -> tuple[Position, Counter[str]]:
        """The same, and a count that rises whenever a rule reads what the player cannot see."""
        with self._scratch() as m:
            return Position(self.program, m.state), hidden.watch(m, player)

    def turned_over(self, some: Sequence[Piece], component: r.Component) -> Position:
        """The same, but that those pieces have become the component."""
        with self._scratch() as m:
            for piece in some:
                mutations.turn_over(m, piece, component, None)
            return Position(self.program, m.state)

    @property
    def _top(self) -> Env:
        """A question from outside the rules is asked for the first player."""
        return {c.SELF: None, c.OWNER: self.players[0]}

    @contextmanager
    def _scratch(self, meter: Meter | None = None) -> Generator[Machine]:
        with reporting():
            yield Machine(self.program, self.state, meter)


def _unmet(m: Machine, action: r.Action, offerer: Piece | None) -> Iterator[Unmet]:
    if m.state.moves is None:
        return
    env: Env = {c.SELF: offerer, c.OWNER: m.state.moves.player}
    picked = {choice.variable for choice in action.choices}
    for n, choice in enumerate(action.choices):
        this = choice.variable
        if this.type.base != "piece" or picked & c.variables(choice.source):
            continue
        # A `needs` about no pick at all is put down to the first.
        about = [{this}] if n else [{this}, set[c.Variable]()]
        needs = [need for need in action.needs if picked & c.variables(need) in about]
        for piece in filter(None, m.evaluate(choice.source, env)):
            bound = {**env, this: piece}
            if need := next((x for x in needs if not m.evaluate(x, bound)), None):
                yield Unmet(action, piece, need, bound)
            elif n == 0:
                yield from _unplaced(m, action, piece, bound)


def _unplaced(m: Machine, action: r.Action, piece: Piece, bound: Env) -> Iterator[Unmet]:
    """If a piece may go in none of its cells, what bars it from the first."""
    groups = m.state.moves.groups if m.state.moves else ()
    if len(action.choices) != 2 or (site := action.choices[1]).variable.type.base != "cell":
        return
    if not any(group.action is action and piece in group.options[0] for group in groups):
        for cell in m.evaluate(site.source, bound)[:1]:
            there = {**bound, site.variable: cell}
            if need := next((x for x in action.needs if not m.evaluate(x, there)), None):
                yield Unmet(action, piece, need, there)
