"""What passes between the caller and a worker. The rules travel too, so no worker reads a file."""

import io
import pickle
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.ir import nodes as c
from ..match import Match
from ..plan import Plan
from ..trials import Outcome, trial

# These are told by identity, so each end must use its own.
_SHARED = {"self": c.SELF, "owner": c.OWNER}
# A cluster may run several threads in one process, and they must not share a game's caches.
_at_hand = threading.local()


class Batch(NamedTuple):
    # For each game, its outcome under each plan.
    games: list[list[Outcome]]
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


def unpack(message: bytes) -> list[Match]:
    if getattr(_at_hand, "message", None) != message:
        _at_hand.matches = [Match(plan) for plan in _Unpacker(io.BytesIO(message)).load()]
        _at_hand.message = message
    return _at_hand.matches


def play_message(message: bytes, numbers: range) -> Batch:
    return play_batch(unpack(message), numbers)


def play_batch(matches: Sequence[Match], numbers: range) -> Batch:
    start = time.perf_counter()
    try:
        # All the plans meet the deals of the first.
        deals = [(number, matches[0].seed(number)) for number in numbers]
        games = [[trial(match, *deal) for match in matches] for deal in deals]
    except LudexError as error:
        return Batch([], 0, error.diagnostics[0])
    return Batch(games, time.perf_counter() - start)
