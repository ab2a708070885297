"""What passes between the caller and a worker. The rules travel too, so no worker reads a file."""

import io
import pickle
import threading
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....dsl.diagnostics import Diagnostic, LudexError
from ....dsl.ir import nodes as c
from ..match import Table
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
    parcel = io.BytesIO()
    _Packer(parcel).dump(plans)
    return parcel.getvalue()


def unpack(parcel: bytes) -> list[Table]:
    if getattr(_at_hand, "parcel", None) != parcel:
        _at_hand.tables = [Table(plan) for plan in _Unpacker(io.BytesIO(parcel)).load()]
        _at_hand.parcel = parcel
    return _at_hand.tables


def play_parcel(parcel: bytes, numbers: range) -> Batch:
    return play_batch(unpack(parcel), numbers)


def play_batch(tables: Sequence[Table], numbers: range) -> Batch:
    start = time.perf_counter()
    try:
        # All the plans meet the deals of the first.
        deals = [(number, tables[0].seed(number)) for number in numbers]
        games = [[trial(table, *deal) for table in tables] for deal in deals]
    except LudexError as error:
        return Batch([], 0, error.diagnostics[0])
    return Batch(games, time.perf_counter() - start)
