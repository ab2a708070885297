import os
import random
import shutil
import threading
import time
from pathlib import Path

import httpx
import pytest

from ludex.workbench.options import Options
from ludex.workbench.play.opening import Wish, open_table
from ludex.workbench.play.web import server
from ludex.workbench.play.web.guard import address_of
from ludex.workbench.play.web.state import ServerState


@pytest.fixture(autouse=True)
def no_compiler(monkeypatch):
    """So the usual bot is `greedy`, and no table waits for its rules to be compiled."""
    monkeypatch.setenv("LUDEX_CC", "")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A designer's folder, as the current one."""
    here = tmp_path / "designs"
    here.mkdir()
    shutil.copy(Path(__file__).with_name("masks.rules"), here)
    monkeypatch.chdir(here)
    return here


def wish(*targets, players=None, seed=1, settings=None, **rest):
    return Wish(targets, Options(players, seed, settings or {}), **rest)


@pytest.fixture
def sit(folder):
    """Opens a table as the command line would, with a person to move."""

    def open_(*targets, **options):
        session, _ = open_table(wish(*targets, **options))
        session.carry_on()
        return session

    return open_


class Served:
    """A running server, and a client that calls it as the page does."""

    def __init__(self, state, port=0):
        self.state, self.listener = state, server.listen(port)
        self.port = self.listener.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"
        self.page = address_of(self.port, state.key)
        self.server = server.make_server(state, self.port)
        self.thread = threading.Thread(target=self.server.run, args=[[self.listener]])
        self.thread.start()
        self.client = httpx.Client(
            base_url=self.address, params={"key": state.key}, trust_env=False, timeout=60
        )

    def post(self, call, /, **parameters):
        return self.client.post(f"/api/{call}", json=parameters)

    def call(self, call, /, **parameters):
        return self.post(call, **parameters).raise_for_status().json()

    def table(self):
        return self.call("table", version="")

    def change(self, call, /, **parameters):
        return self.post(call, version=self.table()["version"], **parameters)

    def play(self, text):
        texts = [offer["text"] for offer in self.table()["game"]["question"]["offers"]]
        self.change("move", index=texts.index(text)).raise_for_status()

    def restart(self):
        """On the same port, once it has been closed."""
        self.__init__(ServerState(self.state.wish), self.port)

    def close(self):
        self.client.close()
        self.server.should_exit = True
        self.thread.join()
        self.listener.close()


@pytest.fixture
def serve(folder):
    running = []

    def start(*targets, **options):
        running.append(Served(ServerState(wish(*targets, **options))))
        return running[-1]

    yield start
    for served in running:
        served.close()


@pytest.fixture(scope="module")
def chromium():
    lacking = pytest.fail if os.environ.get("LUDEX_REQUIRE_BROWSER") else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("Playwright is not installed")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        if not (program or Path(playwright.chromium.executable_path).exists()):
            lacking("there is no Chromium on this machine")
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def jitter(chromium, monkeypatch):
    """To bring out races, some answers and clicks take up to LUDEX_JITTER seconds."""
    from playwright.sync_api import Locator, Page

    def pause():
        return float(most) * max(0, random.uniform(-1, 1)) ** 2

    def answer(*given, promptly=server._answer):
        time.sleep(pause())
        response = promptly(*given)
        time.sleep(pause())
        return response

    def lingering(click):
        return lambda *given, **options: click(*given, delay=1000 * pause(), **options)

    if most := os.environ.get("LUDEX_JITTER"):
        monkeypatch.setattr(server, "_answer", answer)
        for each in (Locator, Page):
            monkeypatch.setattr(each, "click", lingering(each.click))


@pytest.fixture
def visit(chromium, serve, jitter):
    """Opens a served table. The test fails on any script error or request to another address."""
    faults, pages = [], []

    def open_(served, width=1400, **device):
        page = chromium.new_page(viewport={"width": width, "height": 1000}, **device)
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        ours = (served.address, f"blob:{served.address}", "data:")
        page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
        page.goto(served.page)
        page.wait_for_selector("#question h2")
        return page

    yield open_
    for page in pages:
        page.close()
    assert faults == []
