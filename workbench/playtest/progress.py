"""How a play-test says how far it has got, and how whoever watches can stop it."""

import time
from collections.abc import Callable
from enum import StrEnum

from attrs import frozen


class Stage(StrEnum):
    COMPILING = "compiling"
    LEARNING = "learning"
    PLAYING = "playing"
    PRICING = "pricing"


@frozen
class Progress:
    stage: Stage
    # In games. Compiling has none.
    done: int = 0
    total: int = 0
    # Of this stage. None until there is something to go by.
    seconds_left: float | None = None
    # Whether the stage may end short of its total, once it can tell.
    may_end_early: bool = False


# It is called in the play-test's own thread, a few times a second.
Watcher = Callable[[Progress], None]


class Cancel(KeyboardInterrupt):
    """A watcher raises this to do what Ctrl-C does: once games are played, they are reported."""


def unwatched(progress: Progress) -> None:
    pass


class Pace:
    """Tells a watcher of one stage. It times from the first news, which leaves out starting up."""

    def __init__(self, watcher: Watcher, stage: Stage, may_end_early: bool = False) -> None:
        self._watcher, self._stage, self._may_end_early = watcher, stage, may_end_early
        self._first: tuple[float, float] | None = None

    def __call__(self, done: int, total: int) -> None:
        now, share = time.perf_counter(), done / max(1, total)
        then, before = self._first = self._first or (now, share)
        left = (now - then) * max(0, 1 - share) / (share - before) if share > before else None
        self._watcher(Progress(self._stage, done, total, left, self._may_end_early))
