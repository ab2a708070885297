from random import Random

import pytest

from ludex import Game
from ludex.workbench.playtest.bots.lessons import nearest_lesson
from ludex.workbench.playtest.bots.luck import Luck
from ludex.workbench.playtest.bots.policies import policy
from ludex.workbench.playtest.bots.table import BOTS

# Sowing pays 10 a turn later; picking pays 1 at once.
PATIENCE = """
game "Patience" { players: 1, score: food }
track food
track sown
step game { for day in 1..2: choose action }
action pick in game { food +1 }
action sow in game { sown +1 }
action reap in game { food +10 * sown }
"""


def score(rules, bot):
    game, rng = Game(rules), Random(0)
    while not game.over:
        game.play(BOTS[bot](game, rng))
    return game.value("P1.food")


def test_greedy_takes_what_pays_now_and_search_what_pays_later(rules_from):
    rules = rules_from(PATIENCE)
    assert (score(rules, "greedy"), score(rules, "search")) == (2, 10)


def test_greedy_goes_by_the_games_estimate(rules_from):
    assert score(rules_from(PATIENCE + "change game { estimate: food + 5 * sown }"), "greedy") == 10


def test_a_bot_avoids_a_move_that_makes_a_rule_go_wrong(rules_from):
    rules = rules_from(PATIENCE + "action gamble in game { food +100 / (sown - sown) }")
    assert (score(rules, "greedy"), score(rules, "search")) == (2, 10)


@pytest.mark.parametrize("name", BOTS)
def test_a_seed_gives_one_move_and_the_game_is_left_alone(shipped, name):
    game = Game(shipped("duel"), seed=1)
    before, choose = game.save(), policy(name, 60, nearest_lesson(game.rules).knowledge())
    assert len({choose(game, game.legal_moves(), Luck(5)) for _ in range(3)}) == 1
    assert game.save() == before


@pytest.mark.parametrize("module", ["duel", "suburbia"])
def test_greedy_beats_random_from_either_seat(shipped, module):
    for seat in (1, 2):
        game, rng = Game(shipped(module), seed=seat), Random(seat)
        while not game.over:
            game.play(BOTS["greedy" if game.player == seat else "random"](game, rng))
        assert game.winners == (seat,)
