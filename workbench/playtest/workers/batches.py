"""Shares games out to an executor in batches, and sees that each comes back exactly once."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from types import TracebackType

from attrs import Factory, frozen

from ....dsl.diagnostics import Diagnostic, LudexError
from ....interpreter.errors import SetupError
from ..outcomes import Outcomes
from ..plan import Plan
from ..progress import Watcher, unwatched
from . import executors
from .messages import Batch

# Long enough to be worth sending, and short enough that a Ctrl-C wastes little.
_BATCH_SECONDS = 0.3
_MOST_LOSSES = 5

# It is given a batch's outcomes under each plan.
Taker = Callable[[list[Outcomes]], None]


@frozen
class Effort:
    """How many games to play, and where. Only `games` bears on the result."""

    # With none, as many as it takes.
    games: int | None = None
    # With none, all cores.
    jobs: int | None = None
    cluster: str | None = None
    watcher: Watcher = unwatched
    # By `time.perf_counter`, when the wait for the report began.
    began: float = Factory(time.perf_counter)


class Crew:
    """Workers that stay on from one round of games to the next. A Ctrl-C ends its `with` block."""

    def __init__(self, effort: Effort) -> None:
        self.interrupted = False
        jobs = effort.jobs or executors.cores()
        self._executor = executors.executor_for(min(jobs, effort.games or jobs), effort.cluster)

    def __enter__(self) -> "Crew":
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        self._executor.close()
        self.interrupted = isinstance(error, KeyboardInterrupt)
        return self.interrupted

    def play(self, plans: Sequence[Plan], numbers: range, take: Taker) -> None:
        """Plays each game under every plan, and hands the outcomes over in no fixed order."""
        self._executor.load(plans)
        _Round(self._executor, numbers, take).play()


class _Round:
    def __init__(self, executor: executors.Executor, numbers: range, take: Taker) -> None:
        self._executor, self._left, self._take, self._size = executor, numbers, take, 1
        # Each batch under way, with how often it has been lost.
        self._pending: dict[Future[Batch], tuple[range, int]] = {}

    def play(self) -> None:
        while self._left or self._pending:
            self._hand_out()
            self._collect()

    def _hand_out(self) -> None:
        executor = self._executor
        while self._left and len(self._pending) < executor.appetite:
            # Smaller towards the end, so that all workers finish together.
            size = max(1, min(self._size, len(self._left) // executor.appetite))
            numbers, self._left = self._left[:size], self._left[size:]
            self._pending[executor.submit(numbers)] = numbers, 0

    def _collect(self) -> None:
        # With a timeout, since a wait without one is deaf to Ctrl-C on Windows.
        if not wait(self._pending, timeout=1, return_when=FIRST_COMPLETED).done:
            self._executor.check()
        for future in [future for future in self._pending if future.done()]:
            numbers, losses = self._pending.pop(future)
            batch = self._executor.result(future)
            if batch is None and losses == _MOST_LOSSES:
                message = f"workers keep dying while game {numbers[0]} is under way"
                help = "they may be short of memory: try fewer --jobs"
                raise LudexError(Diagnostic("workers-lost", message, None, help))
            if batch is None:
                self._pending[self._executor.submit(numbers)] = numbers, losses + 1
            elif batch.refusal:
                raise SetupError(batch.refusal)
            else:
                with executors.uninterrupted():
                    self._take(batch.outcomes)
                fitting = int(len(numbers) * _BATCH_SECONDS / max(batch.seconds, 1e-6))
                self._size = max(1, min(fitting, 2 * self._size))
