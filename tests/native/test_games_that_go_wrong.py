"""A play-test of rules that go wrong, or never end, comes to an end itself and says the same."""

from unittest.mock import patch

from running import LANTERNS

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
