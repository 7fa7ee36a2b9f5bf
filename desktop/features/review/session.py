"""One tab's review: the line of play under review, and what the background search has found of it."""

from itertools import pairwise

from PySide6.QtCore import QObject, Signal

from desktop.session.controller import Controller
from desktop.session.tasks import Job, Task
from mcts.engine import Parameters
from mcts.records import Node
from mcts.review.assessments import Assessment, assess_game


class Review(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self.line: list[Node] = []
        self.assessments: tuple[Assessment, ...] = ()
        """Of the first nodes of `line`, as far as the review has come."""
        self._task = Task(self)
        self._task.progressed.connect(self._take)
        self._task.finished.connect(self.changed)
        self._task.failed.connect(self._fail)
        controller.tree_changed.connect(self._drop_what_is_gone)

    @property
    def running(self) -> bool:
        return self._task.running

    @property
    def mistakes(self) -> list[int]:
        """The indexes in `line` of the positions in which one was made."""
        return [index for index, assessment in enumerate(self.assessments) if assessment.mistake]

    @property
    def index(self) -> int | None:
        """Of the position on the board, if it is on the line."""
        node = self._controller.node
        return self.line.index(node) if node in self.line else None

    def start(self, parameters: Parameters) -> None:
        """Review the line through the position on the board."""
        self.line, self.assessments = [*self._controller.node.path(), *self._controller.document.ahead()], ()
        positions = [node.position for node in self.line]

        def work(job: Job) -> None:
            found: tuple[Assessment, ...] = ()
            for assessment in assess_game(positions, parameters, lambda: job.cancelled):
                found += (assessment,)
                job.report(found)

        self._task.start(work)
        self.changed.emit()

    def stop(self) -> None:
        """What has been found so far is kept."""
        self._task.cancel()
        self.changed.emit()

    def next_mistake(self, step: int) -> int | None:
        """The one after (1) or before (-1) the board's position, going round at the end."""
        here = sum(a is b for a, b in zip(self.line, self._controller.node.path(), strict=False)) - 1
        mistakes = self.mistakes[::step]
        return next((index for index in mistakes if (index - here) * step > 0), next(iter(mistakes), None))

    def _take(self, assessments: tuple[Assessment, ...]) -> None:
        self.assessments = assessments
        self.changed.emit()

    def _fail(self, cause: str) -> None:
        self.changed.emit()
        self.failed.emit(f"The review failed: {cause}")

    def _drop_what_is_gone(self) -> None:
        whole = all(node in parent.variations for parent, node in pairwise(self.line))
        if self.line and not (whole and self.line[0] is self._controller.root):
            self.line, self.assessments = [], ()
            self.stop()
