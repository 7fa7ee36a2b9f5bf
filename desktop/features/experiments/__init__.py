"""Tools > Experiments: set one up, watch its results come in, and replay its games."""

import functools
from typing import TYPE_CHECKING

from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action

if TYPE_CHECKING:
    from desktop.features.experiments.lab import ExperimentsWindow


def install(window: MainWindow) -> None:
    @functools.cache
    def lab() -> "ExperimentsWindow":
        from desktop.features.experiments.lab import ExperimentsWindow

        return ExperimentsWindow(window)

    window.menus["Tools"].addAction(
        Action(
            window,
            "&Experiments…",
            "Compare players over many games, with error bars",
            lambda: lab().present(),
            icon="flask-outline",
            shortcut="Ctrl+Shift+X",
        )
    )
