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
from ludex.workbench.table.opening import Wish
from ludex.workbench.table.web.room import Room
from ludex.workbench.table.web.server import listen, make_server

PICTURES = Path(__file__).resolve().with_name("pictures")


@contextlib.contextmanager
def table(browser, wish, moves, first_action=None):
    """The page of a game in which the person has followed the hint for some moves."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), listen(0) as listener:
        room, port = Room(wish), listener.getsockname()[1]
        for _ in range(moves):
            wanted = [m for m in room.sitting.game.legal_moves() if m.action == first_action]
            first_action = None if wanted else first_action
            room.sitting.play(wanted[-1] if wanted else room.sitting.hint())
        room.notice = ""
        server = make_server(room, port)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            page = browser.new_page(viewport={"width": 1440, "height": 1000})
            page.goto(f"http://127.0.0.1:{port}/")
            yield page
            page.close()
        finally:
            server.should_exit = True
            thread.join()


def shoot(page, name):
    shot = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB")
    PICTURES.mkdir(exist_ok=True)
    shot.quantize(256, Image.Quantize.FASTOCTREE).save(PICTURES / name, optimize=True)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    with table(
        browser, Wish(("duel.solo",), Options(seed=4, settings={"leader": "Cleopatra"})), 7
    ) as page:
        page.locator(".tableau .lit").last.click()
        shoot(page, "duel.png")
    with table(browser, Wish(("suburbia.borders",), Options(seed=4)), 10, "border") as page:
        page.locator('[aria-label="market"] .lit', has_text="build").last.click()
        shoot(page, "suburbia.png")
