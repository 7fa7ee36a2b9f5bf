"""Widgets that redraw themselves when their subject changes, but only while they are on show."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from desktop.controller import Controller
from desktop.theme import appearance


class Display(QWidget):
    interval = 0.0
    """The fewest seconds between redraws. Figures that change at every frame cannot be read."""

    def __init__(self) -> None:
        super().__init__()
        self._drawn = 0.0
        self._catch_up = QTimer(self, singleShot=True)
        self._catch_up.timeout.connect(self.refresh)
        appearance.changed.connect(self.refresh)

    def redraw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._catch_up.stop()
        if self.isVisible():
            self._drawn = time.monotonic()
            self.redraw()

    def refresh_soon(self) -> None:
        """Refresh now, or as soon as `interval` allows."""
        early = self._drawn + self.interval - time.monotonic()
        if early <= 0:
            self.refresh()
        elif not self._catch_up.isActive():
            self._catch_up.start(round(early * 1000))

    def follow(self, controller: Controller) -> None:
        self.controller = controller
        controller.analysis_changed.connect(self._follow_analysis)
        controller.hovered_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._catch_up.start(0)

    def _follow_analysis(self) -> None:
        if self.controller.analysis is None:  # what is on show has just become stale
            self.refresh()
        else:
            self.refresh_soon()


class Panel(Display):
    """A display of a controller's analysis."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.follow(controller)
