"""A file that names one of OpenSpiel's games opens no other file, installs nothing and crashes nothing."""

import importlib.util
import json

import pytest

import mcts
from mcts.arena.files import read_experiment
from mcts.system import extras
from mcts.teaching.exercises.lesson import read_lesson

EFG = 'EFG 2 R "One move" { "A" "B" } ""\np "" 1 1 "" { "l" "r" } 0\nt "" 1 "" { 1 -1 }\nt "" 2 "" { -1 1 }\n'


def saved_game(path, name):
    path.write_text(
        json.dumps({"format": "mcts-lab game", "version": 1, "game": name, "nodes": [{"setup": {}}]})
    )
    return lambda: mcts.read_records(path)


def lesson(path, name):
    path.write_text(
        f'format = "mcts-lab lesson"\nversion = 1\n[[pages]]\nkind = "selection"\ngame = {name!r}'
    )
    return lambda: read_lesson(path)


def experiment(path, name):
    path.write_text(f"game = {name!r}\nplayers = []")
    return lambda: read_experiment(path)


@pytest.mark.parametrize("write", [saved_game, lesson, experiment])
def test_reading_installs_nothing(write, tmp_path, monkeypatch):
    real = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "pyspiel" else real(name))
    monkeypatch.setattr(extras, "_installer", lambda: pytest.fail("an installation was started"))
    with pytest.raises(ValueError, match=r"need OpenSpiel\. Install it with"):
        write(tmp_path / "file", "openspiel:nim(is_misere=true)")()


@pytest.mark.parametrize("write", [saved_game, lesson])
@pytest.mark.parametrize(
    "name", ["efg_game(filename=other.txt)", "misere(game=efg_game( filename = other.txt))"]
)
def test_a_game_that_reads_a_file_is_refused_before_anything_starts(write, name, tmp_path, monkeypatch):
    pytest.importorskip("pyspiel")
    monkeypatch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("a process was started"))
    with pytest.raises(ValueError, match=r"would read the file other\.txt"):
        write(tmp_path / "file", f"openspiel:{name}")()


def test_it_opens_once_the_user_has_asked_for_that_game(tmp_path, monkeypatch):
    pytest.importorskip("pyspiel")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.efg").write_text(EFG)
    position = mcts.new_game(name := "openspiel:efg_game(filename=own.efg)")
    assert saved_game(tmp_path / "file", name)()[0].position == position
    assert [each.name for each in position.spec.inputs] == ["own.efg"]


@pytest.mark.parametrize("name", ["connect_four(rows=0)", "connect_four(columns=-3)", "hex(board_size=0)"])
def test_parameters_that_crash_openspiel_are_refused(name, tmp_path):
    pytest.importorskip("pyspiel")
    for read in (
        saved_game(tmp_path / "file", f"openspiel:{name}"),
        lambda: mcts.new_game(f"openspiel:{name}"),
    ):
        with pytest.raises(ValueError, match="cannot be searched"):
            read()
