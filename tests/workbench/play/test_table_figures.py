"""`figure`: what it shows, what it may not, and its mistakes."""

import random

import pytest

from ludex import Game, load_rules
from ludex.dsl.checker.figures import parted
from ludex.dsl.ir.types import Player
from ludex.dsl.pipeline import check_rules
from ludex.dsl.syntax import ast
from ludex.interpreter import commands
from ludex.workbench.play.scores import sheet_of
from ludex.workbench.play.view import view_of


@pytest.fixture
def written(folder):
    def write(text, game='"masks.rules"'):
        (folder / "mine.rules").write_text(f"use {game}\n{text}\n")
        return "mine.rules"

    return write


def shown(game, title, viewer=1):
    """By what each is about, and then whose it is."""
    readings = (x for x in view_of(game, Player(viewer)).readings if x.title == title)
    about = {x: x.slot or (x.about.text if x.about else x.place) for x in readings}
    return {(about[x], x.player): x.text + {True: "!", False: "?", None: ""}[x.met] for x in about}


def staged(rules, *changes, **settings):
    game = Game(load_rules(*rules), seed=1, settings=settings)
    for change in changes:
        game.apply(commands.Set(change) if isinstance(change, str) else commands.Put(*change))
    return game


def test_duel_shows_what_each_side_makes_pays_and_would_score():
    game = staged(
        ["duel"],
        (("Sawmill", "Baths", "Forum", "Workshop"), "P1.city", None),
        (("The Pyramids",), "P2.plans", None),
        "pawn = 3", "P1.plundered = 1", "P1.coins = 7", "P2.coins = 5",
    )  # fmt: skip
    assert shown(game, "Production")["wood", 1] == "2"
    assert (shown(game, "Trade rate")["wood", 1], shown(game, "Trade rate")["wood", 2]) == (
        "2",
        "4",
    )
    assert shown(game, "Also produces")[None, 1] == "glass/papyrus"
    assert shown(game, "Science") == {(None, 1): "plumb", (None, 2): ""}
    # Baths 3, Workshop 1, the pawn 5 and seven coins 2; and five coins 1.
    assert shown(game, "Points so far") == {(None, 1): "11", (None, 2): "1"}
    # Three stone and a papyrus at 2 each, for their owner and not for the viewer.
    assert shown(game, "Price")["P2.plans/1", 0] == "8?"
    assert shown(game, "Plunder") == {(-6, 0): "-5", (-3, 0): "-2", (6, 0): "-5"}


def test_duels_points_so_far_are_the_score_sheets_totals():
    game, chance = Game(load_rules("duel"), seed=2, record=True), random.Random(3)
    while not game.over:
        for _ in range(12):
            if not game.over:
                game.play(chance.choice(game.legal_moves()))
        totals = sheet_of(game, Player(1)).totals
        assert list(shown(game, "Points so far").values()) == list(map(str, totals))


def test_suburbia_shows_surcharges_red_lines_standings_and_the_star_track(sit):
    session = sit("suburbia.five_star", players=2)
    session.play(session.game.legal_moves()[0])
    game = session.game
    for change in ("P1.population = 15", "P2.population = 101", "P1.money = 16", "P2.height = 1"):
        game.apply(commands.Set(change))
    game.apply(commands.Put(("Billionaire",), "goals", 1))
    assert list(shown(game, "Surcharge").values()) == ["10", "8", "6", "4", "2", "0", "0"]
    assert shown(game, "Next red line") == {(None, 1): "22", (None, 2): "103"}
    standing = shown(game, "Standing")
    assert (standing["goals/1", 1], standing["goals/1", 2]) == ("16!", "15?")
    assert ("P1.secret/1", 2) in standing
    assert not [slot for slot, _ in standing if slot.startswith("P2.")]
    assert shown(game, "Pile")[0, 0] == shown(game, "Turn order")[None, 0] == "Player 2, Player 1"


def test_a_standing_is_not_shown_once_the_count_has_changed_what_it_measures():
    game = staged(["suburbia"], (("Billionaire",), "goals", 1))
    assert shown(game, "Standing")
    game.apply(commands.Set("counting = true"))
    assert shown(game, "Standing") == {}


def test_a_figure_that_stands_in_for_a_track_has_that_tracks_owner(written):
    text = """
track pot { owner: game }
figure "Half" { at: pot, shows: 5 }
figure "Seat" { owner: game, at: fame, shows: owner.seat }
"""
    game = Game(load_rules(written(text)))
    assert shown(game, "Half") == {(None, 0): "5"}
    assert shown(game, "Seat") == {(None, 1): "1", (None, 2): "2"}


@pytest.mark.parametrize(
    "formula",
    [
        "first(heap).worth",
        "sum(mask.worth for mask in rival)",
        "try(score_all, P2.fame)",
        "random(1..6)",
        "1 / fame",
        "try(spin, fame)",
    ],
)
def test_a_figure_that_reads_a_secret_rolls_or_goes_wrong_shows_no_value(written, formula):
    steps = "step score_all { emit dawn }\nstep spin { while fame >= 0: fame = 0 }"
    figures = f'figure "It" {{ owner: game, shows: {formula} }}'
    game = Game(load_rules(written(f"{steps}\n{figures}")))
    before = game.position.state.copy()
    assert shown(game, "It") == {(None, 0): "?"}
    assert (game.position.rolls, game.position.state.tracks) == (before.rolls, before.tracks)


def test_a_players_figure_is_shown_only_to_those_who_could_work_it_out(written):
    game = Game(load_rules(written('figure "Worth" { shows: sum(x.worth for x in hand) }')))
    worth = game.value("sum(x.worth for x in P2.hand)")
    assert shown(game, "Worth", viewer=2) == {(None, 1): "?", (None, 2): str(worth)}


@pytest.mark.parametrize(
    ("text", "code", "at"),
    [
        ('figure "A" { shows: fam }', "unknown-name", "fam"),
        ('figure "A" { show: fame }', "unknown-field", "show"),
        ('figure "A" {}', "missing-field", "figure"),
        ("figure { shows: fame }", "missing-field", "figure"),
        ('figure "A" { shows: fame, met: fame }', "wrong-type", "fame"),
        ('figure "A" { shows: 1, each: hand }', "wrong-type", "hand"),
        ('figure "A" { shows: 1, at: heap }', "unknown-name", "heap"),
        ('figure "A" { shows: 1, at: fame, each: n in 1..3 }', "unknown-name", "fame"),
        (
            'track t { min: 0, max: 41 }\nfigure "A" { shows: 1, at: t, each: n in [1] }',
            "unknown-name",
            "t",
        ),
        ('figure "A" { shows: 1, icon: coin }', "unknown-name", "coin"),
        ('figure "A" { shows: [[[1]]] }', "wrong-type", "[[[1]]]"),
        ('figure "A" { shows: 1 }\nfigure "A" { shows: 2 }', "duplicate", '"A"'),
        ('change figure "A" { shows: 1 }', "unknown-name", "figure"),
    ],
)
def test_a_mistake_in_a_figure_is_located(written, text, code, at):
    assert [(x.code, x.span.text) for x in check_rules([written(text)]).errors] == [(code, at)]


@pytest.mark.parametrize(
    "modules", [["duel.solo"], ["suburbia.borders", "suburbia.five_star", "suburbia.dale"]]
)
def test_no_shipped_figure_is_left_out(modules):
    rules = load_rules(*modules)
    blocks, _ = parted([block for file in rules.files for block in file.blocks])
    titles = [x.name.text for x in blocks if isinstance(x, ast.Definition)]
    assert sorted(x.title for x in rules.figures) == sorted(titles) != []


def test_a_shipped_figure_can_be_changed_or_removed(written):
    text = 'remove figure "Science"\nchange figure "Points so far" { shows: coins }'
    game = Game(load_rules(written(text, "duel")))
    assert (shown(game, "Science"), shown(game, "Points so far")[None, 2]) == ({}, "7")


def test_figures_take_nothing_from_a_file_that_is_older_than_they_are(written):
    text = """
kind figure { height: number }
figure "Price" { height: 2 }
change track pawn { shown: false }
"""
    rules = load_rules(written(text, "duel"))
    assert [x.name for x in rules.components if x.kind == "figure"] == ["Price"]
    titles = {x.title for x in rules.figures}
    assert ("Price" in titles, "Plunder" in titles) == (True, False)
