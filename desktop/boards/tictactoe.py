"""The Tic-Tac-Toe board."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from desktop.session.controller import Controller
from desktop.session.status import winners
from desktop.ui.board import Board
from desktop.ui.cells import Cells, square_cells
from desktop.ui.editor import PositionEditor
from desktop.ui.painting import paint_cross, paint_square_coordinates, pen
from desktop.ui.theme import Theme, blend, translucent
from desktop.ui.view import GameView
from mcts import Position

SIDES = ("x", "o")


class TicTacToeBoard(Board):
    def arrange(self, rect: QRectF, position: Position) -> Cells:
        return square_cells(rect, 3, gap=0.06, rounding=0.09)

    def paint_position(self, painter: QPainter, cells: Cells, position: Position, theme: Theme) -> None:
        described = position.to_dict()
        owners = {cell: player for player, side in enumerate(SIDES) for cell in described[side]}
        tile = blend(theme.raised, theme.border, 0.45)
        for cell, outline in cells.outlines.items():
            marked = cell in (described["winning_line"] or position.history[-1:])
            painter.fillPath(
                outline, blend(tile, self.player_colour(owners[cell], theme), 0.18) if marked else tile
            )
        for cell, player in owners.items():
            self.paint_piece(painter, cells, cell, player, theme)
        if line := described["winning_line"]:
            first, last = cells.centres[line[0]], cells.centres[line[-1]]
            overshoot = (last - first) * 0.15
            painter.setPen(
                pen(translucent(self.player_colour(winners(position)[0], theme), 0.75), cells.radius * 0.09)
            )
            painter.drawLine(QLineF(first - overshoot, last + overshoot))
        paint_square_coordinates(painter, cells, 3, theme)

    def paint_piece(self, painter: QPainter, cells: Cells, move: str, player: int, theme: Theme) -> None:
        colour, width = QColor(self.player_colour(player, theme)), max(1.0, cells.radius * 0.16)
        if player == 0:
            paint_cross(painter, cells.box(move, 0.46), pen(colour, width))
        else:
            painter.setPen(pen(colour, width))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(cells.box(move, 0.52))

    def ink_on_piece(self, player: int, theme: Theme) -> str:
        return theme.text

    def pieces(self, position: Position) -> dict[str, int | None]:
        described = position.to_dict()
        return dict.fromkeys(cell for side in SIDES for cell in described[side])


class TicTacToeView(GameView):
    board_class = TicTacToeBoard

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.editor = PositionEditor(self.board, SIDES)
        self.body.addWidget(self.editor)

    def controls(self) -> list[QWidget]:
        return [self.editor.toggle_button()]


VIEW = TicTacToeView
