"""What all the commands share."""

import io
import sys

import pytest

from mcts.cli import main


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (
            "sweep hex --parameter rave --parameter exploration --parameter threads",
            "one or two parameters, not 3",
        ),
        ("match hex uct rave --plugin a.py --plugin=b.py", "--plugin is given as 'a.py' and as 'b.py'"),
    ],
)
def test_a_third_parameter_or_a_second_plug_in_is_refused(line, cause, capsys):
    assert main(line.split()) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message


@pytest.mark.parametrize(
    ("line", "said", "result"),
    [
        (
            "search tictactoe --iterations 9 --iterations=7",
            "--iterations is given as '9' and as '7'",
            '"iterations": 7',
        ),
        (
            "search tictactoe --iterations 7 --solver --no-solver",
            "as '--solver' and as '--no-solver'",
            '"proven": false',
        ),
        (
            "search hex --iterations 7 -o black=a1 -o black=b2",
            "black is given as 'a1' and as 'b2'",
            '"black": ["b2"]',
        ),
        (
            "match tictactoe uct,iterations=9,iterations=7 random --games 2 --workers 0",
            "iterations is given as '9' and as '7'",
            '"iterations_per_decision": 7',
        ),
    ],
)
def test_any_other_second_value_counts_and_is_pointed_out(line, said, result, capsys):
    assert main([*line.split(), "--json"]) == 0
    printed = capsys.readouterr()
    assert f"{said}; only the last counts" in printed.err
    assert result in printed.out


def test_the_same_value_twice_loses_nothing(capsys):
    line = "match hex random random --games 2 --games=2 -o size=3 -o size=3 --json --json --workers 0"
    assert main(line.split()) == 0
    assert "is given" not in capsys.readouterr().err


def test_redirected_output_is_utf_8_whatever_the_code_page(monkeypatch):
    file = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", file)
    assert main(["match", "tictactoe", "√β:random", "random", "--games", "2", "--workers", "0"]) == 0
    file.flush()
    assert "√β" in file.buffer.getvalue().decode("utf-8")
