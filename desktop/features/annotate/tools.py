"""The row of annotation tools under the board. While it shows, a cell that is chosen is marked and not played."""

from collections.abc import Callable
from functools import partial
from itertools import chain, count
from string import ascii_uppercase
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop.ui.board import Board, Layer
from desktop.ui.widgets import STRETCH, Action, Line, button, column, describe, row, tool_button
from mcts.records.annotations import GLYPHS, Glyph, Shape

ICONS = {
    "triangle": "triangle-outline",
    "square": "square-outline",
    "circle": "circle-outline",
    "cross": "close",
}
ADVICE = "Click a cell, or type its name and Enter, to mark it. Doing so again takes the mark off."
LONGEST_LABEL = 8


class Tools(QWidget, Layer):
    def __init__(
        self, board: Board, numbers: Action, export: Callable[[], None], done: Callable[[], None]
    ) -> None:
        super().__init__()
        self._board, self._controller = board, board.controller
        self._shape: Shape | None = None  # None for labels
        self.text = describe(
            QLineEdit(maxLength=LONGEST_LABEL),
            "Next label",
            "The next label's text. Left empty, it is the next free letter; a number counts up by itself",
        )
        self.text.setFixedWidth(self.text.fontMetrics().horizontalAdvance("MMM") + 16)
        self.brushes: dict[str, Action] = {}
        group = QActionGroup(self)
        shapes: tuple[Shape | None, ...] = (None, *get_args(Shape))
        for number, shape in enumerate(shapes, 1):
            name = shape or "label"
            self.brushes[name] = Action(
                group,
                name.title(),
                f"Put a {name} on each cell that is chosen",
                partial(self._choose, shape),
                icon=ICONS.get(name, "format-text"),
                shortcut=f"Alt+{number}",
                checked=shape is None,
            )
            group.addAction(self.brushes[name])
        self.text.textEdited.connect(self.brushes["label"].trigger)
        self.text.returnPressed.connect(board.setFocus)
        self.glyphs = {
            glyph: Action(self, glyph, meaning, partial(self._judge, glyph), checked=False)
            for glyph, meaning in GLYPHS.items()
        }
        self.clear = Action(
            self, "Clear", "Take this position's labels and marks off", self._clear, icon="eraser"
        )
        self.export = Action(
            self,
            "Export the diagram",
            "Save the annotated board on white: PNG, SVG or PDF",
            export,
            icon="export",
        )
        self.done = button("Done", "Go back to playing moves", done, primary=True)

        def buttons(*actions: Action) -> list[QWidget]:
            return [tool_button(action, text=False, flat=True) for action in actions]

        signs = buttons(*self.glyphs.values())
        for sign, meaning in zip(signs, GLYPHS.values(), strict=True):
            sign.setAccessibleName(meaning)
            sign.setMinimumWidth(sign.fontMetrics().horizontalAdvance("??") + 14)
        if board.pieces(board.position) is None:
            self.setLayout(row(*signs, STRETCH, *buttons(self.export), self.done, spacing=2))
        else:
            marking = self.text, *buttons(*self.brushes.values(), self.clear)
            tools = row(
                *marking, STRETCH, *signs, STRETCH, *buttons(numbers, self.export), self.done, spacing=2
            )
            self.setLayout(column(Line(ADVICE, "muted"), tools))
        self._controller.position_changed.connect(self._show)
        self._controller.tree_changed.connect(self._show)
        self._show()

    def pressed(self, cell: str | None, event: QMouseEvent | None) -> bool:
        """A right click empties the cell."""
        if not self._is_in_charge():
            return False
        if cell is not None:
            labels, marks = self._controller.node.annotations.labels, self._controller.node.annotations.marks
            if event is not None and event.button() != Qt.MouseButton.LeftButton:
                labels.pop(cell, None)
                marks.pop(cell, None)
            elif self._shape is not None:
                if marks.pop(cell, None) != self._shape:
                    marks[cell] = self._shape
            elif labels.pop(cell, None) is None:
                labels[cell] = self._take_label()
            self._controller.tree_changed.emit()
        return True

    def pointed(self, cell: str | None, event: QMouseEvent | None) -> bool:
        return self._is_in_charge()

    def _is_in_charge(self) -> bool:
        return self._board.position is self._controller.position

    def _take_label(self) -> str:
        typed = self.text.text().strip()
        if typed.isdecimal():
            self.text.setText(str(int(typed) + 1))
        return typed or self._free_letter()

    def _free_letter(self) -> str:
        used = set(self._controller.node.annotations.labels.values())
        return next(text for text in chain(ascii_uppercase, map(str, count(1))) if text not in used)

    def _choose(self, shape: Shape | None, _: bool) -> None:
        self._shape = shape

    def _judge(self, glyph: Glyph, on: bool) -> None:
        self._controller.node.annotations.glyph = glyph if on else ""
        self._controller.tree_changed.emit()

    def _clear(self) -> None:
        annotations = self._controller.node.annotations
        annotations.labels, annotations.marks = {}, {}
        self._controller.tree_changed.emit()

    def _show(self) -> None:
        node = self._controller.node
        self.text.setPlaceholderText(self._free_letter())
        self.clear.setEnabled(bool(node.annotations.labels or node.annotations.marks))
        for glyph, action in self.glyphs.items():
            action.setChecked(glyph == node.annotations.glyph)
            action.setEnabled(node.parent is not None)
