"""Where a map's cells, figures and paths lie in a picture of it."""

import math
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPath, QTransform

from desktop.boards.dungeon.sprites import square
from desktop.ui.cells import Cells
from mcts import Position
from mcts.games.dungeon import maps
from mcts.games.dungeon.rulebook import Rulebook
from mcts.games.dungeon.story import book_of, map_of

FIGURE = 2.6  # cells; figures are drawn larger than life, so that they can be recognised
LARGEST_CELL = 44  # pixels
BULK = {
    "dragon": 1.6,
    "orc": 1.08,
    "chest": 0.82,
    "chest-open": 0.82,
    "health": 0.74,
    "mana": 0.74,
    "bones": 0.8,
}


@dataclass(kw_only=True)
class MapCells(Cells):
    """The cells that can be clicked are the objects still present. Places go by their objects' names, or "start"."""

    plan: maps.Map
    book: Rulebook
    step: float
    """The side of one cell of the map."""
    origin: QPointF
    places: dict[str, int]
    names: dict[str, QRectF] | None = None
    """Where the objects' names go, once that is worked out."""

    @property
    def figure(self) -> float:
        """The height of a figure."""
        return 2 * self.radius

    @property
    def lettering(self) -> float:
        return min(self.figure * 0.33, 15)

    @property
    def from_map(self) -> QTransform:
        return QTransform(self.step, 0, 0, self.step, self.origin.x(), self.origin.y())

    def point(self, cell: maps.Cell) -> QPointF:
        return self.origin + QPointF(cell[0] + 0.5, cell[1] + 0.5) * self.step

    def spot(self, place: str) -> QPointF:
        return self.point(self.plan.places[self.places[place]])

    def stance(self, place: str) -> QPointF:
        """Where he is drawn: beside a monster, not on top of it."""
        return self.spot(place) - QPointF(self.figure * 0.75 if self.book.monster(place) else 0, 0)

    def standing(self, feet: QPointF, sprite: str) -> QRectF:
        """The box of a picture that stands on a point."""
        kind = self.book.kind(sprite)
        side = self.figure * BULK.get(kind.picture if kind else sprite, 1.0)
        return square(feet - QPointF(0, side * 0.22), side)

    def walk(self, origin: str, goal: str) -> QPainterPath:
        """His path between two places, with its corners rounded."""
        points = [self.point(cell) for cell in self.plan.path(self.places[origin], self.places[goal])]
        path = QPainterPath(points[0])
        for corner, following in pairwise(points[1:]):
            path.quadTo(corner, (corner + following) / 2)
        path.lineTo(points[-1])
        return path

    def at(self, point: QPointF) -> str | None:
        """Figures may overlap, so the nearest one is meant."""
        under = [name for name, outline in self.outlines.items() if outline.contains(point)]
        return min(under, key=lambda name: QLineF(point, self.centres[name]).length(), default=None)


def arrange_map(rect: QRectF, position: Position) -> MapCells:
    plan = map_of(position)
    step = min(rect.width() / (plan.width + 0.6), rect.height() / (plan.height + 0.6), LARGEST_CELL)
    shortest = min(rect.width(), rect.height())
    figure = max(min(step * FIGURE, math.sqrt(step * shortest) * 0.52), shortest / 18)
    cells = MapCells(
        rect,
        figure / 2,
        plan=plan,
        book=book_of(position),
        step=step,
        origin=rect.center() - QPointF(plan.width, plan.height) * step / 2,
        places={name: place for place, name in enumerate([*(thing.name for thing in plan.things), "start"])},
    )
    for name in position.to_dict()["present"]:
        outline = QPainterPath()
        box = cells.standing(cells.spot(name), name.partition("-")[0])
        outline.addEllipse(square(box.center(), box.width() * 1.16))
        cells.add(name, outline)
    return cells
