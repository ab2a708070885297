"""Has a Dask cluster play the games, and says so plainly when it cannot."""

import hashlib
import logging
import time
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ....dsl.diagnostics import Diagnostic, LudexError
from ....interpreter.errors import SetupError
from ..plan import Plan
from .messages import Batch, pack, play_message

# In seconds: for a first worker, for a new one after the last has gone, and for an answer.
_PATIENCE = 20
# The code that bears on a game's figures.
_PLAYING = ("dsl", "interpreter", "native", "workbench/playtest")
_SAME_CODE = "the scheduler and each worker need the same Python and Ludex as this machine"


class ClusterError(SetupError):
    """The cluster cannot be reached, or cannot play."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(Diagnostic("cluster", message, None, help))


class ClusterLost(LudexError):
    """It was there at first, so the command line is not at fault."""

    def __init__(self, address: str, what: str, help: str) -> None:
        super().__init__(Diagnostic("cluster", f'the scheduler at "{address}" {what}', None, help))


class Cluster:
    def __init__(self, address: str) -> None:
        if not address.strip():
            raise ClusterError("--cluster needs a scheduler's address, as tcp://HOST:PORT")
        self._dask, self._address = _dask(), address
        self._client = self._connect()
        # Dask would log, with tracebacks, each loss that is worded here.
        self._log = logging.getLogger("distributed.client")
        self._log.disabled = True
        try:
            with self._explained():
                self._wait_for_a_worker()
                self._compare_code()
                self.appetite = 2 * max(1, self._threads())
        except BaseException:
            self.close()
            raise
        self._last_staffed = time.monotonic()

    def load(self, plans: Sequence[Plan]) -> None:
        with self._explained():
            # As a task's result, unlike scattered data, it outlives the workers that hold it.
            self._parcel = self._client.submit(bytes, pack(plans))

    def submit(self, numbers: range) -> Future[Batch]:
        # Dask's own executor never finishes a future whose worker dies as it is being fetched.
        done = Future[Any]()
        with self._explained():
            task = self._client.submit(_play, _code_digest(), self._parcel, numbers, pure=False)
            task.add_done_callback(done.set_result)
        return done

    def result(self, future: Future[Any]) -> Batch | None:
        with self._explained():
            try:
                batch = future.result().result(timeout=_PATIENCE)
            except (self._dask.KilledWorker, TimeoutError):
                self.check()
                return None
        self._last_staffed = time.monotonic()
        return batch

    def check(self) -> None:
        with self._explained():
            if self._threads():
                self._last_staffed = time.monotonic()
        if time.monotonic() - self._last_staffed >= _PATIENCE:
            help = "start a worker, and run this again"
            raise ClusterLost(self._address, "has lost all its workers", help)

    def close(self) -> None:
        self._client.close()
        self._log.disabled = False

    def _connect(self) -> Any:
        try:
            return self._dask.Client(self._address, timeout=_PATIENCE / 2, set_as_default=False)
        except (OSError, ValueError) as error:
            message = f'no Dask scheduler answers at "{self._address}"'
            raise ClusterError(message, str(error)) from None

    def _wait_for_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise ClusterError(f'the scheduler at "{self._address}" has no workers') from None

    def _compare_code(self) -> None:
        """Before any game is sent, since a worker that cannot read one dies of it."""
        for worker, answer in self._client.run(_code_digest, on_error="return").items():
            if answer != _code_digest() and not isinstance(answer, OSError):
                raise SetupError(_other_code(worker))

    def _threads(self) -> int:
        if self._client.status != "running":
            raise ConnectionError
        return sum(self._client.nthreads(callback_timeout=_PATIENCE).values())

    def _is_connected(self) -> bool:
        try:
            self._threads()
        except Exception:  # Dask has many ways to say that nobody answers.
            return False
        return True

    @contextmanager
    def _explained(self) -> Generator[None]:
        try:
            yield
        except LudexError:
            raise
        except Exception as error:  # Whatever a far machine raises.
            if self._is_connected():
                raise ClusterError(f"the cluster failed: {error!r}", _SAME_CODE) from None
            help = "restart it, and run this again"
            raise ClusterLost(self._address, "has stopped answering", help) from None


def _dask() -> Any:
    try:
        return import_module("distributed")
    except ImportError:
        help = 'in your clone of Ludex, run: pip install ".[cluster]"'
        raise ClusterError("--cluster needs Dask", help) from None


def _play(digest: str, message: bytes, numbers: range) -> Batch:
    """On a worker, which may have joined since the code was compared."""
    if digest != _code_digest():
        return Batch([], 0, _other_code(_dask().get_worker().address))
    return play_message(message, numbers)


def _other_code(worker: str) -> Diagnostic:
    problem = f"the worker at {worker} has another version of Ludex, or none"
    return Diagnostic("cluster", problem, None, _SAME_CODE)


@cache
def _code_digest() -> str:
    """Of the source, since clones that differ share a version number. Line ends do not count."""
    root = Path(__file__).parents[3]
    files = (path for folder in _PLAYING for path in (root / folder).rglob("*"))
    names = (path.relative_to(root).as_posix() for path in files)
    sources = sorted(name for name in names if name.endswith((".py", ".c", ".h")))
    texts = ((root / name).read_text("utf-8") for name in sources)
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
