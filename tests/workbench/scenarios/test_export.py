import random

import pytest

from ludex import Game
from ludex.workbench.scenarios.export import as_scenario
from ludex.workbench.scenarios.suite import run_tests


def kept(game, uses, tmp_path):
    path = tmp_path / "kept.scenario"
    path.write_text(as_scenario(game, 'A "kept" game', uses), encoding="utf-8")
    (result,) = run_tests([str(path)])
    assert result.failures == (), result.failures[0]
    return result.outcome.game


@pytest.mark.parametrize("decisions", [0, 1, 9, 500])
@pytest.mark.parametrize(
    "modules", [["duel"], ["duel.solo"], ["suburbia"], ["suburbia.borders", "suburbia.five_star"]]
)
def test_a_kept_game_plays_to_the_same_position(shipped, modules, decisions, tmp_path):
    game, rng = Game(shipped(*modules), seed=decisions), random.Random(decisions)
    for _ in range(decisions):
        if not game.over:
            game.play(rng.choice(game.legal_moves()))
    again = kept(game, modules, tmp_path)
    assert again.save().splitlines()[-2] == game.save().splitlines()[-2]
    assert again.player == game.player


def test_a_kept_game_holds_what_was_set_by_hand(shipped, tmp_path):
    game = Game(shipped("duel.solo"), settings={"leader": "Caesar"})
    while game.player:
        game.play(game.legal_moves()[0], until="leader_turn")
    game.put(["Palace"], "P1.city")
    game.set("P1.coins = 30")
    game.resume()
    again = kept(game, ["duel.solo"], tmp_path)
    assert again.value('"Palace" in P1.city and leader == "Caesar"')
