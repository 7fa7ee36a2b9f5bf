"""The box itself: wood, felt, tiles and dice. Like a real one, it has the same colours in every theme."""

import math
from random import Random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPainterPath, QRadialGradient

from desktop.boards.shutthebox.layout import LYING, Layout
from desktop.ui.painting import disc, pen, write
from desktop.ui.theme import translucent

CREAM, INK, BRASS = "#f7efdc", "#3a2412", "#d8b25c"
_OAK, _WALNUT, _MAPLE, _BACK = (
    ("#a56f3c", "#7d4d25"),
    ("#2f1d10", "#43291a"),
    ("#f6dfb2", "#dfb877"),
    ("#6b4423", "#835630"),
)
_CORNERS, _SIDES = ((-1, -1), (1, 1), (-1, 1), (1, -1)), ((-1, 0), (1, 0))
_PIPS = {
    1: ((0, 0),),
    2: _CORNERS[:2],
    3: (*_CORNERS[:2], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, *_SIDES),
}


def slab(painter: QPainter, rect: QRectF, radius: float, brush: QBrush | QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(rect, radius, radius)


def paint_box(painter: QPainter, layout: Layout) -> None:
    unit, felt = layout.unit, layout.felt
    _wood(painter, layout.frame, 2.2 * unit, _OAK, lines=46, seed=0)
    _wood(painter, layout.rack, unit, _WALNUT, lines=10, seed=1)
    light = QRadialGradient(felt.center(), felt.width() * 0.6)
    light.setColorAt(0, QColor("#23705a"))
    light.setColorAt(1, QColor("#134536"))
    slab(painter, felt, unit, QBrush(light))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for hollow in (layout.rack, felt):
        painter.setPen(pen(translucent("black", 0.35), 0.35 * unit))
        painter.drawRoundedRect(hollow, unit, unit)
    for row in layout.tiles:  # the rod on which the tiles turn
        first, last = row[1], row[len(row)]
        painter.setPen(pen(BRASS, 0.45 * unit))
        painter.drawLine(
            first.bottomLeft() - QPointF(0.6 * unit, 0), last.bottomRight() + QPointF(0.6 * unit, 0)
        )


def paint_tile(painter: QPainter, rect: QRectF, number: int, shut: float) -> None:
    """`shut` goes from 0, standing, to 1, lying face down."""
    rise = math.cos(math.pi * shut)
    radius = rect.width() * 0.11
    face = QRectF(-rect.width() / 2, -rect.height(), rect.width(), rect.height())
    painter.save()
    painter.translate(rect.center().x(), rect.bottom())
    if rise > 0:
        painter.scale(1, max(rise, 0.04))
        slab(painter, face.translated(radius * 0.4, radius * 0.5), radius, translucent("black", 0.4))
        _wood(painter, face, radius, _MAPLE, lines=5, seed=number, upright=True)
        size = min(rect.width() * (0.6 if number < 10 else 0.53), rect.height() * 0.62)
        write(
            painter,
            face.center() + QPointF(0, size * 0.04),
            str(number),
            size,
            translucent("white", 0.6),
            bold=True,
        )
        write(painter, face.center(), str(number), size, INK, bold=True)
    else:
        back = QRectF(face.left(), 0, face.width(), max(-rise, 0.08) * LYING * rect.height())
        _wood(painter, back, radius, _BACK, lines=5, seed=number, upright=True)
        size = min(back.width() * 0.3, back.height() * 0.6)
        write(painter, back.center(), str(number), size, translucent(CREAM, 0.45))
    painter.restore()


def paint_die(painter: QPainter, centre: QPointF, side: float, face: int, angle: float) -> None:
    body = QRectF(-side / 2, -side / 2, side, side)
    for drop in (0.11, 0.06, 0.0):  # its shadow, its edge, then its top
        painter.save()
        painter.translate(centre + QPointF(drop * side / 2, drop * side))
        painter.rotate(angle)
        if drop:
            slab(painter, body, side * 0.2, translucent("black", 0.3) if drop > 0.1 else QColor("#bdb49f"))
        else:
            slab(painter, body, side * 0.2, _fade(body, ("#ffffff", "#ece5d3")))
            for x, y in _PIPS[face]:
                disc(painter, QPointF(x, y) * side * 0.26, side * 0.09, "#22252b")
        painter.restore()


def _fade(rect: QRectF, colours: tuple[str, str]) -> QBrush:
    gradient = QLinearGradient(rect.topLeft(), rect.bottomLeft())
    gradient.setColorAt(0, QColor(colours[0]))
    gradient.setColorAt(1, QColor(colours[1]))
    return QBrush(gradient)


def _wood(
    painter: QPainter,
    rect: QRectF,
    radius: float,
    colours: tuple[str, str],
    *,
    lines: int,
    seed: int,
    upright: bool = False,
) -> None:
    """A plank with a grain that is the same each time."""
    slab(painter, rect, radius, _fade(rect, colours))
    grain, core = Random(seed), rect.adjusted(radius / 2, radius / 2, -radius / 2, -radius / 2)

    def point(along: float, line: int) -> QPointF:
        across = (line + grain.random()) / lines
        x, y = (across, along) if upright else (along, across)
        return QPointF(core.left() + x * core.width(), core.top() + y * core.height())

    for line in range(lines):
        path = QPainterPath(point(0, line))
        path.cubicTo(point(0.35, line), point(0.65, line), point(1, line))
        painter.strokePath(
            path, pen(translucent(INK, grain.uniform(0.05, 0.15)), radius * grain.uniform(0.05, 0.2))
        )
    painter.setPen(pen(translucent(INK, 0.55), radius * 0.12))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect, radius, radius)
