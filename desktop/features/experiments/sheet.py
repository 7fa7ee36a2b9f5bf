"""Both plots under the experiment's title, on white, as one file for a report."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from desktop.panels.chart import Figure
from desktop.theme import PAPER, font

SIZE = QSize(1040, 400)
_MARGIN = 16
_SHARPNESS = 2  # pixels of a PNG to one of the screen


def save_plots(title: str, figures: Sequence[Figure], path: Path) -> None:
    def paint(device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRect(0, 0, SIZE.width(), SIZE.height()), QColor(PAPER.surface))
            page = QRectF(0, 0, SIZE.width(), SIZE.height()).adjusted(_MARGIN, _MARGIN, 0, -_MARGIN)
            painter.setPen(QColor(PAPER.text))
            painter.setFont(font("title", bold=True))
            painter.drawText(page, Qt.AlignmentFlag.AlignTop, title)
            page.setTop(page.top() + 1.5 * painter.fontMetrics().height())
            width = page.width() / len(figures)
            for index, figure in enumerate(figures):
                place = QRectF(page.left() + index * width, page.top(), width - _MARGIN, page.height())
                figure.draw(painter, place, PAPER)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(buffer)
        svg.setSize(SIZE)
        svg.setViewBox(QRect(0, 0, SIZE.width(), SIZE.height()))
        paint(svg)
    elif path.suffix.lower() == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setResolution(72)
        pdf.setPageSize(QPageSize(SIZE))
        pdf.setPageMargins(QMarginsF())
        paint(pdf)
    else:
        image = QImage(SIZE * _SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SHARPNESS)
        paint(image)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    path.write_bytes(buffer.data().data())
