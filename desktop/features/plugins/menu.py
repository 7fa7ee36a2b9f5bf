"""The Plug-ins menu."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu

from desktop.features.plugins.manager import PluginManager
from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action
from mcts.locations import resource

EXAMPLES = {
    "Example: &Nim, a plain class": "examples/nim.py",
    "Example: &Kuhn poker": "examples/kuhn_poker.py",
    "Example: &Connect Four": "examples/connect_four.py",
    "Example: a &dungeon heuristic": "examples/dungeon_heuristic.py",
    "Example: a &bigger dungeon": "examples/dungeon_camp.py",
    "Example: a selection r&ule": "examples/own_rule.py",
}


class PluginMenu(QMenu):
    def __init__(self, window: MainWindow, manager: PluginManager) -> None:
        super().__init__("&Plug-ins", window)
        self._window, self.manager = window, manager
        self.setToolTipsVisible(True)
        tip = "Run a Python file that holds a game, a heuristic or a rule. Load only files that you trust"
        self.open = Action(self, "&Load…", tip, self._choose, icon="puzzle-outline")
        self.reload = Action(
            self,
            "&Reload",
            "Read a plug-in or your own search again",
            manager.reload,
            icon="refresh",
            shortcut="F5",
        )
        self.stop = Action(self, "&Stop the trial", "Give up loading the file", manager.cancel, icon="stop")
        self.addActions([self.open, self.reload, self.stop])
        self._recent = self.addMenu("R&ecent")
        self._recent.setToolTipsVisible(True)
        self._recent.aboutToShow.connect(self._list_recent)
        self.addSeparator()
        for title, name in EXAMPLES.items():
            path = str(resource(name))
            self.addAction(
                Action(self, title, f"Load {path}; copy it to start your own", partial(manager.load, path))
            )
        manager.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self._recent.setEnabled(bool(self.manager.recent))
        self.stop.setEnabled(bool(self.manager.trying))

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self.manager.recent:
            title = Path(path).name.replace("&", "&&")
            self._recent.addAction(
                Action(self._recent, title, f"Load {path}", partial(self.manager.load, path))
            )

    def _choose(self) -> None:
        folder = str(Path(self.manager.recent[0]).parent) if self.manager.recent else ""
        path, _ = QFileDialog.getOpenFileName(self._window, "Load a plug-in", folder, "Python files (*.py)")
        if path:
            self.manager.load(path)
