"""Bots play one game, straight on the interpreter's states."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from attrs import Factory, define

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic
from ...interpreter import changes, machine
from ...interpreter.chance import stable_hash
from ...interpreter.errors import Fault, SetupError
from ...interpreter.hidden import declared
from ...interpreter.model.pieces import BOX, Piece
from ...interpreter.model.state import State
from ...interpreter.model.trace import Log
from ...interpreter.moves import Move
from ...interpreter.program import program_of
from .bots import policies as bots
from .controls import blank_name
from .plan import Key, Plan

# A game may declare `value final_result`: what a finished game is worth to a player, in the
# units of its score. It is for games that can be won outright, before any score is counted.
RESULT = "final_result"
_MOST_DEALS = 5_000


@define
class Course:
    """How a game went. `moves[n]` led on from `states[n]`; the first, None, is the set-up."""

    seed: int
    states: list[State] = Factory(list[State])
    moves: list[Move | None] = Factory(list[Move | None])
    # Each player's, once the game is over.
    scores: Sequence[int] = ()
    results: Sequence[int] = ()
    trouble: Diagnostic | None = None

    @property
    def last(self) -> State:
        return self.states[-1]

    @property
    def decisions(self) -> int:
        return len(self.moves) - self.moves[:1].count(None)

    def logs(self) -> Iterator[Log]:
        """Plays it again, and gives the record of each move."""
        s = self.states[0]
        for move in self.moves:
            s = s.copy()
            log = s.log = Log()
            _advance(s, move)
            yield log

    def lead(self, player: int) -> Fraction:
        """A player's result less the mean of the others'. For nobody, the mean of all."""
        results = self.results
        if not player:
            return Fraction(sum(results), len(results))
        mine = results[player - 1]
        return mine - Fraction(sum(results) - mine, max(1, len(results) - 1))

    def share(self, player: int) -> Fraction:
        """Those who tie share one win."""
        winners = self.last.winners
        return Fraction(1, len(winners)) if player in winners else Fraction(0)


class Table:
    """A plan, compiled and ready to play."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.program = program = program_of(plan.rules)
        self._result = declared(program, RESULT) or program.score
        self._policies = {name: bots.policy(name, plan.budget) for name in plan.bots}

    def seating(self, number: int) -> list[str]:
        names = self.plan.bots
        return [names[(seat + number - 1) % len(names)] for seat in range(self.plan.setup.players)]

    def policies(self, number: int) -> list[bots.Policy]:
        return [self._policies[name] for name in self.seating(number)]

    def pieces(self, key: Key) -> Sequence[Piece]:
        face = self.program.face(key.name, [key.kind])
        return face.pieces if face else ()

    def blanked(self, state: State, key: Key, pieces: Sequence[Piece]) -> State:
        s, face = state.copy(), self.program.face(blank_name(key.name), [key.kind])
        assert face is not None
        for piece in pieces:
            changes.turn_over(s, piece, face)
        return s

    def seed(self, number: int) -> int:
        """A game's seed depends on the plan and on its number alone."""
        seed = next(filter(self._deals_focus, self._seeds(number)), None)
        if seed is None:
            assert self.plan.focus is not None
            message = f'"{self.plan.focus.name}" came up in none of {_MOST_DEALS:,} deals'
            help = "look at its copies and its only_if, and at the settings"
            raise SetupError(Diagnostic("never-dealt", message, None, help))
        return seed

    def play(self, number: int, seed: int) -> Course:
        return self._from_the_box(seed, self.policies(number), self.plan.limit)

    def rerun(self, state: State, move: Move | None, number: int, luck: int) -> Course:
        """The rest of a game from a move on. It keeps only the states after that and at the end."""
        course, s = Course(state.seed, [], [move]), state.copy()
        rng, policies, moves = Random(luck), self.policies(number), course.moves
        try:
            _advance(s, move)
            course.states = [s.copy(), s]
            for _ in range(self.plan.limit):
                if (legal := s.moves) is None:
                    break
                move = policies[legal.player - 1](s, legal, rng)
                moves.append(move)
                s.work_left = limits.WORK
                machine.answer(s, move)
            self._finish(course)
        except (Fault, RecursionError) as error:
            course.trouble = _diagnostic(error)
        return course

    def _seeds(self, number: int) -> Iterator[int]:
        for attempt in range(_MOST_DEALS):
            yield stable_hash(self.plan.setup.seed, number, attempt) % limits.NUMBER

    def _deals_focus(self, seed: int) -> bool:
        """Passing deals over, unlike stacking them, leaves the piece wherever chance puts it."""
        if self.plan.focus is None:
            return True
        anyhow = [bots.random] * self.plan.setup.players
        course = self._from_the_box(seed, anyhow, self.plan.dealt_by, finish=False)
        pieces = self.pieces(self.plan.focus)
        out = (s.spots[piece].area != BOX for s in course.states for piece in pieces)
        return course.trouble is not None or any(out)

    def _from_the_box(
        self, seed: int, policies: Sequence[bots.Policy], limit: int, finish: bool = True
    ) -> Course:
        course, rng, setup = Course(seed, [], [None]), Random(seed), self.plan.setup
        states, moves = course.states, course.moves
        try:
            states.append(self.program.new_state(setup.players, seed, setup.settings, {}))
            s = course.last.copy()
            _advance(s, None)
            states.append(s)
            for _ in range(limit):
                if (legal := s.moves) is None:
                    break
                move = policies[legal.player - 1](s, legal, rng)
                moves.append(move)
                s = s.copy()
                machine.answer(s, move)
                states.append(s)
            if finish:
                self._finish(course)
        except (Fault, RecursionError) as error:
            course.trouble = _diagnostic(error)
        return course

    def _finish(self, course: Course) -> None:
        s, score, result = course.last.copy(), self.program.score, self._result
        if s.stack is not None:
            message = f"the game was not over after {self.plan.limit:,} decisions"
            help = "if games are meant to be that long, raise --limit"
            course.trouble = Diagnostic("stuck", message, None, help)
            return
        course.scores = [score(s, None, player) if score else 0 for player in s.players]
        course.results = [result(s, None, player) if result else 0 for player in s.players]


def _advance(s: State, move: Move | None) -> None:
    if move is None:
        machine.run(s, s.stack)
    else:
        machine.answer(s, move)


def _diagnostic(error: Fault | RecursionError) -> Diagnostic:
    if isinstance(error, Fault):
        return error.as_error().diagnostics[0]
    return Diagnostic("endless", "these rules go too deep: one of them depends on itself")
