"""The Review page: its controls, its graph, and its marks on the board."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from desktop.features.review.graph import ReviewGraph
from desktop.features.review.session import Review
from desktop.features.review.wording import remark
from desktop.shell.tab import GameTab
from desktop.ui.board import Layer
from desktop.ui.cells import Cells
from desktop.ui.painting import paint_cross, pen, ring
from desktop.ui.theme import Theme
from desktop.ui.widgets import STRETCH, Action, Choice, Line, column, describe, plain_tip, row, tool_button
from mcts import Position
from mcts.engine import resolve

EFFORTS = {"Quick": 0.2, "Careful": 1.0, "Deep": 5.0}  # seconds a position
HEIGHTS = [1850, 1250, 2200]  # the shares of the graph, the moves and the pages
MEMORY_MB = 256  # it runs beside the tab's own search


class MistakeMarks(Layer):
    """An orange cross on the move that was played, and a blue ring round the better one."""

    def __init__(self) -> None:
        self.position: Position | None = None
        self.played = self.better = ""

    def paint(self, painter: QPainter, cells: Cells, position: Position, theme: Theme) -> None:
        if position is self.position:
            if self.played in cells:
                paint_cross(
                    painter, cells.mark_box(self.played, 0.45), pen(theme.orange, max(2, cells.radius / 7))
                )
            ring(painter, cells, self.better, theme.blue)


class ReviewPanel(QWidget):
    def __init__(self, tab: GameTab) -> None:
        super().__init__()
        self._controller, self._board = tab.controller, tab.board
        self._side = tab.side
        self._pinned: list[QWidget] = []
        self._heights: list[int] = []
        self.review = Review(tab.controller, self)
        self.graph = ReviewGraph(tab.controller, self.review)
        self.graph.heading.hide()
        self.graph.caption.hide()
        self.marks = MistakeMarks()
        tab.board.add_layer(self.marks)

        self.run = Action(self, "Review", "", self._start_or_stop, icon="chart-line")
        self.effort = Choice(
            "Effort",
            "How long the strongest search looks at each position",
            [(name, {"seconds": seconds}, f"{seconds:g} s a position") for name, seconds in EFFORTS.items()],
        )
        self.side = Choice("Side", "Whose side the graph is drawn from", chosen=self._take_side)
        self.previous = Action(
            self,
            "Previous mistake",
            "Go to the previous mistake",
            lambda: self.go_to_mistake(-1),
            icon="chevron-left",
        )
        self.next = Action(
            self,
            "Next mistake",
            "Go to the next mistake",
            lambda: self.go_to_mistake(1),
            icon="chevron-right",
        )
        self.progress = describe(QProgressBar(textVisible=False), "Progress", "How far the review has come")
        self.progress.setFixedHeight(6)
        self.progress.setMinimumWidth(24)
        self.remark = Line()
        self.next.setIconText("Mistake")
        onwards = tool_button(self.next)
        onwards.setAccessibleName(self.next.text())
        top = row(tool_button(self.run), self.effort, self.side)
        top.addWidget(self.progress, 100)
        top.addLayout(row(STRETCH, tool_button(self.previous, text=False), onwards), 1)
        layout = column(top, spacing=3)
        layout.addWidget(self.graph, 1)
        layout.addWidget(self.remark)
        self.setLayout(layout)
        self.graph.view.setFocusPolicy(
            Qt.FocusPolicy.ClickFocus
        )  # first, or it would be the board's policy too
        self.graph.view.setFocusProxy(tab.board)  # so that after a click the arrow keys walk on from there

        self._players: tuple[str, ...] = ()
        tab.controller.tree_changed.connect(self._show_controls)
        tab.controller.position_changed.connect(self._show_position)
        self.review.changed.connect(self._show_controls)
        self.review.changed.connect(self._show_position)
        self.review.changed.connect(self._give_room_back)
        self._show_controls()

    def start(self) -> None:
        if self._controller.root.variations:
            spec = self._controller.position.spec
            self.review.start(resolve(spec, "strongest", memory_mb=MEMORY_MB, **self.effort.value))
            self._take_room()

    def go_to_mistake(self, step: int) -> None:
        index = self.review.next_mistake(step)
        if index is not None:
            self._controller.go_to(self.review.line[index])

    def showEvent(self, event: QShowEvent) -> None:
        self._show_position()

    def hideEvent(self, event: QHideEvent) -> None:
        self.marks.position = None
        self._board.update()

    def _take_room(self) -> None:
        """The graph and the game's moves take the charts' places, and leave the pages below them free."""
        side = self._side
        if pinned := [
            page for page in (side.page_titled("Game"), self) if page is not None and side.pin(page)
        ]:
            self._pinned, self._heights = pinned, side.splitter.sizes()
            side.splitter.setSizes(HEIGHTS)

    def _give_room_back(self) -> None:
        if self._pinned and not self.review.line:
            for page in self._pinned:
                self._side.unpin(page)
            self._pinned = []
            self._side.splitter.setSizes(self._heights)

    def _start_or_stop(self) -> None:
        if self.review.running:
            self.review.stop()
        else:
            self.start()

    def _take_side(self, player: int) -> None:
        self.graph.side = player
        self.graph.refresh()
        self._show_position()

    def _show_controls(self) -> None:
        review, controller = self.review, self._controller
        players = controller.root.position.facts.players
        if players != self._players:
            self._players, self.graph.side = players, 0
            self.side.set_items((players[player], player) for player in controller.seated)
        self.side.setHidden(self.side.count() < 2)
        self.run.setText("Stop" if review.running else "Review")
        self.run.set_icon("stop" if review.running else "chart-line")
        self.run.set_tip(
            "Stop, and keep what is found" if review.running else "Analyse every move of this game"
        )
        self.run.setEnabled(bool(controller.root.variations))
        self.effort.setEnabled(not review.running)
        self.progress.setHidden(not review.running)
        self.progress.setRange(0, max(1, len(review.line)))
        self.progress.setValue(len(review.assessments))
        for action in (self.previous, self.next):
            action.setEnabled(bool(review.mistakes))

    def _show_position(self) -> None:
        """While this page is on show, the board shows what the review's search saw."""
        review, controller, index = self.review, self._controller, self.review.index
        text = remark(review, self.graph.side)
        self.remark.setText(text)
        self.remark.setToolTip(plain_tip(text))
        self.marks.position = None
        found = review.assessments[index] if index is not None and index < len(review.assessments) else None
        if self.isVisible() and index is not None and found is not None and found.analysis is not None:
            if found.mistake:
                self.marks.position = controller.position
                self.marks.played, self.marks.better = review.line[index + 1].move or "", found.analysis.best
            # The last position is left alone: the game may be going on there.
            if (
                controller.current_analysis is None
                and not controller.analysing
                and index + 1 < len(review.line)
            ):
                controller.show_analysis(found.analysis)
        self._board.update()
