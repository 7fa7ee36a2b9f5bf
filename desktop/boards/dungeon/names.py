"""The objects' names on the map. They are the moves' names, as the charts and the tree have them."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from desktop.boards.dungeon.geometry import MapCells
from desktop.boards.dungeon.sprites import OUTLINE, kept_inside
from desktop.ui.painting import write
from desktop.ui.theme import sized_font, translucent
from mcts.games.dungeon.story import kind_of

SMALLEST_FIGURE = 22  # pixels; a smaller map is a thumbnail, and has no names
INK = "#ece6dc"


def _type_size(cells: MapCells) -> float:
    return max(9, cells.lettering * 0.8)


def name_boxes(cells: MapCells) -> dict[str, QRectF]:
    """Each under its object, or wherever near it covers least of the figures and the other names."""
    if cells.figure < SMALLEST_FIGURE:
        return {}
    metrics = QFontMetricsF(sized_font(_type_size(cells)))
    figures = {name: cells.standing(cells.spot(name), kind_of(name)) for name in cells.centres}
    # Above each figure is the place of its chance of winning.
    above = [
        figure.translated(0, -figure.height()).adjusted(0, figure.height() * 0.4, 0, 0)
        for figure in figures.values()
    ]
    boxes: dict[str, QRectF] = {}

    def cost(place: QRectF, name: str) -> float:
        others = [figure for other, figure in figures.items() if other != name]
        return 20 * _covered(place, list(boxes.values())) + _covered(place, others + above)

    for name, figure in figures.items():
        box = QRectF(0, 0, metrics.horizontalAdvance(name) + 6, metrics.height())
        box.moveCenter(figure.center())
        down, aside = (figure.height() + box.height()) / 2, (figure.width() + box.width()) / 2
        slide = (box.width() - figure.width() / 2) / 2
        offsets = (
            (0, down),
            (-slide, down),
            (slide, down),
            (-aside, 0),
            (aside, 0),
            (0, down + box.height()),
        )
        places = [kept_inside(box.translated(QPointF(*offset)), cells.frame) for offset in offsets]
        boxes[name] = min(places, key=partial(cost, name=name))
    return boxes


def _covered(box: QRectF, others: list[QRectF]) -> float:
    return sum(shared.width() * shared.height() for shared in map(box.intersected, others))


def paint_names(painter: QPainter, cells: MapCells) -> None:
    if cells.names is None:
        cells.names = name_boxes(cells)
    for name, box in cells.names.items():
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(OUTLINE, 0.8))
        painter.drawRoundedRect(box, 4, 4)
        write(painter, box.center(), name, _type_size(cells), INK)
