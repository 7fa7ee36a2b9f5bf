"""How the end card names and pictures each ending."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop.boards.dungeon.sprites import GOLD, glow, square, stamp
from desktop.session.controller import Controller

ENDINGS = {
    "won": ("Victory!", "hero"),
    "died": ("Sir Uthgard has fallen", "grave"),
    "out of time": ("Out of time", "hourglass"),
}


class Emblem(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.setFixedSize(72, 72)

    def paintEvent(self, event: QPaintEvent) -> None:
        ending = self._controller.position.to_dict()["ending"]
        sprite = ENDINGS[ending or "out of time"][1]  # a game that was given up has no ending
        centre = QRectF(self.rect()).center()
        with QPainter(self) as painter:
            glow(painter, centre, self.width() / 2, GOLD, 0.9 if sprite == "hero" else 0.25)
            stamp(painter, sprite, square(centre, self.width() * 0.8))
