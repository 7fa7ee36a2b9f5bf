"""The shapes of nodes, and the small labels around them."""

import math
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from desktop.ui.theme import sized_font

RADIUS = 20.0


def _polygon(corners: int, radius: float, turn: float = 0.0, dent: float = 1.0) -> QPainterPath:
    """With a `dent` below 1, every other corner is pulled in."""
    points = [
        QPointF(math.sin(angle), -math.cos(angle)) * radius * (dent if corner % 2 else 1)
        for corner in range(corners)
        for angle in [2 * math.pi * (corner + turn) / corners]
    ]
    path = QPainterPath()
    path.addPolygon(QPolygonF(points))
    path.closeSubpath()
    return path


def _rounded(width: float, height: float, rounding: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(-width / 2, -height / 2, width, height), rounding, rounding)
    return path


PLAYERS = (
    _rounded(2 * RADIUS, 2 * RADIUS, RADIUS),
    _rounded(1.85 * RADIUS, 1.85 * RADIUS, 4),
    _polygon(6, 1.12 * RADIUS, 0.5),
    _polygon(5, 1.15 * RADIUS),
)
CHANCE = _polygon(4, 1.22 * RADIUS)
PROVEN = _polygon(24, 1.17 * RADIUS, dent=0.82)
ROOT = _rounded(3.2 * RADIUS, 1.6 * RADIUS, 0.8 * RADIUS)


@cache
def _metrics(bold: bool) -> QFontMetricsF:
    return QFontMetricsF(sized_font(48, bold=bold))


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    return _metrics(bold).horizontalAdvance(text) * size / 48


def tag(
    painter: QPainter,
    centre: QPointF,
    text: str,
    size: float,
    ink: str | QColor,
    fill: str | QColor,
    *,
    bold: bool = False,
) -> None:
    """Text on a small rounded patch."""
    box = QRectF(0, 0, text_width(text, size, bold=bold) + size * 0.6, size * 1.25)
    box.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, size * 0.4, size * 0.4)
    painter.setFont(sized_font(size, bold=bold))
    painter.setPen(QColor(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
