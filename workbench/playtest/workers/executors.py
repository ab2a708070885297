"""Who plays the games: this process, this machine's cores, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from ..match import Match
from ..plan import Plan
from .cluster import Cluster
from .messages import Batch, pack, play_batch, play_message

# Windows can wait on only so many processes at once.
_MOST_ON_WINDOWS = 61


class Executor(Protocol):
    # How many batches to have under way at once.
    appetite: int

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


def executor_for(plans: Sequence[Plan], jobs: int, cluster: str | None) -> Executor:
    if cluster is not None:
        return Cluster(plans, cluster)
    return Alone(plans) if jobs == 1 else Cores(plans, jobs)


class Alone:
    appetite = 1

    def __init__(self, plans: Sequence[Plan]) -> None:
        self._tables = [Match(plan) for plan in plans]

    def submit(self, numbers: range) -> Future[Batch]:
        future = Future[Batch]()
        future.set_result(play_batch(self._tables, numbers))
        return future

    def result(self, future: Future[Batch]) -> Batch:
        return future.result()

    def check(self) -> None:
        pass

    def close(self) -> None:
        pass


class Cores:
    def __init__(self, plans: Sequence[Plan], jobs: int) -> None:
        jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
        self.appetite = 2 * jobs
        self._jobs, self._parcel = jobs, pack(plans)
        # Forking is not safe beside the threads of a progress bar or a server.
        self._context = multiprocessing.get_context("spawn")
        self._lifeline, self._our_end = self._context.Pipe(duplex=False)
        self._pool = self._new_pool()

    def submit(self, numbers: range) -> Future[Batch]:
        # Workers start in here, and must not hear a Ctrl-C before they are ready to ignore it.
        with uninterrupted():
            try:
                return self._pool.submit(play_message, self._parcel, numbers)
            except (BrokenProcessPool, OSError):
                self._pool.shutdown(wait=False)
                self._pool = self._new_pool()
                return self._pool.submit(play_message, self._parcel, numbers)

    def result(self, future: Future[Batch]) -> Batch | None:
        try:
            return future.result()
        except BrokenProcessPool:
            return None

    def check(self) -> None:
        pass

    def close(self) -> None:
        with uninterrupted():
            self._our_end.close()
            self._pool.shutdown()
            self._lifeline.close()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._jobs, self._context, _start_work, (self._lifeline,))


def _start_work(lifeline: Any) -> None:
    """A worker stops, even in mid-game, when its caller lets go of the lifeline or dies."""

    def hold_on() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=hold_on, daemon=True).start()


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
