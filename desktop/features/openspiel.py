"""Tools > OpenSpiel games: a list to search, from which a game gets a tab."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem

from desktop.session.tasks import Task
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from desktop.ui.theme import pixels
from desktop.ui.widgets import STRETCH, Action, Line, boxed, button, column, describe, label, row, tool_button
from mcts import games
from mcts.adapters.openspiel import PREFIX, catalogue

NAME = Qt.ItemDataRole.UserRole
ADVICE = "For other parameters, type them after the name: hex(board_size=5)"


class GameList(QDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._games: dict[str, tuple[str, str]] = {}
        self.setWindowTitle("OpenSpiel games")
        self.filter = describe(
            QLineEdit(placeholderText="Find a game", clearButtonEnabled=True), "Find", ADVICE
        )
        self.list = describe(QListWidget(), "Games", "Those that cannot be searched come last")
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.note = label(
            "Loading OpenSpiel. The first time, it may have to be installed…", "muted", wrap=True
        )
        self.note.setMinimumHeight(pixels() * 4)
        self.open_button = button("Open", "Give the game a tab", self._open, primary=True)
        self.open_button.setDefault(True)
        self.open_button.setEnabled(False)
        buttons = row(STRETCH, button("Cancel", "Close this list", self.reject), self.open_button)
        self.setLayout(layout := column(self.filter, self.list, self.note, buttons, spacing=8))
        layout.setContentsMargins(14, 14, 14, 12)
        self.resize(pixels() * 36, pixels() * 38)
        self.filter.textChanged.connect(self._fill)
        self.list.currentRowChanged.connect(self._explain)
        self.list.itemDoubleClicked.connect(self._open)

        self._listing, self._opening = Task(self), Task(self)
        self._listing.finished.connect(self._take)
        self._opening.finished.connect(self._show)
        for task in (self._listing, self._opening):
            task.failed.connect(self.note.setText)
            self.finished.connect(task.cancel)
        self._listing.start(lambda _: catalogue())

    def _take(self, found: dict[str, tuple[str, str]]) -> None:
        self._games = dict(sorted(found.items(), key=lambda game: (bool(game[1][1]), game[1][0].casefold())))
        self._fill()

    def _fill(self) -> None:
        wanted = self.filter.text().removeprefix(PREFIX).partition("(")[0].strip().casefold()
        self.list.clear()
        for name, (title, obstacle) in self._games.items():
            short = name.removeprefix(PREFIX)
            if all(word in f"{title} {short}".casefold() for word in wanted.split()):
                item = QListWidgetItem(f"{title}  ·  {short}{'  ·  cannot be searched' * bool(obstacle)}")
                item.setData(NAME, name)
                self.list.insertItem(0 if short == wanted else self.list.count(), item)
        self.list.setCurrentRow(0)
        self._explain()

    @property
    def _chosen(self) -> str:
        item, (_, bracket, parameters) = self.list.currentItem(), self.filter.text().partition("(")
        return item.data(NAME) + bracket + parameters.strip() if item else ""

    def _explain(self) -> None:
        if self._games:
            obstacle = self._games.get(self._chosen, ("", ""))[1]
            advice = f"It cannot be searched: {obstacle}." if obstacle else ADVICE
            self.note.setText(advice if self._chosen else "No game has such a name.")
            self.open_button.setEnabled(bool(self._chosen) and not obstacle)

    def _open(self) -> None:
        if name := self._chosen:
            self.note.setText("Trying it…")
            self._opening.start(lambda _: games.spec(name).name)

    def _show(self, name: str) -> None:
        self.accept()
        self._window.show_game(name)


def install(window: MainWindow) -> None:
    def choose() -> None:
        dialog = GameList(window)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def equip(tab: GameTab) -> None:
        if tab.name.startswith(PREFIX):
            tip = "Close this tab. Its game is kept for next time"
            close = Action(tab, "Close", tip, partial(window.remove_game, tab.name), icon="close")
            bar = row(tool_button(close, flat=True))
            bar.insertWidget(0, Line(tab.name, "muted"), 1)
            tab.add_row(boxed(bar))

    tip = "Play one of the games of OpenSpiel, a library of them"
    window.menus["Tools"].addAction(
        Action(window, "Open&Spiel games…", tip, choose, icon="cards-playing-outline")
    )
    window.for_each_tab(equip)
