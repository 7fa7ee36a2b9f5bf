"""A panel that follows a controller's analysis, but only while it is on show."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from desktop.controller import Controller
from desktop.theme import appearance


class Panel(QWidget):
    interval = 0.0
    """The fewest seconds between redraws. Figures that change at every frame cannot be read."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._drawn = 0.0
        self._catch_up = QTimer(self, singleShot=True)
        self._catch_up.timeout.connect(self.refresh)
        controller.analysis_changed.connect(self._follow)
        controller.hovered_changed.connect(self.refresh)
        appearance.changed.connect(self.refresh)

    def redraw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._catch_up.stop()
        if self.isVisible():
            self._drawn = time.monotonic()
            self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._catch_up.start(0)

    def _follow(self) -> None:
        early = self._drawn + self.interval - time.monotonic()
        if early <= 0 or self.controller.analysis is None:
            self.refresh()
        elif not self._catch_up.isActive():
            self._catch_up.start(round(early * 1000))
