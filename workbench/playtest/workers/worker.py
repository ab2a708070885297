"""A process of this machine that plays batches, one at a time."""

import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from .garbage import seldom_collecting
from .messages import Batch, play_message

# Forking is not safe beside the threads of a progress bar or a server.
_CONTEXT = multiprocessing.get_context("spawn")


class WorkerLost(Exception):
    """Its process has ended, and the batch with it."""


class Worker:
    def __init__(self) -> None:
        self._pipe, its_end = _CONTEXT.Pipe()
        self._process = _CONTEXT.Process(target=_work, args=(its_end,))
        self._process.start()
        its_end.close()

    def play(self, message: bytes, numbers: range) -> Batch:
        try:
            # It speaks first, since on Windows a write to one that never started would not end.
            self._receive()
            self._pipe.send((message, numbers))
            return self._receive()
        except (EOFError, OSError):
            raise WorkerLost from None

    def _receive(self) -> Any:
        if self._pipe not in wait([self._pipe, self._process.sentinel]):
            raise EOFError
        return self._pipe.recv()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    with suppress(EOFError, ConnectionError), seldom_collecting():
        while True:
            pipe.send("ready")
            pipe.send(play_message(*pipe.recv()))


def _end_with_the_caller() -> None:
    """Even in mid-game, and however the caller dies."""
    if caller := multiprocessing.parent_process():
        caller.join()
        os._exit(0)
