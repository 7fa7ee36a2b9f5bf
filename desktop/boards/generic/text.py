"""A position's own text, as large as fits. It may be a diagram, so its columns stay in line."""

import re
import textwrap

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontDatabase, QFontMetricsF, QPainter

LARGEST, MEASURED_AT = 30, 100  # pixels
LONGEST_LINE, MOST_LINES = 90, 80


def paint_block(painter: QPainter, rect: QRectF, text: str, colour: str) -> None:
    plain = re.sub(r"\x1b\[[\d;]*m", "", text).expandtabs().strip("\n")  # without a terminal's colours
    lines = [part for line in plain.splitlines() for part in textwrap.wrap(line, LONGEST_LINE) or [""]]
    lines = lines[:MOST_LINES] + ["…"] * (len(lines) > MOST_LINES)
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(MEASURED_AT)
    metrics = QFontMetricsF(font)
    width, height = max(map(metrics.horizontalAdvance, lines), default=0), metrics.height() * len(lines)
    if not width:
        return
    scale = min(rect.width() / width, rect.height() / height, LARGEST / MEASURED_AT)
    painter.save()
    painter.translate(rect.center())
    painter.scale(scale, scale)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    for row, line in enumerate(lines):
        painter.drawText(QPointF(-width / 2, row * metrics.height() + metrics.ascent() - height / 2), line)
    painter.restore()
