"""The line under a board that says which plug-in is at work, and how."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from desktop.session.controller import Controller
from desktop.ui.widgets import Action, Line, plain_tip, row, tool_button
from mcts.engine import Parameters
from mcts.plugins import Plugin


def variant_for(plugin: Plugin, parameters: Parameters) -> str:
    """A variant to change to, if a search with these parameters would never call the plug-in."""
    if plugin.called_by(parameters):
        return ""
    return "cutoff" if "evaluate" in plugin.hooks and "weights" not in plugin.hooks else "biased"


class PluginBar(QWidget):
    def __init__(
        self, plugin: Plugin, controller: Controller, reload: Callable[[], None], unload: Callable[[], None]
    ) -> None:
        super().__init__()
        self._plugin, self._controller = plugin, controller
        self.line = Line(role="muted")
        self.line.setToolTip(plain_tip(f"{plugin.summary}\n{plugin.path}"))
        self.reload = Action(
            self, "Reload", "Read the file again; the game is kept (F5)", reload, icon="refresh"
        )
        self.unload = Action(self, "Unload", "Stop using this plug-in", unload, icon="close")
        layout = row(tool_button(self.reload, flat=True), tool_button(self.unload, flat=True))
        layout.insertWidget(0, self.line, 1)
        self.setLayout(layout)
        controller.lineup_changed.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        plugin = self._plugin
        parts = [
            f"Plug-in {Path(plugin.path).name}",
            "compiled" if plugin.compiled else "plain Python, so slower",
        ]
        if variant_for(plugin, self._controller.lineup.settings.parameters(plugin.spec())):
            parts.append("this variant does not use it")
        self.line.setText(" · ".join(parts))
