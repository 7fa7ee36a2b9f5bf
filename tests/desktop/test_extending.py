"""The manual's example of an extension works."""

import re
from pathlib import Path

from PySide6.QtWidgets import QLabel

from desktop import features
from tests.desktop.teaching import command

MANUAL = Path(__file__).parents[2] / "docs" / "extending-the-window.md"


def test_the_example_feature(open_window, tmp_path, monkeypatch):
    (tmp_path / "notes.py").write_text(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1])
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path)])
    window = open_window()
    tab = window.show_game("tictactoe")
    tab.controller.play("a1")
    command(window, "Count").trigger()
    assert window.banner.text() == "Moves so far: 1"
    titles = [tab.side.pages.tabText(index) for index in range(tab.side.pages.count())]
    assert isinstance(tab.side.pages.widget(titles.index("Notes")), QLabel)
