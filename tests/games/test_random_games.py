import os
import random
import subprocess
import sys

import pytest
from mixes import every_mix, keeps_its_invariants, play_out

from ludex import Game

MIXES = list(every_mix())
EVERYTHING = tuple(f"suburbia.{m}" for m in ("borders", "five_star", "con", "essen", "nightlife"))
SET_UPS = [
    (("duel",), 2, {}),
    (("duel.solo",), 2, {}),
    (("suburbia",), 3, {}),
    (EVERYTHING, 2, {}),
    ((*EVERYTHING, "suburbia.dale"), 2, {}),
    (("suburbia.lone_architect",), 1, {}),
]


def named(mix):
    modules, players, settings = mix
    return "+".join([*modules, str(players), *map(str, settings.values())]).replace("suburbia.", "")


def position(game):
    s = game.position
    moves = [game.describe(move) for move in game.legal_moves()[:5]]
    boards = [s.board(zone).slots for zone in s.zones]
    return s.state.tracks, boards, game.player, len(game.legal_moves()), moves, game.winners


# The first are Duel's and base Suburbia's. benchmarks/every_mix.py plays them all.
@pytest.mark.parametrize("mix", MIXES[:13] + random.Random(0).sample(MIXES[13:], 20), ids=named)
def test_a_random_game_ends_and_keeps_its_invariants(shipped, mix):
    modules, players, settings = mix
    play_out(Game(shipped(*modules), players, 1, settings), 1, keeps_its_invariants)


@pytest.mark.parametrize("mix", SET_UPS, ids=named)
def test_a_copy_or_an_undone_move_plays_on_identically_at_every_decision(shipped, mix):
    modules, players, _ = mix
    game, rng = Game(shipped(*modules), players, 2), random.Random(2)
    while not game.over:
        before, twin = position(game), game.copy()
        game.play(rng.choice(game.legal_moves()))
        assert position(twin) == before
        game.undo()
        assert position(game) == before
        move = rng.choice(game.legal_moves())
        game.play(move)
        twin.play(move)
        assert position(twin) == position(game)


@pytest.mark.parametrize("mix", SET_UPS, ids=named)
def test_a_game_that_is_saved_and_loaded_at_every_decision_plays_on_identically(shipped, mix):
    modules, players, _ = mix
    rules = shipped(*modules)
    game, loaded, rng = Game(rules, players, 3), Game(rules, players, 3), random.Random(3)
    while not game.over:
        move = rng.choice(game.legal_moves())
        game.play(move)
        loaded.play(move)
        loaded = Game.load(rules, loaded.save())
        assert position(loaded) == position(game)


def test_keeping_a_record_changes_nothing(shipped):
    for modules, players, _ in SET_UPS:
        games = [Game(shipped(*modules), players, 4, record=record) for record in (False, True)]
        for game in games:
            play_out(game, 4, lambda game: None)
        assert position(games[0]) == position(games[1])


def test_a_seed_gives_one_game_under_any_hash_seed():
    program = f"""
import random
from ludex import Game, load_rules
for modules in (["duel.solo"], {EVERYTHING}):
    game, rng = Game(load_rules(*modules), seed=5), random.Random(5)
    while not game.over:
        game.play(rng.choice(game.legal_moves()))
    print(game.save())
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
