"""Ways to drive the window as a person does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop.session.worker import UNLIMITED
from mcts.players import SearchSettings

PATIENCE = 90_000  # milliseconds; the first search of a game compiles it


def click_cell(tab, cell, button=Qt.MouseButton.LeftButton):
    QTest.mouseClick(tab.board, button, pos=tab.board.cells.centres[cell].toPoint())


def click(widget):
    assert widget.isVisible()
    assert widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def press(tab, action):
    """Click the button of one of `window.commands`."""
    click(tab.command_row.buttons[action])


def hurry(tab, variant="uct", **parameters):
    """Make the engine answer within a frame or two."""
    tab.controller.set_pace(UNLIMITED)
    tab.controller.set_settings(SearchSettings(variant, {"iterations": 200, **parameters}))


def wait(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def wait_for_turn(qtbot, tab):
    wait(qtbot, lambda: tab.controller.can_play or tab.controller.position.is_over)
