"""A position of any game, with a network's priors as a heat map."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.boards import view_of
from desktop.session.controller import Controller
from desktop.ui.board import Board
from desktop.ui.cells import Cells
from desktop.ui.handlers import contained
from desktop.ui.painting import SMALLEST_TYPE
from desktop.ui.theme import Theme, appearance, translucent
from desktop.ui.tree.shapes import tag
from desktop.ui.widgets import describe
from mcts import Position

MOST_LABELS = 9


class Picture(QWidget):
    clicked = Signal(str)
    """A cell."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 120)
        self.position: Position | None = None
        self.priors: Mapping[str, float] = {}
        """Highest first."""
        self.cells: Cells | None = None
        self._board: Board | None = None
        appearance.changed.connect(self.update)

    def show_position(self, position: Position, priors: Mapping[str, float] | None = None) -> None:
        if self._board is None or self._board.position.spec is not position.spec:
            self._use_board_of(position)
        if position is not self.position or (priors or {}) != self.priors:  # the dungeon is dear to paint
            self.position, self.priors = position, priors or {}
            self.update()

    @contained
    def paintEvent(self, event: QPaintEvent) -> None:
        if self._board is not None and self.position is not None:
            with QPainter(self) as painter:
                self.cells = self._board.draw(painter, QRectF(self.rect()), self.position, appearance.theme)
                self._paint_priors(painter, self.cells, appearance.theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.cells is not None and (cell := self.cells.at(event.position())):
            self.clicked.emit(cell)

    def _use_board_of(self, position: Position) -> None:
        """A board of its own, never shown, since a tab's may be flipped or closed."""
        if self._board is not None:
            self._board.controller.deleteLater()
            self._board.deleteLater()
        view = view_of(position.spec)
        self._board = view.board_class(Controller(position, view.default_lineup(position.spec), self))
        self._board.only_on_screen = True
        self._board.setParent(self)
        self._board.hide()

    def _paint_priors(self, painter: QPainter, cells: Cells, theme: Theme) -> None:
        """Even the favourite is pale while its prior is low, so that a policy is seen to sharpen."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shown = [(move, prior) for move, prior in self.priors.items() if move in cells and prior > 0]
        for move, prior in shown:
            painter.fillPath(
                cells.outlines[move], translucent(theme.blue, 0.85 * prior / shown[0][1] ** 0.65)
            )
        size, ground = min(0.62 * cells.radius, 16 * appearance.scale), translucent(theme.surface, 0.85)
        for move, prior in shown[:MOST_LABELS] if size >= SMALLEST_TYPE else ():
            box = cells.outlines[move].boundingRect()
            named = box.width() > 1.3 * box.height()  # a card, whose words must stay in sight
            if prior >= 0.005:
                centre = QPointF(box.center().x(), box.top() + 2) if named else cells.centres[move]
                tag(painter, centre, f"{prior:.0%}", size, theme.text, ground)
