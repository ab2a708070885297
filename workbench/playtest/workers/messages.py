"""What passes between the caller and a worker. The rules travel too, so no worker reads a file."""

import io
import pickle
import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from attrs import evolve

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.ir import nodes as c
from ....dsl.ir.rules import Rules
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


@lru_cache(maxsize=8)
def _packed(rules: Rules) -> bytes:
    message = io.BytesIO()
    _Packer(message).dump(rules)
    return message.getvalue()


def pack(plans: Sequence[Plan]) -> bytes:
    """The rules are packed apart, so that a worker that has them need not prepare them again."""
    return pickle.dumps([(_packed(plan.rules), evolve(plan, rules=None)) for plan in plans])


def unpack(message: bytes) -> list[Runner]:
    if getattr(_at_hand, "message", None) != message:
        parts: list[tuple[bytes, Plan]] = pickle.loads(message)
        known: dict[bytes, Rules] = getattr(_at_hand, "rules", {})
        rules = {text: known.get(text) or _Unpacker(io.BytesIO(text)).load() for text, _ in parts}
        _at_hand.runners = [runner_for(evolve(plan, rules=rules[text])) for text, plan in parts]
        _at_hand.message, _at_hand.rules = message, rules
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
