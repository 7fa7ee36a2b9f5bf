import shutil
from pathlib import Path

import pytest

from mcts.plugins import installed


@pytest.fixture
def released(home, monkeypatch):
    """A copy of the release's files as the working folder, with its settings and data as the user's own."""
    folder = shutil.copytree(Path(__file__).with_name("files"), home / "released")
    monkeypatch.setenv("MCTS_LAB_HOME", str(folder / "home"))
    monkeypatch.chdir(folder)
    yield folder
    for plugin in installed():
        plugin.uninstall()
