import os
import shutil
import signal
import textwrap
from functools import cache

import pytest

from ludex import load_rules


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_is_heard():
    """A run in a shell's background starts with Ctrl-C ignored, and so would its children."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def compiled_apart(tmp_path_factory):
    """Away from the user's cache, and not optimised, which takes a third of the time."""
    os.environ["LUDEX_CACHE"] = str(tmp_path_factory.mktemp("compiled"))
    if "LUDEX_CC" not in os.environ and shutil.which("cc"):
        os.environ["LUDEX_CC"] = "cc -O0"


@pytest.fixture(scope="session")
def shipped():
    """Loads shipped modules, each mix once."""
    return cache(load_rules)


@pytest.fixture
def rules_from(tmp_path):
    """Loads rules from their text."""

    def load(text):
        path = tmp_path / "mine.rules"
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return load_rules(path)

    return load
