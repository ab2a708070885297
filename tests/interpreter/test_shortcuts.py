"""Nothing that makes play faster may change a game."""

import copy
import random
from pathlib import Path

import pytest

from ludex import Game, PlayError, load_rules
from ludex.interpreter import memory, sieves
from ludex.interpreter.program import program_of
from ludex.interpreter.reading import Reach, Reader

RESTLESS = Path(__file__).with_name("restless.rules")
QUESTIONS = [
    "[P1.bulk, P2.bulk, P1.reds, P2.reds, P1.rival_blues, P2.rival_blues, P1.front, P2.front]",
    "[P1.crowned, P2.crowned]",
    "newest",
    "list([heavier(b), P1.weight(b), P2.weight(b), tariff(b), depth(b)] for b in anywhere)",
    "[boxed(0), boxed(3)]",
]


def story(rules, seed, questions=(), record=False):
    """All that can be seen of a random game, at each decision."""
    game, rng, seen = Game(rules, seed=seed, record=record), random.Random(seed), []
    while not game.over:
        moves = game.legal_moves()
        # By action first, so that the rare ones are taken too.
        action = rng.choice(sorted({move.action for move in moves}))
        seen.append(repr([list(moves), [game.value(question) for question in questions]]))
        game.play(rng.choice([move for move in moves if move.action == action]))
    return [*seen, repr([game.state.tracks, game.winners])]


def the_long_way(patch, *targets):
    """The same rules, with nothing remembered, prepared, reordered or guessed."""
    patch.setattr(Reader, "reach", lambda self, nodes: Reach.CHANCE)
    patch.setattr(sieves, "_of_cells", lambda holds, slot, parts: parts[0])
    return load_rules(*targets)


def test_values_are_never_out_of_date(monkeypatch):
    rules = load_rules(RESTLESS)
    quick = [story(rules, seed, QUESTIONS) for seed in range(12)]
    program = program_of(rules)
    assert {"tariff", "depth", "steps"} <= program.tables.keys()
    assert {"bulk", "weight", "heavier", "front", "crowned"} <= program.bearings().keys()

    plain = the_long_way(monkeypatch, RESTLESS)
    assert quick == [story(plain, seed, QUESTIONS, record=True) for seed in range(12)]
    assert not program_of(plain).tables


@pytest.mark.parametrize(
    "modules",
    [["duel"], ["duel.solo"], ["suburbia"], ["suburbia.borders", "suburbia.five_star"]],
    ids="+".join,
)
def test_shipped_games_play_as_they_do_the_long_way(shipped, monkeypatch, modules):
    seeds = range(1 if modules[1:] else 3)
    quick = [story(shipped(*modules), seed) for seed in seeds]
    plain = the_long_way(monkeypatch, *modules)
    assert quick == [story(plain, seed, record=True) for seed in seeds]


def test_a_piece_that_adds_nothing_leaves_a_value_remembered():
    program = program_of(load_rules(RESTLESS))
    kept = {name: program.face(name).leaves_alone for name in ("Plain", "Empty", "Lever")}
    assert "weight" in kept["Plain"] and "bulk" not in kept["Plain"]
    assert "bulk" in kept["Empty"] and "weight" not in kept["Empty"]
    assert not {"bulk", "weight"} & kept["Lever"]


def test_a_table_starts_again_when_it_is_full(monkeypatch):
    monkeypatch.setattr(memory, "TABLE_SIZE", 5)
    rules = load_rules(RESTLESS)
    game = Game(rules)
    assert [game.value(f"steps({n})") for n in range(8)] == [0, 1, 1, 2, 2, 2, 3, 3]
    assert len(program_of(rules).tables["steps"]) == 3


def test_a_game_played_in_haste_has_the_same_past_as_a_recorded_one(shipped):
    hasty, recorded = Game(shipped("duel")), Game(shipped("duel"), record=True)
    rng = random.Random(0)
    for _ in range(30):
        move = rng.choice(hasty.legal_moves())
        hasty.play(move)
        recorded.play(move)
    assert [m.state.tracks for m in hasty.moments()] == [m.state.tracks for m in recorded.moments()]
    assert hasty.save() == recorded.save()


@pytest.mark.parametrize("keep", [lambda game: game.state, lambda game: copy.copy(game).state])
def test_a_state_that_somebody_holds_is_not_played_on(shipped, keep):
    game = Game(shipped("duel"))
    for _ in range(3):
        game.play(game.legal_moves()[0])
    held = keep(game)
    before = dict(held.spots), held.moves
    game.play(game.legal_moves()[0])
    assert (dict(held.spots), held.moves) == before


def test_a_move_that_goes_wrong_after_hasty_ones_leaves_the_game_as_it_was(rules_from):
    game = Game(
        rules_from("""
            game "Risk" { players: 2 }
            track score
            step game { while true: turn }
            step turn { choose action }
            action add: score +1
            action split: score +100, score = score / (score - score)
        """)
    )
    for _ in range(3):
        game.play(game.move("add"))
    with pytest.raises(PlayError, match="divides by zero"):
        game.play(game.move("split"))
    assert game.value("P1.score") == 3
    game.undo()
    assert game.value("P1.score") == 2


def test_steps_that_multiply_without_end_are_stopped(rules_from):
    steps = "".join(f"step s{n} {{ s{n + 1}, s{n + 1} }}\n" for n in range(40))
    rules = rules_from(f'game "Big" {{ players: 2 }}\nstep game {{ s0 }}\nstep s40 {{}}\n{steps}')
    with pytest.raises(PlayError, match="too long"):
        Game(rules)


def test_moves_by_index_are_the_moves_in_order(shipped):
    game, rng = Game(shipped("suburbia")), random.Random(0)
    for _ in range(12):
        moves = game.legal_moves()
        listed = list(moves)
        assert [moves[n] for n in range(len(moves))] == listed
        assert moves[-1] == listed[-1] and len(set(listed)) == len(moves)
        assert all(move in moves for move in listed)
        assert listed[0]._replace(arguments=(*listed[0].arguments, 1)) not in moves
        game.play(rng.choice(listed))
