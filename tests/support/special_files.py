"""Makes the files that not every system has. Where one cannot be made, the test is skipped."""

import os
from contextlib import suppress
from pathlib import Path

import pytest


def make_link(path, target):
    # Windows refuses most users, and Wine does nothing.
    with suppress(OSError):
        Path(path).symlink_to(target)
    if not Path(path).is_symlink():
        pytest.skip("links cannot be made here")


def make_pipe(path):
    if not hasattr(os, "mkfifo"):
        pytest.skip("pipes do not lie among files here")
    os.mkfifo(path)
