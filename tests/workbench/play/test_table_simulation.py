"""Simulate in the page: the command line's answers, and a run that never outlives its page."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from running import ludex_json

from ludex.workbench.play.web import simulation

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

STALL = (Path(__file__).parents[1] / "playtest" / "stall.rules").read_text(encoding="utf-8")
# Its peers are worth 0 to 20, and it is worth 60 in every game.
GOLD = 'use "stall.rules"\n\nware "<b>Złoto</b>" {\n  price: 0\n  on bought: fame +60\n}\n'
FOR_EVER = 10**9
PATIENCE = 120
# A simulation gives way to all else that runs, so a busy machine may take minutes over it.
LONG = 600_000


@pytest.fixture
def served(serve, folder):
    (folder / "stall.rules").write_text(STALL.replace("1..4", "1..2"), encoding="utf-8")
    (folder / "gold.rules").write_text(GOLD, encoding="utf-8")
    running = serve("gold.rules")
    yield running
    if latest := running.state.simulations.latest:
        latest.stop("")
        assert latest.ended.wait(PATIENCE)


def start(served, games=FOR_EVER):
    return served.call("simulate", name="gold.rules", games=games, focus="")["run"]


def news(call, run, until=lambda progress: False):
    while "progress" in (said := call("simulation", run=run)) and not until(said["progress"]):
        pass
    return said


def is_playing(progress):
    return progress.get("has_figures")


def simulate(page, name="gold.rules", games=None):
    if games:
        body = {"name": name, "games": games, "focus": ""}
        page.route("**/api/simulate", lambda route: route.continue_(post_data=body), times=1)
    page.click("#show-editor")
    page.locator("#files").get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#file-name")).to_have_text(name)
    page.click("#simulate")
    return page.locator("#simulation")


def test_one_runs_at_a_time_and_cancel_reports_the_games_so_far(served, folder):
    (folder / "json.py").write_text("raise SystemExit('a file of the folder was run')")
    first = start(served)
    older = served.state.simulations.latest
    run = start(served)
    assert older.process.poll() is not None
    assert "another simulation" in served.call("simulation", run=first)["stopped"]
    served.call("cancel_simulation", run=first, wants_report=False)
    assert "of 1,000,000,000" in news(served.call, run, is_playing)["progress"]["text"]
    served.play("rest")
    served.call("cancel_simulation", run=run, wants_report=True)
    report = news(served.call, run)["report"]
    assert report["summary"].startswith("Stopped early.")
    assert "weak bot" in report["bots_note"]

    assert served.call("is_outdated", run=run) is False
    (folder / "stall.rules").write_text(STALL, encoding="utf-8")
    assert served.call("is_outdated", run=run) is True
    (folder / "stall.rules").write_text(STALL.replace("1..4", "1..2"), encoding="utf-8")
    assert served.call("is_outdated", run=run) is False


@pytest.mark.wide
def test_a_scenario_that_is_out_of_date_does_not_stop_it(served, folder):
    stale = 'scenario "old" {\n  expect count("Gold") == 1\n}\n'
    (folder / "gold.rules").write_text(GOLD + stale, encoding="utf-8")
    assert served.table()["mistakes"]
    assert "report" in news(served.call, start(served, games=2))


@pytest.mark.wide
def test_it_stops_when_nobody_asks_after_it(served, monkeypatch):
    run = start(served)
    news(served.call, run, is_playing)
    monkeypatch.setattr(simulation, "PATIENCE_SECONDS", 0)
    assert served.state.simulations.latest.ended.wait(PATIENCE)
    assert "no longer asked" in served.call("simulation", run=run)["stopped"]


@pytest.mark.wide
def test_one_that_dies_says_so_and_another_can_start(served):
    run = start(served)
    news(served.call, run, is_playing)
    served.state.simulations.latest.process.kill()
    assert "broke off" in news(served.call, run)["stopped"]
    assert "report" in news(served.call, start(served, games=3))


@pytest.mark.wide
def test_cancel_does_not_wait_for_the_compiler(served, monkeypatch):
    monkeypatch.setenv("LUDEX_CC", f"{sys.executable} -c \"__import__('time').sleep(9999)\"")
    run = start(served)
    news(served.call, run, lambda progress: "Compiling" in progress.get("text", ""))
    served.call("cancel_simulation", run=run, wants_report=True)
    assert "cancelled" in news(served.call, run)["stopped"]


@pytest.mark.wide
def test_the_page_gives_the_command_lines_sentence_and_a_chart(served, visit):
    page = visit(served)
    panel = simulate(page)
    expect(panel.locator(".answer")).to_contain_text("<b>Złoto</b> is too strong", timeout=LONG)
    expect(panel.locator(".doubt")).to_contain_text("weak bot")
    rows = panel.locator("article tr:has(td circle) td:first-child")
    expect(rows).to_have_text(["<b>Złoto</b>", "Figs", "Eggs", "Dates", "Cheese", "Bread", "Apple"])
    expect(panel.locator("article .own .band")).to_be_visible()
    columns = "cells => new Set(cells.map(x => x.getBoundingClientRect().right)).size"
    assert panel.locator("article td").evaluate_all(columns) == 4
    _, *arguments = shlex.split(panel.locator("> small code").inner_text())
    [answer] = ludex_json(*arguments)[1]["answers"]
    assert panel.locator(".answer").inner_text() == answer["sentence"]
    assert panel.locator("li").all_inner_texts() == [x.replace("`", "") for x in answer["why"]]
    panel.get_by_text("All the figures").click()
    expect(panel).to_contain_text("Wins by seat")

    outdated = panel.locator(".outdated")
    expect(outdated).to_be_empty()
    page.fill("#text", GOLD.replace("60", "6"))
    expect(outdated).to_contain_text("have changed")
    page.fill("#text", GOLD)
    expect(outdated).to_be_empty()
    page.reload()
    page.click("#show-editor")
    expect(panel.locator(".answer")).to_have_text(answer["sentence"])
    Path("stall.rules").write_text(STALL, encoding="utf-8")
    expect(outdated).to_contain_text("have changed")


@pytest.mark.wide
def test_the_page_shows_progress_plays_on_cancels_and_plays_the_games_advised(served, visit):
    page = visit(served)
    panel = simulate(page, games=FOR_EVER)
    pace = re.compile(r"game [\d,]+ of 1,000,000,000, about \d+:\d\d left")
    expect(panel).to_contain_text(pace, timeout=LONG)
    expect(page.locator("#simulate")).to_be_disabled()
    page.click("#show-table")
    page.locator("#question").get_by_role("button", name=re.compile("rest", re.I)).click()
    expect(page.locator("#undo")).to_be_enabled()
    page.click("#show-editor")
    panel.get_by_role("button", name="Cancel").click()
    expect(panel).to_contain_text("Stopped early.")
    expect(page.locator("#simulate")).to_be_enabled()

    few = {"name": "gold.rules", "games": 2, "focus": "<b>Złoto</b>"}
    page.route("**/api/simulate", lambda route: route.continue_(post_data=few), times=1)
    page.click("#simulate")
    expect(panel.locator(".answer")).to_contain_text("too soon", timeout=LONG)
    games = re.search(r"--games (\d+)", panel.locator(".answer").inner_text())[1]
    panel.get_by_role("button", name=f"Play {int(games):,} games").click()
    expect(panel).to_contain_text(f"of {int(games):,}", timeout=LONG)
    assert served.state.simulations.latest.order.focus == "ware:<b>Złoto</b>"


@pytest.mark.wide
@pytest.mark.parametrize("way", ["close", "reload"])
def test_it_stops_when_its_page_goes(served, visit, monkeypatch, way):
    monkeypatch.setattr(simulation, "PATIENCE_SECONDS", FOR_EVER)
    page = visit(served)
    expect(simulate(page, games=FOR_EVER)).to_contain_text("Playing", timeout=LONG)
    page.unroute_all()
    page.close(run_before_unload=True) if way == "close" else page.reload()
    assert served.state.simulations.latest.ended.wait(PATIENCE)


@pytest.mark.wide
def test_a_mistake_and_an_error_that_the_games_find_lead_to_their_lines(served, visit, folder):
    (folder / "gold.rules").write_text(GOLD.replace("fame", "fmae"), encoding="utf-8")
    page = visit(served)
    panel = simulate(page)
    expect(panel).to_contain_text("cannot be simulated")
    expect(panel.locator(".diagnostic")).to_contain_text("gold.rules, line 5")
    page.fill("#text", GOLD.replace("+60", "+60 / (lap - lap)"))
    page.click("#simulate")
    expect(panel.locator(".answer")).to_contain_text("gets no verdict", timeout=LONG)
    expect(panel.locator(".diagnostic")).to_have_count(1)
    panel.locator(".diagnostic").click()
    expect(page.locator("#text")).to_be_focused()
    line = "x => x.value.slice(0, x.selectionStart).split('\\n').length"
    assert page.locator("#text").evaluate(line) == 5


@pytest.mark.wide
@pytest.mark.parametrize(("kind", "settings"), [("leader", {}), ("token", {"leader": "Caesar"})])
def test_the_tables_opponent_is_kept_unless_opponents_are_being_judged(serve, kind, settings):
    served = serve("duel.solo", settings={"leader": "Caesar"})
    name = served.call("new_file", kind=kind, name="Mine")
    run = served.call("simulate", name=name, games=0, focus="")["run"]
    served.call("cancel_simulation", run=run, wants_report=False)
    assert served.state.simulations.latest.order.settings == settings
    assert served.state.simulations.latest.ended.wait(PATIENCE)


@pytest.mark.wide
@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="it reads /proc")
@pytest.mark.parametrize("blow", ["SIGINT", "SIGKILL"])
def test_nothing_outlives_the_server_or_holds_it_up(served, blow):
    def processes():
        for path in Path("/proc").glob("[0-9]*/stat"):
            try:
                state, _, _, session, *_ = path.read_text().rpartition(")")[2].split()
            except OSError:
                continue
            if int(session) == server.pid and state != "Z":
                yield path

    def call(verb, /, **given):
        sent = client.post(f"{address}api/{verb}", json=given)
        return sent.raise_for_status().json()

    program = [sys.executable, "-c", "from ludex.cli import main; main()"]
    with subprocess.Popen(
        [*program, "serve", "gold.rules", "--port", "0", "--new"],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True,
    ) as server:  # fmt: skip
        try:
            found = (re.search(r"(http\S+/)\?key=(\w+)", line) for line in server.stdout)
            address, key = next(filter(None, found)).groups()
            headers = {"Authorization": f"Bearer {key}"}
            with httpx.Client(headers=headers, trust_env=False, timeout=PATIENCE) as client:
                run = call("simulate", name="gold.rules", games=FOR_EVER, focus="")["run"]
                news(call, run, is_playing)
            assert len([*processes()]) > 1
            os.killpg(server.pid, getattr(signal, blow))
            assert "Traceback" not in server.communicate(timeout=PATIENCE)[0]
        finally:
            server.kill()
    for _ in range(20 * PATIENCE):
        if not any(processes()):
            break
        time.sleep(0.05)
    assert [*processes()] == []
