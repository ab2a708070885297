from collections import Counter
from random import Random

import pytest

from ludex import Game
from ludex.dsl.ir.types import Player
from ludex.interpreter.evaluate.machine import Machine
from ludex.interpreter.hidden import unseen
from ludex.native.engine import engine_of
from ludex.workbench.playtest.bots.lessons import nearest_lesson
from ludex.workbench.playtest.bots.luck import Luck
from ludex.workbench.playtest.bots.policies import policy
from ludex.workbench.playtest.bots.table import BOTS

P1, P2 = Player(1), Player(2)


def lying(s):
    return {zone.label: [piece.name for piece in s.board(zone).pieces] for zone in s.zones}


def played(rules, decisions, seed=3):
    game, rng = Game(rules, seed=seed), Random(seed)
    for _ in range(decisions):
        game.play(BOTS["random"](game, rng))
    return game


def suburbia_twins(shipped):
    """Two games that differ in the stacks, in the rival's goal and in One More Round's place."""
    one = played(shipped("suburbia"), 2)
    other = one.copy()
    for zone, letter in (("stack_a", "A"), ("stack_b", "B"), ("stack_c", "C")):
        names = {piece.name for piece in one.value(f"box tile where stack == {letter}")}
        other.put(sorted(names)[:4], zone, 1)
    other.put("One More Round", "stack_c", 5)
    other.put(one.value("first(box goal)").name, "P2.secret", 1)
    return one, other


def duel_twins(shipped):
    one = played(shipped("duel"), 12)
    other = one.copy()
    for place, card in zip((3, 4, 5), one.value("box card where it.age == 1"), strict=True):
        other.put(card.name, "layout", place)
    return one, other


def solo_twins(shipped):
    one = played(shipped("duel.solo"), 5)
    other = one.copy()
    other.put([card.name for card in one.value("reversed(decisions)")], "decisions", 1)
    return one, other


@pytest.mark.parametrize("twins", [suburbia_twins, duel_twins, solo_twins])
def test_changing_hidden_information_changes_no_bots_move(shipped, twins):
    one, other = twins(shipped)
    other.position.state.seed += 1
    assert lying(one.position) != lying(other.position)
    for seed in range(3):
        a, b = (game.position.imagined(one.player, Random(seed)) for game in (one, other))
        assert (lying(a), a.state.seed) == (lying(b), b.state.seed)
    knowledge = nearest_lesson(one.rules).knowledge()
    for name, budget in (*((name, 250) for name in BOTS), ("expert", 0)):
        choose = policy(name, budget, knowledge)
        a, b = (choose(game, game.legal_moves(), Luck(1)) for game in (one, other))
        assert one.describe(a) == other.describe(b)
    # Not only its move: all that it thinks of every move.
    machine, thoughts = engine_of(one.rules).machine(), []
    machine.teach(knowledge)
    for game in (one, other):
        machine.hand_over(game.position)
        thoughts.append(machine.appraise(1))
    assert thoughts[0] == thoughts[1] and len({each.points for each in thoughts[0]}) > 1


@pytest.mark.parametrize("module", ["suburbia.borders", "duel", "duel.solo"])
def test_an_imagined_game_looks_the_same_and_can_be_played_out(shipped, module):
    game = played(shipped(module), 13)
    real, before = game.position, lying(game.position)
    s = real.imagined(game.player, Random(0))
    assert lying(s) != before == lying(real)
    for zone in real.zones:
        for piece, stand_in in zip(real.board(zone).pieces, s.board(zone).pieces, strict=True):
            assert s.sees(game.player, stand_in) == real.sees(game.player, piece)
            assert stand_in is piece or not real.sees(game.player, piece)
    places = [
        [each[:3] for each in unseen(Machine(x.program, x.state), game.player)] for x in (real, s)
    ]
    assert places[0] == places[1]
    game = game.at(s)
    while not game.over:
        game.play(game.legal_moves()[-1])
    assert game.winners


def test_a_face_down_card_is_mistaken_only_for_one_with_its_back(shipped):
    rules = shipped("duel")
    game = Game(rules, seed=2, settings={"first_age": 3})
    while not game.value("count(layout)"):
        game.play(game.legal_moves()[0])
    layout = next(zone for zone in game.position.zones if zone.name == "layout")

    def backs(s):
        cards = s.board(layout).pieces
        return [("purple" in card.component.tags, card.component.printed("age")) for card in cards]

    for seed in range(10):
        assert backs(game.position.imagined(P1, Random(seed))) == backs(game.position)


def test_a_players_own_secret_stays_and_a_rivals_does_not(shipped):
    game = played(shipped("suburbia"), 2)
    worlds = [lying(game.position.imagined(P2, Random(seed))) for seed in range(20)]
    assert {tuple(world["P2.secret"]) for world in worlds} == {
        (game.value("first(P2.secret)").name,)
    }
    assert len({tuple(world["P1.secret"]) for world in worlds}) > 5


def test_a_rival_who_is_choosing_among_secrets_does_not_show_them(shipped):
    game = Game(shipped("suburbia"))
    offers = {
        tuple(move.arguments[0].name for move in game.position.imagined(P2, Random(seed)).moves)
        for seed in range(10)
    }
    assert len(offers) > 5


GUESS = """
game "Guess" { players: 1, score: right }
kind coin { side: number }
coin "Heads" { side: 1 }
coin "Tails" { side: 2 }
track right
zone fist { holds: coin, seen_by: nobody }
step game {
  deal(fist, box coin, 1)
  choose guess in [1, 2]: if first(fist).side == guess: right +1
  choose guess in [1, 2]: if random([1, 2]) == guess: right +10
}
"""


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_cannot_foresee_a_hidden_piece_or_a_roll(rules_from, bot):
    rules, scores = rules_from(GUESS), Counter()
    for seed in range(80):
        game, luck = Game(rules, seed=seed), Luck(seed)
        while not game.over:
            game.play(policy(bot, budget=8)(game, game.legal_moves(), luck))
        scores[game.value("P1.right")] += 1
    # Each of the four comes up 20 times by luck. A bot that peeked would never score 0.
    assert min(scores[score] for score in (0, 1, 10, 11)) >= 8
