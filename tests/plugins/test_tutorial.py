import re
from pathlib import Path

from mcts.locations import resource

PAGE = (Path(__file__).parents[2] / "docs" / "plug-ins.md").read_text(encoding="utf-8")
HEURISTIC, GAME, USE = re.findall(r"(?s)```python\n(.*?)```", PAGE)


def test_the_heuristic_is_the_shipped_one():
    assert resource("examples/dungeon_heuristic.py").read_text() == HEURISTIC


def test_the_game_loads_compiles_and_is_solved(tmp_path, monkeypatch):
    (tmp_path / "nim.py").write_text(GAME)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(USE, names)
    assert names["analysis"].proven
    assert names["mcts"].new_game("nim").spec.compiled
