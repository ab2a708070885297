"""The page itself, in Chromium."""

import re
from pathlib import Path

import pytest
from clicking import cut_off, enter_afresh, named, press

from ludex.workbench.scenarios.suite import run_tests

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

STALL = """\
use suburbia.lone_architect

tile "<script>alert(1)</script>" {
  stack: basic
  cost: 1
  tags: commercial
  on built: income +2
  note: "<img src=x onerror=alert(2)>"
}
"""


def click_to_the_end(page):
    """Takes the last thing lit, of the places if there are any, else of the bar, else the table."""
    for _ in range(400):
        if page.locator(".result").count():
            return page.inner_text(".result")
        assert cut_off(page) == []
        lit = next(
            each
            for each in (".site", "#question .lit", "#position .piece.lit")
            if page.locator(each).count()
        )
        press(page, page.locator(lit).last if lit.endswith(".piece.lit") else lit)
    pytest.fail("the game did not end")


def follow_hints_to_the_end(page):
    for _ in range(100):
        if page.locator(".result").count():
            return page.inner_text(".result")
        assert cut_off(page) == []
        page.keyboard.press("h")
        page.wait_for_selector("#table:not([aria-busy=true]) .lit.hinted")
        press(page, ".lit.hinted")
    pytest.fail("the game did not end")


def assert_that_the_sheet_adds_up(page, game, track):
    scores = [game.value(f"{player}.{track}") for player in game.position.players]
    sheet = page.locator("#ending table").first
    expect(sheet.locator("tfoot td")).to_have_text([str(score) for score in scores])
    for column, score in enumerate(scores, 2):
        lines = sheet.locator(f"tbody td:nth-child({column})").all_inner_texts()
        assert sum(int(line.replace("\N{MINUS SIGN}", "-")) for line in lines) == score


def keep_and_test(page):
    page.click("#keep")
    page.get_by_label("Name", exact=True).fill("Played by hand")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Kept as played-by-hand.scenario")
    assert [result.failures for result in run_tests(["played-by-hand.scenario"])] == [()]


@pytest.mark.wide
def test_a_duel_solo_game_is_played_to_its_end(serve, visit):
    served = serve("duel.solo", settings={"leader": "Caesar"})
    page = visit(served)
    assert page.locator(".tableau .back").count() == 8
    assert page.locator('[data-key="pawn"] .space').count() == 19
    result = click_to_the_end(page)
    game = served.state.session.game
    assert f"{game.value('leader') if game.winners == (2,) else 'Player 1'} wins" in result
    keep_and_test(page)


@pytest.mark.wide
def test_a_duel_is_played_by_its_hints_to_its_score_sheet(serve, visit):
    served = serve("duel")
    page, game = visit(served), served.state.session.game
    assert "(civilian)" in follow_hints_to_the_end(page)
    assert_that_the_sheet_adds_up(page, game, "points")


@pytest.mark.wide
def test_a_suburbia_game_with_a_border_is_played_to_its_end(serve, visit):
    served = serve("suburbia.borders", settings={"first_stack": "C"}, bots="random")
    page, game = visit(served), served.state.session.game
    press(page, "#position .lit")
    press(page, "#question .lit")
    press(page, '[aria-label="border_offer"] .lit:has(.met)')
    before = page.locator(".site").first.get_attribute("data-key")
    press(page, named(page, "Rotate"))
    site = page.locator(".site").first
    place = site.get_attribute("data-key")
    assert place != before
    site.hover()
    assert page.locator(".ghost > .area").get_attribute("d").count("Z") == 5
    assert page.locator(".ghost .notch").count() == 4
    press(page, site)
    assert str(game.value("first(P1.own border).cell")) == place
    assert "wins" in click_to_the_end(page)
    assert_that_the_sheet_adds_up(page, game, "population")
    keep_and_test(page)


def test_rules_are_edited_in_mid_game_and_names_stay_text(serve, visit, folder):
    (folder / "stall.rules").write_text(STALL)
    page = visit(serve("stall.rules"))
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    stall = named(page, "<script>alert(1)</script>")
    stall.hover()
    expect(page.locator("#tip")).to_contain_text("<img src=x onerror=alert(2)>")
    press(page, stall)
    press(page, named(page, "(1, 0): pay 1 money, +2 income"))
    expect(named(page, "P1.income 2")).to_be_visible()

    page.click("#show-editor")
    expect(page.locator("#text")).to_have_value(re.compile("."))
    named(page, "stall.rules").click()
    expect(page.locator("#face img")).to_have_attribute("alt", "<script>alert(1)</script>")
    page.fill("#text", STALL.replace("income", "incom"))
    expect(page.locator("#diagnostics")).to_contain_text('Did you mean "income"?')
    page.click("#save")
    expect(page.locator("#mistakes")).to_contain_text("stall.rules, line 7")
    page.fill("#text", STALL.replace("+2", "+5"))
    page.keyboard.press("Control+s")
    expect(page.locator("#mistakes")).to_be_empty()
    page.click("#show-table")
    press(page, named(page, "P1.income 5"))
    expect(page.locator("dialog")).to_contain_text("on built: income +5")
    assert page.locator("script").count() == 1


def test_a_new_component_is_tested_and_printed(serve, visit):
    page = visit(serve("masks.rules"))
    page.click("#show-editor")
    named(page, "New component").click()
    page.get_by_label("Name", exact=True).fill("Lynx")
    named(page, "Create").click()
    expect(page.get_by_label("lynx.rules is in the game")).to_be_checked()
    page.click("#run-scenarios")
    expect(page.locator("#results")).to_contain_text("1 passed, 0 failed")
    with page.expect_download() as download:
        page.click("#make-pdf")
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_the_sandbox_puts_pieces_and_sets_tracks_on_a_tablet(serve, visit):
    served = serve("suburbia.dale")
    page = visit(served, width=768, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 768
    page.tap("#sandbox")
    page.get_by_label("Piece").select_option(label="Casino")
    press(page, '[data-key="P2.borough/(1, 0)"]')
    press(page, named(page, "P1.money 15"))
    page.get_by_label("Set it to").fill("40")
    page.keyboard.press("Enter")
    expect(named(page, "P1.money 40")).to_be_visible()
    assert served.state.session.game.value("last(P2.own).name") == "Casino"
    keep_and_test(page)


def test_the_keyboard_alone_moves_asks_for_a_hint_and_undoes(serve, visit):
    served = serve("suburbia.lone_architect")
    page = visit(served)
    while not page.locator(".lit:focus").count():
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator('[data-key="market/2"]')).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".site:focus")).to_be_visible()
    enter_afresh(page)
    expect(page.locator("g.hex")).to_have_count(4)
    page.wait_for_selector("#table:not([aria-busy=true])")
    page.keyboard.press("u")
    expect(page.locator("g.hex")).to_have_count(3)
    action, (piece, *_), _ = served.state.session.hint()
    page.keyboard.press("h")
    expect(page.locator("#question")).to_contain_text(f"Hint: {action.title()}: {piece.name}")


def test_a_new_game_is_started_for_two_people(serve, visit):
    served = serve("suburbia")
    page = visit(served)
    page.click("#new-game")
    page.locator("dialog").get_by_label("Players").select_option("3")
    page.locator("dialog").get_by_label("Player 2").select_option("person")
    named(page, "Start").click()
    press(page, named(page, "I am Player 1"))
    assert served.state.session.seats == ("person", "person", "greedy")
    assert page.locator('[aria-label="P1.secret"] .lit').count() == 2


def test_carried_pieces_are_drawn_where_they_lie_and_can_be_picked(serve, visit):
    served = serve(str(Path(__file__).with_name("kites.rules")), people=2)
    for move in ("mark", "wait", "gather"):
        session = served.state.session
        session.take_screen()
        session.play(session.game.move(move))
    page = visit(served)
    expect(page.locator('[data-key="table/3"] .chip')).to_have_text("Flag")
    expect(page.locator(".map .chip")).to_have_text("Flag")
    press(page, named(page, re.compile(r"Flag.* at \(1, 0\)")))
    expect(page.locator(".map .chip")).to_have_count(0)
