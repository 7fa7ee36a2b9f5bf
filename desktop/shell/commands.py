"""The commands that every game has. Menus and buttons share them, and they act on the tab on show."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop.session.clock import Clock
from desktop.session.controller import Controller
from desktop.session.situation import is_decision
from desktop.shell.side import SideColumn
from desktop.ui.panels.players import PlayersDialog
from desktop.ui.theme import appearance
from desktop.ui.widgets import STRETCH, Action, row, show_words, tool_button
from mcts.engine import VARIANTS, formula

FOR_ME, SEARCH_ON = "&Move for me", "Sea&rch on"


class Commands(QObject):
    new_asked = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

        def command(
            text: str, tip: str, run: Callable[..., object], icon: str, keys: str = "", on: bool | None = None
        ) -> Action:
            return Action(self, text, tip, run, icon=icon, shortcut=keys, checked=on)

        self.new = command(
            "&New game",
            "Start a new game: choose a level, a side and a clock",
            self.new_asked.emit,
            "plus",
            "Ctrl+N",
        )
        self.new.setIconText("New")
        self.previous = command(
            "&Back to the previous game",
            "Bring back the game that this one replaced",
            lambda: self._game.bring_back(),
            "history",
        )
        self.undo = command("&Undo", "Take back your last move, or a new game", self._undo, "undo", "Ctrl+Z")
        self.redo = command("&Redo", "Play it again", lambda: self._game.redo(), "redo", "Ctrl+Shift+Z")
        self.hint = command(
            "&Hint",
            "Ask the engine for a move",
            lambda: self._game.request_hint(),
            "lightbulb-outline",
            "Ctrl+I",
        )
        self.move_now = command(
            "&Move now",
            "Play the best move found so far; on your turn, let the engine make this one move",
            lambda: self._game.move_now(),
            "flash-outline",
            "Ctrl+Return",
        )
        self.pause = command(
            "&Pause", "Stop play and the search", self._pause_or_resume, "pause", "Ctrl+Space"
        )
        self.resign = command(
            "Resi&gn", "Give this game up; Undo takes that back", lambda: self._game.resign(), "flag-outline"
        )
        self.analyse = command(
            "&Analyse",
            "Search without playing; you move for both sides",
            lambda on: self._game.set_analysing(on),
            "chart-bar",
            "Ctrl+L",
            False,
        )
        self.players = command(
            "P&layers…",
            "Choose who plays each side",
            self._choose_players,
            "account-multiple-outline",
            "Ctrl+U",
        )
        self.players.setIconText("Players")
        self.parameters = command(
            "&Parameters",
            "Show every parameter of the search, and its formula",
            lambda: self._side.show_page(self._side.parameters, enlarged=True),
            "tune-variant",
            "Ctrl+,",
        )
        self.quit = Action(self, "&Quit", "Close MCTS Lab", window.close, shortcut="Ctrl+Q")
        self.formula = Action(self, "", "The score by which selection picks a move", self.parameters.trigger)
        self.variants = QActionGroup(self)
        for name, variant in VARIANTS.items():
            action = Action(
                self, variant.title, variant.help, lambda _, name=name: self._use(name), checked=False
            )
            action.setData(name)
            self.variants.addAction(action)

    def act_on(self, game: Controller, side: SideColumn, clock: Clock) -> None:
        self._game, self._side, self._clock = game, side, clock

    def refresh(self) -> None:
        game, now = self._game, self._game.situation
        self.previous.setEnabled(game.document.previous is not None)
        moved = game.document.before(is_decision) is not None or now.concession is not None
        self.undo.setEnabled(moved or game.document.just_replaced)
        self.resign.setEnabled(now.resigner is not None and game.node.parent is not None)
        self.redo.setEnabled(bool(game.node.variations))
        self.hint.setEnabled(game.can_play)
        self.move_now.setEnabled((game.mover is not None and not game.held) or now.can_roll)
        self.move_now.setText(FOR_ME if now.awaited is not None and not now.analysing else "&Move now")
        self.analyse.setChecked(game.analysing)
        stopped = game.halted or game.out_of_budget
        waiting = now.person_to_move or now.person_to_roll or now.is_over
        running = (
            game.live.stage in ("preparing", "searching")
            or not waiting
            or self._clock.running_for is not None
        )
        self.pause.setEnabled(stopped or running)
        text = "&Resume" if game.halted else SEARCH_ON if stopped else "&Pause"
        if text != self.pause.text():
            self.pause.setText(text)
            self.pause.set_icon("play" if stopped else "pause")
            self.pause.set_tip(
                "Go on playing, or searching past the budget" if stopped else "Stop play and the search"
            )
        for action in self.variants.actions():
            action.setChecked(action.data() == game.panel_settings.variant)

    def show_formula(self) -> None:
        self.formula.setText(
            f"score = {formula(self._game.panel_settings.parameters(self._game.position.spec))}"
        )

    def _pause_or_resume(self) -> None:
        if self._game.halted or self._game.out_of_budget:
            self._game.resume()
        else:
            self._game.pause()

    def _use(self, variant: str) -> None:
        self._game.choose_settings(self._game.panel_settings.with_variant(variant))

    def _undo(self) -> None:
        if self._game.document.just_replaced:
            self._game.bring_back()
        else:
            self._game.undo()

    def _choose_players(self) -> None:
        dialog = PlayersDialog(self._game, self._window)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


class CommandRow(QWidget):
    """Buttons that give up their words, the plainest first, when room is short."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        c = commands
        left = (
            c.new,
            c.resign,
            c.undo,
            c.redo,
            c.pause,
            c.hint,
            c.move_now,
        )  # the last changes its words often
        self.buttons = {action: tool_button(action) for action in (*left, c.analyse, c.players)}
        plainest = c.redo, c.resign, c.players, c.new, c.pause, c.undo, c.hint, c.move_now, c.analyse
        self._plainest_first = [self.buttons[action] for action in plainest]
        self._longest = {c.move_now: FOR_ME, c.pause: SEARCH_ON}
        *first, analyse, players = self.buttons.values()
        self.setLayout(row(*first, STRETCH, analyse, players, spacing=5))
        self.setMinimumWidth(300)
        appearance.changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        for button in self._plainest_first:
            show_words(button, True)
        advance = self.fontMetrics().horizontalAdvance
        room = self.width() - sum(
            advance(text) - advance(each.text()) for each, text in self._longest.items()
        )
        for button in self._plainest_first:
            if sum(each.sizeHint().width() + 7 for each in self._plainest_first) > room:
                show_words(button, False)
