"""The tab that every game uses, with the board on the left and the search panels on the right."""

import contextlib
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSplitter, QStackedWidget, QWidget

from desktop.boards import view_of
from desktop.session.clock import MINUTES, GameClock
from desktop.session.controller import Controller
from desktop.session.preferences import value_or_default
from desktop.session.seats import Lineup
from desktop.session.situation import Mode
from desktop.session.status import game_details, game_winners, status, urgent_status, warm_up_note
from desktop.session.stepping import Stepping
from desktop.session.worker import UNLIMITED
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
MIN_SIDE_WIDTH = 480
NARROW_SIDE_WIDTH, NARROW_SIDE_SHARE = 440, 0.25  # while the board is enlarged
LONGEST_SUBTITLE = 600  # characters


class TurnDot(QWidget):
    """A dot in the colour of the player to move, or of the winner."""

    def __init__(self, tab: "GameTab") -> None:
        super().__init__()
        self._tab = tab

    def sizeHint(self) -> QSize:
        return QSize(pixels("title") + 3, pixels("title") + 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        controller, theme = self._tab.controller, appearance.theme
        situation = controller.situation
        turn = situation.awaited if situation.can_roll else situation.position.to_move
        players = game_winners(controller) if turn is None or situation.is_over else [turn]
        is_one_player = len(players) == 1 and players[0] >= 0
        colour = self._tab.board.player_colour(players[0], theme) if is_one_player else theme.faint
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.faint, 1))
            painter.setBrush(pen(colour, 1).brush())
            painter.drawEllipse(self.rect().toRectF().center(), pixels("title") / 2, pixels("title") / 2)


class GameTab(QWidget):
    """One game's controller, with its view, its side column, its clock and its start and end cards."""

    def __init__(
        self, spec: GameSpec, commands: Commands, thinking: Action, state: Mapping[str, Any]
    ) -> None:
        """`state` is the result of an earlier `state()`. Defaults replace any invalid values in it."""
        super().__init__()
        self.spec = spec
        self.name = spec.name
        self.commands = commands
        # Qt restyles all that a container holds whenever it gets a new parent, so these are nested while empty.
        self._left = column(spacing=3)
        self._sides = QStackedWidget()
        self._sides.setMinimumWidth(MIN_SIDE_WIDTH)
        self.splitter = QSplitter(handleWidth=GAP, childrenCollapsible=False)
        for index, part in enumerate((card(self._left, (12, 8, 12, 10)), self._sides)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(index, 1)
        self.setLayout(column(self.splitter))

        make_view = view_of(spec)
        position = Position.start(spec, make_view.default_options)
        lineup = make_view.default_lineup(spec)
        with contextlib.suppress(ValueError):
            position = Position.start(
                spec, {**make_view.default_options, **value_or_default(state.get("options"), {})}
            )
        with contextlib.suppress(ValueError):
            lineup = Lineup.from_dict(spec, state.get("lineup"), trusted=True)
        self.controller = Controller(position, lineup, self)
        self.controller.seating.set_pace(
            max(UNLIMITED, value_or_default(state.get("pace"), make_view.default_pace))
        )
        self.stepping = Stepping(self.controller, self)
        self.view = make_view(self.controller)
        self.board = self.view.board
        self.controller.set_roller(self.view.roller)
        self.side = SideColumn(self.controller, self.view.exact_values, self._sides)
        self._sides.addWidget(self.side)
        minutes = value_or_default(state.get("clock"), 0)
        self.clock = GameClock(self.controller, minutes if minutes in MINUTES else 0)
        self.cards = Cards(self.view, self.clock, thinking)

        self.status = Line(role="title")
        self.subtitle = Line(role="reading")
        """The goal of the game or, while it is not being played, its players and its result."""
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
        self.command_row = CommandRow(commands)
        self._rows = column()
        self._last_rows = column(self.command_row)
        self._left.addLayout(self.header)
        self._left.addWidget(self.subtitle)
        self._left.addWidget(self.progress)
        self._left.addWidget(self.board_area, 1)
        self.board_area.addWidget(self.view)
        self._default_controls = self._controls = boxed(column(self._rows, self._last_rows, spacing=5))
        self._left.addWidget(self._controls)
        self.view.controls_wanted.connect(self.show_controls)

        self._columns: list[Any]
        """The two columns' widths, from before the side column was hidden or narrowed."""
        self._board_is_enlarged = False
        self._restore_layout(value_or_default(state.get("layout"), {}))
        self.view.restore(value_or_default(state.get("view"), {}))
        self.controller.state_changed.connect(self._show_state)
        self._subtitle_mode = self.controller.situation.mode
        for signal in (self.controller.tree_changed, self.controller.lineup_changed):
            signal.connect(self._show_subtitle)
        self._show_subtitle()
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        """Without a stored layout, give most of a large window's width to the board."""
        if not self._columns:
            width = self.window().width()
            side = max(SIDE_WIDTH, round(width * SIDE_SHARE))
            self._columns = [width - side, side]
            self._apply_columns()

    def set_board_enlarged(self, enlarged: bool) -> None:
        """Make the side column narrow, so that the board is as large as possible, or restore its width."""
        if enlarged != self._board_is_enlarged:
            self._remember_columns()
            self._board_is_enlarged = enlarged
            self._sides.setMinimumWidth(NARROW_SIDE_WIDTH if enlarged else MIN_SIDE_WIDTH)
            self._apply_columns()

    def _remember_columns(self) -> None:
        if self.isVisible() and not (self._sides.isHidden() or self._board_is_enlarged):
            self._columns = self.splitter.sizes()

    def _apply_columns(self) -> None:
        columns = self._columns
        if self._board_is_enlarged:
            width = self.window().width()
            side = max(round(NARROW_SIDE_WIDTH * appearance.scale), round(width * NARROW_SIDE_SHARE))
            columns = [width - side, side]
        self.splitter.setSizes([size * 10 for size in columns])  # too large to fit, so Qt keeps the ratios

    def add_row(self, widget: QWidget, *, last: bool = False) -> None:
        """Add a row of controls under the board. The caller should hide it while it is not needed.

        With `last`, it is at the very bottom, where it can take the place of `command_row`.
        """
        (self._last_rows if last else self._rows).addWidget(widget)
        self._default_controls.updateGeometry()  # otherwise the row has no height in the first frame

    def show_controls(self, widget: QWidget | None) -> None:
        """Put a widget in place of all the rows under the board, or with None bring them back."""
        if widget is not None and self._left.indexOf(widget) < 0:
            self._left.addWidget(widget)
        if self._controls.isAncestorOf(self.window().focusWidget() or self):
            self.board.setFocus()  # otherwise Qt gives it to the tab bar, where the arrow keys change the game
        self._controls.hide()
        self._controls = widget or self._default_controls
        self._controls.show()

    def show_side(self, widget: QWidget | None) -> None:
        """Put a widget in place of the whole column beside the board, or with None bring the column back."""
        if widget is not None and self._sides.indexOf(widget) < 0:
            self._sides.addWidget(widget)
        self._sides.setCurrentWidget(widget or self.side)
        self._show_or_hide_side()

    def state(self) -> dict[str, Any]:
        """Return the tab's options, players and layout as plain data for the preferences."""
        self._remember_columns()
        state = {
            "options": self.controller.position.rule_options,
            "lineup": self.controller.situation.lineup.to_dict(),
            "pace": self.controller.live.worker.pace,
            "view": self.view.state(),
            "layout": {
                "columns": self._columns,
                "charts": self.side.heights,
                "page": self.side.pages.currentIndex(),
                "details": self.side.is_open,
            },
        }
        if self.clock.minutes:
            state["clock"] = self.clock.minutes
        return state

    def _restore_layout(self, layout: Mapping[str, Any]) -> None:
        self._columns = _stored_sizes(layout.get("columns"), 2)
        self._apply_columns()
        self.side.set_heights(_stored_sizes(layout.get("charts"), 3) or self.side.heights)
        self.side.pages.setCurrentIndex(min(max(0, value_or_default(layout.get("page"), 0)), 99))
        self.side.set_open(value_or_default(layout.get("details"), "page" in layout))

    def _show_or_hide_side(self) -> None:
        """Hide the side column while the engine's thinking is hidden, so that the board fills the window."""
        hidden = self.controller.situation.hides_thinking and self._sides.currentWidget() is self.side
        if hidden:
            self._remember_columns()
        self._sides.setHidden(hidden)

    def _show_subtitle(self) -> None:
        situation = self.controller.situation
        self._subtitle_mode = situation.mode
        is_played = situation.mode is Mode.PLAY or not self.controller.root.variations
        text = ("" if is_played else game_details(self.controller)[:LONGEST_SUBTITLE]) or self.view.goal()
        self.subtitle.setText(text)
        self.subtitle.setToolTip(plain_tip(text))
        self.subtitle.setHidden(not text)

    def _show_state(self) -> None:
        self._show_or_hide_side()
        if self.controller.situation.mode is not self._subtitle_mode:
            self._show_subtitle()
        controller, report = self.controller, self.controller.live.report
        normal_text = self.cards.status() or self.view.status() or status(controller)
        text = urgent_status(controller) or normal_text + warm_up_note(controller)
        if text != self.status.text():
            self.status.setText(text)
            self.status.setToolTip(plain_tip(text))
            self._dot.update()
        searching = report is not None and report.stage == "searching"
        self.progress.setMaximum(0 if controller.live.compiling_for else 1000)
        self.progress.setValue(round(1000 * (report.progress or 0)) if report and searching else 0)


def _stored_sizes(stored: Any, count: int) -> list[int]:
    """Return the stored sizes of a splitter's parts, or an empty list if they are invalid."""
    sizes: list[Any] = value_or_default(stored, [])
    is_valid = len(sizes) == count and all(20 < value_or_default(size, 0) < 10**5 for size in sizes)
    return sizes if is_valid else []
