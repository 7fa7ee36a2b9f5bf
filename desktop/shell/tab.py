"""The one tab class that serves every game: the board's card on the left, the search on the right."""

import contextlib
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSplitter, QStackedWidget, QWidget

from desktop.boards import view_of
from desktop.session.clock import MINUTES, Clock
from desktop.session.controller import Controller
from desktop.session.preferences import like
from desktop.session.seats import Lineup
from desktop.session.status import aside, status, urgent_status, victors
from desktop.session.stepping import Stepping
from desktop.session.worker import AUTOMATIC, UNLIMITED
from desktop.shell.cards import Cards
from desktop.shell.clock_face import ClockFace
from desktop.shell.commands import CommandRow, Commands
from desktop.shell.side import GAP, SideColumn
from desktop.ui.painting import pen
from desktop.ui.theme import appearance, pixels
from desktop.ui.widgets import (
    Action,
    Line,
    boxed,
    card,
    column,
    describe,
    plain_tip,
    row,
)
from mcts import Position
from mcts.game import GameSpec

SIDE_WIDTH, SIDE_SHARE = 520, 0.33


class TurnDot(QWidget):
    """The colour of the player to move, or of the winner."""

    def __init__(self, tab: "GameTab") -> None:
        super().__init__()
        self._tab = tab

    def sizeHint(self) -> QSize:
        return QSize(pixels("title") + 3, pixels("title") + 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        controller, theme = self._tab.controller, appearance.theme
        now = controller.situation
        turn = now.awaited if now.can_roll else now.position.to_move
        players = victors(controller) if turn is None or now.is_over else [turn]
        known = len(players) == 1 and players[0] >= 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.faint, 1))
            painter.setBrush(
                pen(self._tab.board.player_colour(players[0], theme) if known else theme.faint, 1).brush()
            )
            painter.drawEllipse(self.rect().toRectF().center(), pixels("title") / 2, pixels("title") / 2)


class GameTab(QWidget):
    def __init__(
        self, spec: GameSpec, commands: Commands, thinking: Action, state: Mapping[str, Any]
    ) -> None:
        """`state` is from an earlier `state()`. Whatever is wrong in it falls back to the default."""
        super().__init__()
        self.spec, self.name = spec, spec.name
        make_view = view_of(spec)
        position, lineup = Position.start(spec, make_view.default_options), make_view.default_lineup(spec)
        with contextlib.suppress(ValueError):
            position = Position.start(spec, {**make_view.default_options, **like(state.get("options"), {})})
        with contextlib.suppress(ValueError):
            lineup = Lineup.from_dict(spec, state.get("lineup"), trusted=True)
        self.controller = Controller(position, lineup, self)
        self.controller.set_pace(max(UNLIMITED, like(state.get("pace"), AUTOMATIC)))
        self.stepping = Stepping(self.controller, self)
        self.view = make_view(self.controller)
        self.board = self.view.board
        self.controller.set_roller(self.view.roller)
        self.side = SideColumn(self.controller, self.view.exact_values)
        minutes = like(state.get("clock"), 0)
        self.clock = Clock(self.controller, minutes if minutes in MINUTES else 0)
        self.cards = Cards(self.view, self.clock, thinking)

        self.status = Line(role="title")
        self._dot = TurnDot(self)
        self.progress = describe(
            QProgressBar(textVisible=False), "Progress", "How much of the search's budget is spent"
        )
        self.progress.setObjectName("budget")
        self.progress.setFixedHeight(3)
        self.header: QHBoxLayout = row(self._dot)
        self.header.addWidget(self.status, 1)
        self.clock_face = ClockFace(self.controller, self.clock)
        for control in self.view.controls():
            self.header.addWidget(control)
        self.header.insertWidget(2, self.clock_face)
        self.board_area = QSplitter(handleWidth=GAP, childrenCollapsible=False)
        self.board_area.addWidget(self.view)
        self.command_row = CommandRow(commands)
        self._rows = column()
        left = column(self.header, self.progress, spacing=5)
        left.addWidget(self.board_area, 1)
        self._usual_controls = self._controls = boxed(column(self._rows, self.command_row, spacing=5))
        left.addWidget(self._controls)
        self._left = left
        self.view.controls_wanted.connect(self.show_controls)

        self._sides = QStackedWidget()
        self._sides.addWidget(self.side)
        self._sides.setMinimumWidth(480)
        self.splitter = QSplitter(handleWidth=GAP, childrenCollapsible=False)
        for index, part in enumerate((card(left, (12, 8, 12, 10)), self._sides)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(index, 1)
        self.setLayout(column(self.splitter))
        self._columns: list[Any]  # as they were before the side was hidden
        self._restore_layout(like(state.get("layout"), {}))
        self.view.restore(like(state.get("view"), {}))
        self.controller.state_changed.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        """Until there is a layout to restore, a larger window is mostly for a larger board."""
        if not self._columns:
            width = self.window().width()
            side = max(SIDE_WIDTH, round(width * SIDE_SHARE))
            self._columns = [width - side, side]
            self.splitter.setSizes([size * 10 for size in self._columns])

    def add_row(self, widget: QWidget) -> None:
        """A row of controls under the board. Hide it while it is not needed."""
        self._rows.addWidget(widget)
        self._usual_controls.updateGeometry()  # or the first frame gives it no room

    def show_controls(self, widget: QWidget | None) -> None:
        """Put a widget in place of all the rows under the board, or with None bring them back."""
        if widget is not None and self._left.indexOf(widget) < 0:
            self._left.addWidget(widget)
        self._controls.hide()
        self._controls = widget or self._usual_controls
        self._controls.show()

    def show_side(self, widget: QWidget | None) -> None:
        """Put a widget in place of the whole column beside the board, or with None bring the column back."""
        if widget is not None and self._sides.indexOf(widget) < 0:
            self._sides.addWidget(widget)
        self._sides.setCurrentWidget(widget or self.side)
        self._show_or_hide_side()

    def state(self) -> dict[str, Any]:
        return {
            "options": self.controller.position.rule_options,
            "lineup": self.controller.lineup.to_dict(),
            "pace": self.controller.live.worker.pace,
            "view": self.view.state(),
            **({"clock": self.clock.minutes} if self.clock.minutes else {}),
            "layout": {
                "columns": self._columns if self._sides.isHidden() else self.splitter.sizes(),
                "charts": self.side.splitter.sizes(),
                "page": self.side.pages.currentIndex(),
            },
        }

    def _restore_layout(self, layout: Mapping[str, Any]) -> None:
        self._columns = like(layout.get("columns"), [])
        for splitter, key in ((self.splitter, "columns"), (self.side.splitter, "charts")):
            sizes: list[Any] = like(layout.get(key), [])
            if len(sizes) == splitter.count() and all(20 < like(size, 0) < 10**5 for size in sizes):
                splitter.setSizes([size * 10 for size in sizes])  # too large to fit, so shared in proportion
        self.side.pages.setCurrentIndex(min(max(0, like(layout.get("page"), 0)), 99))

    def _show_or_hide_side(self) -> None:
        """With the engine's thinking hidden, the board has the whole window."""
        hidden = self.controller.situation.hides_thinking and self._sides.currentWidget() is self.side
        if hidden and not self._sides.isHidden() and self.isVisible():
            self._columns = self.splitter.sizes()
        self._sides.setHidden(hidden)

    def _show_state(self) -> None:
        self._show_or_hide_side()
        controller, report = self.controller, self.controller.live.report
        usual = self.cards.status() or self.view.status() or status(controller)
        text = urgent_status(controller) or usual + aside(controller)
        if text != self.status.text():
            self.status.setText(text)
            self.status.setToolTip(plain_tip(text))
            self._dot.update()
        searching = report is not None and report.stage == "searching"
        self.progress.setMaximum(0 if controller.live.compiling_for else 1000)
        self.progress.setValue(round(1000 * (report.progress or 0)) if report and searching else 0)
