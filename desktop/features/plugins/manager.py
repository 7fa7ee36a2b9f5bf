"""Loads, reloads and unloads plug-ins, and rebuilds the tabs that they affect."""

import os
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QThread, Signal
from PySide6.QtWidgets import QApplication

from desktop.features.plugins.bar import PluginBar
from desktop.session.seats import Lineup
from desktop.session.tasks import Job, Task
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from mcts import plugins
from mcts.engine import SearchSettings
from mcts.plugins import Plugin

MAX_RECENT_FILES = 6
RETRY_SECONDS = 0.2
"""How long to wait before checking again whether a modal dialog has closed."""


class PluginManager(QObject):
    """Validates plug-in files in the background, and installs them in the main window."""

    changed = Signal()
    """Loading has started or ended, or a plug-in was unloaded."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.loading_path = ""
        """The file that is being validated, or "" if there is none."""
        # The files that F5 should load, for example after a failure, with the time at which each was added.
        self._pending: dict[str, float] = {}
        self._task = Task(self)
        self._task.progressed.connect(window.show_message)
        self._task.finished.connect(self.use)
        self._task.failed.connect(self._fail)
        window.started.connect(self._offer_last_used)
        window.closing.connect(self._save_last_used)
        window.for_each_tab(self._add_bars)

    @property
    def recent(self) -> list[str]:
        """The paths of recently loaded files, newest first. None of them runs until the user asks."""
        return [
            path for path in self._window.preferences.get("plugins", list[str]()) if isinstance(path, str)
        ]

    def load(self, path: str) -> None:
        """Start to validate a file in the background. If it passes, it is installed."""
        self.loading_path = path = os.path.abspath(path)
        self._add_to_recent(path)
        self._task.start(partial(_load_and_validate, path))
        self.changed.emit()

    def reload(self) -> None:
        """Reload the users' searches in the visible tab, and the plug-in that the user is working on.

        That is the tab's plug-in or the most recent file, if it is pending, whichever changed last.
        """
        has_user_search = self._window.reload_player_code()
        paths = [path for path in self.recent[:1] if path in self._pending]
        paths += [plugin.path for plugin in plugins.installed() if _applies_to(plugin, self._window.tab)]
        if not paths and not has_user_search:
            paths = self.recent[:1]
        if paths:
            self.load(max(paths, key=lambda path: max(_modification_time(path), self._pending.get(path, 0))))
        elif not has_user_search:
            self._window.show_message("There is no plug-in, and no search of your own, to reload.")

    def cancel(self) -> None:
        """Stop loading the current file. F5 can try it again."""
        self._task.cancel()
        self._window.banner.hide()
        self._abandon_loading()

    def use(self, plugin: Plugin) -> None:
        """Install a validated plug-in, and make the search use it.

        Its tab is rebuilt. The game in that tab is saved first, and restored afterwards.
        """
        # A dialog, or the command that opened it, may use a tab that would be replaced.
        if _waits_for_dialog():
            self._task.start(partial(_after_delay, plugin))
            return
        for earlier in plugins.installed():
            if _must_unload_first(earlier, plugin):
                self.unload(earlier)
        try:
            plugin.install()
        except ValueError as error:
            self._fail(str(error))
            return
        self.loading_path = ""
        self._pending.pop(plugin.path, None)
        self.changed.emit()
        self._window.banner.hide()
        controller = self._rebuild_tabs(plugin).controller
        controller.seating.set_settings(
            plugin.settings_that_call(controller.situation.lineup.settings, controller.position.spec)
        )
        self._announce(plugin)

    def unload(self, plugin: Plugin) -> None:
        """Uninstall a plug-in. Its game's tab is closed, or the tabs that it changed are rebuilt."""
        if plugin.rules:
            for tab in self._window.tabs.values():
                tab.controller.seating.set_lineup(_without_rules(plugin, tab.controller.situation.lineup))
        if plugin.new_game:
            self._window.remove_game(plugin.game)
        plugin.uninstall()
        self._pending.pop(plugin.path, None)
        if not plugin.new_game:
            self._rebuild_tabs(plugin)
        self.changed.emit()

    def _rebuild_tabs(self, plugin: Plugin) -> GameTab:
        """Rebuild the tabs that the plug-in affects, and return the one that is then visible.

        That is the tab of the plug-in's game. If the plug-in is for any game, the visible tab stays the same.
        """
        if plugin.game:
            return self._window.reload_game(plugin.game)
        visible = self._window.tab.name
        for name in list(self._window.tabs):
            if name != visible:
                self._window.reload_game(name)
        return self._window.reload_game(visible)

    def _announce(self, plugin: Plugin) -> None:
        """Say that the plug-in is loaded, and keep any message of the new tab about its restored game."""
        window = self._window
        banner = window.banner
        description = Path(plugin.path).name
        # A game in the compiled protocol is expected to compile. For an ordinary class, the tab's note is enough.
        if not plugin.compiled and window.tab.controller.position.facts.numbered:
            description += ", which runs as plain Python"
        tab_message = banner.text()
        page = window.centralWidget()
        if page and (layout := page.layout()):
            layout.activate()  # the banner must not cover the tabs, so the new tab needs its geometry first
        banner.show_message(
            f"Loaded {description}. {tab_message or 'Edit it, then press F5.'}",
            error=bool(tab_message) and banner.property("role") == "alarm",
        )

    def _fail(self, message: str) -> None:
        in_use = any(plugin.path == self.loading_path for plugin in plugins.installed())
        self._abandon_loading()
        if in_use:
            message = f"The old version stays in use. {message}"
        self._window.show_error(message)

    def _add_to_recent(self, path: str) -> None:
        paths = list(dict.fromkeys([path, *self.recent]))
        self._window.preferences.set("plugins", paths[:MAX_RECENT_FILES])

    def _save_last_used(self) -> None:
        """Store the most recent file that is still installed, so that the next start can offer it."""
        in_use = {plugin.path for plugin in plugins.installed()}
        self._window.preferences.set(
            "last_plugin", next((path for path in self.recent if path in in_use), "")
        )

    def _offer_last_used(self) -> None:
        """Tell the user that F5 loads the plug-in that was in use when the window last closed."""
        path = self._window.preferences.get("last_plugin", "")
        if os.path.isfile(path) and not self._window.banner.text():
            self._add_to_recent(path)
            self._pending[path] = time.time()
            self._window.show_message(f"Press F5 to load {Path(path).name} again.")

    def _abandon_loading(self) -> None:
        self._pending[self.loading_path] = time.time()
        self.loading_path = ""
        self.changed.emit()

    def _add_bars(self, tab: GameTab) -> None:
        for plugin in plugins.installed():
            if _applies_to(plugin, tab):
                bar = PluginBar(
                    plugin, tab.controller, self.reload, partial(self.unload, plugin), self._pending.keys()
                )
                self.changed.connect(bar.refresh)
                tab.add_row(bar)


def _must_unload_first(earlier: Plugin, plugin: Plugin) -> bool:
    """Return whether `plugin` replaces `earlier` but has another game or other rules, which tabs may still use."""
    same_game = earlier.game == plugin.game
    if plugin.game and same_game and earlier.parameters.items() - plugin.parameters.items():
        return True
    return earlier.path == plugin.path and (not same_game or earlier.rules != plugin.rules)


def _waits_for_dialog() -> bool:
    """Return whether a modal dialog is open, or has just closed while its own event loop is still running."""
    return QApplication.activeModalWidget() is not None or QThread.currentThread().loopLevel() > 1


def _after_delay(plugin: Plugin, job: Job) -> Plugin:
    job.cancel_event.wait(RETRY_SECONDS)
    return plugin


def _applies_to(plugin: Plugin, tab: GameTab) -> bool:
    return plugin.game in ("", tab.name)


def _modification_time(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0


def _without_rules(plugin: Plugin, lineup: Lineup) -> Lineup:
    """Return the lineup without the overrides that select the plug-in's rules, so each variant uses its default."""

    def cleared(settings: SearchSettings) -> SearchSettings:
        kept = [item for item in settings.overrides.items() if item not in plugin.parameters.items()]
        return replace(settings, overrides=dict(kept))

    seats = [
        replace(seat, settings=cleared(seat.settings)) if seat.settings else seat for seat in lineup.seats
    ]
    return Lineup(tuple(seats), cleared(lineup.settings))


def _load_and_validate(path: str, job: Job) -> Plugin:
    def report(_step: str = "") -> None:  # repeated at each step, because the banner hides after a while
        job.report(f"Loading {Path(path).name}…")

    report()
    return plugins.load(path, passed=report, cancel=job.cancel_event)
