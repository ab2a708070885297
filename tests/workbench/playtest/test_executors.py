import multiprocessing
import os
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest
from running import LANTERNS

from ludex import LudexError, SetupError, load_rules
from ludex.workbench.playtest.progress import Stage
from ludex.workbench.playtest.simulate import Method, play_test
from ludex.workbench.playtest.workers import cluster as clusters
from ludex.workbench.playtest.workers.batches import Effort
from ludex.workbench.playtest.workers.worker import Worker, WorkerLost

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

    def progress(now):
        if now.stage == Stage.PLAYING and not done:
            done.append(now.done)
            deed()

    return progress, done


def test_the_result_is_the_same_with_two_workers_even_if_one_dies(rules):
    others = set(multiprocessing.active_children())
    progress, done = once(lambda: (set(multiprocessing.active_children()) - others).pop().kill())
    assert result(rules, jobs=2, watcher=progress) == result(rules, jobs=1)
    assert done[0] < GAMES
    assert set(multiprocessing.active_children()) <= others


def test_and_the_same_if_all_of_them_die_at_once(rules):
    others = set(multiprocessing.active_children())

    def kill_all():
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()

    assert result(rules, jobs=2, watcher=once(kill_all)[0]) == result(rules, jobs=1)
    assert set(multiprocessing.active_children()) <= others


def test_workers_that_keep_dying_are_an_error(rules, monkeypatch):
    def die(worker, *_):
        worker.stop()
        raise WorkerLost

    monkeypatch.setattr(Worker, "play", die)
    with pytest.raises(LudexError, match="workers keep dying"):
        result(rules, jobs=2)


def test_and_the_same_on_a_cluster_even_if_a_worker_dies(rules):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        progress, done = once(lambda: os.kill(cluster.workers[0].pid, signal.SIGTERM))
        found = result(rules, cluster=cluster.scheduler_address, watcher=progress)
    assert found == result(rules, jobs=1)
    assert done[0] < GAMES


@pytest.fixture
def small_cluster():
    """One worker, in this process but reached through a socket."""
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with distributed.LocalCluster(1, 1, processes=False, **local) as cluster:
        yield cluster


def test_losing_the_last_worker_is_an_error(rules, small_cluster, monkeypatch):
    def desert():
        monkeypatch.setattr(clusters, "_PATIENCE", 1)
        small_cluster.sync(small_cluster.workers[0].close)

    with pytest.raises(LudexError, match="has lost all its workers"):
        result(rules, cluster=small_cluster.scheduler_address, watcher=once(desert)[0])


def test_losing_the_scheduler_is_an_error_that_says_so(rules, small_cluster):
    progress, _ = once(small_cluster.close)
    with pytest.raises(LudexError, match="has stopped answering"):
        result(rules, cluster=small_cluster.scheduler_address, watcher=progress)


def test_a_worker_with_other_code_is_refused(rules, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    root, other = Path(clusters.__file__).parents[3], tmp_path / "ludex"
    shutil.copytree(root, other, ignore=shutil.ignore_patterns(".*", "tests", "docs", "editors"))
    with (other / "interpreter" / "game.py").open("a", encoding="utf-8") as file:
        file.write("# Changed.\n")
    # A worker starts with its parent's path.
    monkeypatch.syspath_prepend(tmp_path)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(1, 1, **local) as cluster,
        pytest.raises(SetupError, match=r"worker at tcp://127.* has another version of Ludex"),
    ):
        result(rules, cluster=cluster.scheduler_address)


def test_so_is_one_that_joins_later(rules, small_cluster, monkeypatch):
    digests = count()
    progress, _ = once(lambda: monkeypatch.setattr(clusters, "_code_digest", digests.__next__))
    with pytest.raises(SetupError, match="has another version of Ludex"):
        result(rules, cluster=small_cluster.scheduler_address, watcher=progress)


def test_ctrl_c_reports_the_games_finished_so_far(rules):
    def progress(now):
        if now.done >= 10:
            signal.raise_signal(signal.SIGINT)

    found = result(rules, 100_000, jobs=1, watcher=progress)
    assert found["interrupted"] and 10 <= found["deals"] < 100
    assert {**found, "interrupted": False} == result(rules, found["deals"], jobs=1)
