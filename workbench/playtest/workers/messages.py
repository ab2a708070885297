"""What passes between the caller and a worker. The rules travel too, so no worker reads a file."""

import io
import pickle
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.ir import nodes as c
from ..outcomes import Outcomes
from ..plan import Plan
from ..runners import Runner, runner_for

# These are told by identity, so each end must use its own.
_SHARED = {"self": c.SELF, "owner": c.OWNER}
# A cluster may run several threads in one process, and they must not share a game's caches.
_at_hand = threading.local()


class Batch(NamedTuple):
    # For each plan.
    outcomes: list[Outcomes]
    seconds: float
    # Why the plan cannot be played at all.
    refusal: Diagnostic | None = None


class _Packer(pickle.Pickler):
    def persistent_id(self, obj: Any) -> str | None:
        return obj.name if type(obj) is c.Variable and _SHARED.get(obj.name) is obj else None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, pid: Any) -> c.Variable:
        return _SHARED[pid]


def pack(plans: Sequence[Plan]) -> bytes:
    message = io.BytesIO()
    _Packer(message).dump(plans)
    return message.getvalue()


def unpack(message: bytes) -> list[Runner]:
    if getattr(_at_hand, "message", None) != message:
        _at_hand.runners = [runner_for(plan) for plan in _Unpacker(io.BytesIO(message)).load()]
        _at_hand.message = message
    return _at_hand.runners


def play_message(message: bytes, numbers: range) -> Batch:
    return play_batch(unpack(message), numbers)


def play_batch(runners: Sequence[Runner], numbers: range) -> Batch:
    start = time.perf_counter()
    try:
        # All the plans meet the deals of the first.
        seeds = runners[0].seeds(numbers)
        outcomes = [runner.trials(numbers, seeds) for runner in runners]
    except LudexError as error:
        return Batch([], 0, error.diagnostics[0])
    return Batch(outcomes, time.perf_counter() - start)
