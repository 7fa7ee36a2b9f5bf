"""The card that says how the game ended, and why."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from desktop.boards.dungeon.board import DungeonBoard
from desktop.boards.dungeon.sprites import GOLD, glow, square, stamp
from desktop.ui.widgets import STRETCH, button, column, label, row, set_role
from mcts.games.dungeon.story import epilogue

ENDINGS = {
    "won": ("Victory!", "hero"),
    "died": ("Sir Uthgard has fallen", "grave"),
    "out of time": ("Out of time", "hourglass"),
}


class Emblem(QWidget):
    sprite = "hero"

    def paintEvent(self, event: QPaintEvent) -> None:
        centre = QRectF(self.rect()).center()
        with QPainter(self) as painter:
            glow(painter, centre, self.width() / 2, GOLD, 0.9 if self.sprite == "hero" else 0.25)
            stamp(painter, self.sprite, square(centre, self.width() * 0.8))


class EndingCard(QFrame):
    """Lies over the middle of the board once the last move has been acted out."""

    def __init__(self, board: DungeonBoard, play_again: Callable[[], None]) -> None:
        super().__init__()
        self._board, self._emblem = board, Emblem()
        self._emblem.setFixedSize(96, 96)
        self.verdict, self.reason = label(role="headline"), label(wrap=True)
        self.again = button("Play again", "Start a new game on this map", play_again, primary=True)
        look = button("See the map", "Put this away and look at the final position", self.hide)
        layout = row(
            self._emblem,
            column(self.verdict, self.reason, row(self.again, look, STRETCH), spacing=8),
            spacing=14,
        )
        layout.setContentsMargins(16, 16, 22, 16)
        self.setLayout(layout)
        self.setMaximumWidth(480)
        set_role(self, "sheet")
        centred = column(STRETCH, row(STRETCH, self, STRETCH), STRETCH)
        centred.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        board.setLayout(centred)
        board.playback.arrived.connect(self._show)
        self._show()

    def _show(self) -> None:
        node = self._board.controller.node
        ending = node.position.to_dict()["ending"]
        if ending and node.parent is not None:
            verdict, self._emblem.sprite = ENDINGS[ending]
            self.verdict.setText(verdict)
            self.reason.setText(epilogue(node.parent.position, node.position))
        self.setVisible(ending is not None and self._board.playback.scene is None)
