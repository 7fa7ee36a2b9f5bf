"""Compiles the visible tab's searches in another process, and comments on moves that were played before that."""

from PySide6.QtCore import QObject

from desktop.session.status import WARM_UP_COMMENT
from desktop.session.tasks import Task
from desktop.session.worker import SearchReport
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from mcts import CHANCE, Position
from mcts.engine import Parameters, Search
from mcts.native import compiling


class WarmUp(QObject):
    """From now on, an uncompiled search runs interpreted and does not make the user wait."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        compiling.always_use_server = True
        self._task = Task(self)  # a failure is left for the real search to report
        window.tab_changed.connect(self._prepare)
        window.for_each_tab(_comment_on_warm_up_moves)

    def _prepare(self, tab: GameTab) -> None:
        lineup, position = tab.controller.situation.lineup, tab.controller.root.position
        engines = [lineup.settings_of(player) for player in tab.controller.situation.seated]
        searches = [
            settings.changed(memory_mb=1).parameters(position.spec)
            for settings in (lineup.settings, *engines)
        ]
        self._task.start(lambda job: _request_compilation(position, searches))


def _request_compilation(position: Position, searches: list[Parameters]) -> None:
    while position.to_move == CHANCE:
        position = position.play(position.legal_moves()[0])
    for parameters in dict.fromkeys(searches):  # the last is compiled first
        search = Search(position, parameters)
        search.compilation.warm_up(urgent=True)
        if not search.compilation.warming_up:
            search.prepare()  # from the cache, which also takes a moment


def _comment_on_warm_up_moves(tab: GameTab) -> None:
    """Add a comment to each engine move whose search was stopped early because it was not yet compiled."""
    controller = tab.controller
    latest: SearchReport | None = None

    def remember(report: SearchReport) -> None:
        nonlocal latest
        latest = report

    def comment(before: Position) -> None:
        nonlocal latest
        report = latest
        latest = None
        if report and report.analysis and report.overdue and report.request.position is before:
            by_engine = controller.node.move == report.analysis.best and not controller.situation.analysing
            if by_engine and not controller.situation.person_decides(before) and not controller.node.comment:
                controller.node.comment = (
                    f"{WARM_UP_COMMENT}, after {report.analysis.iterations:,} iterations."
                )
                controller.tree_changed.emit()

    controller.live.reported.connect(remember)
    controller.moved.connect(comment)
