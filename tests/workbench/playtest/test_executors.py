import multiprocessing
import os
import signal

import pytest
from running import LANTERNS

from ludex import load_rules
from ludex.workbench.playtest.simulate import Method, play_test
from ludex.workbench.playtest.workers.batches import Effort

GAMES = 40


def result(rules, games=GAMES, **effort):
    found = play_test(rules, Method(pairs=1), Effort(games, **effort)).as_json()
    return {**found, "seconds": None}


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """No worker can find these on a disk."""
    path = tmp_path_factory.mktemp("gone") / "gone.rules"
    path.write_text(LANTERNS, encoding="utf-8")
    loaded = load_rules(path)
    path.unlink()
    return loaded


def once(deed):
    done = []

    def progress(games):
        if not done:
            done.append(games)
            deed()

    return progress, done


def test_the_result_is_the_same_with_two_workers_even_if_one_dies(rules):
    others = set(multiprocessing.active_children())
    progress, done = once(lambda: (set(multiprocessing.active_children()) - others).pop().kill())
    assert result(rules, jobs=2, progress=progress) == result(rules, jobs=1)
    assert done[0] < GAMES
    assert set(multiprocessing.active_children()) <= others


def test_and_the_same_on_a_cluster_even_if_a_worker_dies(rules):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        progress, done = once(lambda: os.kill(cluster.workers[0].pid, signal.SIGTERM))
        found = result(rules, cluster=cluster.scheduler_address, progress=progress)
    assert found == result(rules, jobs=1)
    assert done[0] < GAMES


def test_ctrl_c_reports_the_games_finished_so_far(rules):
    def progress(games):
        if games >= 10:
            signal.raise_signal(signal.SIGINT)

    found = result(rules, 100_000, jobs=1, progress=progress)
    assert found["interrupted"] and 10 <= found["deals"] < 100
    assert {**found, "interrupted": False} == result(rules, found["deals"], jobs=1)
