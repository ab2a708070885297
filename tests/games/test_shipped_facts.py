"""What the shipped games promise that a scenario has no words for."""

import pytest
from paths import ROOT

from ludex.dsl.pipeline import load_rules
from ludex.interpreter.game import Game

DOCS = ROOT / "docs"
EXPANSIONS = ("borders", "five_star", "con", "essen", "nightlife")


@pytest.fixture(scope="module")
def duel():
    return load_rules("duel")


def first_turn(rules, **options):
    game = Game(rules, **options)
    while game.legal_moves()[0].action == "choose":
        game.play(game.legal_moves()[0])
    return game


def face_down(game):
    s = game.position
    return [s.place_of(card) for card in game.value("layout") if not s.sees(1, card)]


@pytest.mark.parametrize(
    ("age", "slots"),
    [
        (1, [3, 4, 5, 10, 11, 12, 13, 14]),
        (2, [7, 8, 9, 10, 11, 16, 17, 18]),
        (3, [3, 4, 5, 10, 11, 16, 17, 18]),
    ],
)
def test_base_6_the_even_rows_are_dealt_face_down(duel, age, slots):
    assert face_down(first_turn(duel, settings={"first_age": age})) == slots


def test_base_8_a_card_is_turned_up_once_the_card_taken_is_played_in_full(duel):
    game = first_turn(duel, settings={"first_age": 2})
    game.put("Scriptorium", "P1.city")
    game.put("Library", "layout", 19)
    game.play(game.move("build", "Library"))
    assert 16 in face_down(game), "the pair's token is still to be chosen"
    game.play(game.legal_moves()[0])
    assert face_down(game) == [7, 8, 9, 10, 11, 17, 18]


def test_a_secret_goal_is_kept_out_of_two_and_seen_by_its_owner_alone():
    game = Game(load_rules("suburbia"))
    assert len(game.legal_moves()) == 2
    game.play(game.legal_moves()[1])
    (goal,) = game.value("P1.secret")
    assert (game.position.sees(1, goal), game.position.sees(2, goal)) == (True, False)


@pytest.mark.parametrize(
    ("page", "modules"),
    [
        ("duel.md", ["duel.solo"]),
        ("suburbia.md", ["suburbia.dale", *(f"suburbia.{name}" for name in EXPANSIONS)]),
    ],
)
def test_the_docs_name_every_component_that_carries_a_note(page, modules):
    text = " ".join((DOCS / page).read_text(encoding="utf-8").split())
    noted = [each.name for each in load_rules(*modules).components if "note" in each.fields]
    assert noted
    assert [name for name in noted if name not in text] == []
