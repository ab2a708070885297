"""All that a player needs is on one screen, drawn with the printed faces."""

import random
import re
import shutil
from urllib.parse import unquote

import pytest
from clicking import cut_off, named, overlapping, press, settle
from paths import EXAMPLES

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

SIZES = ((1280, 800), (1024, 768), (768, 1024))
EVERYTHING = ("suburbia.borders", "suburbia.five_star")


def play_on(served, decisions):
    """Builds whenever it can, since that fills the table fastest."""
    session, chance = served.state.session, random.Random(2)
    with served.state.changing(served.state.version):
        for _ in range(decisions):
            if not session.game.over:
                moves = session.game.legal_moves()
                session.play(chance.choice([x for x in moves if x.action == "build"] or moves))


def assert_that_it_fits(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")
        assert cut_off(page) == [], (width, height)


def drawn(locator):
    return unquote(locator.first.get_attribute("src") or locator.first.get_attribute("href"))


@pytest.mark.parametrize(
    ("targets", "players", "stretches"),
    [
        (("suburbia",), 3, [18]),
        pytest.param(EVERYTHING, 3, [0, 1, 9, 9, 60], marks=pytest.mark.wide),
        pytest.param(EVERYTHING, 4, [0, 14, 60], marks=pytest.mark.wide),
        pytest.param(("suburbia.five_star",), 5, [0, 10, 60], marks=pytest.mark.wide),
        pytest.param(("suburbia.dale",), 2, [0, 12, 60], marks=pytest.mark.wide),
        pytest.param(("suburbia.lone_architect",), 1, [0, 20, 90], marks=pytest.mark.wide),
        pytest.param(("duel",), 2, [0, 4, 11, 11, 60], marks=pytest.mark.wide),
        pytest.param(("duel.solo",), 2, [0, 4, 10, 10, 60], marks=pytest.mark.wide),
    ],
)
def test_the_table_fits_a_laptop_and_a_tablet_all_through(
    serve, visit, targets, players, stretches
):
    served = serve(*targets, players=players, bots="random")
    for decisions in stretches:
        play_on(served, decisions)
        page = visit(served, has_touch=True)
        assert_that_it_fits(page)
        if page.locator(".shared .piece.lit").count():
            page.locator(".shared .piece.lit").last.tap()
            settle(page)
            assert_that_it_fits(page)
        page.close()


def test_a_game_that_declares_nothing_has_faces_prices_and_lit_places(serve, visit, folder):
    shutil.copy(EXAMPLES / "lanterns.rules", folder)
    served = serve("lanterns.rules", players=3)
    page = visit(served)
    assert_that_it_fits(page)
    first = served.state.session.game.value("river[1].name")
    assert f">{first}</text>" in drawn(page.locator('[data-key="river/1"] img'))
    expect(page.locator('[aria-label="river"] .badge')).to_have_text(["2 candles", "1 candle"])
    press(page, '[data-key="river/1"]')
    press(page, '[data-key="P1.line/4"]')
    assert served.state.session.game.value("P1.line[4].name") == first


def test_duel_shows_prices_the_military_track_and_which_backs_are_guilds(serve, visit):
    served = serve("duel.solo", settings={"leader": "Caesar", "first_age": 3})
    page, game = visit(served), served.state.session.game
    for card in game.value("layout where not face_down"):
        price = game.value(f'P1.price("{card.name}")')
        badge = page.get_by_label(card.name, exact=True).locator(".badge")
        expect(badge).to_have_text(str(price))
        assert badge.locator(".unmet").count() == (price > game.value("P1.coins"))
    guilds = game.value("list(card.place for card in layout purple where face_down)")
    backs = page.locator(".tableau .back").all()
    purple = [x.get_attribute("data-key") for x in backs if "#8a5fb0" in drawn(x.locator("img"))]
    assert purple == [f"layout/{place}" for place in guilds] != []
    assert overlapping(page, ".tableau .piece:not(.gap)") == []
    expect(page.locator(".mark.run")).to_have_text(["10", "5", "2", "2", "5", "10"])
    assert ">Caesar</text>" in drawn(page.locator('[aria-label="P2.throne"] img'))


FIGURED = """
track clock { owner: game, min: 0, max: 9 }
zone shop { holds: coin, shape: row, size: 1 }
zone purse { holds: coin }
kind coin {}
coin "Penny" { copies: 3 }
action mint { move "Penny" to shop, move box coin to purse }
action bid(n in 1..2) { fame +n }
action bet(n in 1..2) { fame -n }
figure "Due" { at: clock, each: n in [2], shows: 10 * owner.seat }
figure "Toll" { at: shop, each: n in [1], shows: 10 * owner.seat }
figure "Depth" { owner: game, each: x in purse, shows: x.place }
figure "Coins" { owner: game, shows: purse }
"""


def test_figures_and_options_of_any_game_can_be_told_apart(serve, visit, folder):
    (folder / "mine.rules").write_text('use "masks.rules"' + FIGURED)
    page = visit(serve("mine.rules", people=2), width=1024)
    press(page, "#curtain button")
    assert named(page, re.compile(r"^\d")).count() == 0
    press(page, named(page, "Mint"))
    # Each player's number comes after their marker, which has their seat on it.
    expect(page.locator(".caption")).to_have_text("Toll 110 220")
    expect(page.locator(".mark")).to_have_text(["110", "220"])
    assert overlapping(page, ".mark .value") == []
    expect(page.locator('[aria-label="purse"] .badge')).to_have_text(["1", "2"])
    expect(page.locator(".figure .value")).to_have_text("Penny, Penny")
    press(page, "#curtain button")
    press(page, named(page, "Bet…"))
    expect(named(page, re.compile(r"^\d"))).to_have_text(["1pay 1 fame", "2pay 2 fame"])

    # On a tablet the news is headlines, until it is opened.
    press(page, named(page, "pay 2 fame"))
    detail = page.locator("#news .headline ~ .sentence").first
    expect(detail).to_be_hidden()
    press(page, "#more-news")
    expect(detail).to_be_in_viewport()


def test_a_face_follows_the_rules_as_they_are_edited_and_the_language(serve, visit, folder):
    rules = (EXAMPLES / "lanterns.rules").read_text().replace("light: 2", "light: 1")
    (folder / "lanterns.rules").write_text(rules)
    (folder / "lanterns.pl.csv").write_text("what,English,translation\nword,lantern,lampion\n")
    page = visit(serve("lanterns.rules", language="pl"))
    assert ">LAMPION</text>" in drawn(page.locator(".deck img"))
    expect(page.locator("#question")).to_contain_text("Wybierz coś podświetlonego.")
    expect(page.locator("#undo")).to_have_text("Cofnij")
    assert "#123456" not in drawn(page.locator(".row .card img"))
    recoloured = rules.replace("#e8a33d", "#123456").replace("#3fa37c", "#123456")
    (folder / "lanterns.rules").write_text(recoloured + "\n")
    expect(page.locator('[aria-label="river"] img[src*="%23123456"]')).to_have_count(3)


def test_backs_say_no_more_than_the_game_lets_a_player_know(serve, folder):
    rules = (folder / "masks.rules").read_text()
    printed = rules.replace("worth: number", 'worth: number\n  print_back: text = "worth"')
    (folder / "masks.rules").write_text(printed)
    served = serve("masks.rules")
    heap = served.table()["game"]["view"]["shared"]["zones"][0]
    (back,) = served.call("drawings", names=[f"back {heap['back']}"]).values()
    assert ">MASK</text>" in back["svg"]
    assert "WORTH" not in back["svg"]


def test_a_drawing_that_the_rules_lack_is_nothing(serve):
    names = ["face 6", "face -1", "hex:x", "back 3", "icon fame", "", 7]
    assert set(serve("masks.rules").call("drawings", names=names).values()) == {None}
