"""Workers, the results file, and what happens when either is interrupted."""

import multiprocessing
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from msgspec.structs import replace

import mcts
from mcts import arena
from mcts.arena import Experiment, Player
from mcts.arena.database import is_results_file

RANDOM, OTHER = Player("Random", script="random"), Player("Other", script="random")
MATCH = Experiment("tictactoe", (RANDOM, OTHER), 40)


def stop_after(count):
    stop = threading.Event()
    return {"stop": stop, "progress": lambda progress: progress.done >= count and stop.set()}


def test_results_do_not_depend_on_the_workers_even_if_one_is_killed(outcomes):
    players = (Player("UCT", parameters={"reuse": True}), Player("RAVE", "rave"))
    experiment = Experiment("hex", players, 30, {"size": 5}, {"iterations": 200})

    def kill_one(progress):
        if progress.done == 5:
            multiprocessing.active_children()[0].kill()

    assert outcomes(arena.run(experiment)) == outcomes(arena.run(experiment, workers=2, progress=kill_one))
    assert not multiprocessing.active_children()


def test_another_seed_gives_other_games(outcomes):
    assert outcomes(arena.run(MATCH)) != outcomes(arena.run(replace(MATCH, seed=2)))


def test_stopping_does_not_wait_for_a_long_game(fake_engine, tmp_path):
    log, stop = tmp_path / "log", threading.Event()
    experiment = Experiment("hex", (Player("Fake", command=fake_engine("hang", log)), RANDOM), 2)
    running = threading.Thread(target=lambda: arena.run(experiment, workers=1, stop=stop))
    running.start()
    while running.is_alive() and not (log.exists() and log.read_text().count("genmove") == 2):
        time.sleep(0.05)
    stop.set()
    running.join(20)  # the engine would be given 30 s
    assert not running.is_alive()
    assert not multiprocessing.active_children()


def test_a_stopped_run_resumes_and_can_be_made_longer(tmp_path, outcomes):
    path = tmp_path / "new folder" / "results.sqlite"
    assert len(arena.run(MATCH, store=path, **stop_after(7)).games) == 7
    assert len(arena.read_results(path).games) == 7
    reports = []
    resumed = arena.run(MATCH, store=path, progress=reports.append)
    assert [progress.done for progress in reports] == list(range(7, 41))
    assert reports[-1].seconds_left == 0
    assert outcomes(resumed) == outcomes(arena.run(MATCH))
    longer = replace(MATCH, games=50)
    assert outcomes(arena.run(longer, store=path)) == outcomes(arena.run(longer))
    assert len(arena.run(MATCH, store=path).games) == 40
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT count(*), version FROM games").fetchall() == [(50, mcts.__version__)]


def test_another_experiment_cannot_use_the_same_file(tmp_path):
    path, searching = tmp_path / "results", replace(MATCH, players=(Player("UCT"), RANDOM), games=2)
    arena.run(replace(searching, budget={"iterations": 5}), store=path)
    with pytest.raises(ValueError, match=r"another experiment \(players UCT iterations was 5, not 6\)"):
        arena.run(replace(searching, budget={"iterations": 6}), store=path)
    assert arena.read_results(path).plan.experiment.budget == {"iterations": 5}


def test_other_files_are_refused_and_left_alone(tmp_path):
    text, foreign, newer = tmp_path / "essay.txt", tmp_path / "other.db", tmp_path / "newer.sqlite"
    text.write_text("My essay, of which there is no other copy.")
    arena.run(MATCH, store=newer, **stop_after(1))
    for path, statement in ((foreign, "CREATE TABLE people (name)"), (newer, "PRAGMA user_version = 3")):
        with closing(sqlite3.connect(path)) as database:
            database.execute(statement)
    for path, message in ((text, "not a database"), (foreign, "not a results file"), (newer, "format 3")):
        before = path.read_bytes()
        with pytest.raises(ValueError, match=message):
            arena.run(MATCH, store=path)
        assert path.read_bytes() == before


def test_asking_what_a_file_is_leaves_the_writers_lock_in_place(tmp_path):
    path = tmp_path / "100% #1.sqlite"
    arena.run(MATCH, store=path, **stop_after(1))
    rival = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert is_results_file(path)
        other = subprocess.run([sys.executable, "-c", rival, path], capture_output=True, check=False)
        assert b"database is locked" in other.stderr
    for text in ("", "x", 'game = "hex"\n' * 99):
        (tmp_path / "text").write_text(text)
        assert not is_results_file(tmp_path / "text")
    assert not is_results_file(tmp_path)
    assert not is_results_file(tmp_path / "absent")


def test_a_results_file_is_opened_by_its_path_as_a_network_drive_needs(tmp_path, monkeypatch):
    """SQLite refuses the URI of \\\\server\\share, which has the server as its authority."""
    arena.run(MATCH, store=tmp_path / "results", **stop_after(1))
    monkeypatch.setattr(type(tmp_path), "as_uri", lambda path: f"file://server/share/{path.name}")
    assert is_results_file(tmp_path / "results")
    assert len(arena.read_results(tmp_path / "results").games) == 1


def test_results_nested_too_deeply_are_refused(tmp_path):
    arena.run(MATCH, store=tmp_path / "results", **stop_after(1))
    with closing(sqlite3.connect(tmp_path / "results")) as database, database:
        database.execute(
            "UPDATE experiment SET resolved = ?", ('{"a":' + "[" * 100_000 + "]" * 100_000 + "}",)
        )
    with pytest.raises(ValueError, match="nested too deeply"):
        arena.read_results(tmp_path / "results")
