"""Each person's time for a whole game. The engine keeps to its own budget instead."""

import time
from collections import defaultdict

from PySide6.QtCore import QObject, QTimer, Signal

from desktop.session.controller import Controller

MINUTES = (0, 1, 3, 5, 10, 20)  # 0 is no clock


class Clock(QObject):
    """It starts with the first move that is played, and stops for a pause, an analysis or a look back."""

    ticked = Signal()

    def __init__(self, controller: Controller, minutes: int = 0) -> None:
        super().__init__(controller)
        self._controller = controller
        self.minutes = minutes
        self.now = time.monotonic
        self.running_for: int | None = None
        self._spent: defaultdict[int, float] = defaultdict(float)
        self._since = 0.0
        self._root, self._under_way = controller.root, False
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._tick)
        controller.moved.connect(self._start)
        controller.jumped.connect(self._stop)
        controller.state_changed.connect(self._follow)

    def set_minutes(self, minutes: int) -> None:
        """Everyone gets this long from here."""
        self.minutes, self.running_for = minutes, None
        self._spent.clear()
        self._controller.state_changed.emit()

    def left(self, player: int) -> float:
        running = self.now() - self._since if player == self.running_for else 0
        return max(0.0, 60 * self.minutes - self._spent[player] - running)

    def _start(self) -> None:
        self._under_way = True

    def _stop(self) -> None:
        self._under_way = False
        if self._controller.root is not self._root:
            self._root, self.running_for = self._controller.root, None
            self._spent.clear()

    def _follow(self) -> None:
        now = self._controller.situation
        playing = self._under_way and now.active and not (now.halted or now.analysing)
        player = now.awaited if playing else None
        if player is not None and self._spent[player] >= 60 * self.minutes:
            player = None  # no clock, or a loss on time that was taken back
        if player != self.running_for:
            if self.running_for is not None:
                self._spent[self.running_for] += self.now() - self._since
            self.running_for, self._since = player, self.now()
            self._timer.stop() if player is None else self._timer.start()
        self.ticked.emit()

    def _tick(self) -> None:
        if self.running_for is not None and not self.left(self.running_for):
            self._controller.concede(self.running_for, "ran out of time")
        self.ticked.emit()
