"""The commands that every game has. Menus and buttons share them, and they act on the tab on show."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup

from desktop.controller import Controller
from desktop.panels.players import PlayersDialog
from desktop.widgets import Action
from mcts.engine import VARIANTS, formula

if TYPE_CHECKING:
    from desktop.window import MainWindow


class Commands(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window

        def command(
            text: str, tip: str, run: Callable[..., object], icon: str, keys: str = "", on: bool | None = None
        ) -> Action:
            return Action(self, text, tip, run, icon=icon, shortcut=keys, checked=on)

        self.new = command(
            "&New game", "Start a new game", lambda: window.tab.view.new_game(), "plus", "Ctrl+N"
        )
        self.new.setIconText("New")
        self.previous = command(
            "&Back to the previous game",
            "Bring back the game that this one replaced",
            self._bring_back,
            "history",
        )
        self.undo = command("&Undo", "Take back your last move", lambda: self._game.undo(), "undo", "Ctrl+Z")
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
            lambda: window.tab.side.show_page(window.tab.side.parameters),
            "tune-variant",
            "Ctrl+,",
        )
        self.formula = Action(self, "", "The score by which selection picks a move", self.parameters.trigger)
        self.variants = QActionGroup(self)
        for name, variant in VARIANTS.items():
            action = Action(
                self, variant.title, variant.help, lambda _, name=name: self._use(name), checked=False
            )
            action.setData(name)
            self.variants.addAction(action)

    @property
    def _game(self) -> Controller:
        return self._window.tab.controller

    def refresh(self) -> None:
        game = self._game
        self.previous.setEnabled(game.previous is not None)
        self.undo.setEnabled(game.can_undo)
        self.redo.setEnabled(bool(game.node.variations))
        self.hint.setEnabled(game.can_play)
        self.move_now.setEnabled(game.mover is not None and not game.held)
        self.analyse.setChecked(game.analysing)
        stopped = game.halted or game.out_of_budget
        running = game.live.stage in ("preparing", "searching") or not (
            game.person_to_move or game.position.is_over
        )
        self.pause.setEnabled(stopped or running)
        if stopped != (self.pause.text() == "&Resume"):
            self.pause.setText("&Resume" if stopped else "&Pause")
            self.pause.set_icon("play" if stopped else "pause")
            self.pause.set_tip(
                "Go on playing, or searching past the budget" if stopped else "Stop play and the search"
            )
        for action in self.variants.actions():
            action.setChecked(action.data() == game.lineup.settings.variant)

    def show_formula(self) -> None:
        self.formula.setText(
            f"score = {formula(self._game.lineup.settings.parameters(self._game.position.spec))}"
        )

    def _pause_or_resume(self) -> None:
        if self._game.halted or self._game.out_of_budget:
            self._game.resume()
        else:
            self._game.pause()

    def _use(self, variant: str) -> None:
        self._game.set_settings(self._game.lineup.settings.with_variant(variant))

    def _bring_back(self) -> None:
        if self._game.previous is not None:
            self._game.load(self._game.previous)

    def _choose_players(self) -> None:
        dialog = PlayersDialog(self._game, self._window)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
