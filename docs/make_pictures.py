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
from ludex.workbench.play.offers import previewed, question_of
from ludex.workbench.play.opening import Wish
from ludex.workbench.play.web.guard import address_of
from ludex.workbench.play.web.server import listen, make_server
from ludex.workbench.play.web.state import ServerState

PICTURES = Path(__file__).resolve().with_name("pictures")


def play_on(session, actions):
    """Makes the most gainful move of each action in turn, and follows the hint in between."""
    for action in [*actions, None]:
        while not any(move.action == (action or "build") for move in session.game.legal_moves()):
            session.play(session.hint())
        if action:
            offers = question_of(session.game, session.viewer).offers
            offers = previewed(session.game, session.viewer, offers)
            gains = {
                n: sum(gain.amount for gain in o.outcome.gains)
                for n, o in enumerate(offers)
                if o.action == action
            }
            session.play(session.game.legal_moves()[max(gains, key=gains.get)])


@contextlib.contextmanager
def table(browser, wish, actions):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), listen(0) as listener:
        state, port = ServerState(wish), listener.getsockname()[1]
        play_on(state.session, actions)
        state.notice = ""
        server = make_server(state, port)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            page = browser.new_page(viewport={"width": 1440, "height": 1000})
            page.goto(address_of(port, state.key))
            yield page
            page.close()
        finally:
            server.should_exit = True
            thread.join()


def shoot(page, name):
    page.mouse.move(0, 0)
    page.set_viewport_size({"width": 1440, "height": 200})
    page.set_viewport_size({"width": 1440, "height": page.evaluate("document.body.scrollHeight")})
    shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    PICTURES.mkdir(exist_ok=True)
    shot.quantize(256, Image.Quantize.FASTOCTREE).save(PICTURES / name, optimize=True)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    solo = Wish(("duel.solo",), Options(seed=4, settings={"leader": "Cleopatra"}))
    with table(browser, solo, ["build", "build"]) as page:
        page.locator(".tableau .lit").last.click()
        shoot(page, "duel.png")
    borders = Wish(("suburbia.borders",), Options(seed=4))
    with table(browser, borders, ["border", "lake", "build", "build", "lake"]) as page:
        page.locator('[aria-label="market"] .lit', has_text="build:").first.click()
        shoot(page, "suburbia.png")
