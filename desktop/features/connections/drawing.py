"""The overlay's marks, and where on a Hex board they go."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from desktop.boards.hex import EDGE, STONES, HexBoard
from desktop.ui.cells import Cells
from desktop.ui.painting import disc, paint_cross, pen
from desktop.ui.theme import translucent
from mcts.games.hex.board import COLOURS
from mcts.games.hex.geometry import geometry
from mcts.games.hex.proofs.virtual import Connection, Connections

ON_EDGE = EDGE - 0.1  # where links end and a selected edge is marked, in rows beyond the outer cells


class Places:
    """Finds edges on the board as it is laid out, flipped or not."""

    def __init__(self, board: HexBoard, cells: Cells) -> None:
        self.cells, self._board = cells, board
        self.geometry = geometry(math.isqrt(len(cells.centres)))

    def edge(self, name: str) -> QLineF | None:
        size = self.geometry.size
        low, high = -ON_EDGE, size - 1 + ON_EDGE
        lines = ((low, -0.4, low, size - 0.6), (high, -0.4, high, size - 0.6))
        for colour, names in enumerate(self.geometry.edge_names):
            if name in names:
                across, start, _, end = lines[names.index(name)]
                points = [(along, across) if colour else (across, along) for along in (start, end)]
                return QLineF(*(self._board.point(self.cells, row, column, size) for row, column in points))
        return None

    def edge_at(self, point: QPointF) -> str | None:
        """The edge near a point that is in no cell; its coordinates count as part of it."""
        names = [name for pair in self.geometry.edge_names for name in pair]
        distance, name = min((_distance(self._nearest(name, point), point), name) for name in names)
        return name if distance < max(14.0, self.cells.radius * 0.8) else None

    def route(self, link: Connection, found: Connections) -> list[QPointF]:
        """From one end, through the key if there is one, to the other, by the stones nearest the carrier."""
        centres, (first, second) = self.cells.centres, link.ends
        key = [centres[link.key]] if link.key else []
        beside = self.geometry.named(self.geometry.around(self.geometry.parse(link.carrier)))
        starts, ends = (
            [centres[cell] for cell in _preferring(found.cells(end), beside)] for end in link.ends
        )
        starts = starts or [self._nearest(first, *key)] if key or starts else []
        routes = [
            [start, *key, end]
            for start in starts
            for end in ends or [self._nearest(second, (key or [start])[0])]
        ]
        return min(routes, key=lambda route: sum(map(_distance, route, route[1:])), default=[])

    def _nearest(self, edge: str, point: QPointF) -> QPointF:
        line = self.edge(edge)
        assert line is not None
        share = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / line.length() ** 2
        return line.pointAt(min(1.0, max(0.0, share)))


def _preferring(cells: list[str], preferred: list[str]) -> list[str]:
    return [cell for cell in cells if cell in preferred] or cells


def _distance(a: QPointF, b: QPointF) -> float:
    return QLineF(a, b).length()


def shade(painter: QPainter, cells: Cells, names: Iterable[str], colour: str, opacity: float) -> None:
    for name in names:
        painter.fillPath(cells.outlines[name], translucent(colour, opacity))


def outside(cells: Cells, stones: Iterable[str]) -> QPainterPath:
    """A clip that makes lines pass under these stones, and under the board's numbers."""
    clip = QPainterPath()
    clip.addRect(cells.frame)
    for cell in {*stones, *cells.numbered}:
        clip.addEllipse(cells.box(cell, 0.84))
    return clip


def paint_link(painter: QPainter, cells: Cells, route: list[QPointF], link: Connection) -> None:
    """In its owner's colour with a rim of the other, so that it shows on any board. Semi links are dashed."""
    player = COLOURS.index(link.colour)
    width = min(5.0, max(1.5, cells.radius * (0.11 if link.key else 0.15)))
    for colour, extra in ((translucent(STONES[1 - player], 0.55), 1.6), (QColor(STONES[player]), 0.0)):
        stroke = pen(colour, width + extra)
        if link.key:
            stroke.setDashPattern([length * width / (width + extra) for length in (1.4, 2.4)])
        painter.setPen(stroke)
        painter.drawPolyline(QPolygonF(route))


def paint_key(painter: QPainter, cells: Cells, cell: str, colour: str, share: float = 0.26) -> None:
    """A diamond."""
    player, box = COLOURS.index(colour), cells.mark_box(cell, share)
    centre, reach = box.center(), box.width() / 2
    painter.setPen(pen(translucent(STONES[1 - player], 0.6), 1))
    painter.setBrush(QColor(STONES[player]))
    painter.drawPolygon(
        QPolygonF([centre + QPointF(x, y) * reach for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))])
    )


def paint_circle(painter: QPainter, cells: Cells, cell: str, colour: str) -> None:
    painter.setPen(pen(colour, min(4.0, max(1.5, cells.radius * 0.13))))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(cells.box(cell, 0.86))


def cross_out(painter: QPainter, cells: Cells, cell: str, colour: str, share: float) -> None:
    box = cells.mark_box(cell, share)
    paint_cross(painter, box, pen(colour, max(1.2, box.width() * 0.2)))


def paint_tick(painter: QPainter, cells: Cells, cell: str, colour: str, ink: str) -> None:
    box = cells.mark_box(cell, 0.4)
    centre, radius = box.center(), box.width() * 0.7
    disc(painter, centre, radius, colour)
    painter.setPen(pen(ink, max(1.2, radius * 0.2)))
    stroke = ((-0.45, 0.02), (-0.12, 0.36), (0.46, -0.32))
    painter.drawPolyline(QPolygonF([centre + QPointF(x, y) * radius for x, y in stroke]))
