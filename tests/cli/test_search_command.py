import json
import subprocess
import sys

import pytest

import mcts
from mcts.cli import main


def test_json_gives_what_the_library_does(capsys):
    flags = "-o size=5 -o black=c3,d2 -v rave --iterations 500 --seed 3 --solver --playout-depth none --json"
    assert main(["search", "hex", "a1", *flags.split()]) == 0
    position = mcts.new_game("hex", size=5, black=["c3", "d2"]).play("a1")
    expected = mcts.search(position, "rave", iterations=500, seed=3, solver=True)
    printed = json.loads(capsys.readouterr().out)
    assert printed["best"] == expected.best
    assert [move["visits"] for move in printed["moves"]] == [move.visits for move in expected.moves]


def test_a_file_is_searched_at_the_end_of_its_main_line(tmp_path, capsys):
    path = tmp_path / "game.sgf"
    path.write_text("(;SZ[3];B[b2];W[a1];B[b1];W[b3])")
    assert main(["search", str(path), "-v", "solver"]) == 0
    assert capsys.readouterr().out.startswith("Best move for Black: a3")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess", "unknown game"),
        ("hex z99", "z99"),
        ("hex -o size", "NAME=VALUE"),
        ("hex --iterations many", "iterations must be"),
        ("hex --speed 3", "--speed"),
        ("missing.sgf", "missing.sgf"),
        ("", "GAME"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(arguments, cause, capsys):
    assert main(["search", *arguments.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_the_library_and_its_commands_do_not_load_qt():
    program = "import sys, mcts.cli; mcts.cli.build(); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
