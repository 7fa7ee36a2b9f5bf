"""Tools > Learning: watch a network learn a game by self-play, and give any generation a seat."""

import functools
from typing import TYPE_CHECKING

from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action

if TYPE_CHECKING:
    from desktop.features.learning.window import LearningWindow


def install(window: MainWindow) -> None:
    @functools.cache
    def learning() -> "LearningWindow":
        from desktop.features.learning.window import LearningWindow

        return LearningWindow(window)

    tip = "Watch a network learn a game by playing itself"
    window.menus["Tools"].addAction(
        Action(window, "&Learning…", tip, lambda: learning().present(), icon="brain")
    )
