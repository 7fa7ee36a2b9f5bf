"""Pictures on white, tables, traces and worksheets."""

from desktop.features.export.exporter import Exporter
from desktop.shell.window import MainWindow


def install(window: MainWindow) -> None:
    menu = window.menus["File"].addMenu("&Export")
    Exporter(window, menu)
