"""Both plots under the experiment's title, as one picture for a report; or their numbers."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from desktop.ui.panels.chart import Figure
from desktop.ui.pictures import TABLES, save_picture
from desktop.ui.theme import Theme, font
from mcts.storage import write_table

SIZE = QSizeF(1000, 370)
GAP = 16


def save_plots(title: str, figures: Sequence[Figure], path: Path) -> None:
    def draw(painter: QPainter, page: QRectF, theme: Theme) -> None:
        painter.setPen(QColor(theme.text))
        painter.setFont(font("title", bold=True))
        painter.drawText(page, Qt.AlignmentFlag.AlignTop, title)
        page = page.adjusted(0, 1.5 * painter.fontMetrics().height(), 0, 0)
        width = (page.width() + GAP) / len(figures)
        for index, figure in enumerate(figures):
            figure.draw(
                painter, QRectF(page.left() + index * width, page.top(), width - GAP, page.height()), theme
            )

    if path.suffix.lower() in TABLES:
        write_table(path, [row for figure in figures for row in (*figure.rows(), [])][:-1])
    else:
        save_picture(path, draw, SIZE)
