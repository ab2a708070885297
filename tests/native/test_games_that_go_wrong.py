"""A play-test of rules that go wrong, or never end, comes to an end itself and says the same."""

from unittest.mock import patch

import pytest
from running import LANTERNS

from ludex.dsl import limits
from ludex.interpreter.errors import PlayError, SetupError
from ludex.workbench.playtest import runners
from ludex.workbench.playtest.simulate import Method, play_test
from ludex.workbench.playtest.workers.batches import Effort

DAWDLING = LANTERNS + "\naction dawdle { choose action }\n"


def test_stuck_games_and_reruns_need_no_interpreter(rules_from):
    """Eight lanterns are hung, so a game is stuck once its players have dawdled twice."""
    rules = rules_from(DAWDLING)

    def report(engine):
        method = Method(limit=9, pairs=3, engine=engine)
        found = play_test(rules, method, Effort(40, jobs=1)).as_json()
        return {**found, "engine": "", "seconds": 0}

    with patch.object(runners, "trial", side_effect=AssertionError("a game was given up")):
        compiled = report("compiled")
    assert 0 < compiled["finished"] < 40
    assert compiled == report("interpreter")


def test_games_that_the_compiled_engine_gives_up_get_the_interpreters_workers(rules_from):
    """10,000 games of at least 2 ms repay 20 workers on the interpreter, and one when compiled."""
    rules = rules_from(f"""{LANTERNS}
zone sea {{ shape: hex }}
on before game: move "Ember" to sea at (99, 0)
""")
    method = Method(pairs=0, engine="compiled")
    assert method.settled([rules], 10_000, Effort(1))[2].most_jobs > 20
    assert play_test(rules, method, Effort(3, jobs=1)).as_json()["finished"] == 3


@pytest.fixture
def little_work(monkeypatch):
    for name, work in {"WORK": 50_000, "PLAYOUT_WORK": 100_000, "LIGHT_MOVE": 1_000}.items():
        monkeypatch.setattr(limits, name, work)


@pytest.mark.parametrize("engine", ["compiled", "interpreter"])
@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ("while glow >= 0: glow +1", "too long without a decision"),
        # Some 30,000 units a turn, of which a game has eight.
        ("glow +count(1..30000)", "too much work in its first 3 decisions"),
    ],
)
def test_games_that_all_run_away_stop_the_play_test(rules_from, little_work, engine, turn, message):
    rules = rules_from(f"{LANTERNS}\non before turn: {turn}\n")
    with pytest.raises(PlayError, match=message):
        play_test(rules, Method(engine=engine), Effort(10**6, jobs=1))


def test_a_game_that_seldom_runs_away_is_only_listed(rules_from, little_work):
    rules = rules_from(
        f"{LANTERNS}\non before turn if random(1..80) == 1: while glow >= 0: glow +1\n"
    )
    report = play_test(rules, Method(pairs=0, engine="interpreter"), Effort(40, jobs=1)).as_json()
    assert 0 < report["troubled"] == 40 - report["finished"] < 20


@pytest.mark.parametrize("engine", ["compiled", "interpreter"])
def test_the_search_for_a_focus_has_a_limit_of_work(rules_from, little_work, engine):
    rules = rules_from(LANTERNS + '\nlantern "Ghost" { light: 1, only_if: count(players) > 3 }\n')
    with pytest.raises(SetupError, match=r'"Ghost" came up in none of \d{1,3} deals'):
        play_test(rules, Method(focus="Ghost", engine=engine), Effort(1, jobs=1))
