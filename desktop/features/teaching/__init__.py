"""Step through a search, compare two, and the examples that open in one or the other."""

from desktop.features.teaching import compare, examples, stepping
from desktop.shell.window import MainWindow


def install(window: MainWindow) -> None:
    for part in (stepping, compare, examples):
        part.install(window)
