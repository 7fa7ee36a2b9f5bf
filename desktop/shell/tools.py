"""What the windows under Tools have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action


def attach(tool: QWidget, main: MainWindow, title: str) -> None:
    """It ends with the main window. That is not its parent, so it can come in front to show a game."""
    tool.setWindowTitle(f"{title} – MCTS Lab")
    tool.setWindowIcon(main.windowIcon())
    tool.addAction(Action(tool, "Close", "Close this window", tool.close, shortcut="Ctrl+W"))
    tool.resize(1260, 680)
    main.closing.connect(tool.close)
    main.destroyed.connect(tool.deleteLater)


def bring_forward(tool: QWidget) -> None:
    tool.setWindowState(tool.windowState() & ~Qt.WindowState.WindowMinimized)
    tool.show()
    tool.raise_()
    tool.activateWindow()
