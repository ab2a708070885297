"""The command says where the table is, and Ctrl+C ends it quietly, whatever it is doing."""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no signals to send")

# Each of these says on a pipe that it has begun, and never finishes.
COMPILER = "#!/bin/sh\necho > '{}'\nexec sleep 600\n"
BOT = """
from ludex.workbench.playtest.bots.table import BOTS
from concurrent.futures import ThreadPoolExecutor
def think():
    open("begun", "w").close()
    while True: pass
BOTS["random"] = lambda game, chance: ThreadPoolExecutor(1).submit(think).result()
"""


@contextmanager
def interrupted(*options, prelude=""):
    """Runs the server as a terminal would, in a group of processes that all get the Ctrl+C."""
    program = f"{prelude}\nfrom ludex.cli import main; main()"
    command = [sys.executable, "-c", program, "serve", "masks.rules", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
            os.killpg(process.pid, signal.SIGINT)
            _, said = process.communicate(timeout=120)
            assert (process.returncode, "Traceback" in said) == (0, False), said
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def address_of(process):
    return next(found[0] for line in process.stdout if (found := re.search(r"http\S+", line)))


def call(address, name, /, **parameters):
    url = address.replace("/?", f"/api/{name}?")
    return httpx.post(url, json=parameters, trust_env=False, timeout=120).raise_for_status().json()


def test_the_printed_address_gives_the_page(folder):
    with interrupted() as process:
        assert "<title>Ludex<" in httpx.get(address_of(process), trust_env=False, timeout=60).text


@pytest.mark.wide
@pytest.mark.parametrize("when", ["at the start", "after a move"])
@pytest.mark.parametrize("bot", ["random", "expert"])
def test_it_waits_for_no_bot_and_no_compiler(folder, monkeypatch, bot, when):
    os.mkfifo("begun")
    Path("cc").write_text(COMPILER.format(folder / "begun"))
    Path("cc").chmod(0o700)
    monkeypatch.setenv("LUDEX_CC", str(folder / "cc"))
    monkeypatch.setenv("LUDEX_CACHE", str(folder / "cache"))
    people = "0" if when == "at the start" else "1"
    with (
        ThreadPoolExecutor(1) as page,
        interrupted("--bots", bot, "--people", people, prelude=BOT) as process,
    ):
        if when == "after a move":
            address = address_of(process)
            version = call(address, "glance", version="")["version"]
            page.submit(call, address, "move", version=version, index=0)
        Path("begun").read_text()


@pytest.mark.wide
def test_it_waits_for_no_simulation(folder):
    with interrupted() as process:
        address = address_of(process)
        run = call(address, "simulate", name="masks.rules", games=1_000_000, focus="")["run"]
        assert "stopped" not in call(address, "simulation", run=run)
