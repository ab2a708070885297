"""Both engines play the same games. `tests/support/compare_engines.py` tries many more."""

from random import Random

import pytest
from both_engines import Pair, follow_suite, same_report
from paths import EXAMPLES, ROOT

from ludex import Game, load_rules
from ludex.dsl.ir import builtins
from ludex.native.codegen import builtins as templates
from ludex.native.engine import Engine, engine_of
from ludex.workbench.playtest.bots.luck import Luck, mixed
from ludex.workbench.playtest.bots.policies import policy

LANTERNS = EXAMPLES / "lanterns.rules"
CONFORMANCE = sorted(ROOT.glob("tests/language/*.scenario"))
EVERY_SUBURB = [f"suburbia.{x}" for x in ("inc", "five_star", "con", "essen", "nightlife")]


@pytest.mark.parametrize("path", CONFORMANCE, ids=lambda path: path.stem)
def test_the_conformance_suite(path):
    assert follow_suite(path) > 0


@pytest.mark.parametrize(
    ("modules", "players"), [(["duel"], 2), (["duel.solo"], 2), (EVERY_SUBURB, 3)], ids=str
)
def test_random_games_of_the_shipped_modules(shipped, modules, players):
    pair = Pair(engine_of(shipped(*modules)))
    assert all(pair.random_game(shipped(*modules), players, seed) > 10 for seed in range(2))


def test_every_built_in_has_its_c():
    def names(*tables):
        return {key if isinstance(key, str) else key[0] for table in tables for key in table}

    assert set(builtins.EXPRESSIONS) - names(templates.EXPRESSIONS) == {"and", "or", "if"}
    assert set(builtins.EFFECTS) == names(templates.EFFECTS)


def test_a_planted_difference_is_caught(monkeypatch, rules_from):
    rules = rules_from(LANTERNS.read_text(encoding="utf-8"))
    monkeypatch.setitem(templates.EFFECTS, ("deal", 2), "deal(m, {0}, first_few(m, {1}, 7), 1)")
    monkeypatch.setitem(templates.EFFECTS, ("deal", 3), "deal(m, {0}, {1}, {2} - 1)")
    with pytest.raises(AssertionError, match="they differ"):
        Pair(Engine(rules)).random_game(rules)


@pytest.mark.parametrize(
    ("targets", "bots", "games", "pairs"),
    [(LANTERNS, "random", 40, 3), (LANTERNS, "greedy,search", 2, 1)],
)
def test_a_play_test_gives_the_same_report(targets, bots, games, pairs):
    assert same_report(targets, bots, games, pairs) > games


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_makes_the_same_move_in_a_position_that_was_changed_by_hand(shipped, bot):
    game, rng = Game(shipped("duel"), seed=3), Random(0)
    machine = engine_of(game.rules).machine()
    for luck in range(4):
        for _ in range(5):
            game.play(rng.choice(game.legal_moves()))
        game.set(f"P1.coins = {10 * luck}")
        machine.hand_over(game.position)
        wanted = policy(bot, 40)(game, game.legal_moves(), Luck(luck))
        assert game.legal_moves()[machine.choose(bot, 40, luck)] == wanted


def test_luck_is_splitmix64():
    """The published first outputs for the seed 1234567."""
    luck = Luck(1234567)
    assert [luck.next(), luck.next()] == [6457827717110365317, 3203168211198807973]
    assert mixed(1, -1) == mixed(1, 2**64 - 1)


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/language/errors/*.rules"))[::6], ids=str)
def test_what_goes_wrong_for_the_interpreter_is_given_up(path):
    rules = load_rules(path)
    assert Pair(Engine(rules)).gives_up_setting_up(rules, 0)
