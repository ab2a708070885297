"""Keeps Python's garbage collector from slowing a play-test."""

import gc
from collections.abc import Generator
from contextlib import contextmanager

# More than a batch's results, which come and go without its help.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def seldom_collecting() -> Generator[None]:
    """Else it looks through all the rules for every few thousand games."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
