"""Loads, reloads and unloads plug-ins, and keeps the tabs in step with them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop.features.plugins.bar import PluginBar, variant_for
from desktop.session.tasks import Job, Task
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from mcts import plugins
from mcts.plugins import Plugin

REMEMBERED = 6


class PluginManager(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.trying = ""  # the file that is on trial
        self._task = Task(self)
        self._task.progressed.connect(window.show_message)
        self._task.finished.connect(self.use)
        self._task.failed.connect(self._fail)
        window.for_each_tab(self._equip)

    @property
    def recent(self) -> list[str]:
        """Files are remembered, but never run unasked."""
        return [
            path for path in self._window.preferences.get("plugins", list[str]()) if isinstance(path, str)
        ]

    def load(self, path: str) -> None:
        self.trying = path
        self._window.preferences.set("plugins", list(dict.fromkeys([path, *self.recent]))[:REMEMBERED])
        self._task.start(partial(_try, path))
        self.changed.emit()

    def reload(self) -> None:
        """The plug-in of the tab on show, or else the last file asked for, even if it failed."""
        shown = [plugin.path for plugin in plugins.installed() if plugin.game == self._window.tab.name]
        self.load([*shown, *self.recent][0])

    def cancel(self) -> None:
        self._task.cancel()
        self._end_trial()

    def use(self, plugin: Plugin) -> None:
        """Put a plug-in that has passed its trial to work. The game in its tab is saved and brought back."""
        self._end_trial()
        for earlier in plugins.installed():
            if earlier.path == plugin.path and earlier.game != plugin.game:
                self.unload(earlier)
        try:
            plugin.install()
        except ValueError as error:
            self._fail(str(error))
            return
        self._window.show_message(plugin.summary)
        controller = self._window.reload_game(plugin.game).controller
        settings = controller.lineup.settings
        if variant := variant_for(plugin, settings.parameters(plugin.spec())):
            changed = settings.with_variant(variant)
            controller.set_settings(
                changed.changed(policy="expert") if plugin.hooks == ("expert_playout",) else changed
            )

    def unload(self, plugin: Plugin) -> None:
        if plugin.new_game:
            self._window.remove_game(plugin.game)
        plugin.uninstall()
        if not plugin.new_game:
            self._window.reload_game(plugin.game)
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self._end_trial()
        self._window.show_error(message)

    def _end_trial(self) -> None:
        self.trying = ""
        self.changed.emit()

    def _equip(self, tab: GameTab) -> None:
        for plugin in plugins.installed():
            if plugin.game == tab.name:
                tab.add_row(
                    PluginBar(
                        plugin, tab.controller, partial(self.load, plugin.path), partial(self.unload, plugin)
                    )
                )


def _try(path: str, job: Job) -> Plugin:
    trying = f"Trying {Path(path).name} in a separate process…"
    job.report(trying)
    return plugins.load(
        path, passed=lambda step: job.report(f"{trying} Done: {step}."), cancel=job.cancel_event
    )
