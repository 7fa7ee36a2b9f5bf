"""The Shut the Box tab."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from desktop.boards.shutthebox.board import BoxBoard, exact_scores
from desktop.session.controller import Controller
from desktop.session.seats import PERSON, Lineup
from desktop.ui.view import GameView
from desktop.ui.widgets import Action, Choice, tool_button
from mcts import Position
from mcts.game import GameSpec
from mcts.players import SearchSettings


class BoxView(GameView):
    board_class = BoxBoard
    board: BoxBoard

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.tiles = Choice(
            "Tiles",
            "Start a new game with this many tiles in each box",
            [(f"{tiles} tiles", tiles) for tiles in (9, 12)],
            lambda tiles: controller.new_game(tiles=tiles),
        )
        self.seats = Choice(
            "Seats",
            "Start a new game with this many seats; Players says who takes each",
            [("Solo", 1), *((f"{seats} seats", seats) for seats in (2, 3, 4))],
            lambda seats: controller.new_game(players=seats),
        )
        self.one_die = Action(
            self,
            "One die",
            "Start a new game in which one die is, or is not, rolled when the open tiles add up to 6 or less",
            lambda on: controller.new_game(one_die=on),
            checked=False,
        )
        controller.position_changed.connect(self._show_options)
        self._show_options()

    @classmethod
    def default_lineup(cls, spec: GameSpec) -> Lineup:
        """The search whose estimates come to meet the exact values."""
        return Lineup((PERSON,), SearchSettings("strongest", {"iterations": 100_000}))

    def controls(self) -> list[QWidget]:
        return [self.tiles, self.seats, tool_button(self.one_die)]

    def status(self) -> str | None:
        controller, options = self.controller, self.controller.position.options
        if self.board.rolling:
            return "Rolling…"  # the usual words would give the result away
        if options["players"] > 1:
            return None
        if controller.position.is_over:
            return f"Game over: {controller.position.to_dict()['scores'][0]} points"
        if controller.can_play and controller.purpose is None and not controller.halted:
            return (
                f"Your move · hint: {controller.hint}"
                if controller.hint
                else "Your move: click tiles or a set"
            )
        return None

    def exact_values(self, position: Position) -> Mapping[str, float]:
        return exact_scores(position)

    def _show_options(self) -> None:
        options = self.controller.position.options
        self.tiles.show_value(options["tiles"])
        self.seats.show_value(options["players"])
        self.one_die.setChecked(options["one_die"])


VIEW = BoxView
