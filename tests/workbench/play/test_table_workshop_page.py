"""The workshop's ways out, in Chromium."""

import re
from pathlib import Path

import pytest
from clicking import middle_of
from rewriting import rewrite

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)
wide = pytest.mark.wide

LYNX = 'use "masks.rules"\n\nmask "Lynx" { worth: 3 }\n'


def named(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_file(page, name):
    page.click("#show-editor")
    named(page, name).click()
    expect(page.locator("#file-name")).to_contain_text(name)


def calls_of(page, name):
    sent = []
    page.on("request", lambda request: request.url.endswith(f"/{name}") and sent.append(request))
    return sent


@pytest.fixture
def served(serve):
    """With lynx.rules added to the game, and a move made."""
    Path("lynx.rules").write_text(LYNX)
    served = serve("masks.rules")
    served.call("include", name="lynx.rules", wanted=True)
    served.play("bow")
    return served


@pytest.fixture
def page(served, visit):
    page = visit(served)
    open_file(page, "lynx.rules")
    return page


@wide
def test_a_mistake_in_a_scenario_is_shown_and_the_rules_are_taken_up(served, page):
    stale = 'scenario "old" {\n  expect count("Lynx") == 1\n}\n'
    page.fill("#text", LYNX.replace("Lynx", "Puma") + stale)
    page.click("#save")
    expect(page.locator("#mistakes")).to_contain_text("A scenario has mistakes")
    assert "Puma" in {each.name for each in served.state.session.game.rules.components}


@wide
def test_a_save_is_confirmed(page):
    """Of a file outside the game, since the table's own notice would soon replace this one."""
    Path("aside.rules").touch()
    open_file(page, "aside.rules")
    page.fill("#text", LYNX)
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_contain_text("Saved aside.rules.")


@wide
def test_it_opens_on_a_typo_which_is_mended_there(served, serve, visit):
    rewrite("lynx.rules", "worth", "wroth")
    again = serve("masks.rules")
    page = visit(again)
    page.locator("#mistakes .diagnostic").click()
    expect(page.locator("#text")).to_have_value(LYNX.replace("worth", "wroth"))
    page.fill("#text", LYNX)
    page.click("#save")
    expect(page.locator("#mistakes")).to_be_empty()
    assert again.state.session.game.save() == served.state.session.game.save()


@wide
def test_a_file_that_is_saved_just_as_it_is_opened_is_followed_when_renamed(page):
    def overtaken(route):
        rewrite("lynx.rules", "3", "4")
        route.continue_()

    page.route("**/api/read_file", overtaken, times=1)
    named(page, "lynx.rules").click()
    expect(page.locator("#text")).to_have_value(LYNX.replace("3", "4"))
    Path("lynx.rules").rename("cat.rules")
    expect(page.locator("#file-name")).to_have_text("cat.rules")
    expect(page.get_by_label("cat.rules is in the game")).to_be_checked()


@wide
@pytest.mark.parametrize("name", ["lynx.rules", "cat.rules"])
def test_a_file_that_was_missing_for_a_moment_is_found_again(page, name):
    Path("lynx.rules").rename("aside")
    expect(page.locator("#file-warning")).to_contain_text("no longer in the folder")
    Path("aside").rename(name)
    expect(page.locator("#file-warning")).to_be_empty()
    expect(page.locator("#file-name")).to_have_text(name)


@wide
def test_the_open_file_follows_a_save_a_rename_and_a_deletion_elsewhere(page):
    rewrite("lynx.rules", "3", "4")
    expect(page.locator("#text")).to_have_value(LYNX.replace("3", "4"))
    page.fill("#text", LYNX.replace("3", "5"))
    Path("lynx.rules").rename("cat.rules")
    expect(page.locator("#file-name")).to_have_text("cat.rules not saved")
    expect(page.get_by_label("cat.rules is in the game")).to_be_checked()
    with page.expect_download():
        page.click("#make-pdf")
    Path("cat.rules").unlink()
    expect(page.locator("#file-warning")).to_contain_text("no longer in the folder")
    page.click("#save")
    expect(page.locator("#file-warning")).to_be_empty()
    assert Path("cat.rules").read_text() == LYNX.replace("3", "5")


@pytest.mark.parametrize(
    ("answer", "files"),
    [
        ("Keep both", {"lynx.rules": "7", "lynx~2.rules": "5"}),
        pytest.param("Keep mine", {"lynx.rules": "5"}, marks=wide),
        pytest.param("Keep theirs", {"lynx.rules": "7"}, marks=wide),
    ],
)
def test_a_conflict_offers_both_versions(page, folder, answer, files):
    page.fill("#text", LYNX.replace("3", "5"))
    rewrite("lynx.rules", "3", "7")
    page.click("#save")
    expect(page.locator(".versions mark")).to_have_text([re.compile("5"), re.compile("7")])
    named(page, answer).dblclick()
    expect(page.locator("dialog")).to_be_hidden()
    *_, (name, worth) = files.items()
    expect(page.locator("#file-name")).to_have_text(name)
    expect(page.locator("#text")).to_have_value(LYNX.replace("3", worth))
    on_disk = {path.name: path.read_text() for path in folder.glob("lynx*")}
    assert on_disk == {name: LYNX.replace("3", worth) for name, worth in files.items()}


@wide
def test_a_file_renamed_and_changed_during_play_is_not_written_again(served, page):
    page.click("#show-table")
    Path("lynx.rules").rename("cat.rules")
    served.table()
    rewrite("cat.rules", "Lynx", "Wildcat")
    page.click("#show-editor")
    expect(page.locator("#file-name")).to_have_text("cat.rules")
    with page.expect_download():
        page.click("#make-pdf")
    assert not Path("lynx.rules").exists()


@wide
def test_the_editor_says_what_another_file_has_done_to_the_game(page):
    expect(page.locator("#diagnostics")).to_contain_text("No mistakes")
    Path("twin.rules").write_text(LYNX)
    page.get_by_label("twin.rules is in the game").check()
    for place in ("#diagnostics", "#mistakes"):
        expect(page.locator(f"{place} .diagnostic:visible")).to_contain_text("already the mask")
    Path("twin.rules").write_text("")
    expect(page.locator("#diagnostics")).to_contain_text("No mistakes")


@wide
def test_a_save_in_one_tab_loses_no_text_of_another(served, chromium):
    with chromium.new_context() as window:
        tabs = first, second = window.new_page(), window.new_page()
        for tab, worth in zip(tabs, "57", strict=True):
            tab.goto(served.page)
            open_file(tab, "lynx.rules")
            tab.fill("#text", LYNX.replace("3", worth))
        second.click("#save")
        expect(first.locator("#file-warning")).to_contain_text("has saved this file")
        first.on("dialog", lambda leaving: leaving.accept())
        first.reload()
        first.click("#show-editor")
        expect(first.locator("#text")).to_have_value(LYNX.replace("3", "5"))


@wide
def test_a_guessed_encoding_is_confirmed_with_one_press(page):
    Path("lynx.rules").write_bytes((polish := LYNX.replace("Lynx", "Żółta Łąka")).encode("cp1250"))
    expect(page.locator("#text")).to_have_value(polish)
    named(page, "Write # encoding: windows-1250").click()
    expect(page.locator("#diagnostics")).to_contain_text("No mistakes")
    page.click("#save")
    expect(page.locator("#file-name")).to_have_text("lynx.rules")
    assert "Żółta Łąka" in Path("lynx.rules").read_text("utf-8")


@wide
@pytest.mark.parametrize(
    ("key", "has_alt", "saves"), [("S", False, True), ("ы", False, True), ("ś", True, False)]
)
def test_ctrl_s_saves_with_caps_lock_and_in_any_alphabet(page, key, has_alt, saves):
    press = {"key": key, "code": "KeyS", "ctrlKey": True, "altKey": has_alt}
    press |= {"bubbles": True, "cancelable": True}
    is_taken = "(text, press) => !text.dispatchEvent(new KeyboardEvent('keydown', press))"
    page.fill("#text", LYNX + "\n")
    assert page.locator("#text").evaluate(is_taken, press) == saves
    expect(page.locator("#file-name")).to_have_text("lynx.rules" + " not saved" * (not saves))


@wide
def test_a_spreadsheet_has_the_tools_and_its_mistakes_lead_to_it(page):
    Path("cats.csv").write_text("mask,worth\nPuma,3\n")
    page.get_by_label("cats.csv is in the game").check()
    rewrite("cats.csv", "3", "much")
    page.locator("#mistakes .diagnostic").click()
    expect(page.locator("#file-warning")).to_contain_text("your spreadsheet program")
    expect(page.locator("#text")).to_be_hidden()
    rewrite("cats.csv", "much", "4")
    with page.expect_download() as download:
        page.click("#make-pdf")
    assert download.value.suggested_filename == "cats.pdf"
    Path("cats.csv").unlink()
    expect(page.locator("#writing")).to_be_hidden()
    named(page, "lynx.rules").click()
    expect(page.locator("#text")).to_be_visible()


@wide
def test_a_change_in_the_folder_swallows_no_press(page):
    page.mouse.move(*middle_of(page, "#files .wide:first-child"))
    page.mouse.down()
    Path("cat.rules").touch()
    page.evaluate("import('./workshop.js').then(({openEditor}) => void openEditor())")
    # Time to draw the list afresh. Were it too short, the test would pass and not fail.
    page.wait_for_timeout(1000)
    page.mouse.up()
    expect(page.locator("dialog")).to_contain_text("New component")
    expect(page.locator("#files")).to_contain_text("cat.rules")


def press_twice(control, how):
    """In `at once`, both presses come before any answer, and neither is marked as a repeat."""
    if how == "double click":
        control.dblclick(delay=60)
    elif how == "at once":
        control.evaluate("control => { control.click(); control.click(); }")
    else:
        control.focus()
        for _ in range(6):
            control.page.keyboard.down("Enter")
        control.page.keyboard.up("Enter")


@pytest.mark.parametrize(
    "how", ["at once", pytest.param("double click", marks=wide), pytest.param("held", marks=wide)]
)
def test_no_double_press_writes_twice(page, how):
    writes = ["save_file", "new_file", "rename", "remove", "restore", "keep", "new_game"]
    sent = {name: calls_of(page, name) for name in [*writes, "open_game"]}

    def answer(opener, verb, name=None):
        named(page, opener).click()
        if name:
            page.locator("dialog input").fill(name)
        press_twice(named(page.locator("dialog"), verb), how)
        expect(page.locator("dialog")).to_be_hidden()

    page.fill("#text", LYNX + "\n")
    press_twice(page.locator("#save"), how)
    expect(page.locator("#file-name")).to_have_text("lynx.rules")
    answer("New component", "Create", "Puma")
    answer("Rename", "Rename", "cougar")
    answer("Remove", "Remove")
    page.click(".removed summary")
    press_twice(named(page, "Restore cougar.rules"), how)
    expect(page.locator("#file-name")).to_have_text("cougar.rules")
    page.click("#show-table")
    answer("Keep as a scenario", "Keep")
    answer("New game", "Start")
    answer("Games", "Open masks.save.json")
    assert {name: len(calls) for name, calls in sent.items()} == dict.fromkeys(sent, 1)


@wide
def test_a_held_ctrl_s_saves_once(page):
    page.fill("#text", first := LYNX + "# first\n")
    page.keyboard.down("Control")
    page.keyboard.down("s")
    expect(page.locator("#file-name")).to_have_text("lynx.rules")
    page.fill("#text", LYNX + "# second\n")
    page.keyboard.down("s")
    page.keyboard.up("s")
    page.keyboard.up("Control")
    # A file opens only after any save that was asked for before.
    open_file(page, "masks.rules")
    assert Path("lynx.rules").read_text() == first


@wide
def test_a_page_left_open_over_a_restart_says_what_to_do_and_loses_no_text(served, page):
    page.fill("#text", mine := LYNX + "# mine\n")
    open_file(page, "masks.rules")
    served.close()
    expect(page.locator("#away")).to_contain_text("Ludex is not running")
    with page.expect_download() as download:
        page.get_by_text("Download it").click()
    assert download.value.path().read_text() == mine
    served.restart()
    expect(page.locator("#away")).to_contain_text("Open the address that it shows")
    page.on("dialog", lambda leaving: leaving.accept())
    page.reload()
    expect(page.locator("#locked")).to_contain_text("ludex serve")
    page.goto(served.page)
    page.click("#show-editor")
    expect(page.locator("#text")).to_have_value(mine)
    page.click("#save")
    expect(page.locator("#file-name")).to_have_text("lynx.rules")
    assert Path("lynx.rules").read_text() == mine


@wide
def test_a_game_cut_short_is_got_back_from_the_list_after_a_restart(served, serve, visit):
    whole = served.state.session.game.save()
    rewrite("masks.rules", "action bow", "action curtsy")
    served.table()
    again = serve("masks.rules")
    rewrite("masks.rules", "action curtsy", "action bow")
    page = visit(again)
    page.click("#games")
    named(page, "Rename masks~2.save.json").click()
    page.get_by_label("New name").fill("con")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .problem")).to_contain_text("Windows")
    page.get_by_label("New name").fill("whole")
    page.keyboard.press("Enter")
    named(page, "Open whole.save.json").click()
    expect(page.locator("#notice")).to_contain_text("Resumed from whole.save.json")
    assert again.state.session.game.save() == whole
    page.click("#games")
    named(page, "Remove masks.save.json").click()
    named(page, "Remove").click()
    expect(page.locator(".games li")).to_have_count(1)


@wide
def test_a_new_leader_leaves_the_opponent_and_a_renamed_one_blocks_nothing(serve, visit):
    served = serve("duel.solo")
    served.change("move", index=0)
    page, before = visit(served), served.state.session.game
    page.click("#show-editor")
    for name in ("Ada", "Bea", "Cleo"):
        named(page, "New component").click()
        page.locator("dialog select").select_option("leader")
        page.locator("dialog input").fill(name)
        named(page, "Create").click()
        expect(page.get_by_label(f"{name.lower()}.rules is in the game")).to_be_checked()
        for seen in ("leader.name", "layout", "P1.plans"):
            assert str(served.state.session.game.value(seen)) == str(before.value(seen))
    for name in ("Cleo", "Dora"):
        page.click("#show-table")
        page.click("#new-game")
        page.locator("dialog").get_by_label("Leader").select_option(name)
        named(page, "Start").click()
        expect(page.locator("dialog")).to_be_hidden()
        open_file(page, "cleo.rules")
        page.fill("#text", Path("cleo.rules").read_text().replace("Cleo", "Dora"))
        with page.expect_download():
            page.click("#make-pdf")
        served.table()
        assert served.state.session.game.value("leader.name") == "Dora"


@wide
def test_run_scenarios_shows_a_kept_game_that_fails(served, page):
    served.call("keep", name="Kept")
    page.fill("#text", LYNX + 'change track fame { start: 1 }\nscenario "Own" { expect true }\n')
    page.click("#run-scenarios")
    expect(page.locator("#results")).to_contain_text("1 passed, 1 failed")
    expect(page.locator("#results .problem")).to_have_text("✕ Kept in kept.scenario")


@wide
def test_the_sandboxs_list_follows_the_rules_and_keeps_its_pick(served, visit):
    page = visit(served)
    page.click("#sandbox")
    picker = page.locator("#by-hand").get_by_label("Piece")
    picker.select_option(label="Owl")
    rewrite("lynx.rules", "Lynx", "Ape")
    names = ["Ape", "Crow", "Fox", "Hare", "Owl", "Stag", "Wolf"]
    expect(picker.locator("option")).to_have_text(names)
    expect(picker.locator("option:checked")).to_have_text("Owl")
