"""A game's review: the one under way in the background, or else the one that the game holds."""

from PySide6.QtCore import QObject, Signal

from desktop.session.controller import Controller
from desktop.session.tasks import Job, Task
from mcts.records import Node
from mcts.review import Review, ReviewedMove, Settings, keep, kept
from mcts.review.keeping import kept_line
from mcts.review.reviewer import Reviewer


class Reviewing(QObject):
    changed = Signal()
    failed = Signal(str)

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self.line: list[Node] = []
        self.found: Review | None = None
        self.problem = ""
        """Why the game's own review cannot be shown."""
        self._task = Task(self)
        self._task.progressed.connect(self._show)
        self._task.finished.connect(self._keep)
        self._task.failed.connect(self._fail)
        controller.tree_changed.connect(self._follow_tree)

    @property
    def running(self) -> bool:
        return self._task.running

    @property
    def mistakes(self) -> list[ReviewedMove]:
        return self.found.mistakes if self.found else []

    @property
    def index(self) -> int | None:
        """Of the position on the board, if it is on the line."""
        node = self._controller.node
        return self.line.index(node) if node in self.line else None

    def start(self, settings: Settings) -> None:
        """Review the line through the position on the board."""
        self.line, self.found = [*self._controller.node.path(), *self._controller.document.ahead()], None
        positions = [node.position for node in self.line]

        def work(job: Job) -> Review:
            parameters = settings.parameters(positions[0].spec)
            return Reviewer(positions, parameters, lambda: job.cancelled).run(job.report)

        self._task.start(work)
        self.changed.emit()

    def stop(self) -> None:
        """What has been found so far is kept."""
        if self.running:
            self._task.cancel()
            if self.found and self.found.moves:
                self._keep(self.found)
            else:
                self._read()

    def next_mistake(self, step: int) -> int | None:
        """The index of the position of the one after (1) or before (-1) the board's, going round at the end."""
        here = sum(a is b for a, b in zip(self.line, self._controller.node.path(), strict=False)) - 1
        indexes = [move.number - 1 for move in self.mistakes][::step]
        return next((index for index in indexes if (index - here) * step > 0), next(iter(indexes), None))

    def _show(self, found: Review) -> None:
        self.found = found
        self.changed.emit()

    def _keep(self, found: Review) -> None:
        keep(found, self._controller.document.record(), self.line)
        self._show(found)
        self._controller.tree_changed.emit()

    def _fail(self, cause: str) -> None:
        self._read()
        self.failed.emit(f"The review failed: {cause}")

    def _follow_tree(self) -> None:
        root, line = self._controller.root, self.line
        if self.running:
            if line[0] is not root or any(node not in node.parent.variations for node in line if node.parent):
                self._task.cancel()
                self._read()
        elif self.problem or line != kept_line(root):
            self._read()

    def _read(self) -> None:
        root = self._controller.root
        try:
            self.found, self.line, self.problem = kept(root), kept_line(root), ""
        except ValueError as error:
            self.found, self.line, self.problem = None, [], f"The game is whole, but {error}."
        self.changed.emit()
