"""A seeded user who clicks, types and chooses at random, in dialogs too, and never waits for a search."""

import random
import re
import shutil
from collections import Counter

from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from desktop.ui.tree.view import TreeView
from mcts import Position, textbook
from mcts.system.locations import resource
from tests.desktop.screen import check_screen

# These end the run, start whatever is typed as a program, dial it as an address, or start that many processes.
LEFT_ALONE = ("Quit", "External", "Cluster", "Workers", "Grade a class")
EXAMPLES = "chomp.py nim.py kuhn_poker.py connect_four.py own_rule.py dungeon_heuristic.py lesson.toml"
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in "Left Right Up Down Home End Return Escape Space Backspace PageUp PageDown A B C 1 2 3".split()  # noqa: SIM905
]
TEXTS = ("3", "0.5", "17", "-1", "", "none", "x", "<b>=é&", "1e99")
PASTED = ("a1 b2 c3", "[[1,0,2],[0,0,0],[0,0,0]]", "(;FF[4]GM[11]SZ[5];B[a1];W[a1])", "#7c1,b4:sc3", "(;")
SGF = "(;FF[4]GM[11]SZ[5];B[a1](;W[b2]C[<i>])(;W[c3]))"


def visible_in(parent):
    """Most widgets are on hidden tabs, and listing them all takes longer than an action."""
    for child in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.isVisible():
            yield child
            yield from visible_in(child)


class Monkey:
    def __init__(self, window, folder, seed, left_alone=()):
        self.window, self.folder, self.dice = window, folder, random.Random(seed)
        self.left_alone = (*LEFT_ALONE, *left_alone)
        self.done, self.visited = Counter(), Counter()
        """Actions by their kind, and by the window or tab that they were made in."""
        self.moves = 0
        (folder / "one.sgf").write_text(SGF)
        (folder / "two.sgf").write_text(SGF * 2)
        (folder / "broken.json").write_text('{"version": 1, "ga')
        shutil.copy(resource("maps/cellar.txt"), folder)
        for name in EXAMPLES.split():
            shutil.copy(resource(f"examples/{name}"), folder)
        shutil.copy(textbook.__file__, folder / "my_search.py")
        (folder / "broken.py").write_text("def search(position, iterations, random):\n    return 1 / 0\n")
        window.for_each_tab(lambda tab: tab.controller.moved.connect(self._check_move))

    def run(self, actions):
        """Each action is a timer's, so the next one comes even while a dialog blocks this one."""
        loop, goal = QEventLoop(), self.done.total() + actions
        unfinished = []  # one may be between two dialogs, and the second needs an answer too

        def act():
            dialog = QApplication.activeModalWidget()
            if self.done.total() >= goal and dialog is None and not unfinished:
                loop.quit()
                return
            QTimer.singleShot(self.dice.choice((0, 0, 0, 0, 1, 5, 10, 40, 60)), act)
            action = self._answer if dialog else self.dice.choices(*zip(*self._weighted(), strict=True))[0]
            self.done[action.__name__.strip("_")] += 1
            if action != self._use_tool:
                self.visited[type(dialog).__name__ if dialog else self.window.tab.name] += 1
            unfinished.append(action)
            try:
                action()
                check_screen(self.window.tab)
            finally:
                unfinished.pop()

        QTimer.singleShot(0, act)
        loop.exec()

    def check_games(self):
        """Every tab's position is what its moves give under the rules."""
        for tab in self.window.tabs.values():
            position = tab.controller.position
            replayed = Position.start(position.spec, position.options).play(*position.history)
            assert replayed.to_dict() == position.to_dict()

    def _check_move(self, before, move, after):
        # A simulator's outcomes and continuous moves are not listed, so only `play` can check those.
        if not (before.pending or before.facts.continuous):
            assert move in before.legal_moves(), (before.name, before.history, move)
        assert before.play(move).to_dict() == after.to_dict()
        self.moves += 1

    def _weighted(self):
        return (
            (self._click_board, 30),
            (self._use_control, 25),
            (self._choose_command, 15),
            (self._press_key, 12),
            (self._point, 8),
            (self._press_tab, 2),
            (self._play_along, 5),
            (self._change_tab, 3),
            (self._use_file, 3),
            (self._use_tool, 40 * bool(self._tools())),
            (self._extend, 1),
            (self._resize, 0.3),
        )

    def _click_board(self):
        board = self.window.tab.board
        spots = [centre.toPoint() for centre in board.cells.centres.values()]
        self._click(board, self.dice.choice(spots) if spots and self.dice.random() < 0.8 else None)

    def _click(self, widget, spot=None):
        button = self.dice.choice([Qt.MouseButton.LeftButton] * 9 + [Qt.MouseButton.RightButton])
        click = QTest.mouseDClick if self.dice.random() < 0.1 else QTest.mouseClick
        click(widget, button, pos=spot or self._spot(widget))
        while popup := QApplication.activePopupWidget():
            popup.close()

    def _spot(self, widget):
        return QPoint(
            self.dice.randint(1, max(1, widget.width())), self.dice.randint(1, max(1, widget.height()))
        )

    def _shown(self, parent, kinds):
        return [
            widget
            for widget in visible_in(parent)
            if isinstance(widget, kinds) and widget.isEnabled()
            if self._allows(widget.accessibleName()) and self._allows(widget.parentWidget().accessibleName())
        ]

    def _use_control(self, parent=None):
        kinds = (QAbstractButton, QComboBox, QSlider, QTabBar, QAbstractItemView, TreeView)
        texts = (QLineEdit, QPlainTextEdit, QAbstractSpinBox)
        widget = self.dice.choice(self._shown(parent or self.window, kinds + texts))
        if isinstance(widget, QAbstractButton):
            if self._allows(widget.text()) and not getattr(widget, "menu", lambda: None)():
                widget.click()
                self._choose_from_popup()
        elif isinstance(widget, QComboBox):
            index = self.dice.randrange(max(1, widget.count()))
            if widget.count() and self._allows(widget.itemText(index)):
                widget.setCurrentIndex(index)
                widget.activated.emit(index)
        elif isinstance(widget, QSlider):
            widget.setValue(self.dice.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, texts):
            widget.selectAll()
            QApplication.clipboard().setText(self.dice.choice(TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
            QTest.keyClick(widget, Qt.Key.Key_Return)
        else:
            self._click(widget.viewport() if isinstance(widget, QAbstractItemView) else widget)

    def _choose_from_popup(self):
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            popup.close()
            self._choose_command(popup)

    def _choose_command(self, menu=None):
        menu = menu or self.dice.choice(list(self.window.menus.values()))
        menu.aboutToShow.emit()
        offered = [
            action
            for action in menu.actions()
            if action.isEnabled() and not action.isSeparator() and self._allows(action.text())
        ]
        if offered:
            action = self.dice.choice(offered)
            # Not action.menu(): PySide 6.8 and 6.9 then take the menu for deleted once the action's wrapper goes.
            opened = [each for each in self.window.findChildren(QMenu) if each.menuAction() is action]
            self._choose_command(opened[0]) if opened else action.trigger()

    def _press_key(self):
        QTest.keyClick(self.window.tab.board, self.dice.choice(KEYS))

    def _press_tab(self):
        if focused := QApplication.focusWidget():
            QTest.keyClick(focused, Qt.Key.Key_Tab)
        # Off screen, no window becomes active by itself when a dialog closes.
        self.dice.choice([self.window, *self._tools()]).activateWindow()

    def _point(self):
        widget = self.dice.choice(self._shown(self.window.tab, QWidget))
        spot, nothing = QPointF(self._spot(widget)), Qt.MouseButton.NoButton
        QTest.mouseMove(widget, spot.toPoint())
        if not isValid(widget):  # the move handles all waiting events, and one may have rebuilt a form
            return
        turn = QPoint(0, self.dice.choice((-360, 120, 360)))
        plain = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(widget, QWheelEvent(spot, spot, QPoint(), turn, nothing, *plain, False))

    def _play_along(self):
        commands = self.window.commands
        self.dice.choice((commands.move_now, commands.move_now, commands.undo, commands.pause)).trigger()

    def _change_tab(self):
        self.window.tab_bar.setCurrentIndex(self.dice.randrange(self.window.tab_bar.count()))

    def _use_file(self):
        if self.dice.random() < 0.3:
            QApplication.clipboard().setText(self.dice.choice(PASTED))
        self._choose_command(self.window.menus["File"])

    def _extend(self):
        self._choose_command(self.window.menus["Tools"])

    def _tools(self):
        """The other windows: experiments, learning, exercises, comparisons and help."""
        # Not topLevelWidgets(): it includes hundreds of closed menus, and takes longer than an action.
        shown = (each for each in QApplication.topLevelWindows() if each.isVisible() and each.title())
        windows = (QWidget.find(each.winId()) for each in shown)
        return sorted((each for each in windows if each is not self.window), key=QWidget.windowTitle)

    def _use_tool(self):
        tool, luck = self.dice.choice(self._tools()), self.dice.random()
        self.visited[type(tool).__name__] += 1
        tool.close() if luck < 0.03 else self._use_control(tool)

    def _allows(self, text):
        return not any(words in text.replace("&", "") for words in self.left_alone)

    def _resize(self):
        self.window.resize(self.dice.randint(1000, 1600), self.dice.randint(620, 1000))

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            self._name_file(dialog)
        elif self.dice.random() < 0.7:
            self._use_control(dialog)
        else:
            self.dice.choice((dialog.accept, dialog.reject))()

    def _name_file(self, dialog):
        """Always in the monkey's own folder."""
        patterns = re.findall(r"\*\.\w+", " ".join(dialog.nameFilters()))
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / self.dice.choice(patterns).replace("*", f"saved-{self.dice.randrange(3)}")
        else:
            files = sorted(self.folder.glob("[!._]*"))
            fitting = [file for file in files if any(map(file.match, patterns))]
            path = self.dice.choice(fitting if fitting and self.dice.random() < 0.8 else files)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.accept()
        if dialog.isVisible():
            QDialog.reject(dialog)
