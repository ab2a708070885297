"""Rules that no shipped game has: the compiled engine plays them alike, and gives none up."""

from contextlib import suppress

import pytest
from both_engines import Pair

from ludex import Game, LudexError
from ludex.native.engine import Engine, Fault
from ludex.workbench.playtest.bots.luck import Luck
from ludex.workbench.playtest.bots.policies import policy

TABLE = """
game "Odd" { players: 2, score: points }
track points
kind tile { needs: condition = true }
kind cube {}
tile "Field" { copies: 3 }
tile "Barn" { needs: count(neighbours(self)) > 0 }
cube "Cube" { copies: 30 }
zone map { holds: tile, shape: hex }
zone farm { holds: tile, owner: player, in_play: true, shape: row, size: 1 }
value nowhere = first(box).cell
step game {
  move "Field" to map
  put_on("Cube", map, (0, 0))
  choose action
  choose n in 1..2 { points +n }
}
"""
SOUND = [
    "points +count(carried(map, nowhere))",
    'if fits("Barn", map, nowhere): points +1',
    "choose up to 2 cell in [nowhere, (0, 0)] { points +1 }",
    "choose up to 2 nothing in [none] { points +1 }",
    'move "Field" to farm, put_on(box cube, farm[1]), points +count(own)',
]
FAULTY = ['move "Field" to map at nowhere', 'put_on("Cube", map, nowhere)']


def test_odd_moves_come_to_the_same(rules_from):
    actions = (f"action odd{n} {{\n  {each}\n}}\n" for n, each in enumerate(SOUND + FAULTY))
    rules = rules_from(TABLE + "".join(actions))
    pair, start = Pair(Engine(rules)), Game(rules)
    for index, effects in enumerate(SOUND + FAULTY):
        game = start.copy()
        with suppress(LudexError):
            game.play(game.legal_moves()[index])
        assert pair.follow(game) == 1 + (effects in SOUND), effects
        if effects in FAULTY:
            with pytest.raises(Fault):
                pair.playing.play(index)


def test_a_bot_searches_among_thousands_of_groups_of_moves(rules_from):
    rules = rules_from("""
        game "Wide" { players: 2, score: points }
        track points
        step game {
          choose action
          as P2 { choose n in 1..600 { points +n % 5 } }
        }
        action bid(a in 1..40, b in a..60, c in 1..b) { points +a * c % 7 }
    """)
    game, machine = Game(rules), Engine(rules).machine()
    machine.hand_over(game.position)
    wanted = policy("search", 260)(game, game.legal_moves(), Luck(0))
    assert game.legal_moves()[machine.choose("search", 260, 0)] == wanted
    assert Pair(machine.engine).random_game(rules) == 3


FARM = """
game "Farm" { players: 2, score: points }
tag red
track points
zone farm { owner: player, in_play: true }
event came(tile) { arrival: true }
step game {
  move box tile where it.starts to farm
  choose action
}
"""


def points_after(rules, move):
    """P1's, on the compiled engine, which must agree with the interpreter."""
    game, machine = Game(rules), Engine(rules, [rules.score]).machine()
    machine.start(game.setup)
    machine.resume()
    machine.play(move)
    game.play(game.legal_moves()[move])
    assert machine.evaluate(rules.score) == [game.value("points")]
    return game.value("points")


def test_a_move_that_two_actions_offer_is_the_first_ones(rules_from):
    text = """
kind tile {
  starts: condition = true
  action tap(n in 2..3) { points +100 * n }
}
tile "Mill" { action tap(n in 1..2) { points +n } }
"""
    rules = rules_from(FARM + text)
    # The tile's own `tap 1` and `tap 2`, then its kind's `tap 2` and `tap 3`.
    assert [points_after(rules, move) for move in range(4)] == [1, 2, 2, 300]


@pytest.mark.parametrize(
    ("action", "listener"),
    [
        ('remove_tag("Barn", red), emit came(last(own))', "move x to box, move x to farm"),
        ('turn_over("Barn", "Hut"), emit came(last(own))', "deal(box, [x]), move x to farm"),
        ("emit came(first(box))", 'move "Shed" to farm'),
    ],
)
def test_a_newcomer_has_the_tags_that_an_earlier_listener_left_it(rules_from, action, listener):
    text = f"""
kind tile {{ starts: condition = true }}
tile "Wash" {{ on came(x): {listener} }}
tile "Fan" {{ per own red: points +1 }}
tile "Barn" {{ tags: red }}
tile "Hut" {{ starts: false }}
tile "Shed" {{ copies: 0, tags: red }}
action go {{ {action} }}
"""
    assert points_after(rules_from(FARM + text), 0) == 1


HEAVY = """
game "Heavy" { players: 2 }
track points
track cells { owner: game, holds: [cell] }
track hushed { owner: game, holds: [piece], silences: true }
kind tile { on points if amount < 0: points = 0 }
tile "Bell" { copies: 1000 }
zone map { shape: hex, blocked: cells }
zone farm { owner: player, in_play: true }
step game { choose action }
"""
# Each looks at 15,000,000 items or more, and a move may cost 10,000,000.
LONG_WALKS = [
    "let big = 1..30000, for n in 1..500: points = min(big)",
    "let big = 1..30000, for n in 1..500: points = max(big)",
    "cells = list((n, 0) for n in 1..30000), for n in 1..500: points = count(gaps(map))",
    'move "Bell" to farm, hushed = sum(box for n in 1..31), for n in 1..500: points +1',
    "points = cheapest(list(1 for n in 1..900), list([1] for n in 1..600), 0 by 1)",
]


def test_going_through_a_long_list_spends_fuel(rules_from):
    """Else one move could take hours, and Ctrl-C is heard only between moves."""
    actions = (f"action walk{n} {{\n  {each}\n}}\n" for n, each in enumerate(LONG_WALKS))
    rules = rules_from(HEAVY + "".join(actions))
    machine = Engine(rules).machine()
    for index in range(len(LONG_WALKS)):
        machine.hand_over(Game(rules).position)
        with pytest.raises(Fault):
            machine.play(index)


MARKED = """
game "Marked" {{ players: 2, score: points }}
track points
kind card {{ counter worth = 0 }}
card "Card" {{ copies: 1000 }}
zone deck {{ seen_by: nobody }}
step game {{
  deal(deck, box, 1)
  first(deck).worth = {dealt}
  for card in box: card.worth = 9
  choose action
}}
action rest {{ points +5 }}
action draw {{ points +first(deck).worth }}
"""


def greedy_choices(rules):
    """The action that the bot takes on each engine."""
    game, machine = Game(rules), Engine(rules).machine()
    machine.hand_over(game.position)
    moves = game.legal_moves()
    chosen = policy("greedy")(game, moves, Luck(0)), moves[machine.choose("greedy", 1, 0)]
    return [move.action for move in chosen]


@pytest.mark.parametrize(("dealt", "action"), [(0, "rest"), (1, "rest"), (6, "draw")])
def test_an_imagined_card_has_the_counters_of_the_unseen_one(rules_from, dealt, action):
    """And not the 9 of the 999 in the box, one of which takes its place."""
    assert greedy_choices(rules_from(MARKED.format(dealt=dealt))) == [action, action]


def test_an_imagined_card_is_not_used_up_by_what_it_did_before_it_was_boxed(rules_from):
    text = """
game "Used" { players: 2, score: points }
track points
event ping
kind card {}
card "Card" {
  copies: 50
  on ping once per game: points +9
}
zone deck { seen_by: nobody }
zone field { owner: player, in_play: true }
step game {
  deal(deck, box, 1)
  move box to field, emit ping, move field to box
  choose action
}
action rest { points +5 }
action draw { move deck to field, emit ping }
"""
    assert greedy_choices(rules_from(text)) == ["draw", "draw"]
