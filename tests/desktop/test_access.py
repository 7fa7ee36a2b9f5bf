"""Walks every tab, page and dialog with the Tab key, as someone with a screen reader does."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTabBar,
    QTabWidget,
    QWidget,
)

import mcts
from desktop.features.experiments.players import PlayerDialog
from desktop.features.files.chooser import GameChooser
from desktop.features.gtp.dialog import EngineDialog
from desktop.features.help import HelpDialog
from desktop.features.teaching.compare.dialog import CompareDialog
from desktop.ui.panels.players import PlayersDialog
from mcts.arena import Player
from mcts.records import parse_records
from tests.desktop.driving import unguarded_wrappers, wait
from tests.desktop.teaching import Lesson, command
from tests.desktop.test_experiments import open_lab

pytestmark = pytest.mark.opens("hex")

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTabBar)


def name(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


def told(widget):
    return f"{type(widget).__name__} {name(widget)!r} in {type(widget.parentWidget()).__name__}"


def walk(top):
    """The stops of the Tab key, once round."""
    QApplication.processEvents()
    top.activateWindow()
    assert QTest.qWaitForWindowActive(top)
    stops = []
    while True:
        QTest.keyClick(QApplication.focusWidget() or top, Qt.Key.Key_Tab)
        if QApplication.focusWidget() in stops:
            return stops[stops.index(QApplication.focusWidget()) :]
        stops.append(QApplication.focusWidget())


def goes_back(first, second):
    """Whether `second` is neither lower down nor further right. In a scrolled area, that is by its content."""
    ancestor = first.parentWidget()
    while not ancestor.isAncestorOf(second):
        first, ancestor = ancestor, ancestor.parentWidget()
    while second.parentWidget() is not ancestor:
        second = second.parentWidget()
    a, b = first.geometry(), second.geometry()
    return (b.bottom() < a.top() and b.left() < a.right()) or (b.right() < a.left() and b.top() < a.bottom())


def faults(top):
    stops = walk(top)
    found = [f"no name: {told(each)}" for each in stops if not any(map(str.isalnum, name(each)))]
    for each in top.findChildren(QWidget):
        usable = isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled() and each.window() is top
        grouped = isinstance(each, QAbstractButton) and each.group() and each.group().checkedButton() in stops
        if (
            usable
            and not grouped
            and not any(
                stop is each or (stop.isAncestorOf(each) and isinstance(stop, CONTROLS)) for stop in stops
            )
        ):
            found.append(f"out of reach: {told(each)}")
    pairs = zip(stops, [*stops[1:], stops[0]], strict=True)
    back = [
        f"{told(a)} to {told(b)}"
        for a, b in pairs
        if not a.isAncestorOf(b) and not b.isAncestorOf(a) and goes_back(a, b)
    ]
    return found + [f"backwards: {each}" for each in back] * (len(back) > 1)  # once, to the start


def faults_on_every_page(top):
    found = faults(top)
    for pages in top.findChildren(QTabWidget):
        for index in range(pages.count() if pages.isVisible() and pages.window() is top else 0):
            pages.setCurrentIndex(index)
            found += faults(top)
    return sorted(set(found))


@pytest.mark.parametrize("game", mcts.games.names())
def test_every_tab_and_page(window, game):
    tab = window.show_game(game)
    assert tab.board in walk(window)
    assert faults_on_every_page(window) == []


@pytest.mark.opens("dungeon")
def test_the_map_editor(window):
    view = window.show_game("dungeon").view
    view.edit.trigger()
    assert view.editor.canvas in walk(window)
    assert faults(window) == []


def test_shift_tab_goes_the_same_way_back(window):
    stops, back = walk(window), []
    for _ in stops:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Backtab, Qt.KeyboardModifier.ShiftModifier)
        back.append(QApplication.focusWidget())
    assert back == stops[::-1]


def test_tab_leaves_no_wrapper_that_could_crash_the_program_later(window):
    assert walk(window)
    assert not unguarded_wrappers()


def test_every_stop_shows_that_it_has_the_focus(window):
    window.show_game("hex")
    for _ in walk(window):
        stop = QApplication.focusWidget()
        focused = stop.grab().toImage()
        QTest.keyClick(stop, Qt.Key.Key_Tab)
        assert stop.grab().toImage() != focused, told(stop)


def test_stepping(window, qtbot):
    Lesson(window, qtbot, "hex").open_example("The 2×2 worked example")
    assert faults_on_every_page(window) == []


def test_the_editor_and_a_selected_connection(window, qtbot):
    tab = window.show_game("hex")
    tab.view.editor.action.trigger()
    assert not faults(window)
    command(window, "Hex: Worked example").trigger()
    wait(qtbot, tab.side.page_titled("Connections").formula.isVisible)
    tab.side.pin(tab.side.page_titled("Game"))
    assert not faults(window)


DIALOGS = {
    "players": lambda window: PlayersDialog(window.tab.controller, window),
    "external engine": lambda window: EngineDialog(window, {}),
    "compare": lambda window: CompareDialog(window.tab),
    "help": HelpDialog,
    "chooser": lambda window: GameChooser(
        window, "text", parse_records("(;SZ[3])(;B[z99])(;SZ[4])"), window.tab.board
    ),
    "player": lambda window: PlayerDialog(window, window.tab.spec, Player("UCT"), []),
}


@pytest.mark.parametrize("title", DIALOGS)
def test_every_dialog(window, title):
    window.show_game("hex")
    dialog = DIALOGS[title](window)
    dialog.show()
    assert dialog.windowTitle()
    assert not faults_on_every_page(dialog)
    dialog.close()


def test_the_experiments_window(window, qtbot):
    assert not faults_on_every_page(open_lab(qtbot, window))
