"""Both plots under the experiment's title and over its conditions, as one picture for a report; or their numbers."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from desktop.ui.panels.chart import Figure
from desktop.ui.pictures import TABLES, save_picture
from desktop.ui.theme import Theme, font
from mcts.arena.exports import write_csv

SIZE = QSizeF(1000, 400)
GAP = 16
_AT_THE_FOOT = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap


def save_plots(title: str, figures: Sequence[Figure], footnote: str, path: Path) -> None:
    def draw(painter: QPainter, page: QRectF, theme: Theme) -> None:
        painter.setPen(QColor(theme.text))
        painter.setFont(font("title", bold=True))
        painter.drawText(page, Qt.AlignmentFlag.AlignTop, title)
        above = 1.5 * painter.fontMetrics().height()
        painter.setPen(QColor(theme.muted))
        painter.setFont(font("small"))
        below = painter.boundingRect(page, _AT_THE_FOOT, footnote).height() + GAP / 2
        painter.drawText(page, _AT_THE_FOOT, footnote)
        page = page.adjusted(0, above, 0, -below)
        width = (page.width() + GAP) / len(figures)
        for index, figure in enumerate(figures):
            figure.draw(
                painter, QRectF(page.left() + index * width, page.top(), width - GAP, page.height()), theme
            )

    if path.suffix.lower() in TABLES:
        write_csv(path, [row for figure in figures for row in (*figure.rows(), [])][:-1])
    else:
        save_picture(path, draw, SIZE)
