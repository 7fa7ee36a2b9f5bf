"""The grid on which a map is drawn, by mouse or by keyboard. It shows what cannot be reached."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop.boards.dungeon.geometry import LARGEST_CELL
from desktop.boards.dungeon.scenery import DAY, DETAILED, NIGHT
from desktop.boards.dungeon.sprites import picture_of, square, stamp
from desktop.ui.painting import pen
from desktop.ui.theme import appearance, blend, translucent
from mcts.games.dungeon.draft import FLOOR, START, WALL, Draft
from mcts.games.dungeon.maps import Cell
from mcts.games.dungeon.rulebook import Rulebook

Key = Qt.Key
STEPS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
ERASING = (Key.Key_Delete, Key.Key_Backspace)
PAINTING = (Key.Key_Space, Key.Key_Return, Key.Key_Enter)
COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
KEYS = (
    "Click or drag to paint; the right button paints floor. Keys: arrows, Space, Shift+arrows, or a symbol."
)


class Canvas(QWidget):
    painted = Signal(object, bool)
    """(draft, whether this goes on with the last stroke)."""
    typed = Signal(str)
    """The symbol that is the brush from now on."""

    def __init__(self, book: Rulebook, draft: Draft) -> None:
        super().__init__()
        self.draft, self.brush = draft, WALL
        self.cell: Cell = (0, 0)
        """The cursor, which follows the mouse too."""
        self.pictures = {START: "hero"} | {kind.symbol: picture_of(book, kind.name) for kind in book.kinds}
        self._nouns = {WALL: "wall", FLOOR: "floor", START: "start"} | {k.symbol: k.noun for k in book.kinds}
        self._stroke: str | None = None  # what the mouse button that is down paints
        self.setAccessibleName("Map")
        self.setAccessibleDescription(KEYS)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 120)

    def show_draft(self, draft: Draft) -> None:
        self.draft = draft
        self._point_at(self.cell)

    @property
    def _step(self) -> float:
        return min(self.width() / self.draft.width, self.height() / self.draft.height, LARGEST_CELL)

    @property
    def _frame(self) -> QRectF:
        frame = QRectF(0, 0, self.draft.width * self._step, self.draft.height * self._step)
        frame.moveCenter(QRectF(self.rect()).center())
        return frame

    def centre(self, cell: Cell) -> QPointF:
        return self._frame.topLeft() + QPointF(cell[0] + 0.5, cell[1] + 0.5) * self._step

    def _cell_at(self, point: QPointF) -> Cell:
        inside = point - self._frame.topLeft()
        return int(inside.x() // self._step), int(inside.y() // self._step)

    def _point_at(self, cell: Cell) -> None:
        x, y = self.cell = (
            min(max(cell[0], 0), self.draft.width - 1),
            min(max(cell[1], 0), self.draft.height - 1),
        )
        what = self._nouns[self.draft.rows[y][x]] + ", cannot be reached" * bool(self.draft.cut_off[y, x])
        self.setAccessibleName(f"Map, line {y + 1}, column {x + 1}: {what}")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._frame.contains(event.position()):
            self._stroke = FLOOR if event.button() == Qt.MouseButton.RightButton else self.brush
            self._point_at(self._cell_at(event.position()))
            self.painted.emit(self.draft.painted([self.cell], self._stroke), False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        last = self.cell
        self._point_at(self._cell_at(event.position()))
        # Dragging an object would soon strew more of them than a map may have.
        if event.buttons() and self._stroke in (WALL, FLOOR) and self.cell != last:
            self.painted.emit(self.draft.painted(_between(last, self.cell), self._stroke), True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke = None

    def event(self, event: QEvent) -> bool:
        """Its keys come before the window's shortcuts."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._takes(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def _takes(self, event: QKeyEvent) -> bool:
        if (
            event.text() in self._nouns
        ):  # a letter may be a shortcut's, but some keyboards need AltGr for # and @
            return not (event.text().isalpha() and event.modifiers() & COMMANDING)
        return event.key() in (*STEPS, *ERASING, *PAINTING)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._takes(event):
            event.ignore()
            return
        last, key = self.cell, Key(event.key()) if event.text() not in self._nouns else None
        if key in STEPS:
            self._point_at((last[0] + STEPS[key][0], last[1] + STEPS[key][1]))
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.painted.emit(self.draft.painted([last, self.cell], self.brush), event.isAutoRepeat())
            return
        if key is None:
            self.typed.emit(event.text())
        self.painted.emit(self.draft.painted([last], FLOOR if key in ERASING else self.brush), False)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, draft, frame, step = appearance.theme, self.draft, self._frame, self._step
        stone = NIGHT if theme.dark else DAY
        colours = [QColor(stone.rock), QColor(stone.floor), blend(stone.floor, theme.red, 0.45)]
        grounds = np.array([colour.rgb() for colour in colours], np.uint32)
        pixels = grounds[(draft.tiles != WALL).astype(int) + draft.cut_off].tobytes()
        with QPainter(self) as painter:
            painter.drawImage(frame, QImage(pixels, draft.width, draft.height, QImage.Format.Format_RGB32))
            painter.setPen(pen(translucent(stone.coping, 0.6), 1))
            for x in np.linspace(frame.left(), frame.right(), draft.width + 1) if step >= DETAILED else ():
                painter.drawLine(QPointF(x, frame.top()), QPointF(x, frame.bottom()))
            for y in np.linspace(frame.top(), frame.bottom(), draft.height + 1) if step >= DETAILED else ():
                painter.drawLine(QPointF(frame.left(), y), QPointF(frame.right(), y))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            figure = max(step * 1.15, 22)
            for cell, symbol in draft.marks.items():
                stamp(painter, self.pictures[symbol], square(self.centre(cell), figure))
            painter.setPen(pen(theme.red, 2.5))
            for cell in draft.unreachable:
                painter.drawEllipse(square(self.centre(cell), figure * 1.35))
            if self.hasFocus() or self.underMouse():
                painter.setPen(pen(theme.orange, 2))
                painter.drawRect(square(self.centre(self.cell), max(step, 6)))


def _between(start: Cell, end: Cell) -> list[Cell]:
    """A line in straight steps alone, so that a corridor drawn at a slant can be walked."""
    (x, y), across, down = start, abs(end[0] - start[0]), abs(end[1] - start[1])
    cells = [start]
    while (x, y) != end:
        if (2 * abs(x - start[0]) + 1) * down < (2 * abs(y - start[1]) + 1) * across:
            x += 1 if end[0] > x else -1
        else:
            y += 1 if end[1] > y else -1
        cells.append((x, y))
    return cells
