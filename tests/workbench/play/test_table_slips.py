"""No slip of the hand shows a secret or makes a move."""

import threading

import pytest
from clicking import enter_afresh, middle_of, named, press, settle

from ludex.dsl.ir.types import NOBODY
from ludex.workbench.play.session import Session
from ludex.workbench.playtest.bots.table import STUDYING

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def moves_made(served):
    return served.state.session.game.now.number


def test_undo_while_the_screen_is_being_passed_shows_nobodys_secret(sit):
    session = sit("masks.rules", people=2)
    for _ in range(2):
        session.take_screen()
        session.play(session.game.move("bow"))
    for awaited in (2, 1):
        assert session.viewer == NOBODY
        session.undo()
        assert (session.viewer, session.awaited) == (NOBODY, awaited)


def test_whoever_holds_the_screen_keeps_it_through_an_undo_of_their_own(sit):
    session = sit("masks.rules", people=2)
    session.take_screen()
    session.play(session.game.move("rob"))
    session.undo()
    assert session.viewer == 1


def test_the_screen_is_passed_once_a_player_has_peeked_even_if_nobody_has_a_hand(sit, folder):
    rules = (folder / "masks.rules").read_text().replace("seen_by: owner", "seen_by: all")
    (folder / "masks.rules").write_text(rules + "action peek { reveal(first(heap), owner) }")
    session = sit("masks.rules", people=2)
    session.play(session.game.move("bow"))
    assert session.viewer == 2
    session.play(session.game.move("peek"))
    assert (session.viewer, session.awaited) == (NOBODY, 1)


def test_no_second_press_reaches_the_other_players_goal(serve, visit):
    served = serve("suburbia", players=2, people=2, seed=5)
    page, session = visit(served), served.state.session

    def assert_that_it_waits_for(player):
        expect(page.locator("#curtain button")).to_contain_text(str(player))
        settle(page)
        assert (session.viewer, session.awaited) == (NOBODY, player)
        assert page.locator(".side .piece").count() == 0

    def pick_a_goal():
        press(page, "#curtain button")
        press(page, ".side .lit")

    # The second half of a double click, on whatever the first has brought up.
    pick_a_goal()
    press(page, "#question .lit")
    page.mouse.move(*middle_of(page, "#curtain button"))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert_that_it_waits_for(2)

    press(page, "#undo")
    assert_that_it_waits_for(1)

    # Enter is held, and then pressed afresh.
    pick_a_goal()
    page.keyboard.press("Tab")
    page.focus("#question .lit")
    page.keyboard.down("Enter")
    assert_that_it_waits_for(2)
    page.keyboard.up("Enter")
    page.keyboard.down("Enter")
    page.focus("#curtain button")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert_that_it_waits_for(2)
    enter_afresh(page)
    expect(page.locator(".side .lit")).to_have_count(2)


def test_a_held_key_acts_once(serve, visit):
    served = serve("masks.rules", bots="random")
    page = visit(served)
    page.keyboard.press("Tab")
    named(page, "Bow").focus()
    for _ in range(3):
        page.keyboard.down("Enter")
        settle(page)
    assert not served.state.session.game.over
    page.keyboard.up("Enter")
    press(page, named(page, "Bow"))
    for _ in range(3):
        page.keyboard.down("u")
        settle(page)
    assert served.state.session.can_undo


def test_a_tap_on_hover_text_or_a_notice_does_not_reach_the_cell_beneath(serve, visit):
    served = serve("suburbia.lone_architect")
    page = visit(served, width=768, has_touch=True)
    page.locator(".row .lit").last.tap()
    expect(page.locator(".site").first).to_be_visible()
    x, y = middle_of(page, ".site")
    # Or the first notice, as it fades, would take this one with it.
    page.evaluate("import('./api.js').then(({notify}) => notify(''))")
    for cover in (page.locator("#notice"), page.locator("#tip")):
        cover.evaluate(
            "(it, [x, y]) => Object.assign(it.style, {inset: `${y - 9}px auto auto ${x - 9}px`})"
            " && Object.assign(it, {hidden: false, textContent: 'In the way'})",
            [x, y],
        )
        cover.tap(position={"x": 9, "y": 9})
        settle(page)
        assert moves_made(served) == 0
        cover.evaluate("(it) => it.replaceChildren()")
    expect(page.locator("#tip")).to_be_hidden()


@pytest.mark.parametrize("is_by_key", [False, True])
def test_a_double_tap_or_enter_is_one_press(serve, visit, is_by_key):
    served = serve("masks.rules", bots="random")
    page = visit(served, width=768, has_touch=True)
    # However slow the machine, the page sees the two presses at one instant.
    page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {value: 1}) && 0")
    for _ in range(2):
        if is_by_key:
            named(page, "Bow").press("Enter")
        else:
            named(page, "Bow").tap()
        settle(page)
    assert moves_made(served) >= 2
    assert not served.state.session.game.over


def test_the_page_says_what_it_is_waiting_for(serve, visit, monkeypatch):
    served = serve("masks.rules", bots="random")
    page, go_on, pick = visit(served), threading.Event(), Session._pick
    monkeypatch.setattr(Session, "_pick", lambda *given: go_on.wait() and pick(*given))
    try:
        named(page, "Bow").click()
        expect(page.locator("#waiting")).to_contain_text("2 is thinking")
        STUDYING.set()
        expect(page.locator("#waiting")).to_contain_text("The expert is studying")
    finally:
        STUDYING.clear()
        go_on.set()
    expect(page.locator("#waiting")).to_be_empty()
