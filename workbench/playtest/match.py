"""Bots play one game of a plan."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager
from itertools import count
from math import inf

from attrs import Factory, define, evolve

from ...dsl import limits
from ...dsl.diagnostics import Diagnostic, plural
from ...interpreter.errors import PlayError, SetupError
from ...interpreter.game import Game, Move, commands
from ...interpreter.queries import Meter, Position, Trace
from .bots.luck import Luck, mixed
from .bots.policies import Policy, policy, random
from .plan import Plan, key_of

_MOST_DEALS = 5_000
# For a plan that does not insist on its focus.
_ENOUGH_DEALS = 50


@define
class Course:
    """How a game went. `moves[n]` led on from `positions[n]`; the first, None, is the set-up."""

    seed: int
    # As far as it got. None if it could not even be taken out of the box.
    game: Game | None = None
    positions: list[Position] = Factory(list[Position])
    moves: list[Move | None] = Factory(list[Move | None])
    # Each player's, once the game is over.
    scores: Sequence[int] = ()
    results: Sequence[int] = ()
    trouble: Diagnostic | None = None
    # Whether the trouble is that a move, or the whole game, took too much work.
    is_runaway: bool = False

    @property
    def last(self) -> Position:
        return self.positions[-1]

    @property
    def decisions(self) -> int:
        return len(self.moves) - self.moves[:1].count(None)

    @property
    def work(self) -> int:
        return self.game.now.work if self.game else 0

    def game_at(self, moment: int, *, record: bool = False) -> Game:
        assert self.game is not None
        return self.game.at(self.positions[moment], record=record)

    def traces(self) -> list[Trace]:
        """Plays it again, and gives the trace of each move."""
        game = self.game_at(0, record=True)
        game.replay(map(_command, self.moves))
        return [moment.trace for moment in game.moments() if moment.trace]


class Match:
    """A plan, ready to play."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._policies = {name: policy(name, plan.budget, plan.knowledge) for name in plan.bots}
        self._meter = Meter()

    def policies(self, number: int) -> list[Policy]:
        return [self._policies[name] for name in self.plan.seating(number)]

    def seed(self, number: int, most_work: float = inf) -> int:
        """A game's seed depends on the plan and on its number alone.

        Passing deals over, unlike stacking them, leaves the focus wherever chance puts it.
        """
        plan, focus, deals, work = self.plan, self.plan.focus(number), 0, 0
        anyhow = [random] * plan.setup.players
        while True:
            seed = mixed(mixed(plan.luck, number), deals) % limits.NUMBER
            if focus is None or (deals == _ENOUGH_DEALS and not plan.insists):
                return seed
            course = self._from_the_box(seed, anyhow, focus.dealt_by, finish=False)
            out = (key_of(x.component) for position in course.positions for x in position.out())
            if course.trouble or focus.key in out:
                return seed
            deals, work = deals + 1, work + course.work
            if deals == _MOST_DEALS or work > most_work:
                message = f'"{focus.key.name}" came up in none of {plural(deals, "deal")}'
                help = "look at its copies and its only_if, and at the settings"
                raise SetupError(Diagnostic("never-dealt", message, None, help))

    def play(self, number: int, seed: int) -> Course:
        return self._from_the_box(seed, self.policies(number), self.plan.limit)

    def rerun(self, game: Game, move: Move | None, number: int, luck: int) -> Course:
        """The rest of a game, from a move on."""
        course = Course(game.setup.seed, game.copy(), [game.position], [])
        with _noting_trouble(course):
            _play(course, move, self.policies(number), Luck(luck), self.plan.limit)
            self._finish(course)
        return course

    def _from_the_box(
        self, seed: int, policies: Sequence[Policy], limit: int, finish: bool = True
    ) -> Course:
        course = Course(seed)
        with _noting_trouble(course):
            game = Game.boxed(self.plan.rules, evolve(self.plan.setup, seed=seed))
            course.game = game.metered(self._new_meter)
            course.positions.append(course.game.position)
            _play(course, None, policies, Luck(seed), limit)
            if finish:
                self._finish(course)
        course.is_runaway |= (
            bool(course.game and course.trouble) and self._meter.spent > limits.WORK
        )
        return course

    def _new_meter(self) -> Meter:
        """It is kept, since a move that goes wrong leaves no other sign of its work."""
        self._meter = Meter()
        return self._meter

    def _finish(self, course: Course) -> None:
        if course.last.over:
            course.scores = course.last.for_each_player(self.plan.rules.score)
            course.results = course.last.results()
        else:
            course.trouble = stuck(self.plan.limit)


def stuck(limit: int) -> Diagnostic:
    help = "if games are meant to be that long, raise --limit"
    return Diagnostic("stuck", f"the game was not over after {limit:,} decisions", None, help)


def _play(
    course: Course, move: Move | None, policies: Sequence[Policy], luck: Luck, limit: int
) -> None:
    """Makes the move, and then the bots' for at most so many decisions."""
    game = course.game
    assert game is not None
    for decisions in count():
        course.moves.append(move)
        game.apply(_command(move))
        course.positions.append(game.position)
        if game.player is None or decisions == limit:
            return
        if course.work > limits.PLAYOUT_WORK + decisions * limits.LIGHT_MOVE:
            course.is_runaway = True
            message = f"the game took too much work in its first {plural(decisions, 'decision')}"
            help = "look for rules that go through long lists, one inside another"
            raise PlayError(Diagnostic("endless", message, None, help))
        move = policies[game.player - 1](game, game.legal_moves(), luck)


def _command(move: Move | None) -> commands.Command:
    return commands.Resume() if move is None else commands.Play(move)


@contextmanager
def _noting_trouble(course: Course) -> Generator[None]:
    try:
        yield
    except PlayError as error:
        course.trouble = error.diagnostics[0]
