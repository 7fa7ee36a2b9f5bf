"""The default view for any game: a board that is drawn from the game's description, and buttons for other moves."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QPushButton, QScrollArea, QWidget, QWidgetAction

from desktop.boards.generic.board import GridBoard
from desktop.boards.generic.move_entry import MoveEntry
from desktop.boards.generic.move_list import MoveList
from desktop.session.controller import Controller
from desktop.ui.formatting import plural
from desktop.ui.handlers import reports_exceptions
from desktop.ui.panels.form import Form
from desktop.ui.theme import pixels
from desktop.ui.view import GameView
from desktop.ui.widgets import boxed, button, column, describe, label
from mcts.board_description import BoardError
from mcts.planning import without_seeds
from mcts.plugins import PluginError, raising_plugin_errors
from mcts.schema import Field, fields

MAX_VISIBLE_ROWS = 3  # of buttons; further rows are reached by scrolling
MAX_BUTTONS = 400  # a position with more legal moves shows them in a `MoveList`


class GenericView(GameView):
    """The view of a game that has no module in `desktop.boards`, such as a plug-in or an OpenSpiel game."""

    board_class = GridBoard
    board: GridBoard

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.buttons: dict[str, QPushButton] = {}
        self._button_layout = QGridLayout()
        self._button_layout.setContentsMargins(0, 0, 0, 0)
        self._scroll_area = describe(QScrollArea(widgetResizable=True), "Moves", "The legal moves")
        self._scroll_area.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll_area.setWidget(boxed(self._button_layout))
        self._scroll_area.setFixedHeight(0)
        self.body.addWidget(self._scroll_area)
        self.move_list = MoveList()
        self.move_list.chosen.connect(controller.play)
        self.move_list.hide()
        self.body.addWidget(self.move_list)
        if controller.position.facts.continuous:
            self.move_entry = MoveEntry(controller)
            self.body.addWidget(self.move_entry)
        self._listed_moves: list[str] = []
        controller.state_changed.connect(self._update_moves)
        self._update_moves()

    def controls(self) -> list[QWidget]:
        """Return the rewards so far if the game has rewards by step."""
        position = self.controller.position
        controls: list[QWidget] = []
        if position.facts.stepwise:
            self.return_label = describe(
                label("", "muted"), "Return", "The sum of the rewards so far, without a discount"
            )
            self.board.shown.connect(self._show_return)
            self._show_return()
            controls.append(self.return_label)
        return controls

    def option_controls(self) -> list[QWidget]:
        option_fields = fields(self.controller.position.spec.options)
        return [self._options_button(option_fields)] if option_fields else []

    def _show_return(self) -> None:
        position = self.board.position
        steps = len(without_seeds(position.facts, position.history)) - bool(position.pending)
        earned = " : ".join(f"{round(amount, 2):z,.10g}" for amount in position.rewards or position.earned)
        self.return_label.setText("" if position.hides else f"Return {earned} after {plural(steps, 'step')}")

    def _options_button(self, option_fields: Sequence[Field]) -> QPushButton:
        self.options = Form(option_fields, self.controller.position.options)
        self._error_label = label("", "error", wrap=True)
        start = button("Apply", "Use these options for the new game", self.start_with_options, primary=True)
        layout = column(self.options, self._error_label, start)
        layout.setContentsMargins(10, 8, 10, 8)
        self._menu = QMenu(self)
        page = QWidgetAction(self._menu)
        page.setDefaultWidget(boxed(layout))
        self._menu.addAction(page)
        menu_button = describe(QPushButton("Change…"), "Options", "Choose this game's options")
        menu_button.setMenu(self._menu)
        if self.controller.position.spec.seeded:  # each new game has another seed
            self._menu.aboutToShow.connect(lambda: self.options.set_values(self.controller.position.options))
        return menu_button

    def start_with_options(self) -> None:
        """Start a new game with the options in the form. If they are invalid, show the error in the form."""
        try:
            self.controller.navigation.new_game(**self.options.values())
        except ValueError as error:
            self._error_label.setText(str(error))
        else:
            self._error_label.clear()
            self._menu.close()

    @reports_exceptions
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_buttons(0)

    def _update_moves(self) -> None:
        """Show the moves that are not on the board as buttons or as a list, enabled if the user can play."""
        situation = self.controller.situation
        position = self.controller.position
        moves = [] if situation.keeps_secret else position.legal_moves()
        with suppress(PluginError, BoardError), raising_plugin_errors():  # painting the board reports these
            on_board = self.board.playable_moves(position)
            moves = [move for move in moves if move not in on_board]
        has_mover = situation.mover is not None
        # When no player is to move, the last buttons stay, unless they could reveal hidden information.
        if (has_mover or position.hides) and moves != self._listed_moves:
            self._listed_moves = moves if has_mover else []
            use_list = len(self._listed_moves) > MAX_BUTTONS
            self._make_buttons([] if use_list else self._listed_moves)
            self._scroll_area.setHidden(use_list)
            self.move_list.show_moves(self._listed_moves if use_list else [])
        self.move_list.setEnabled(situation.can_play)
        for move_button in self.buttons.values():
            move_button.setEnabled(situation.can_play)

    def _make_buttons(self, moves: list[str]) -> None:
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {
            move: button(move.replace("&", "&&"), f"Play {move}", partial(self.controller.play, move))
            for move in moves
        }
        # The area does not shrink during a game, because that would move the board.
        self._place_buttons(self._scroll_area.height())

    def _place_buttons(self, min_height: int) -> None:
        """Arrange the buttons in rows, and make the scroll area at least `min_height` pixels high."""
        buttons = self.buttons.values()
        gap = self._button_layout.spacing()
        height = round(pixels() * 2.5)
        available_width = self.width() - self._scroll_area.verticalScrollBar().sizeHint().width()
        widest = max((move_button.sizeHint().width() for move_button in buttons), default=1)
        per_row = max(1, (available_width + gap) // (widest + gap))
        for index, move_button in enumerate(buttons):
            move_button.setFixedHeight(height)
            self._button_layout.addWidget(move_button, *divmod(index, per_row))
            move_button.show()
        rows = min(math.ceil(len(buttons) / per_row), MAX_VISIBLE_ROWS)
        self._scroll_area.setFixedHeight(max(min_height, rows * (height + gap) - gap))


VIEW = GenericView
