"""A layer on the board with a line under it, which a task works out afresh for each position."""

from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QPainter

from desktop.session.tasks import Job, Task
from desktop.shell.tab import GameTab
from desktop.ui.board import Layer
from desktop.ui.cells import Cells
from desktop.ui.theme import Theme
from desktop.ui.widgets import label
from mcts import Position


class Overlay(QObject, Layer):
    withheld = Signal(str)
    """It was switched on but cannot show yet, and why."""

    WHEN: str
    """`applies_to`, in words."""

    def __init__(self, tab: GameTab, switch: QAction) -> None:
        super().__init__(tab)
        self._tab, self._switch, self._task = tab, switch, Task(self)
        self._position: Position | None = None
        self.found: Any = None
        self.caption = label(role="muted", wrap=True)
        self.caption.hide()
        tab.add_row(self.caption)
        tab.board.add_layer(self)
        for signal in (self._task.progressed, self._task.finished):
            signal.connect(self._take)
        self._task.failed.connect(self.caption.setText)
        for signal in (switch.toggled, tab.controller.position_changed, tab.controller.state_changed):
            signal.connect(self._follow)
        switch.triggered.connect(self._excuse)
        self._follow()

    def applies_to(self, position: Position) -> bool:
        raise NotImplementedError

    def work_out(self, position: Position, job: Job) -> Any:
        """Runs off the window's thread."""
        raise NotImplementedError

    def words(self, position: Position) -> str:
        raise NotImplementedError

    def draw(self, painter: QPainter, cells: Cells, theme: Theme) -> None:
        raise NotImplementedError

    def paint_over(self, painter: QPainter, cells: Cells, position: Position, theme: Theme) -> None:
        if self.found and position == self._position:
            self.draw(painter, cells, theme)

    def _obstacle(self) -> str:
        now = self._tab.controller.situation
        if not self.applies_to(now.position):
            return self.WHEN
        return (
            "The network's advice is hidden for as long as the engine's thinking is."
            if now.hides_thinking
            else ""
        )

    def _excuse(self) -> None:
        if self._switch.isChecked() and (obstacle := self._obstacle()):
            self.withheld.emit(obstacle)

    def _follow(self) -> None:
        now = self._tab.controller.situation
        wanted = self._switch.isChecked() and now.active and not self._obstacle()
        if (position := now.position if wanted else None) != self._position:
            self._position = position
            self._task.cancel()
            self.caption.setVisible(wanted)
            self._take(None)
            if position:
                self._task.start(lambda job: self.work_out(position, job))

    def _take(self, found: Any) -> None:
        self.found = found
        if self._position and (found or not self.caption.text()):
            self.caption.setText(self.words(self._position) if found else "Asking the network…")
        self._tab.board.update()
