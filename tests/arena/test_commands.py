import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

import mcts
from mcts import arena
from mcts.arena.files import presets, read_experiment
from mcts.cli import main

MCTS, ROOT = [sys.executable, "-m", "mcts.cli"], Path(mcts.__file__).parents[1]


@pytest.fixture
def run(capsys):
    def command(line, *more):
        assert main([*line.split(), *map(str, more), "--workers", "0", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return command


def test_a_match_from_options_can_be_saved_and_run_from_its_file(run, tmp_path):
    saved, csv = tmp_path / "match.toml", tmp_path / "games.csv"
    line = "match hex Mine:rave,exploration=0.1 random -o size=4 --games 6 --iterations 300 --save"
    first = run(line, saved, "--csv", csv)
    [row] = first["rows"]
    assert (row["player"], row["opponent"], row["iterations_per_decision"]) == ("Mine", "random", 300)
    assert row["win_rate"]["low"] < row["win_rate"]["value"] == row["total"]["wins"] / 6
    assert len(csv.read_text("utf-8").splitlines()) == 7
    assert read_experiment(saved).players[0] == arena.Player("Mine", "rave", {"exploration": 0.1})
    assert run("match", saved) == first  # even the times: the games came from the results file
    assert run("match", first["results"], "--games", 8)["games"] == 8


def test_a_sweep_with_one_player_meets_itself(run):
    rows = run("sweep tictactoe uct --parameter iterations --from 2 --to 200 --steps 3 --log --games 2")[
        "rows"
    ]
    assert [(row["value"], row["iterations_per_decision"]) for row in rows] == [(2, 2), (20, 20), (200, 200)]
    assert {row["opponent"] for row in rows} == {"uct unchanged"}


def test_options_replace_what_a_preset_says(run, capsys):
    rows = run("sweep hex-exploration --values 0.5,1 --games 2 --iterations 10 -o size=3")["rows"]
    assert [(row["value"], row["iterations_per_decision"]) for row in rows] == [(0.5, 10), (1, 10)]
    assert main(["match", "--help"]) == 0
    help_text = capsys.readouterr().out
    assert all(name in help_text for name in presets())


def test_the_table_names_twins_apart(capsys):
    assert main(["match", "tictactoe", "random", "random", "--games", "20", "--workers", "0"]) == 0
    header, row, _, conclusion = capsys.readouterr().out.splitlines()
    assert header.startswith("Player  Opponent   W–D–L")
    assert row.startswith("random  random #2  ")
    assert conclusion.startswith("No clear difference between random and random #2.")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match chess uct uct", "unknown game or preset 'chess'"),
        ("match hex uct", "at least two players"),
        ("match hex uct alphazero", "unknown player 'alphazero'"),
        ("match hex uct uct,fast", "NAME=VALUE"),
        ("match hex uct random --workers -1", "workers must be"),
        ("match hex uct random --timeout 3", "no player is one"),
        ("match hex uct random --csv no/such/folder.csv", "cannot write"),
        ("match absent.toml", "cannot read absent.toml"),
        ("sweep hex uct", "say what to sweep"),
        ("sweep hex --parameter exploration --from 1", "start and stop"),
        ("gtp --exploration -1", "exploration must be"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(line, message, capsys):
    assert main(line.split()) == 2
    [error] = capsys.readouterr().err.splitlines()
    assert message in error


def stored(path):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM games").fetchone()[0]
    return 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_an_interrupted_and_then_killed_run_resumes(tmp_path, outcomes):
    path = tmp_path / "results.sqlite"
    line = [*MCTS, "match", "tictactoe", "random", "random", "--games", "9000", "--workers", "1", "--results"]
    for number, code in ((signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL)):
        wanted = stored(path) + 10
        with subprocess.Popen(
            [*line, path], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as process:
            while stored(path) < wanted and process.poll() is None:
                time.sleep(0.05)
            process.send_signal(number)
            try:  # the pipe closes only once the worker has gone too
                printed, logged = process.communicate(timeout=30)
            finally:
                process.kill()  # or a hang would hold the tests up for ever
        assert process.returncode == code
        assert (b"Win rate" in printed) == (number != signal.SIGKILL)
        assert number == signal.SIGKILL or len(logged.splitlines()) == 2, (
            logged
        )  # no word of leaked semaphores
    count = 2 * (len(arena.read_results(path).games) // 2 + 10)
    assert main(["match", str(path), "--games", str(count), "--workers", "0"]) == 0
    resumed = arena.read_results(path)
    assert outcomes(resumed) == outcomes(arena.run(resumed.plan))


def test_our_own_engine_plays_a_match_over_gtp(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    engine = f"Us:gtp='{sys.executable}' -m mcts.cli gtp --variant uct --seed {{seed}}"
    options = ("--setup", "param_mcts iterations 2000", "--timeout", 300, "--games", 2, "--opening-moves", 0)
    [row] = run("match hex -o size=5", engine, "random", *options)["rows"]
    assert (row["player"], row["total"]["wins"], row["forfeits"]) == ("Us", 2, 0)


def test_the_engine_survives_bad_bytes_and_ends_with_its_input():
    done = subprocess.run([*MCTS, "gtp"], input=b"\xff\xfe\r\n1 name\r\n", capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.decode().split() == ["?", "unknown", "command", "=1", "MCTS", "Lab"]


@pytest.mark.parametrize(
    "deep",
    [
        "size = " + "[" * 5000 + "]" * 5000,
        "size = " + "{a=" * 5000 + "1" + "}" * 5000,
        "size" + ".a" * 1500 + "=1",
    ],
    ids=["lists", "tables", "dotted"],
)
@pytest.mark.parametrize("table", ["options", "budget", "players.parameters"])
def test_deep_nesting_is_refused_in_one_line(deep, table, tmp_path, capsys):
    players = '[[players]]\nname = "A"\n[[players]]\nname = "B"\n'
    (tmp_path / "deep.toml").write_text(f'game = "hex"\n{players}[{table}]\n{deep}')
    assert main(["match", str(tmp_path / "deep.toml")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "nested too deeply" in line


def test_a_setting_without_effect_is_named_before_and_after_the_games(capsys):
    line = "match tictactoe A:uct,temperature=2 random --games 2 --iterations 5 --workers 0"
    assert main(line.split()) == 0
    assert all("A: temperature has no effect" in text for text in capsys.readouterr())
