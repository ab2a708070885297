"""Nothing that a table shows depends on what its viewer cannot see."""

import random

import pytest

from ludex.dsl.diagnostics import LudexError
from ludex.workbench.play.log import causes_of, log_of
from ludex.workbench.play.offers import previewed, question_of
from ludex.workbench.play.previews import Outcome
from ludex.workbench.play.view import view_of

MASKS = {"Fox", "Owl", "Hare", "Wolf", "Stag", "Crow"}


def names_in(data):
    return {name for name in MASKS if name in repr(data)}


def hand(game, player):
    return {piece.name for piece in game.value(f"{player}.hand")}


@pytest.mark.parametrize("modules", [["duel.solo"], ["duel"], ["suburbia.inc"]])
def test_the_table_is_the_same_whatever_is_hidden(sit, modules):
    game, chance = sit(*modules).game, random.Random(5)
    for decision in range(1000):
        if game.over:
            break
        if decision % 12 == 0:
            player = game.player
            twin = game.at(game.position.imagined(player, chance))
            assert view_of(twin, player) == view_of(game, player)
            assert question_of(twin, player) == (asked := question_of(game, player))
            assert previewed(twin, player, asked.offers) == previewed(game, player, asked.offers)
        game.play(chance.choice(game.legal_moves()))
    assert decision > 12


def test_a_rivals_goal_is_named_only_at_the_end_and_the_one_put_back_never(serve):
    served = serve("suburbia", bots="random")
    game, sent = served.state.session.game, []
    dealt = [goal.name for goal in game.value("P2.secret")]
    while not game.over:
        if len(sent) < 3 or game.value("count(aside)"):
            sent += [served.table(), served.call("causes", track="P2.population")]
        served.state.session.play(game.legal_moves()[0])
    assert "Player 2 chooses a hidden goal." in repr(sent[2])
    assert [name for name in dealt if name in repr(sent)] == []
    assert game.value("first(P1.secret).name") in repr(sent)
    last = [served.table(), served.call("causes", track="P2.population")]
    assert [name for name in dealt if name in repr(last)] == [game.value("first(P2.secret).name")]


def test_the_rules_of_hidden_pieces_move_numbers_without_being_named(sit):
    game = sit("masks.rules", people=2).game
    for _ in range(2):
        game.play(game.move("bow"))
    assert names_in(log_of(game, 1, {})) == hand(game, "P1")
    assert names_in(log_of(game, 0, {})) == set()
    changes = causes_of(game, 1, "P2.fame")
    reasons = [change.reasons[0].text for change in changes]
    assert reasons == ["Player 2 bows.", *["a hidden piece"] * 2]
    assert names_in(changes) == set()


def test_a_move_with_a_hidden_piece_is_told_without_its_name(sit):
    game = sit("masks.rules", people=2).game
    game.play(game.move("drop", min(hand(game, "P1"))))
    assert log_of(game, 2, {})[-1].heading == "Player 1 drops a hidden mask."
    assert names_in(log_of(game, 2, {})) == hand(game, "P2")


def test_a_preview_does_not_give_away_the_top_of_a_deck(sit):
    outcomes = set()
    for seed in range(6):
        game = sit("masks.rules", seed=seed).game
        game.put(["Fox", "Owl"], "P1.hand", 1)
        offers = {offer.text: offer.outcome for offer in question_of(game, game.player).offers}
        assert offers["bow"] == Outcome(gains=(("fame", 1),))
        outcomes.add(offers["gamble"])
    assert outcomes == {Outcome(remark="the rest is luck")}


def test_a_blind_pick_stays_blind(sit):
    session = sit("masks.rules")
    session.play(session.game.move("rob"))
    question = question_of(session.game, 1)
    assert [offer.text for offer in question.offers] == [
        f"choose a hidden piece at {n}" for n in (1, 2)
    ]
    assert names_in(question) == set()


def test_a_faulty_secret_rule_is_not_quoted(sit, folder):
    rules = folder / "masks.rules"
    rules.write_text(
        rules.read_text().replace(
            "{ worth: 32 }", "{\n worth: 3\n on dawn: fame +1 / (fame - fame)\n}"
        )
    )
    session = sit("masks.rules", bots="random", people=2)
    session.game.put("Crow", "P1.hand")
    session.play(session.game.move("bow"))
    session.take_screen()
    with pytest.raises(LudexError, match="a rule of a hidden piece went wrong") as raised:
        session.play(session.game.move("bow"))
    assert "Crow" not in str(raised.value) and "fame - fame" not in str(raised.value)


def test_between_two_people_the_screen_shows_no_hand_until_it_is_taken(serve):
    served = serve("masks.rules", people=2)
    game = served.state.session.game
    for player in (1, 2):
        table = served.table()
        assert (table["game"]["awaited"], names_in(table)) == (player, set())
        assert served.change("move", index=0).status_code == 422
        served.change("take_screen")
        assert names_in(served.table()) == hand(game, f"P{player}")
        served.play("bow")
