"""The pictures in resources/dungeon, and the lettering that is drawn over the map."""

import functools
import math
import re

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPainterPath, QRadialGradient
from PySide6.QtSvg import QSvgRenderer

from desktop.ui.painting import pen, write
from desktop.ui.theme import sized_font, translucent
from mcts.games.dungeon.rulebook import Rulebook
from mcts.system.locations import resource

OUTLINE = "#1b1620"  # of every picture
GOLD = "#ffcd4d"


def square(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def stamp(painter: QPainter, name: str, box: QRectF, *, mirrored: bool = False, opacity: float = 1.0) -> None:
    """Draw a picture in a square: as vectors in an export, and on screen from an image of just that size."""
    painter.save()
    painter.setOpacity(painter.opacity() * opacity)
    if mirrored:
        painter.translate(2 * box.center().x(), 0)
        painter.scale(-1, 1)
    if painter.paintEngine().type() == QPaintEngine.Type.Raster:
        zoom = abs(painter.deviceTransform().m22())
        side = max(1, round(box.width() * zoom))
        painter.drawImage(square(box.center(), side / zoom), _image(name, side))
    else:
        _renderer(name).render(painter, box)
    painter.restore()


@functools.lru_cache(maxsize=128)
def picture_of(book: Rulebook, name: str) -> str:
    """What `stamp` takes for a kind of object: a picture's name, or its SVG if it is a plug-in's or tinted."""
    kind = book.kind(name)
    if kind is None or name != kind.name:
        return name
    if not kind.colour:
        return kind.picture
    tint = QColor(kind.colour)

    def tinted(fill: re.Match[str]) -> str:
        shade = QColor(fill[0]).lightnessF()
        return QColor.fromHslF(tint.hslHueF(), tint.hslSaturationF(), shade).name()

    return re.sub('(?<=fill=")#[0-9a-fA-F]{6}', tinted, _svg(kind.picture))


def _svg(picture: str) -> str:
    return picture.strip() if "<svg" in picture else resource(f"dungeon/{picture}.svg").read_text("utf-8")


def _renderer(picture: str) -> QSvgRenderer:
    return QSvgRenderer(_svg(picture).encode())


@functools.lru_cache(maxsize=128)
def _image(name: str, side: int) -> QImage:
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        _renderer(name).render(painter)
    return image


def glow(painter: QPainter, centre: QPointF, radius: float, colour: str, strength: float) -> None:
    light = QRadialGradient(centre, radius)
    for distance, share in ((0, 1), (0.35, 0.5), (0.7, 0.14), (1, 0)):
        light.setColorAt(distance, translucent(colour, strength * share))
    painter.fillRect(square(centre, 2 * radius), light)


def shout(painter: QPainter, centre: QPointF, text: str, size: float, colour: str, within: QRectF) -> None:
    """Outlined words that can be read on any ground."""
    letters = QPainterPath()
    letters.addText(0, 0, sized_font(size, bold=True), text)
    bounds = letters.boundingRect()
    letters.translate(
        kept_inside(bounds.translated(centre - bounds.center()), within).center() - bounds.center()
    )
    painter.strokePath(letters, pen(OUTLINE, size * 0.28))
    painter.fillPath(letters, QColor(colour))


def pill(
    painter: QPainter, centre: QPointF, text: str, size: float, fill: str, ink: str, within: QRectF
) -> None:
    """A short text on a rounded label."""
    height = size * 1.5
    width = max(height, QFontMetricsF(sized_font(size, bold=True)).horizontalAdvance(text) + size * 0.8)
    box = kept_inside(QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height), within)
    painter.setPen(pen(translucent(OUTLINE, 0.7), 1))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, height / 2, height / 2)
    write(painter, box.center(), text, size, ink, bold=True)


def paint_d20(painter: QPainter, centre: QPointF, radius: float, face: int, colour: str) -> None:
    corners = [
        centre + QPointF(math.sin(i * math.pi / 3), -math.cos(i * math.pi / 3)) * radius for i in range(6)
    ]
    painter.setPen(pen(OUTLINE, radius * 0.12))
    painter.setBrush(QColor(colour).darker(135))
    painter.drawPolygon(corners)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon([centre + (corner - centre) * 0.93 for corner in corners[::2]])
    write(painter, centre, str(face), radius * 0.85, OUTLINE, bold=True)


def kept_inside(box: QRectF, within: QRectF) -> QRectF:
    left = max(within.left() + 2, min(box.left(), within.right() - box.width() - 2))
    top = max(within.top() + 2, min(box.top(), within.bottom() - box.height() - 2))
    return QRectF(QPointF(left, top), box.size())
