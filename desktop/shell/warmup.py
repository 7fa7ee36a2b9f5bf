"""Compiles a game's search while the user is still looking at its board."""

from PySide6.QtCore import QObject, QTimer

from desktop.session.tasks import Task
from desktop.shell.window import MainWindow
from mcts.engine import Search, resolve

DWELL = 1500  # milliseconds. Compilations queue, so a tab that is only passed through must not start one.


class WarmUp(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._warm: set[str] = set()
        self._task = Task(self)  # a failure is left for the real search to report
        self._timer = QTimer(self, interval=DWELL)
        self._timer.timeout.connect(self._compile)
        self._timer.start()
        window.tab_changed.connect(lambda _: self._timer.start())
        window.closing.connect(self._timer.stop)

    def _compile(self) -> None:
        controller = self._window.tab.controller
        position = controller.position
        if position.name in self._warm or controller.live.request is not None:
            self._timer.stop()
        elif controller.mover is not None and not self._task.running:
            self._warm.add(position.name)
            parameters = resolve(position.spec, memory_mb=1)
            self._task.start(lambda job: Search(position, parameters).compile())
