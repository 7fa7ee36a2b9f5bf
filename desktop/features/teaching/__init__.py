"""Step through a search, compare two, the examples that open in one or the other, and exercises."""

from desktop.features.teaching import compare, examples, exercises, stepping
from desktop.shell.window import MainWindow


def install(window: MainWindow) -> None:
    for part in (stepping, compare, examples, exercises):
        part.install(window)
