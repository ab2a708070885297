"""Shares games out to an executor in batches, and sees that each comes back exactly once."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from attrs import frozen

from ....dsl.diagnostics import Diagnostic, LudexError
from ....interpreter.errors import SetupError
from ..outcomes import Outcomes
from ..plan import Plan
from . import executors
from .messages import Batch

# Long enough to be worth sending, and short enough that a Ctrl-C wastes little.
_BATCH_SECONDS = 0.3
_MOST_LOSSES = 5


def _quietly(done: int = 0) -> None:
    pass


@frozen
class Effort:
    """How many games to play, and where. Only `games` bears on the result."""

    games: int
    # With none, all cores.
    jobs: int | None = None
    cluster: str | None = None
    # Told how many games are done.
    progress: Callable[[int], None] = _quietly
    # Told when the rules begin to be compiled.
    compiling: Callable[[], None] = _quietly


class Run:
    """Plays each game under every plan, and hands the outcomes to `take`, in no fixed order."""

    def __init__(
        self, plans: Sequence[Plan], effort: Effort, take: Callable[[list[Outcomes]], None]
    ) -> None:
        self.interrupted = False
        # From the start of the first game to the end of the last.
        self.seconds = 0.0
        self._effort, self._take = effort, take
        self._next, self._done, self._size = 1, 0, 1
        self._began: float | None = None
        # Each batch under way, with how often it has been lost.
        self._pending: dict[Future[Batch], tuple[range, int]] = {}
        jobs = min(effort.jobs or executors.cores(), effort.games)
        self._crew = executors.executor_for(plans, jobs, effort.cluster)
        try:
            while self._done < effort.games:
                self._hand_out()
                self._collect()
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            self._crew.close()

    def _hand_out(self) -> None:
        executor = self._crew
        while len(self._pending) < executor.appetite and (
            left := self._effort.games + 1 - self._next
        ):
            # Smaller towards the end, so that all workers finish together.
            size = max(1, min(self._size, left // executor.appetite))
            numbers = range(self._next, self._next + size)
            self._next += size
            self._pending[executor.submit(numbers)] = numbers, 0

    def _collect(self) -> None:
        # With a timeout, since a wait without one is deaf to Ctrl-C on Windows.
        if not wait(self._pending, timeout=1, return_when=FIRST_COMPLETED).done:
            self._crew.check()
        for future in [future for future in self._pending if future.done()]:
            numbers, losses = self._pending.pop(future)
            batch = self._crew.result(future)
            if batch is None and losses == _MOST_LOSSES:
                message = f"workers keep dying while game {numbers[0]} is under way"
                help = "they may be short of memory: try fewer --jobs"
                raise LudexError(Diagnostic("workers-lost", message, None, help))
            if batch is None:
                self._pending[self._crew.submit(numbers)] = numbers, losses + 1
            elif batch.refusal:
                raise SetupError(batch.refusal)
            else:
                self._accept(batch)

    def _accept(self, batch: Batch) -> None:
        games = batch.outcomes[0].deals
        with executors.uninterrupted():
            self._take(batch.outcomes)
            self._done += games
            self._began = self._began or time.perf_counter() - batch.seconds
            self.seconds = time.perf_counter() - self._began
        fitting = int(games * _BATCH_SECONDS / max(batch.seconds, 1e-6))
        self._size = max(1, min(fitting, 2 * self._size))
        self._effort.progress(self._done)
