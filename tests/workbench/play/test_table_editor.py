"""The page's editor, in Chromium: colours, completion, meanings, fixes and the cookbook."""

import re
from pathlib import Path

import pytest
from clicking import middle_of

from ludex.workbench.authoring.cookbook import recipes
from ludex.workbench.scenarios.suite import run_tests

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

LYNX = 'use "masks.rules"\n\nmask "Lynx" {\n  worth: 3\n  on dawn: fame +2\n}\n'
# Before the slip: a letter of two UTF-16 units, an accent typed apart, and a space that is unseen.
ODD = 'use "masks.rules"\n\nmask "\U0001f3b2 Z\u0307ubr\u200b" { on dawn: fmae +2\n  worth: 3 }\n'


@pytest.fixture
def edit(serve, visit, folder):
    """Opens the editor on a file of this text, once it has been checked."""

    def open_(text, **device):
        (folder / "lynx.rules").write_bytes(text.encode())
        page = visit(serve("lynx.rules"), **device)
        page.click("#show-editor")
        expect(page.locator("#file-name")).to_have_text("lynx.rules")
        expect(page.locator("#diagnostics")).not_to_be_empty()
        return page

    return open_


def put_cursor(page, after):
    page.locator("#text").evaluate(
        """(text, after) => {
            const at = text.value.indexOf(after) + after.length;
            text.focus();
            text.setSelectionRange(at, at);
        }""",
        after,
    )


def selected(page):
    return page.locator("#text").evaluate("x => x.value.slice(x.selectionStart, x.selectionEnd)")


def painted(page, role):
    return page.locator(f"#paint .as-{role}")


def offered(page):
    return page.locator("#completions:visible [role=option] span")


def test_words_are_coloured_completed_and_explained(edit):
    page = edit(LYNX)
    expect(painted(page, "holder")).to_have_text(["fame"])
    expect(painted(page, "deed")).to_have_text(["dawn"])
    page.mouse.move(*middle_of(page, "#paint .as-holder"))
    expect(page.locator("#word-tip")).to_contain_text("Your score.")

    put_cursor(page, "+2")
    page.keyboard.type("\non d")
    expect(offered(page)).to_have_text(["dawn"])
    expect(page.locator("#completions")).to_contain_text("Each mask scores.")
    page.keyboard.press("Enter")
    page.keyboard.type(": fam")
    expect(offered(page)).to_have_text(["fame"])
    page.keyboard.press("Tab")
    expect(page.locator("#text")).to_have_value(LYNX.replace("+2", "+2\n  on dawn: fame"))
    expect(painted(page, "holder")).to_have_text(["fame", "fame"])
    expect(page.locator("#meaning")).to_contain_text("Your score.")


def test_a_mistake_after_odd_letters_is_underlined_mended_undone_and_saved_with_crlf(edit, folder):
    page = edit(LYNX.replace("\n", "\r\n"))
    expect(page.locator("#file-name")).not_to_contain_text("not saved")
    page.fill("#text", ODD)
    right = ODD.replace("fmae", "fame")
    expect(painted(page, "error")).to_have_text(["fmae"])
    expect(page.locator("#gutter .error")).to_have_text("✕ 3")
    page.click("#diagnostics .diagnostic")
    assert selected(page) == "fmae"
    page.get_by_role("button", name="Write fame").click()
    expect(page.locator("#text")).to_have_value(right)
    expect(page.locator("#diagnostics")).to_have_text("✓ No mistakes.")
    page.keyboard.press("Control+z")
    expect(painted(page, "error")).to_have_text(["fmae"])
    page.keyboard.press("Control+.")
    expect(page.locator("#text")).to_have_value(right)
    page.keyboard.press("Control+s")
    expect(page.locator("#file-name")).to_have_text("lynx.rules")
    assert (folder / "lynx.rules").read_bytes() == right.replace("\n", "\r\n").encode()


@pytest.mark.wide
def test_a_fix_follows_its_words_and_never_falls_on_others(edit):
    wrong = LYNX.replace("fame", "fmae")
    page = edit(wrong)
    # No further check is answered.
    page.route("**/api/check", lambda _: None)
    put_cursor(page, "")
    page.keyboard.insert_text("# \U0001f3b2\n")
    expect(page.locator("#gutter .error")).to_have_text("✕ 6")
    put_cursor(page, "fm")
    page.keyboard.type("x")
    expect(painted(page, "error")).to_have_count(0)
    page.click(".fix")
    assert "fmxae +2" in page.input_value("#text")
    put_cursor(page, "fmx")
    page.keyboard.press("Backspace")
    page.click(".fix")
    expect(page.locator("#text")).to_have_value(f"# \U0001f3b2\n{LYNX}")


@pytest.mark.wide
def test_a_double_click_makes_one_fix(edit):
    page = edit(LYNX.replace("fame", "fmae").replace("3", "$3"))
    page.mouse.move(*middle_of(page, ".mistake:first-child .fix"))
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".fix")).to_have_count(1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.input_value("#text") == LYNX.replace("fame", "fmae")


@pytest.mark.wide
def test_a_fix_keeps_the_focus_through_a_check(edit):
    page = edit(LYNX.replace("fame", "fmae"))
    page.focus(".fix")
    page.evaluate("import('./editor.js').then(({check}) => check())")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_have_value(LYNX)


@pytest.mark.wide
@pytest.mark.parametrize("delay", [0, 40])
def test_a_file_can_be_typed_straight_through_with_no_word_put_in_unasked(edit, delay):
    text = LYNX + (
        '\n# Żółw ma f\nscenario "Fox" {\n  given {\n    put "Lynx" in P1.hand\n  }\n'
        "  P1: bow\n  expect P1.fame == 1\n}\n"
    )
    page = edit(LYNX)
    page.fill("#text", "")
    page.keyboard.type(re.sub(r"\n +", "\n", text), delay=delay)
    assert page.input_value("#text") == text


@pytest.mark.wide
def test_the_keyboard_alone_asks_for_words_picks_one_and_leaves(edit):
    scenario = 'scenario "S" {\n  P1: drop %s\n}\n'
    page = edit(LYNX + scenario % "")
    put_cursor(page, "drop ")
    page.keyboard.type('"')
    expect(offered(page)).to_have_count(7)
    page.keyboard.type("h")
    expect(offered(page)).to_have_text(["Hare"])
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_have_value(LYNX + scenario % '"Hare"')

    put_cursor(page, "on da")
    page.keyboard.press("Control+Space")
    expect(offered(page)).to_have_text(["dawn", "fame", "before", "after"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert "  on fame: fame +2" in page.input_value("#text")
    page.keyboard.press("Control+z")
    assert "  on dawn: fame +2" in page.input_value("#text")
    page.keyboard.press("Control+Space")
    expect(offered(page).first).to_be_visible()
    page.keyboard.press("Escape")
    expect(offered(page)).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.locator("#text")).not_to_be_focused()


@pytest.mark.wide
def test_an_input_method_composes_undisturbed_and_its_words_are_completed(edit):
    text = LYNX + "\n# 名声です。\ntrack 名声値\n"
    page = edit(text)
    method = page.context.new_cdp_session(page)
    put_cursor(page, "+2")
    page.keyboard.type(", ")
    for typed in ("m", "め", "めいせい", "名声"):
        ends = {"selectionStart": len(typed), "selectionEnd": len(typed)}
        method.send("Input.imeSetComposition", {"text": typed, **ends})
        expect(page.locator("#text")).to_have_value(text.replace("+2", f"+2, {typed}"))
        expect(page.locator("#text")).not_to_have_css("color", "rgba(0, 0, 0, 0)")
        expect(offered(page)).to_have_count(0)
    method.send("Input.insertText", {"text": "名声"})
    expect(offered(page)).to_have_text(["名声値"])
    page.keyboard.press("Enter")
    expect(painted(page, "holder")).to_have_text(["fame", "名声値", "名声値"])
    expect(page.locator("#meaning")).to_contain_text("名声です。")


@pytest.mark.wide
def test_on_a_tablet_taps_explain_complete_and_mend(edit):
    page = edit(LYNX.replace("fame", "fmae"), width=768, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 768
    page.tap(".fix")
    expect(page.locator("#text")).to_have_value(LYNX)
    page.touchscreen.tap(*middle_of(page, "#paint .as-deed"))
    expect(page.locator("#meaning")).to_contain_text("Each mask scores.")
    page.tap("#suggest")
    offered(page).get_by_text("fame").tap()
    expect(page.locator("#text")).to_have_value(LYNX.replace("dawn", "fame"))
    expect(page.locator("#text")).to_be_focused()


@pytest.mark.wide
@pytest.mark.parametrize("zoom", [1, 1.1])
def test_of_a_long_file_only_what_is_in_sight_is_painted_and_in_its_place(edit, zoom):
    last = '\tmask "\U0001f3b2 名 שלום" {' + " " * 150 + "on dawn: fmae +2\n worth: 1 }\n"
    page = edit(LYNX + "# \U0001f3b2 名\n" * 5000 + last)
    page.locator("#sheet").evaluate(f"x => x.style.lineHeight = '{21 * zoom}px'")
    page.click("#diagnostics .diagnostic")
    expect(page.locator("#gutter .error")).to_have_text("✕ 5007")
    expect(painted(page, "error")).to_be_in_viewport()
    assert page.locator("#paint > *").count() < 150
    page.keyboard.press("ArrowLeft")
    page.mouse.dblclick(*middle_of(page, "#paint .as-error"))
    assert selected(page).strip() == "fmae"


@pytest.mark.wide
def test_new_lines_stay_in_sight_and_can_be_undone(edit):
    page = edit(LYNX)
    put_cursor(page, "+2")
    for _ in range(40):
        page.keyboard.press("Enter")
    expect(page.locator("#gutter").get_by_text("45", exact=True)).to_be_in_viewport()
    for _ in range(40):
        page.keyboard.press("Control+z")
    assert page.input_value("#text") == LYNX


@pytest.mark.wide
def test_undo_brings_no_text_over_from_another_file(edit, folder):
    page = edit(LYNX)
    put_cursor(page, "+2")
    page.keyboard.press("Backspace")
    page.keyboard.type("5")
    page.keyboard.press("Control+s")
    expect(page.locator("#file-name")).to_have_text("lynx.rules")
    page.locator("#files").get_by_role("button", name="masks.rules", exact=True).click()
    expect(page.locator("#file-name")).to_have_text("masks.rules")
    page.focus("#text")
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert page.input_value("#text") == (folder / "masks.rules").read_text(encoding="utf-8")


@pytest.mark.wide
def test_names_and_meanings_stay_text(edit):
    evil = "<img src=x onerror=alert(1)>"
    page = edit(f'{LYNX}\n# {evil}\ntrack luck\nmask "{evil}" {{ worth: 1 }}\n')
    page.mouse.move(*middle_of(page, "#paint .as-holder"))
    expect(page.locator("#word-tip")).to_contain_text(evil)
    put_cursor(page, "+2")
    page.keyboard.type(", lu")
    expect(page.locator("#completions")).to_contain_text(evil)
    assert page.locator("#writing img").count() == 0


@pytest.mark.wide
def test_a_mistake_that_only_a_set_up_shows_comes_after_a_pause(serve, visit, folder):
    (folder / "few.rules").write_text("use duel\n")
    page = visit(serve("few.rules"))
    page.click("#show-editor")
    expect(page.locator("#diagnostics")).to_have_text("✓ No mistakes.")
    gone = ("Lumber Yard", "Logging Camp", "Clay Pool", "Clay Pit")
    page.fill("#text", "use duel\n" + "".join(f'remove card "{x}"\n' for x in gone))
    expect(page.locator("#gutter .error")).to_have_text("✕ 5")


@pytest.mark.wide
def test_a_recipe_is_found_named_and_joins_the_game(serve, visit, folder):
    served = serve("suburbia.lone_architect")
    page = visit(served)
    page.click("#show-editor")
    page.get_by_role("button", name="Cookbook").click()
    page.get_by_label("What should it do?").fill("no such wish")
    expect(page.locator("#recipes")).to_have_text("No recipe has all those words.")
    page.get_by_label("What should it do?").fill("Dice SUBURBIA")
    page.keyboard.press("Enter")
    expect(page.locator("#recipe")).to_contain_text('tile "Racecourse"')
    page.get_by_label("Name", exact=True).fill("Casino")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .problem")).to_contain_text("already a tile")
    page.get_by_label("Name", exact=True).fill("Wyścigi")
    page.keyboard.press("Enter")
    expect(page.locator("#face img")).to_have_attribute("alt", "Wyścigi")
    expect(page.get_by_label("wyścigi.rules is in the game")).to_be_checked()
    assert sorted(path.name for path in folder.glob("*.rules")) == ["masks.rules", "wyścigi.rules"]
    assert {result.failures for result in run_tests(["wyścigi.rules"])} == {()}


def test_a_recipe_of_another_game_stays_off_the_table_and_replaces_no_file(serve):
    served = serve("masks.rules")
    assert not any(each["fits"] for each in served.call("cookbook"))
    name = served.call("new_from_recipe", title="Catacombs", name='The "Crypt"')
    assert 'wonder "The \\"Crypt\\"" {' in Path(name).read_text()
    assert served.state.targets == ("masks.rules",)
    Path(name).write_text("# Mine\n")
    assert served.post("new_from_recipe", title="Truce", name="The Crypt").status_code == 422
    assert Path(name).read_text() == "# Mine\n"


@pytest.mark.wide
def test_every_recipe_works_under_another_name(serve):
    served = serve("masks.rules")
    every = [each for some in recipes().values() for each in some]
    assert len(every) > 50
    for number, each in enumerate(every):
        name = served.call("new_from_recipe", title=each.title, name=f"Mój {number}")
        assert f'"{each.name}"' not in Path(name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("line", "character"), [(-3, -3), (99, 0), (2, 7), (2, 10**9)])
def test_any_place_has_an_answer(serve, line, character):
    served, place = serve("masks.rules"), {"line": line, "character": character}
    Path("odd.rules").touch()
    for call in ("meaning", "complete"):
        assert served.post(call, name="odd.rules", text=ODD, **place).status_code == 200


def test_typing_does_not_wait_for_the_table(serve):
    served = serve("masks.rules")
    Path("odd.rules").touch()
    with served.state.lock:
        [found] = served.call("check", name="odd.rules", text=ODD)
    assert found["fix"]["text"] == "fame"
