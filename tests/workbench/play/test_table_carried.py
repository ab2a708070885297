"""Carried pieces, and pieces that are hidden or shown by a rule, as each player meets them."""

import random
from pathlib import Path

import pytest

from ludex import Game, load_rules
from ludex.dsl.diagnostics import LudexError
from ludex.dsl.ir.types import Player
from ludex.workbench.play.log import log_of
from ludex.workbench.play.offers import previewed, question_of
from ludex.workbench.play.previews import Outcome
from ludex.workbench.play.terminal import screen
from ludex.workbench.play.typed import typed_move
from ludex.workbench.play.view import view_of
from ludex.workbench.render.position.picture import position_svg
from ludex.workbench.scenarios.export import as_scenario
from ludex.workbench.scenarios.suite import run_tests

KITES = Path(__file__).with_name("kites.rules")
P1, P2 = Player(1), Player(2)


@pytest.fixture(scope="module")
def rules():
    return load_rules(KITES)


def played(rules, *moves):
    """P1 holds One and Two, P2 Three and Four, and Five lies on Six."""
    deals = {"hand": ["One", "Two", "Three", "Four"], "deck": ["Five", "Six"]}
    game = Game(rules, deals=deals, record=True)
    for zone, names in (("P1.hand", ["One", "Two"]), ("P2.hand", ["Three", "Four"])):
        game.put(names, zone, 1)
    game.put(["Five", "Six"], "deck", 1)
    game = game.at(game.position, record=True)
    for move in moves:
        game.play(game.move(*move.split()))
    return game


def news(game, viewer):
    return [line.text for paragraph in log_of(game, viewer, {}) for line in paragraph.lines]


def on_screen(game, viewer):
    lines = screen.position(view_of(game, viewer), ["person"] * 2, 80, True)
    return [line.plain for line in lines]


def test_a_piece_that_is_played_face_down_is_named_only_to_its_player(rules):
    game = played(rules, "plant One")
    assert news(game, P1)[0] == "One goes to the table."
    assert news(game, P2) == ["A hidden card goes to the table.", "Flag is put on a hidden piece."]
    assert "One" not in repr([log_of(game, P2, {}), view_of(game, P2)])


def test_a_piece_that_is_revealed_in_a_hand_is_seen_by_all_until_it_moves(rules):
    game = played(rules, "boast")
    assert news(game, P2) == ["One in Player 1's hand is shown to Player 2."]
    assert "One" in repr(view_of(game, P2))
    assert "Two" not in repr(view_of(game, P2))
    assert "One" not in repr(view_of(played(rules, "boast", "wait", "plant One"), P2))


def test_a_piece_that_is_shown_to_one_player_is_kept_from_the_other(rules):
    game = played(rules, "peek")
    assert news(game, P1) == ["Five in the deck is shown to Player 1."]
    assert news(game, P2) == ["A hidden card in the deck is shown to Player 1."]
    assert ["Five" in repr(view_of(game, viewer)) for viewer in (P1, P2, 0)] == [True, False, False]


def imagined(game, player, formula):
    worlds = (game.at(game.position.imagined(player, random.Random(n))) for n in range(30))
    return {world.value(formula) for world in worlds}


def test_a_bot_knows_what_it_has_been_shown_and_no_more(rules):
    game = played(rules, "peek")
    assert imagined(game, P1, "first(deck).rank") == {5}
    assert imagined(game, P2, "first(deck).rank") == {1, 2, 5, 6}


def test_a_bot_guesses_at_what_is_buried_and_keeps_the_flags_where_they_are(rules):
    game = played(rules, "plant One", "wait", "bury Two One")
    assert imagined(game, P2, "first(table[1].carried card).rank") == {1, 2, 5, 6}
    # P2 may bury a card under this one, which is no reason to know it.
    assert imagined(game, P2, "table[1].rank") == {1, 2, 5, 6}
    assert imagined(game, P2, "count(table[1].carried flag)") == {1}
    assert imagined(game, P2, "all(x.face_down for x in carried(table) card)") == {True}


def test_a_table_is_the_same_whatever_is_hidden(rules):
    for seed in range(12):
        game, chance = Game(rules, seed=seed), random.Random(seed)
        while not game.over:
            twin = game.at(game.position.imagined(game.player, chance))
            if not game.legal_moves().pieces() - set(game.value(f"{game.player}.hand")):
                assert view_of(twin, game.player) == view_of(game, game.player)
            game.play(chance.choice(game.legal_moves()))


def test_a_guess_is_never_previewed_as_certain(rules):
    game = played(rules)
    offers = previewed(game, P1, question_of(game, P1).offers)
    assert {x.outcome for x in offers if x.action == "guess"} == {
        Outcome(remark="the rest is luck")
    }
    assert [offer.outcome.remark for offer in offers if offer.action == "wait"] == [""]


def test_a_guess_at_a_piece_that_has_been_shown_is_certain(rules):
    game = played(rules, "boast")
    offers = previewed(game, P2, question_of(game, P2).offers)
    guesses = [offer.outcome for offer in offers if offer.action == "guess"]
    assert [(bool(x.gains), x.remark) for x in guesses] == [(True, ""), *[(False, "")] * 5]


def test_the_terminal_and_the_picture_say_what_lies_where(rules):
    game = played(rules, "plant One", "mark", "bury Two One")
    assert [line for line in on_screen(game, P2) if line.startswith("  +")] == [
        "  + face down at 1: Flag",
        "  + face down at 1: face down under it",
        "  + empty at 3: Flag",
        "  + empty at (1, 0): Flag",
    ]
    picture = position_svg(game)
    assert (picture.count(">Flag<"), picture.count(">face down (under)<")) == (3, 1)


def test_a_choice_of_several_says_how_it_stands(rules):
    asked = question_of(played(rules, "mark", "gather"), P2)
    assert asked.prompt == "Choose a flag. 2 picks are left. You may choose none."
    texts = ['choose "Flag" at 3', 'choose "Flag" at (1, 0)', "choose none"]
    assert [offer.text for offer in asked.offers] == texts
    assert len({offer.picks[0].id for offer in asked.offers}) == 3


def test_such_a_game_is_saved_and_kept(rules, tmp_path):
    game = Game(rules, record=True)
    for move in ("draw deck", "draw P1.hand", "mark", "gather", "choose none"):
        game.play(game.move(*move.split()))
    assert Game.load(rules, game.save()).value("count(P2.hand)") == 3
    (tmp_path / "kept.scenario").write_text(as_scenario(game, "Kept", [str(KITES)]))
    assert [result.failures for result in run_tests([str(tmp_path)])] == [()]


def test_the_first_release_saved_a_zone_as_its_number(rules):
    game = Game(rules)
    game.play(game.move("draw", "deck"))
    # After the box, and a hand for nobody and for each player.
    old = game.save().replace('"deck"', '"4"')
    assert old != game.save()
    assert Game.load(rules, old).value("count(deck)") == 1


def test_a_blind_pick_on_offer_leaves_the_other_moves_their_previews(rules):
    game = played(rules, "plant One")
    offers = previewed(game, P2, question_of(game, P2).offers)
    assert {x.outcome.remark for x in offers if x.action == "bury"} == {"no preview"}
    assert [x.outcome for x in offers if x.action == "wait"] == [Outcome(gains=(("pt", 1),))]


def test_a_guess_at_a_piece_that_could_be_picked_blind_is_never_certain(tmp_path):
    more = "action bet(n in 1..6) { if table[1].rank == n: pts +1 }"
    (tmp_path / "bets.rules").write_text(KITES.read_text() + more)
    game = played(load_rules(tmp_path / "bets.rules"), "plant One")
    offers = previewed(game, P2, question_of(game, P2).offers)
    assert {x.outcome for x in offers if x.action == "bet"} == {Outcome(remark="the rest is luck")}


def test_what_is_gained_before_a_hidden_piece_is_read_is_previewed(tmp_path):
    more = "action dig { pts +2, move first(deck) to table, owner.next.pts +1 }"
    (tmp_path / "digs.rules").write_text(KITES.read_text() + more)
    game = played(load_rules(tmp_path / "digs.rules"))
    (dig,) = (x.outcome for x in question_of(game, P1).offers if x.action == "dig")
    assert dig == Outcome(gains=(("pts", 2),), remark="the rest is luck")


def test_a_blind_pick_is_typed_by_its_place_and_its_name_cannot_be_guessed(rules):
    game = played(rules, "plant One")
    assert typed_move(game, P2, "bury three 1") == game.move("bury", "Three", "One")
    refusals = set()
    for name in ("One", "Two"):
        with pytest.raises(LudexError) as refused:
            typed_move(game, P2, f"bury three {name}")
        refusals.add(str(refused.value))
    assert len(refusals) == 1


def test_a_move_on_a_piece_in_sight_is_certain_although_it_could_be_made_blind(tmp_path):
    more = "action lay(card in hand) { move card to table }"
    (tmp_path / "open.rules").write_text(KITES.read_text() + more)
    game = played(load_rules(tmp_path / "open.rules"), "plant One", "lay Three", "wait")
    offers = previewed(game, P2, question_of(game, P2).offers)
    assert [x.outcome.remark for x in offers if x.action == "bury"] == ["no preview", ""]


def test_the_terminal_counts_the_copies_on_one_spot(rules):
    assert "  + empty at 3: 2 x Flag" in on_screen(played(rules, "mark", "mark"), P1)
