"""The expert learns by playing itself. What it learns does not depend on the number of cores."""

from array import array
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from math import isqrt
from pathlib import Path
from queue import SimpleQueue
from random import Random
from typing import NamedTuple, TypeVar

from attrs import evolve

from ...interpreter.setup import Setup
from ..engine import Engine, Fault, Machine
from .knowledge import STEP, WIDTH, Knowledge, Unit
from .layout import BESIDE, FIXED_POINT, LEAD

T = TypeVar("T")
# Games are played in rounds. While one is played, the network learns from the few before it.
ROUND = 50
_ROUNDS_KEPT = 4
# How often an example is learnt from, on average.
_REPEATS = 3
# With nothing learnt, the first games go by the game's own estimate.
_NOVICE_ROUNDS = 4
_GAMES_MEASURED, _HOPELESS = 20, 4
# Training is on one thread, which more than these would only wait for.
_MOST_JOBS = 8
_ROOM = 1 << 19
# The most that a weight starts from. The rest start from nothing.
_FIRST_WEIGHTS = {
    "output": 0.1,
    "inner": 0.25,
    "always": 0.2,
    "reading": 0.15,
    "at": 0.4,
    BESIDE: 0.15,
}


class Lesson(NamedTuple):
    # The games take these in turn. Their seeds play no part.
    setups: Sequence[Setup]
    games: int
    # How fast the weights move at first, in millionths. It falls steadily to nearly nothing.
    rate: int
    # It ends early once so many moves have been tried, so that long games do not take hours.
    most_moves: int = 2**62
    # Of 1,000 moves, how many are picked at random. The games take these in turn.
    experiments: Sequence[int] = (20,)


def learn(
    engine: Engine,
    start: Knowledge,
    lesson: Lesson,
    jobs: int,
    progress: Callable[[int, int], None],
) -> Knowledge:
    """Gives `start` back if no game comes to an end. Raises CannotCompile or TooLarge."""
    with _SelfPlay(engine, lesson, min(jobs, _MOST_JOBS)).open() as self_play:
        units = self_play.units(start)
        return self_play.teach(evolve(start, units=units), progress) if units else start


def fingerprint(engine: Engine, start: Knowledge, lesson: Lesson) -> bytes:
    """All that bears on what is learnt."""
    setups = [(setup.players, engine.settings(setup)) for setup in lesson.setups]
    layout, code = engine.layout, sorted(Path(__file__).parent.glob("*.py"))
    names = [layout.plain, [*layout.sites], [*layout.traits], layout.numbers(start.units)]
    given = repr((engine.source.text, engine.box, names, setups, lesson[1:], start.units))
    weights = (row.tobytes() for row in start.rows.values())
    return b"".join([given.encode(), *weights, *map(Path.read_bytes, code)])


class _SelfPlay:
    def __init__(self, engine: Engine, lesson: Lesson, jobs: int) -> None:
        self._engine, self._lesson, self._layout = engine, lesson, engine.layout
        self._threads = ThreadPoolExecutor(jobs)
        self._trainer, *self._players = (engine.machine() for _ in range(jobs + 1))
        self._idle = SimpleQueue[tuple[Machine, "array[int]"]]()
        for machine in self._players:
            self._idle.put((machine, array("q", bytes(8 * _ROOM))))

    @contextmanager
    def open(self) -> Generator["_SelfPlay"]:
        try:
            yield self
        finally:
            for machine in (self._trainer, *self._players):
                machine.stop()
            self._threads.shutdown(cancel_futures=True)

    def units(self, start: Knowledge) -> dict[str, Unit] | None:
        """What is usual for each number, as a few games show. None if they do not end."""
        names, leads, readings = self._layout.readings, list[int](), list[int]()
        self._trainer.teach(start)
        is_known = start.units.keys() >= {LEAD, *names}
        for number in range(_GAMES_MEASURED):
            setup = self._game(number)
            with suppress(Fault):
                [numbers] = _results([self._threads.submit(self._trainer.call, "measure", setup)])
                readings += numbers[: -setup[1]]
                leads += numbers[-setup[1] :]
            if is_known if leads else number == _HOPELESS:
                break
        measured = {name: _unit(readings[n :: len(names)]) for n, name in enumerate(names)}
        units = {**self._layout.trait_units(), **measured, LEAD: _unit(leads), **start.units}
        return units if leads else None

    def teach(self, knowledge: Knowledge, progress: Callable[[int, int], None]) -> Knowledge:
        lesson, is_new = self._lesson, not knowledge.rows
        weights = self._layout.weights(knowledge)
        self._scatter(weights, knowledge)
        numbers = self._layout.numbers(knowledge.units)
        for machine in (self._trainer, *self._players):
            machine.call("lay_out", numbers)
        self._trainer.use(weights)
        kept = deque[list["array[int]"]](maxlen=_ROUNDS_KEPT)
        rounds, done, moves = max(1, lesson.games // ROUND), 0, 0
        while done < rounds:
            progress(done * ROUND, rounds * ROUND)
            copy = weights[:]
            for machine in self._players:
                machine.use(copy)
            rate = lesson.rate * (20 * (rounds - done) + rounds) // (21 * rounds)
            training = self._threads.submit(self._train, list(kept), done, rate)
            turn = range(done * ROUND, (done + 1) * ROUND)
            is_novice = is_new and done < _NOVICE_ROUNDS
            games = [self._threads.submit(self._practise, n, is_novice) for n in turn]
            kept.append(_results(games))
            _results([training])
            done, moves = done + 1, moves + sum(game[0] for game in kept[-1])
            rounds = min(rounds, lesson.most_moves * done // max(1, moves))
        _results([self._threads.submit(self._train, list(kept), done, lesson.rate // 21)])
        progress(done * ROUND, done * ROUND)
        return Knowledge({**knowledge.rows, **dict(self._rounded(weights))}, knowledge.units)

    def _game(self, number: int) -> list[int]:
        """Its seed is below zero, where no play-test's is."""
        setup = self._lesson.setups[number % len(self._lesson.setups)]
        return [-1 - number, setup.players, *self._engine.settings(setup)]

    def _practise(self, number: int, is_novice: bool) -> "array[int]":
        """The moves that were tried; then the examples, unless the game went wrong."""
        machine, out = idle = self._idle.get()
        experiments = self._lesson.experiments[number % len(self._lesson.experiments)]
        try:
            machine.fill("practise", [is_novice, experiments, *self._game(number)], out)
            return out[1 : 1 + max(1, out[0])]
        finally:
            self._idle.put(idle)

    def _train(self, rounds: Sequence[Sequence["array[int]"]], luck: int, rate: int) -> None:
        games = [game for each in rounds for game in each]
        parts = [n for game in games for n in (game.buffer_info()[0] + 8, len(game) - 1)]
        share = 100 * _REPEATS // max(1, len(rounds))
        self._trainer.call("train", [luck, rate, share, len(parts), *parts])

    def _scatter(self, weights: "array[float]", knowledge: Knowledge) -> None:
        """Units that start alike would stay alike."""
        if knowledge.rows:
            return
        chance, layout = Random(0), self._layout
        readings = {f"{side} {name}" for name in layout.readings for side in ("my", "their")}
        for row, (site, trait) in enumerate(layout.row_names()):
            part = "reading" if site in readings else site.split()[0]
            if (most := _FIRST_WEIGHTS.get(part)) and not trait.startswith("is "):
                # The first two units of a feature go straight to the outputs.
                first = 2 * (part in ("always", "reading", "at"))
                for unit in range(first, WIDTH):
                    weights[WIDTH * row + unit] = most * (2 * chance.random() - 1)

    def _rounded(self, weights: "array[float]") -> Iterable[tuple[tuple[str, str], "array[int]"]]:
        nothing, most = array("f", bytes(4 * WIDTH)), 2**15 - 1
        for n, name in enumerate(self._layout.row_names()):
            if (row := weights[WIDTH * n : WIDTH * (n + 1)]) != nothing:
                yield name, array("h", [round(max(-most, min(x / STEP, most))) for x in row])


def _results(futures: Sequence[Future[T]]) -> list[T]:
    # With a timeout, since a wait without one is deaf to Ctrl-C on Windows.
    while wait(futures, timeout=0.1).not_done:
        pass
    return [future.result() for future in futures]


def _unit(numbers: Sequence[int]) -> Unit:
    count, total = max(1, len(numbers)), sum(numbers)
    variance = (count * sum(x * x for x in numbers) - total * total) * FIXED_POINT**2 // count**2
    most = 2**62
    mean = max(-most, min(total * FIXED_POINT // count, most))
    return Unit(mean, max(FIXED_POINT, min(isqrt(variance), most)))
