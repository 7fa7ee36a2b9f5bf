"""What all the commands share."""

import io
import sys

import pytest

from mcts.cli import main


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            "sweep hex --parameter rave --parameter exploration",
            "--parameter is given twice, as 'rave' and as",
        ),
        ("sweep hex --parameter rave --log --linear", "--log and --linear contradict"),
        ("match hex uct rave --plugin a.py --plugin=b.py", "--plugin is given twice"),
        ("match hex uct,expand-after=1,expand_after=2 rave", "expand_after is given twice"),
        ("search hex -v rave --variant uct", "--variant is given twice"),
        ("search hex -o black=a1 -o black=b2", "black is given twice, as 'a1' and as 'b2'"),
        ("trace hex --solver --no-solver", "--solver and --no-solver contradict"),
        ("gtp --seconds 1 --seconds 2", "--seconds is given twice"),
        ("check a.py --games 1 --games 2", "--games is given twice"),
    ],
)
def test_a_second_value_is_refused(line, cause, capsys):
    assert main(line.split()) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message


def test_the_same_value_twice_loses_nothing():
    line = "match hex random random --games 2 --games=2 -o size=3 -o size=3 --json --json --workers 0"
    assert main(line.split()) == 0


def test_redirected_output_is_utf_8_whatever_the_code_page(monkeypatch):
    file = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", file)
    assert main(["match", "tictactoe", "√β:random", "random", "--games", "2", "--workers", "0"]) == 0
    file.flush()
    assert "√β" in file.buffer.getvalue().decode("utf-8")
