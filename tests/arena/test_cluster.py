import socket
import sys

import pytest

from mcts import arena
from mcts.arena import Experiment, Player, workers

MATCH = Experiment(
    "hex", (Player("UCT"), Player("Random", script="random")), 60, {"size": 5}, {"iterations": 99}
)


def test_a_cluster_that_loses_a_worker_plays_the_same_games(tmp_path, outcomes):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")  # comes with it
    expected = outcomes(arena.run(MATCH))
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}  # the latter is only a status port
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        local_directory=str(tmp_path),
        scheduler_kwargs={"dashboard": False},
        worker_dashboard_address=None,
        **loopback,
    ) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        results = arena.run(
            MATCH,
            store=tmp_path / "results",
            scheduler=cluster.scheduler_address,
            progress=lambda progress: progress.done == 20 and victim.kill(),
        )
        assert not victim.is_running()
    assert outcomes(results) == outcomes(arena.read_results(tmp_path / "results")) == expected


def test_an_address_without_a_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ValueError, match="cannot reach a Dask scheduler"):
            arena.run(MATCH, scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match=r"pip install .*\[cluster\]"):
        arena.run(MATCH, scheduler="unused")
