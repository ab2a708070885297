"""Who plays the games: this process, this machine's cores, or a Dask cluster."""

import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Protocol

from ..plan import Plan
from ..runners import Runner, runner_for
from .cluster import Cluster
from .messages import Batch, pack, play_batch
from .worker import Worker, WorkerLost


class Executor(Protocol):
    # How many batches to have under way at once.
    appetite: int

    def load(self, plans: Sequence[Plan]) -> None:
        """For the batches that follow."""

    def submit(self, numbers: range) -> Future[Batch]: ...
    def result(self, future: Future[Batch]) -> Batch | None:
        """None if the batch was lost with its worker."""
        ...

    def check(self) -> None:
        """Called while nothing comes back. Raises if nothing ever will."""

    def close(self) -> None: ...


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def executor_for(jobs: int, cluster: str | None) -> Executor:
    if cluster is not None:
        return Cluster(cluster)
    return Alone() if jobs == 1 else Cores(jobs)


class Alone:
    appetite = 1

    def __init__(self) -> None:
        self._runners: list[Runner] = []

    def load(self, plans: Sequence[Plan]) -> None:
        self._runners = [runner_for(plan) for plan in plans]

    def submit(self, numbers: range) -> Future[Batch]:
        future = Future[Batch]()
        future.set_result(play_batch(self._runners, numbers))
        return future

    def result(self, future: Future[Batch]) -> Batch:
        return future.result()

    def check(self) -> None:
        pass

    def close(self) -> None:
        pass


class Cores:
    """A thread waits on each worker's process.

    Python's own process pool takes only 61 workers on Windows, hangs under Wine, cannot stop a
    worker in mid-game, and loses them all when one dies.
    """

    def __init__(self, jobs: int) -> None:
        self.appetite = 2 * jobs
        self._vacancies, self._parcel = jobs, b""
        self._threads = ThreadPoolExecutor(jobs)
        self._workers: list[Worker] = []
        self._idle = SimpleQueue[Worker]()

    def load(self, plans: Sequence[Plan]) -> None:
        self._parcel = pack(plans)

    def submit(self, numbers: range) -> Future[Batch]:
        # Workers must not hear a Ctrl-C before they are ready to ignore it.
        with uninterrupted():
            if self._vacancies:
                self._vacancies -= 1
                self._workers.append(Worker())
                self._idle.put(self._workers[-1])
            return self._threads.submit(self._play, numbers)

    def _play(self, numbers: range) -> Batch:
        worker = self._idle.get()
        batch = worker.play(self._parcel, numbers)
        self._idle.put(worker)
        return batch

    def result(self, future: Future[Batch]) -> Batch | None:
        try:
            return future.result()
        except WorkerLost:
            self._vacancies += 1
            return None

    def check(self) -> None:
        pass

    def close(self) -> None:
        with uninterrupted():
            self._threads.shutdown(wait=False, cancel_futures=True)
            for worker in self._workers:
                worker.stop()
                # A thread may be waiting for one.
                self._idle.put(worker)
            self._threads.shutdown()


@contextmanager
def uninterrupted() -> Generator[None]:
    """Puts a Ctrl-C off until the block is done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    # Processes that start in the block inherit the mask.
    mask = getattr(signal, "pthread_sigmask", None)
    before = mask and mask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)
        signal.signal(signal.SIGINT, usual)
    if heard:
        signal.raise_signal(signal.SIGINT)
