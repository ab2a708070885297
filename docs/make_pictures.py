"""Makes the pictures of the browser table: `python docs/make_pictures.py`. Needs Chromium."""

import contextlib
import io
import shutil
import tempfile
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from ludex.workbench.options import Options
from ludex.workbench.play.opening import Wish
from ludex.workbench.play.web.guard import address_of
from ludex.workbench.play.web.server import listen, make_server
from ludex.workbench.play.web.state import ServerState

PICTURES = Path(__file__).resolve().with_name("pictures")


def play_on(session, decisions):
    """Follows the hints, and stops at a turn in which something can be built."""
    while decisions > 0 or not any(move.action == "build" for move in session.game.legal_moves()):
        session.play(session.hint())
        decisions -= 1


@contextlib.contextmanager
def table(browser, wish, decisions):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), listen(0) as listener:
        state, port = ServerState(wish), listener.getsockname()[1]
        play_on(state.session, decisions)
        state.notice = ""
        server = make_server(state, port)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(address_of(port, state.key))
            yield page
            page.close()
        finally:
            server.should_exit = True
            thread.join()


def shoot(page, pick, name):
    page.locator(pick).last.click()
    page.wait_for_selector("#table:not([aria-busy=true]) .picked")
    page.mouse.move(0, 0)
    shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    PICTURES.mkdir(exist_ok=True)
    shot.save(PICTURES / name, optimize=True)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    solo = Wish(("duel.solo",), Options(seed=4, settings={"leader": "Cleopatra"}))
    with table(browser, solo, 14) as page:
        shoot(page, ".tableau .lit:has(.met)", "duel.png")
    with table(browser, Wish(("suburbia.inc",), Options(players=3, seed=4)), 9) as page:
        shoot(page, '[aria-label="market"] .lit:has(.met)', "suburbia.png")
