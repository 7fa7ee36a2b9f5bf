"""The view of a game that has none of its own: its text grid, and a button for each move."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QPushButton

from desktop.board import Board
from desktop.cells import Cells
from desktop.controller import Controller
from desktop.painting import write
from desktop.theme import Theme
from desktop.view import GameView
from desktop.widgets import button
from mcts import Position

BUTTONS_PER_ROW = 8


class GridBoard(Board):
    def arrange(self, rect: QRectF, position: Position) -> Cells:
        return Cells(rect, 0)

    def paint_position(self, painter: QPainter, cells: Cells, position: Position, theme: Theme) -> None:
        rows = position.game.grid(position.state)
        if not rows:
            write(
                painter,
                cells.frame.center(),
                " ".join(position.history[-6:]) or "No moves yet",
                14,
                theme.muted,
            )
            return
        step = min(cells.frame.width() / max(1, *map(len, rows)), cells.frame.height() / len(rows))
        for down, row in enumerate(rows):
            for across, mark in enumerate(row):
                offset = QPointF(across - (len(row) - 1) / 2, down - (len(rows) - 1) / 2) * step
                write(painter, cells.frame.center() + offset, mark, step * 0.6, theme.text)


class GenericView(GameView):
    board_class = GridBoard

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.buttons: dict[str, QPushButton] = {}
        self._grid = QGridLayout()
        self.body.addLayout(self._grid)
        controller.state_changed.connect(self._offer_moves)

    def _offer_moves(self) -> None:
        moves = self.controller.position.legal_moves() if self.controller.mover is not None else []
        if moves != list(self.buttons):
            for old in self.buttons.values():
                old.hide()
                old.deleteLater()
            self.buttons = {
                move: button(move, f"Play {move}", partial(self.controller.play, move)) for move in moves
            }
            for index, each in enumerate(self.buttons.values()):
                self._grid.addWidget(each, *divmod(index, BUTTONS_PER_ROW))
        for each in self.buttons.values():
            each.setEnabled(self.controller.can_play)


VIEW = GenericView
