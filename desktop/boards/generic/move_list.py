"""The legal moves as a list that can be filtered, for a position with too many for a button each."""

from PySide6.QtCore import QModelIndex, QSortFilterProxyModel, QStringListModel, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from desktop.ui.theme import pixels
from desktop.ui.widgets import column, describe


class MoveList(QWidget):
    """A list view draws only the rows that are in sight, so it costs the same for any number of moves."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._moves = QStringListModel(self)
        self._matching = QSortFilterProxyModel(self)
        self._matching.setSourceModel(self._moves)
        self._matching.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.filter = describe(
            QLineEdit(clearButtonEnabled=True), "Find a move", "Type a move and press Enter, or part of one"
        )
        self.list = describe(QListView(uniformItemSizes=True), "Moves", "Click a move to play it")
        self.list.setModel(self._matching)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setFixedHeight(pixels() * 6)
        self.setLayout(column(self.filter, self.list))
        self.filter.textChanged.connect(self._matching.setFilterFixedString)
        self.filter.returnPressed.connect(self._choose_typed)
        self.list.clicked.connect(self._choose)
        # Not by the signal `activated`, which on some desktops a click emits as well.
        enter = QShortcut(Qt.Key.Key_Return, self.list, context=Qt.ShortcutContext.WidgetShortcut)
        enter.activated.connect(lambda: self._choose(self.list.currentIndex()))

    def show_moves(self, moves: list[str]) -> None:
        self._moves.setStringList(moves)
        self.filter.clear()
        self.filter.setPlaceholderText(f"Find one of {len(moves):,} moves")
        self.setVisible(bool(moves))

    def _play(self, move: str) -> None:
        self.filter.clear()
        self.chosen.emit(move)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._play(index.data())

    def _choose_typed(self) -> None:
        typed = self.filter.text().strip()
        if typed in self._moves.stringList():
            self._play(typed)
        elif self._matching.rowCount() == 1:
            self._choose(self._matching.index(0, 0))
