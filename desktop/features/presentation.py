"""Presentation mode: the whole screen, and type that can be read from the back of a room."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from desktop.shell.window import MainWindow
from desktop.ui.theme import appearance
from desktop.ui.widgets import Action

SCALE = 1.4


def install(window: MainWindow) -> None:
    def present(on: bool) -> None:
        appearance.set_scale(SCALE if on else 1.0)
        escape.setEnabled(on)
        state, full = window.windowState(), Qt.WindowState.WindowFullScreen
        window.setWindowState(state | full if on else state & ~full)

    def leave() -> None:
        if action.isChecked():
            action.trigger()

    action = Action(
        window,
        "&Presentation mode",
        "Fill the screen with large type, for a projector. Escape ends it",
        present,
        shortcut="F11",
        checked=False,
    )
    escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), window, leave)
    escape.setEnabled(False)
    window.menus["View"].addAction(action)
    window.closing.connect(leave)
