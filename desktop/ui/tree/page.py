"""A whole tree with its legend, for paper."""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from desktop.ui.painting import write
from desktop.ui.theme import Theme
from desktop.ui.tree.drawing import THUMBNAIL, Drawing
from desktop.ui.tree.footer import LINES, paint_legend, paint_playout
from desktop.ui.tree.shapes import RADIUS
from mcts.teaching import Line

TYPE = 12
BELOW = (LINES + 2) * TYPE  # the room for the summary and the legend
BOARD_ZOOM = 2.4


def natural_size(drawing: Drawing, *, boards: bool = False) -> QSizeF:
    size = drawing.bounds.size() * (BOARD_ZOOM if boards else 1.2)
    return QSizeF(max(size.width(), 520), size.height() + BELOW)


def draw_tree(
    painter: QPainter, rect: QRectF, theme: Theme, drawing: Drawing, *, boards: bool = False
) -> None:
    body = rect.adjusted(0, 0, 0, -BELOW)
    zoom = min(drawing.fitting_zoom(body), BOARD_ZOOM if boards else 1.5)
    origin = (
        QPointF(body.center().x(), body.top())
        - QPointF(drawing.bounds.center().x(), drawing.bounds.top()) * zoom
    )

    def thumbnail(painter: QPainter, line: Line) -> None:
        painter.save()
        painter.translate(THUMBNAIL.topLeft())
        painter.scale(1 / 3, 1 / 3)  # boards leave out what would be too small at their true size
        drawing.board.draw(painter, QRectF(QPointF(), THUMBNAIL.size() * 3), drawing.position(line), theme)
        painter.restore()

    painter.save()
    painter.translate(origin)
    painter.scale(zoom, zoom)
    drawing.paint(painter, theme, max(zoom, 1), thumbnail=thumbnail if boards else None)
    painter.restore()
    footer = QRectF(rect.left(), rect.bottom() - LINES * TYPE, rect.width(), LINES * TYPE)
    if drawing.marks.playout and drawing.marks.path in drawing.places:
        leaf = origin + (drawing.places[drawing.marks.playout.start] + QPointF(0, RADIUS)) * zoom
        paint_playout(painter, footer, leaf, drawing, theme)
    else:
        write(
            painter,
            QPointF(rect.center().x(), footer.top() - TYPE),
            drawing.outline.summary,
            TYPE,
            theme.muted,
        )
        paint_legend(painter, footer, drawing, theme)
