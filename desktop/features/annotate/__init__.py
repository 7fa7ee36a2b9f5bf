"""Annotating a game: move numbers, labels and marks on the board, ! and ? on moves, and the diagram."""

from functools import partial

from PySide6.QtCore import QObject

from desktop.features.annotate.annotator import Annotator
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action

NUMBERS = "annotate.numbers"


class Annotating(QObject):
    """The commands, which act on the tab on show."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.tools = Action(
            self,
            "&Annotate",
            "Show the tools for labels, marks, ! and ? under the board",
            lambda on: self.present.show_tools(on),
            shortcut="Ctrl+Shift+A",
            checked=False,
        )
        self.numbers = Action(
            self,
            "Move &numbers",
            "Write its move's number on each stone",
            partial(window.preferences.set, NUMBERS),
            icon="numeric",
            shortcut="Ctrl+Shift+M",
            checked=window.preferences.get(NUMBERS, False),
        )
        self.signs = [
            Action(self, f"Call the move {word}: {sign}", tip, partial(self._type, sign), shortcut=sign)
            for sign, word, tip in (
                ("!", "good", "Add ! to the present move: twice makes !!, and a third time clears it"),
                ("?", "bad", "Add ? to the present move: twice makes ??, and a third time clears it"),
            )
        ]
        window.menus["Edit"].addActions([self.tools, *self.signs])
        window.menus["Edit"].addSeparator()
        window.menus["View"].addAction(self.numbers)
        window.for_each_tab(self._equip)
        window.tab_changed.connect(self._refresh)
        self._refresh()

    @property
    def present(self) -> Annotator:
        annotator = self._window.tab.findChild(Annotator)
        assert annotator is not None
        return annotator

    def _equip(self, tab: GameTab) -> None:
        Annotator(self._window, tab, self.numbers).toggled.connect(self._refresh)

    def _type(self, sign: str) -> None:
        self.present.type_sign(sign)

    def _refresh(self) -> None:
        self.tools.setChecked(self.present.shows_tools)
        self.numbers.setEnabled(self.present.has_cells)


def install(window: MainWindow) -> None:
    Annotating(window)
