"""A game is the same whoever watches it, wherever it is stopped, and whatever was played before."""

import gc
import random
import weakref
from pathlib import Path
from types import FunctionType

import pytest
from attrs import fields

from ludex import Game, PlayError, load_rules
from ludex.dsl.ir import builtins
from ludex.dsl.ir import nodes as c
from ludex.dsl.ir.dependencies import Dependencies
from ludex.interpreter.evaluate.builtins import BUILTINS
from ludex.interpreter.evaluate.deeds import EFFECTS
from ludex.interpreter.evaluate.expressions import LAZY
from ludex.interpreter.evaluate.iterations import ITERATIONS

RESTLESS = Path(__file__).with_name("restless.rules")
GAMES = [[RESTLESS], ["duel.solo"], ["suburbia"], ["suburbia.borders", "suburbia.five_star"]]


def story(rules, seed, record=False, stops=()):
    """All that can be seen of a random game, at each decision."""
    game, rng, seen = Game(rules, seed=seed, record=record), random.Random(seed), []
    stopping = random.Random(seed)
    while not game.over:
        moves = list(game.legal_moves())
        # By action first, so that the rare ones are taken too.
        action = rng.choice(sorted({move.action for move in moves}))
        seen.append(repr([moves, game.position.state.tracks]))
        move = rng.choice([move for move in moves if move.action == action])
        game.play(move, stopping.choice(stops) if stops else None)
        game.resume()
    return [*seen, game.winners]


def test_the_interpreter_has_a_case_for_each_built_in_and_no_other():
    assert {*BUILTINS, *LAZY} == set(builtins.EXPRESSIONS)
    assert set(ITERATIONS) == set(builtins.ITERATIONS)
    assert set(EFFECTS) == set(builtins.EFFECTS)


def test_each_node_lists_the_fields_that_hold_nodes():
    holders = ("Expression", "Effect", "Track", "Field")
    for sort in (*c.Expression.__subclasses__(), *c.Effect.__subclasses__()):
        held = [f.name for f in fields(sort) if any(word in f.type for word in holders)]
        assert sorted(sort.CHILDREN) == sorted(held)


@pytest.mark.parametrize("targets", GAMES, ids=lambda targets: Path(targets[0]).name)
def test_recording_and_stopping_change_nothing(shipped, targets):
    rules = shipped(*targets)
    assert story(rules, 1) == story(rules, 1, record=True, stops=list(rules.steps))


@pytest.mark.parametrize("targets", GAMES[:3], ids=lambda targets: Path(targets[0]).name)
def test_testing_needs_early_changes_nothing(shipped, monkeypatch, targets):
    early = story(shipped(*targets), 2)
    monkeypatch.setattr(Dependencies, "arguments_read", lambda self, node: c.variables(node))
    assert story(load_rules(*targets), 2) == early


def test_a_move_stays_legal_however_many_other_rules_are_played(rules_from):
    text = 'game "G" { players: 2 }\nkind k {}\nk "K" {}\nstep game { choose x in box {} }'
    rules = rules_from(text)
    move = Game(rules).legal_moves()[0]
    for _ in range(40):
        Game(rules_from(text))
    assert move in Game(rules).legal_moves()


def test_rules_that_nobody_holds_are_let_go():
    game = Game(load_rules(RESTLESS))
    held = weakref.ref(game.position.program.catalog)
    del game
    gc.collect()
    assert held() is None


def test_a_waiting_game_holds_no_function(shipped):
    state = Game(shipped("suburbia"), record=True).position.state
    waiting, seen = [state], {id(state.catalog)}
    while waiting:
        if id(part := waiting.pop()) not in seen and not isinstance(part, type):
            assert not isinstance(part, FunctionType)
            seen.add(id(part))
            waiting += gc.get_referents(part)
    assert len(seen) > 1000


def test_a_move_that_goes_wrong_leaves_the_game_as_it_was(rules_from):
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


def test_moves_by_index_are_the_moves_in_order(shipped):
    game, rng = Game(shipped("suburbia")), random.Random(0)
    for _ in range(12):
        moves = game.legal_moves()
        listed = list(moves)
        assert [moves[n] for n in range(len(moves))] == listed
        assert moves[-1] == listed[-1] and moves[1::2] == listed[1::2]
        assert all(move in moves for move in listed) and len(set(listed)) == len(moves)
        assert listed[0]._replace(arguments=(*listed[0].arguments, 1)) not in moves
        game.play(rng.choice(listed))
    with pytest.raises(IndexError):
        moves[len(moves)]
