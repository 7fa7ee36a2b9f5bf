"""The position editor of games that are set up from two lists of cells and a player to move."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QWidget

from desktop.ui.board import Board, Layer
from desktop.ui.widgets import STRETCH, Action, Choice, button, label, row, tool_button
from mcts import Position
from mcts.schema import fields

ERASE = 2


class PositionEditor(QWidget, Layer):
    """A row of tools that takes over the board's clicks. The game changes only on Done."""

    def __init__(self, board: Board, sides: tuple[str, str]) -> None:
        """`sides` names the two players in the game's options and in `Position.to_dict`."""
        super().__init__()
        self._board, self._controller, self._sides = board, board.controller, sides
        self._owners: dict[str, int] = {}
        names = self._controller.position.facts.players
        self.action = Action(
            self, "Edit", "Set up a position of your own", self._toggle, icon="pencil-outline", checked=False
        )
        self.brushes = QButtonGroup(self)
        tips = [
            f"A click puts down or picks up a piece of {name}'s; a right click, the other's" for name in names
        ]
        for index, (name, tip) in enumerate(
            zip((*names, "Erase"), (*tips, "A click empties a cell"), strict=True)
        ):
            brush = button(name, tip, lambda: None)
            brush.setCheckable(True)
            brush.setChecked(index == 0)
            self.brushes.addButton(brush, index)
        movers = [(f"{name} to move", side) for name, side in zip(names, sides, strict=True)]
        self.to_move = Choice(
            "To move", "Who moves first in this position", movers, lambda _: self._preview({})
        )
        self.clear = button(
            "Clear", "Empty the board", lambda: self._preview(dict.fromkeys(self._owners, ERASE))
        )
        self.cancel = button("Cancel", "Go back to the game as it was", self._leave)
        self.done = button("Done", "Play or analyse from this position", self._accept, primary=True)
        tools = (label("Place", "muted"), *self.brushes.buttons(), self.clear, self.to_move)
        self.setLayout(row(*tools, STRETCH, self.cancel, self.done, spacing=5))
        self.hide()
        self._controller.resumed.connect(self._close)

    def pressed(self, cell: str | None, event: QMouseEvent | None) -> bool:
        if cell is not None:
            brush = self.brushes.checkedId()
            if event is not None and event.button() == Qt.MouseButton.RightButton and brush != ERASE:
                brush = 1 - brush
            self._preview({cell: ERASE if self._owners.get(cell) == brush else brush})
        return True

    def pointed(self, cell: str | None, event: QMouseEvent | None) -> bool:
        return True

    def _toggle(self, editing: bool) -> None:
        if not editing:
            self._accept()
            return
        described = self._controller.position.to_dict()
        self._owners = {cell: index for index, side in enumerate(self._sides) for cell in described[side]}
        self.to_move.show_value(described["to_move"] or self._sides[0])
        self._controller.suspend("Editing the position")
        self._board.add_layer(self)
        self._preview({})
        self.show()

    def _position(self, owners: dict[str, int]) -> Position:
        present = self._controller.position
        options = {field.name: present.options[field.name] for field in fields(present.spec.options)}
        for index, side in enumerate(self._sides):
            options[side] = sorted(cell for cell, owner in owners.items() if owner == index)
        return Position.start(present.spec, {**options, "to_move": self.to_move.value})

    def _preview(self, changes: dict[str, int]) -> None:
        try:
            self._board.show_position(self._position(self._owners | changes))
        except ValueError as error:
            self._controller.failed.emit(f"That position cannot arise: {error}")
        else:
            self._owners |= changes

    def _accept(self) -> None:
        edited, present = self._position(self._owners), self._controller.position.to_dict()
        if all(edited.to_dict()[key] == present[key] for key in (*self._sides, "to_move")):
            self._leave()
        else:
            self._controller.set_up(edited)

    def _leave(self) -> None:
        self._controller.end_suspension()

    def _close(self) -> None:
        if self in self._board.layers:
            self._board.remove_layer(self)
            self._board.show_game()
            self.action.setChecked(False)
            self.hide()

    def toggle_button(self) -> QWidget:
        return tool_button(self.action, text=False, flat=True)
