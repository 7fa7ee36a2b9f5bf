"""What the chosen generation thinks of a chosen position, with no search."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QSlider, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from desktop.features.learning.picture import Picture
from desktop.features.learning.session import Session
from desktop.session.tasks import Task
from desktop.ui.formatting import whose
from desktop.ui.handlers import contained
from desktop.ui.theme import appearance, font
from desktop.ui.widgets import STRETCH, Action, column, describe, label, row, tool_button
from mcts import CHANCE, Position
from mcts.learning import opinion

_LIST_WIDTH, _BAR_HEIGHT = 150, 3
_DIGIT_SPACE = "\u2007"


class _Bars(QStyledItemDelegate):
    """Each prior as a bar under its line, which is all the heat map there is where moves have no cells."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 2 * _BAR_HEIGHT)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        bar = QRectF(option.rect).adjusted(0, option.rect.height() - _BAR_HEIGHT, 0, 0)
        bar.setWidth(bar.width() * (index.data(Qt.ItemDataRole.UserRole) or 0))
        super().paint(painter, option, index)
        painter.fillRect(bar, QColor(appearance.theme.blue))


class Policy(QWidget):
    refused = Signal(str)

    def __init__(
        self, session: Session, on_board: Callable[[], Position], in_game: Callable[[], Position]
    ) -> None:
        """`on_board` and `in_game` give the positions of the main window and of self-play."""
        super().__init__()
        self._session, self._dice = session, Random()
        self._trail: list[Position] = []
        self._asked: tuple[Position, Path | None, int] | None = None
        self._moves: list[str] = []
        self.picture = Picture("Policy", "Each move's prior, before any search. Click a move to play it.")
        self.picture.clicked.connect(self.play)
        self.list = describe(QListWidget(), "Priors", "Each move's prior. Double-click a move to play it.")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setItemDelegate(_Bars(self.list))
        self.list.activated.connect(lambda index: self.play(self._moves[index.row()]))
        self.value, self.generation = label(role="muted", wrap=True), label()
        self._titles = label(role="small")
        self.slider = describe(
            QSlider(Qt.Orientation.Horizontal), "Generation", "At the right, it follows the latest."
        )
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(lambda index: session.choose([*session.networks][index]))
        self.back = Action(self, "Back", "Go back to the position before", self._go_back, icon="undo")
        self.from_game = Action(
            self, "From self-play", "Look at the position on the left", lambda: self.look_at(in_game())
        )
        self.from_board = Action(
            self, "From the board", "Look at the main window's position", lambda: self.look_at(on_board())
        )
        tools = [tool_button(each, flat=True) for each in (self.back, self.from_game, self.from_board)]
        header = row(label("Policy", "heading"), STRETCH, *tools)
        footer = row(self.generation, self.slider)
        footer.setStretch(1, 1)
        self.beside = column(self.value, self._titles, self.list, spacing=4)
        body = row(self.picture, self.beside)
        body.setStretch(0, 1)
        self.setLayout(column(header, body, footer))
        self._asking = Task(self)
        self._asking.finished.connect(self._show_opinion)
        self._asking.failed.connect(self._show_failure)
        session.opened.connect(self._reset)
        session.changed.connect(self._refresh)
        appearance.changed.connect(self._fit)
        self._fit()
        self._reset()

    @property
    def position(self) -> Position:
        return self._trail[-1]

    def look_at(self, position: Position) -> None:
        """Any dice are rolled, since a network judges only decisions."""
        if position.rule_options != self._session.start.rule_options:
            self.refused.emit("The game on the board has other options than those that this network learns.")
            return
        while position.to_move == CHANCE:
            position = position.play(position.roll(self._dice))
        self._trail.append(position)
        self._arrive()

    @contained
    def play(self, move: str) -> None:
        if move in self.position.legal_moves():
            self.look_at(self.position.play(move))

    def _fit(self) -> None:
        for each in (self.value, self.list):
            each.setFixedWidth(round(_LIST_WIDTH * appearance.scale))
        self.generation.setMinimumWidth(QFontMetrics(font()).horizontalAdvance("Generation 0: random  "))

    def _reset(self) -> None:
        self._trail = []
        self.look_at(self._session.start)

    def _go_back(self) -> None:
        self._trail.pop()
        self._arrive()

    def _arrive(self) -> None:
        self._asking.cancel()
        self._asked = None
        self.back.setEnabled(len(self._trail) > 1)
        self._show_priors({}, "the game is over" if self.position.is_over else "")
        self._refresh()

    def _refresh(self) -> None:
        session, numbers = self._session, [*self._session.networks]
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(numbers) - 1, 0))
            self.slider.setValue(numbers.index(session.chosen) if numbers else 0)
        self.slider.setEnabled(len(numbers) > 1)
        named = f"Generation {session.chosen:,}" + ": random" * (not session.chosen)
        self.generation.setText(named if numbers else "No generation yet")
        position, path, _ = wanted = self.position, session.network, session.chosen
        fresh = self._asked is None or self._asked[1:] != wanted[1:]
        if path and fresh and not (position.is_over or session.misfit or self._asking.running):
            self._asked = wanted
            self._asking.start(lambda _: opinion(path, position))

    def _show_opinion(self, found: tuple[dict[str, float], tuple[float, ...]]) -> None:
        (priors, values), position = found, self.position
        player, facts = position.to_move or 0, position.facts
        value = f"{whose('value', position, player)}: {facts.reward(values[player]):.2f}"
        self._show_priors(dict(sorted(priors.items(), key=lambda pair: -pair[1])), value)
        self._refresh()  # the slider may have moved meanwhile

    def _show_failure(self, message: str) -> None:
        self._show_priors({}, "")
        if (
            self._asked
            and self._asked[2] == self._session.chosen
            and self._asked[1]
            and self._asked[1].exists()
        ):
            self.refused.emit(message)
        self._refresh()  # or else the run has just thinned that generation out

    def _show_priors(self, priors: dict[str, float], value: str) -> None:
        self.picture.show_position(self.position, priors)
        self.value.setText(value)
        self._titles.setText("prior and move" if priors else "moves" * (not self.position.is_over))
        self._moves, current = [*(priors or self.position.legal_moves())], max(self.list.currentRow(), 0)
        self.list.clear()
        self.list.addItems(
            [f"{priors[move]:{_DIGIT_SPACE}>6.1%}  {move}" if priors else move for move in self._moves]
        )
        for index, prior in enumerate(priors.values()):
            self.list.item(index).setData(Qt.ItemDataRole.UserRole, prior)
        if self.list.hasFocus():  # or else the mark would pass for a bar
            self.list.setCurrentRow(min(current, len(self._moves) - 1))
