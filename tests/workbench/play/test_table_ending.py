"""The score sheet, and all else that explains how a game came out."""

import random
import re
from pathlib import Path

import pytest
from clicking import named, press
from mixes import every_mix
from paths import EXAMPLES
from telling import do, stopped
from typer.testing import CliRunner

from ludex import Game, load_rules
from ludex.cli import app
from ludex.dsl.ir.types import Player
from ludex.workbench.play.ending import ending_of
from ludex.workbench.play.scores import sheet_of

P1, P2 = Player(1), Player(2)


def rows(sheet):
    return [(row.heading, *row.amounts) for row in sheet.rows]


def counted(rules, *changes, **options):
    return ending_of(do(stopped(rules, "turn", *changes, **options), "final_scoring"), P1)


CITIES = [
    (["Altar", "Library", "Magistrates Guild"], "P1.city"),
    ("The Sphinx", "P1.wonders"),
    ("Philosophy", "P1.tokens"),
    (["Baths", "Temple"], "P2.city"),
    "pawn = 3",
    "P1.coins = 9",
]
# The guild counts the two blue cards of the other city. There is a point for every 3 coins.
DUEL_SHEET = [
    ("Blue cards", 3, 7),
    ("Green cards", 2, 0),
    ("Purple cards", 2, 0),
    ("Wonders", 6, 0),
    ("Progress tokens", 7, 0),
    ("Coins", 3, 2),
    ("Military points", 5, 0),
]


def test_duel_is_scored_as_on_its_pad(shipped):
    sheet = counted(shipped("duel"), *CITIES).sheet
    assert (sheet.title, rows(sheet), sheet.totals) == ("Score", DUEL_SHEET, (28, 9))
    assert sheet.rows[0].pieces == ((("Altar", 3),), (("Baths", 3), ("Temple", 4)))


def test_before_the_end_the_sheet_is_what_a_count_would_give(shipped):
    game = stopped(shipped("duel"), "turn", *CITIES)
    sheet = sheet_of(game, P1)
    assert (sheet.title, rows(sheet)) == ("Score, if it were counted", DUEL_SHEET)
    assert game.value("P1.points") == 0


def test_no_count_is_tried_that_would_judge_a_secret_goal(shipped):
    assert sheet_of(stopped(shipped("suburbia"), "turn"), P1) is None
    assert sheet_of(stopped(shipped("suburbia.lone_architect"), "turn"), P1).totals == (
        2 + 15 // 5,
    )


def test_a_tie_says_what_broke_it(shipped):
    ending = counted(shipped("duel"), ("Academy", "P1.city"), ("Altar", "P2.city"))
    assert (ending.result, *ending.remarks) == (
        "Player 2 wins (civilian).",
        "Player 1 and Player 2 are level on points.",
        "The tie goes by blue points: 0 (Player 1) and 3 (Player 2).",
    )
    ending = counted(shipped("duel"), ("Theater", "P1.city"), ("Altar", "P2.city"))
    assert ending.remarks == ("Player 1 and Player 2 are level on points.",)


@pytest.mark.parametrize(
    ("module", "change", "by"),
    [
        ("suburbia", "P2.income = 3", "income: 0 (Player 1) and 3 (Player 2)."),
        ("suburbia.five_star", "P2.stars = 2", "stars: 0 (Player 1) and 2 (Player 2)."),
    ],
)
def test_suburbia_names_the_first_tie_break_that_tells(shipped, module, change, by):
    game = do(stopped(shipped(module), "turn", change), "move goals + P1.secret + P2.secret to box")
    assert ending_of(do(game, "final_scoring"), P1).remarks[1:] == (f"The tie goes by {by}",)


def test_a_supremacy_says_how_it_was_won(shipped):
    ending = ending_of(do(stopped(shipped("duel"), "turn", "pawn = -8"), "P2.shields +1"), P1)
    assert ending.result == "Player 2 wins (military)."
    assert ending.remarks == ("Military supremacy: the conflict pawn has reached a capital.",)
    assert ("Military points", 0, 10) in rows(ending.sheet)


def test_a_designers_own_ending_is_put_into_words(rules_from):
    rules = rules_from("""
        use duel
        token "Treasury" {
          on coins { if coins >= 30: end(owner) }
        }
    """)
    game = do(stopped(rules, "turn", ("Treasury", "P2.tokens")), "P2.coins +23")
    assert ending_of(game, P1).remarks == (
        "Treasury ends the game.",
        "Player 2 has at least 30 coins.",
    )


def test_goals_are_revealed_with_the_figures_that_they_were_judged_on(shipped):
    game = stopped(shipped("suburbia"), "turn", "P1.money = 11", "P2.money = 24")
    do(game, "move goals + P1.secret + P2.secret to box")
    for goal, zone in (
        ("Spendthrift", "goals"),
        ("Billionaire", "P2.secret"),
        ("Builder", "P1.secret"),
    ):
        game.put(goal, zone)
    ending = ending_of(do(game, "final_scoring"), P1)
    # The money is as it was before it was turned into people. Each borough has one home.
    assert [(x.name, x.place, x.figures, x.scored) for x in ending.contests] == [
        ("Spendthrift", "Public goals", ("11", "24"), (10, 0)),
        ("Builder", "Player 1's secret goals", ("1", "1"), (0, 0)),
        ("Billionaire", "Player 2's secret goals", ("11", "24"), (0, 10)),
    ]
    assert [x.remark for x in ending.contests] == ["", "Player 1 does not score it.", ""]
    assert rows(ending.sheet) == [("At the start", 2, 2), ("Goals", 10, 10), ("Money", 2, 4)]


@pytest.mark.parametrize(
    ("people", "rank"), [(59, "Junior Intern"), (60, "Subcontractor"), (135, "Principal Architect")]
)
def test_a_solo_game_ends_with_its_rank(shipped, people, rank):
    ending = counted(shipped("suburbia.lone_architect"), f"population = {people - 15 // 5}")
    assert ending.remarks == (f"With {people} population, Player 1 earns the rank of {rank}.",)


def test_an_epilogue_that_goes_wrong_says_where(rules_from):
    rules = rules_from('use duel\nchange game { epilogue: "{1 / pawn} each." }')
    assert re.match(r"The sentence at .*rules:2 goes wrong: .* zero", counted(rules).remarks[-1])


def test_a_score_that_is_a_formula_is_parted_into_its_terms(folder):
    Path("more.rules").write_text("""use "masks.rules"
track debts { start: 1 }
value worth = fame + 2 * count(hand) - debts
change game { score: worth }
""")
    game = stopped(load_rules("more.rules"), "turn", deals={"heap": ["Fox", "Owl", "Hare", "Wolf"]})
    game.resume()
    for _ in range(2):
        game.play(game.move("bow"))
    hands = [sum(x.component.printed("worth") for x in game.value(f"{p}.hand")) for p in (P1, P2)]
    assert rows(sheet_of(game, P1))[:3] == [
        ("Bow", 1, 1),
        ("Masks", hands[0], 0),
        ("Hidden pieces", 0, hands[1]),
    ]
    for _ in range(2):
        game.play(game.move("bow"))
    ending = ending_of(game, P1)
    assert [row[1:] for row in rows(ending.sheet)] == [(2, 2), tuple(hands), (4, 4), (-1, -1)]
    assert [remark.partition(":")[0] for remark in ending.remarks] == [
        "Player 1's hand",
        "Player 2's hand",
    ]


def adds_up(rules, players, settings, seed, start):
    """The sheet puts whatever it cannot account for at the start, so that row is the test."""
    game, chance = Game(rules, players, seed, settings, record=True), random.Random(seed)
    while not game.over:
        game.play(chance.choice(game.legal_moves()))
    sheet, seats = ending_of(game, P1).sheet, game.position.players
    if game.ending in ("military", "science"):
        scores = [game.value(f"{player}.bots_points") for player in seats]
    else:
        scores = game.position.for_each_player(rules.score)
    assert [sum(row.amounts[n] for row in sheet.rows) for n in range(len(seats))] == scores
    found = {row.heading: row.amounts for row in sheet.rows}
    assert found.get("At the start", (0,) * len(seats)) == (start,) * len(seats)
    assert found.keys().isdisjoint(["Other", "Hidden pieces"])
    if "blue_points" in rules.values and "Blue cards" in found:
        assert found["Blue cards"] == tuple(game.value(f"{player}.blue_points") for player in seats)


def start_of(modules):
    return 2 if "suburbia" in str(modules) else 0


@pytest.mark.parametrize(
    "modules",
    [
        ["duel"],
        ["duel.solo"],
        ["suburbia.borders", "suburbia.five_star", "suburbia.nightlife"],
        [str(EXAMPLES / "lanterns.rules")],
    ],
)
def test_the_sheet_adds_up(shipped, modules):
    adds_up(shipped(*modules), None, {}, 2, start_of(modules))


@pytest.mark.wide
@pytest.mark.parametrize("part", range(8))
def test_the_sheet_adds_up_in_every_mix(part):
    for seed, (modules, players, settings) in list(enumerate(every_mix()))[part::8]:
        adds_up(load_rules(*modules), players, settings, seed, start_of(modules))


@pytest.mark.wide
@pytest.mark.parametrize("game", ["duel", "suburbia"])
def test_the_sheet_adds_up_with_every_recipe(game):
    for seed, recipe in enumerate(sorted((EXAMPLES / "cookbook" / game).glob("*.rules"))):
        rules = load_rules(recipe)
        leaders = [x.name for x in rules.components if x.kind == "leader"]
        adds_up(rules, None, {"leader": leaders[-1]} if leaders else {}, seed, start_of(game))


def test_the_terminal_draws_the_sheet_and_gives_the_rules_behind_the_news(folder):
    arguments = ["play", "masks.rules", "--people", "2", "--seed", "1"]
    said = CliRunner().invoke(app, arguments, "bow\nbow\nbow\nwhy\nbow\n").output
    assert "  Player 1 gains 1 fame.\n      masks.rules:45  fame +1\n" in said
    lines = [line.split() for line in said.partition("The game is over.")[2].splitlines()]
    assert ["Score", "Player", "1", "Player", "2"] in lines and ["Bow", "2", "2"] in lines


def test_the_page_announces_and_then_draws_the_ending(serve, visit):
    expect = pytest.importorskip("playwright.sync_api").expect
    served = serve("suburbia.lone_architect", settings={"instant_end": "true"})
    game = served.state.session.game
    for change in ("P1.population = 14", "P1.reputation = 0"):
        game.set(change)
    game.put("One More Round", "stack_c", 1)
    do(game, "move stack_a + stack_b to box")
    page = visit(served)
    served.play('build "Suburbs" (1, 0)')
    red_line = "Player 1 gains 2 population, and crosses a red line!"
    expect(page.locator("#announcements")).to_have_text(red_line, timeout=30_000)
    source = page.locator("#news details", has_text=red_line).locator("p")
    expect(source).to_be_hidden()
    page.locator("#news").get_by_text(red_line).click()
    expect(source).to_contain_text("on built: population +2")
    expect(source).to_be_visible()
    while not game.over:
        served.change("move", index=len(game.legal_moves()) - 1).raise_for_status()
    total = game.value("P1.population")
    expect(page.locator("#ending tfoot td")).to_have_text(str(total), timeout=30_000)
    expect(page.locator("#ending")).to_contain_text("earns the rank of Junior Intern.")
    press(page, named(page, "Tiles"))
    expect(page.locator("#ending").get_by_text("Suburbs +2")).to_be_visible()
    press(page, "#ending summary")
    expect(page.locator("#ending table")).to_be_hidden()


def test_four_players_goals_are_revealed_on_one_screen(serve, visit):
    served = serve("suburbia", players=4)
    game = served.state.session.game
    while game.legal_moves()[0].action == "choose":
        game.play(game.legal_moves()[0])
    goals = [x.component.name for x in game.value("goals + sum(p.secret for p in players)")]
    do(game, "final_scoring")
    page = visit(served)
    for width, height in ((1280, 800), (820, 1180)):
        page.set_viewport_size({"width": width, "height": height})
        beyond = "x => [x.scrollWidth - x.clientWidth, x.scrollHeight - x.clientHeight]"
        assert page.locator("#ending > details").evaluate(beyond) == [0, 0], width
    assert page.locator(".contests tbody th > b").all_inner_texts() == goals
    assert "hidden" not in page.locator("#ending").inner_text()
