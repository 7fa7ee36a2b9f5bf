"""Tools > Plug-ins: a user's own game, heuristic or evaluation."""

from desktop.features.plugins.manager import PluginManager
from desktop.features.plugins.menu import PluginMenu
from desktop.shell.window import MainWindow


def install(window: MainWindow) -> None:
    window.menus["Tools"].addMenu(PluginMenu(window, PluginManager(window)))
