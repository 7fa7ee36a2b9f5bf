import socket
import subprocess
import sys

import pytest

from mcts import arena
from mcts.arena import Experiment, Player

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


@pytest.mark.parametrize("scheme", ["tcp", "tls", "http"])
def test_an_address_without_a_scheduler_is_one_line(scheme):
    pytest.importorskip("distributed")
    program = "import mcts.arena.workers as w, mcts.cli as c; w.CONNECT_SECONDS = 0.3; exit(c.main())"
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        line = f"match tictactoe random random --scheduler {scheme}://127.0.0.1:{reserved.getsockname()[1]}"
        done = subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True, text=True)
    _, refusal = done.stderr.splitlines()  # the first says where the results go
    assert done.returncode == 2
    assert refusal.startswith("mcts: cannot reach a Dask scheduler")


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setattr(sys, "prefix", "an environment that run.py did not make")
    with pytest.raises(ValueError, match=r"pip install .*\[cluster\]"):
        arena.run(MATCH, scheduler="unused")
