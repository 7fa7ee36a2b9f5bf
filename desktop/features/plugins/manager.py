"""Loads, reloads and unloads plug-ins, and keeps the tabs in step with them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop.features.plugins.bar import PluginBar, settings_for
from desktop.session.seats import Lineup
from desktop.session.tasks import Job, Task
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from mcts import plugins
from mcts.players import SearchSettings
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
        """The files that the tab on show uses, seats included; or else the last asked for, even if it failed."""
        seats = self._window.tab.controller.lineup.reloadable
        shown = [plugin.path for plugin in plugins.installed() if _is_for(plugin, self._window.tab)]
        latest_first = [path for path in self.recent if path in shown]
        for reload in seats:
            reload()
        if paths := [*latest_first, *shown, *([] if seats else self.recent)]:
            self.load(paths[0])
        elif not seats:
            self._window.show_message("There is no plug-in, and no search of your own, to reload.")

    def cancel(self) -> None:
        self._task.cancel()
        self._end_trial()

    def use(self, plugin: Plugin) -> None:
        """Put a plug-in that has passed its trial to work. The game in its tab is saved and brought back."""
        self._end_trial()
        for earlier in plugins.installed():
            same_file, same_game = earlier.path == plugin.path, earlier.game == plugin.game
            loses_rules = plugin.game and same_game and earlier.parameters.items() - plugin.parameters.items()
            if loses_rules or (same_file and (not same_game or earlier.rules != plugin.rules)):
                self.unload(earlier)
        try:
            plugin.install()
        except ValueError as error:
            self._fail(str(error))
            return
        self._window.show_message(plugin.summary)
        controller = self._renew(plugin).controller
        controller.set_settings(settings_for(plugin, controller.lineup.settings, controller.position.spec))

    def unload(self, plugin: Plugin) -> None:
        for tab in self._window.tabs.values() if plugin.rules else ():
            tab.controller.set_lineup(_without(plugin, tab.controller.lineup))
        if plugin.new_game:
            self._window.remove_game(plugin.game)
        plugin.uninstall()
        if not plugin.new_game:
            self._renew(plugin)
        self.changed.emit()

    def _renew(self, plugin: Plugin) -> GameTab:
        """Build afresh the tabs that it concerns, and show its game's, or else the one that was on show."""
        shown = plugin.game or self._window.tab.name
        for name in [name for name in self._window.tabs if name != shown and not plugin.game]:
            self._window.reload_game(name)
        return self._window.reload_game(shown)

    def _fail(self, message: str) -> None:
        self._end_trial()
        self._window.show_error(message)

    def _end_trial(self) -> None:
        self.trying = ""
        self.changed.emit()

    def _equip(self, tab: GameTab) -> None:
        for plugin in plugins.installed():
            if _is_for(plugin, tab):
                tab.add_row(
                    PluginBar(
                        plugin, tab.controller, partial(self.load, plugin.path), partial(self.unload, plugin)
                    )
                )


def _is_for(plugin: Plugin, tab: GameTab) -> bool:
    return plugin.game in ("", tab.name)


def _without(plugin: Plugin, lineup: Lineup) -> Lineup:
    """With the variants' own rules in place of the plug-in's."""

    def cleared(settings: SearchSettings) -> SearchSettings:
        kept = [item for item in settings.overrides.items() if item not in plugin.parameters.items()]
        return replace(settings, overrides=dict(kept))

    seats = (replace(seat, settings=seat.settings and cleared(seat.settings)) for seat in lineup.seats)
    return Lineup(tuple(seats), cleared(lineup.settings))


def _try(path: str, job: Job) -> Plugin:
    trying = f"Trying {Path(path).name} in a separate process…"
    job.report(trying)
    return plugins.load(
        path, passed=lambda step: job.report(f"{trying} Done: {step}."), cancel=job.cancel_event
    )
