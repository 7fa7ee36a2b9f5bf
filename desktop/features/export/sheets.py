"""A worksheet's two pages."""

from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QFontMetricsF, QPainter

from desktop.ui.board import Board
from desktop.ui.formatting import plural
from desktop.ui.painting import pen
from desktop.ui.pictures import MARGIN, Draw
from desktop.ui.theme import Theme, sized_font
from desktop.ui.tree.drawing import Drawing
from desktop.ui.tree.marks import Marks
from desktop.ui.tree.page import BELOW, draw_tree
from mcts import Position
from mcts.teaching import compact_trace, readable_trace
from mcts.teaching.trace import cell_number, compact_key, heading
from mcts.teaching.worksheet import Worksheet

A4 = QSizeF(794 - 2 * MARGIN, 1123 - 2 * MARGIN)
WRAPPED = int(Qt.TextFlag.TextWordWrap)
HEAD, BOARD_WIDTH = 150, 190


def pages(sheet: Worksheet, board: Board, variant: str, *, compact: bool) -> dict[str, Draw]:
    position, number = sheet.before.position, sheet.iteration.number
    about = heading(position, variant, sheet.parameters).replace(", score =", "\nscore =")
    given = readable_trace(sheet.given, position, sheet.parameters)
    solution = [given[0], *readable_trace(sheet.iteration, position, sheet.parameters)[len(given) :]]
    question = (
        f"Below are the tree after {plural(number - 1, 'iteration')} and the trace of the next. Draw the tree "
        f"after iteration {number:,}, with wins/visits at each node. A node counts the wins of the player who "
        "moved into it."
    )
    answer = f"The tree after iteration {number:,}. What has changed is in red and bold."
    before = Drawing(sheet.before, board, tags=False)
    after = Drawing(sheet.after, board, Marks(changed=sheet.changed), tags=False)
    trace = given
    if compact:  # the answer then spells the whole iteration out
        trace = [*compact_trace(sheet.given, position), "", "Key", *compact_key(position), _numbers(position)]
        solution = readable_trace(sheet.iteration, position, sheet.parameters)
    return {
        "question": partial(_draw_page, "Question", f"{about}\n\n{question}", before, trace),
        "answer": partial(_draw_page, "Answer", f"{about}\n\n{answer}", after, solution),
    }


def _numbers(position: Position) -> str:
    numbered = ((cell_number(move, position), move) for move in position.legal_moves())
    return "Cells: " + ", ".join(
        f"{number}\u00a0=\u00a0{move}" for number, move in numbered if number != move
    )


def _draw_page(
    title: str, text: str, drawing: Drawing, trace: list[str], painter: QPainter, rect: QRectF, theme: Theme
) -> None:
    rect = rect.adjusted(28, 24, -28, -24)  # printers need wider margins
    painter.setPen(QColor(theme.text))
    painter.setFont(sized_font(22, bold=True))
    painter.drawText(rect, 0, f"Monte Carlo Tree Search: {title.lower()}")
    painter.setFont(sized_font(12))
    painter.drawText(rect.adjusted(0, 38, -BOARD_WIDTH - 16, 0), WRAPPED, text)
    painter.save()
    painter.translate(rect.right() - BOARD_WIDTH, rect.top())
    painter.scale(0.6, 0.6)  # so that the board is drawn large enough to have its coordinates
    drawing.board.draw(painter, QRectF(0, 0, BOARD_WIDTH / 0.6, HEAD / 0.6), drawing.outline.position, theme)
    painter.restore()

    body = rect.adjusted(0, HEAD + 16, 0, 0)
    natural = drawing.bounds.height() * min(1.3, body.width() / drawing.bounds.width()) + BELOW
    tree = QRectF(body.left(), body.top(), body.width(), min(natural, body.height() * 0.55))
    draw_tree(painter, tree, theme, drawing)
    painter.setPen(pen(theme.border, 1))
    painter.drawLine(tree.bottomLeft(), tree.bottomRight())
    _draw_trace(painter, body.adjusted(0, tree.height() + 14, 0, 0), "\n".join(trace), theme)


def _draw_trace(painter: QPainter, rect: QRectF, text: str, theme: Theme) -> None:
    """As large as fits."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(12)
    scale, metrics = 1.0, QFontMetricsF(font)
    while (
        metrics.boundingRect(QRectF(0, 0, rect.width() / scale, 1), WRAPPED, text).height() * scale
        > rect.height()
    ):
        scale *= 0.93
    painter.save()
    painter.translate(rect.topLeft())
    painter.scale(scale, scale)
    painter.setFont(font)
    painter.setPen(QColor(theme.text))
    painter.drawText(QRectF(0, 0, rect.width() / scale, rect.height() / scale + 20), WRAPPED, text)
    painter.restore()
