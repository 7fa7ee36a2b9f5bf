"""Where a board's cells lie, in the coordinates of whatever is being painted on."""

import math
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath


@dataclass
class Cells:
    """Cells go by the name of the move that they stand for. Not every move needs one."""

    frame: QRectF
    """The whole board."""
    radius: float
    """Of the largest circle that fits in a cell."""
    outlines: dict[str, QPainterPath] = field(default_factory=dict)
    centres: dict[str, QPointF] = field(default_factory=dict)
    numbered: set[str] = field(default_factory=set)
    """The cells that will have a number written on them, of which a layer's lines and marks keep clear."""

    def add(self, name: str, outline: QPainterPath) -> None:
        self.outlines[name] = outline
        self.centres[name] = outline.boundingRect().center()

    def __contains__(self, name: object) -> bool:
        return name in self.outlines

    def box(self, name: str, share: float = 1.0) -> QRectF:
        """A square about the cell's centre; with a `share` of 1 it just holds the largest circle."""
        half = QPointF(self.radius * share, self.radius * share)
        return QRectF(self.centres[name] - half, self.centres[name] + half)

    def mark_box(self, name: str, share: float) -> QRectF:
        """Where a small mark goes: in the middle of the cell, or above its number."""
        if name not in self.numbered:
            return self.box(name, share)
        return self.box(name, min(share, 0.2)).translated(0, -0.82 * self.radius)

    def at(self, point: QPointF) -> str | None:
        return next((name for name, outline in self.outlines.items() if outline.contains(point)), None)

    def towards(self, name: str, right: int, down: int) -> str:
        """The nearest cell in a direction, or the same one at the edge."""
        origin, costs = self.centres[name], {}
        for other, centre in self.centres.items():
            x, y = centre.x() - origin.x(), centre.y() - origin.y()
            along, aside = x * right + y * down, x * down - y * right
            if along > max(1.0, abs(aside) * 0.7):
                # The slight preference for one side makes up and down undo each other on a slanted grid.
                costs[other] = math.hypot(along, 1.5 * aside) - 0.01 * aside
        return min(costs, key=costs.__getitem__, default=name)


def square_cells(rect: QRectF, size: int, *, gap: float = 0.0, rounding: float = 0.0) -> Cells:
    """A square grid, a1 at the top left, with a margin for coordinates unless it is tiny."""
    side = min(rect.width(), rect.height())
    side -= 2 * min(26.0, side * 0.06) if side > 160 else 0
    step = side / size
    frame = QRectF(rect.center().x() - side / 2, rect.center().y() - side / 2, side, side)
    inset = step * gap / 2
    cells = Cells(frame, step / 2 - inset)
    for row in range(size):
        for column in range(size):
            square = QRectF(frame.left() + column * step, frame.top() + row * step, step, step)
            outline = QPainterPath()
            outline.addRoundedRect(
                square.adjusted(inset, inset, -inset, -inset), step * rounding, step * rounding
            )
            cells.add(f"{chr(ord('a') + column)}{row + 1}", outline)
    return cells
