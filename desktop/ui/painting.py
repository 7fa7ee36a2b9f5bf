"""Marks that every board draws the same way: the search's heat map, rings, numbers and coordinates."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from desktop.ui.cells import Cells
from desktop.ui.formatting import count, verdict
from desktop.ui.theme import Theme, appearance, blend, sized_font
from mcts import Position
from mcts.engine import Analysis, MoveAnalysis

FEWEST_LABELS, MOST_LABELS = 3, 6  # candidates that get numbers on a crowded board
SPARSE = 10  # with fewer moves than this, all get numbers
MOST_SHADED = 60
SERIOUS = 0.12  # of the leader's visits
SMALLEST_TYPE = 7  # pixels
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def pen(colour: str | QColor, width: float) -> QPen:
    return QPen(
        QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )


def write(
    painter: QPainter, centre: QPointF, text: str, size: float, colour: str | QColor, *, bold: bool = False
) -> None:
    """Centre text on a point, unless it would be too small to read."""
    if size >= SMALLEST_TYPE - 0.5:
        painter.setFont(sized_font(size, bold=bold))
        painter.setPen(QColor(colour))
        painter.drawText(QRectF(centre.x() - 50, centre.y() - 50, 100, 100), CENTRED, text)


def disc(painter: QPainter, centre: QPointF, radius: float, colour: str | QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius, radius)


def paint_cross(painter: QPainter, box: QRectF, stroke: QPen) -> None:
    cross = QPainterPath(box.topLeft())  # one path, so that a translucent cross is not darker in the middle
    cross.lineTo(box.bottomRight())
    cross.moveTo(box.topRight())
    cross.lineTo(box.bottomLeft())
    painter.strokePath(cross, stroke)


def ring(painter: QPainter, cells: Cells, cell: str | None, colour: str | QColor) -> None:
    if cell is not None and cell in cells:
        painter.strokePath(cells.outlines[cell], pen(colour, min(3.5, max(1.5, cells.radius * 0.12))))


def paint_square_coordinates(painter: QPainter, cells: Cells, size: int, theme: Theme) -> None:
    if cells.frame.width() <= 160:
        return
    type_size = min(12 * appearance.scale, cells.frame.width() / 22)
    for index in range(size):
        letter = chr(ord("a") + index)
        centre = cells.centres[f"{letter}{index + 1}"]
        write(painter, QPointF(centre.x(), cells.frame.top() - type_size), letter, type_size, theme.muted)
        write(
            painter,
            QPointF(cells.frame.left() - type_size, centre.y()),
            str(index + 1),
            type_size,
            theme.muted,
        )


def candidates(cells: Cells, analysis: Analysis) -> list[str]:
    """The moves that show their numbers: all of a few, or the serious ones of many."""
    moves = [move for move in analysis.moves if move.visits and move.move in cells]
    return [
        move.move
        for rank, move in enumerate(moves)
        if len(analysis.moves) < SPARSE
        or rank < FEWEST_LABELS
        or (rank < MOST_LABELS and move.visits >= moves[0].visits * SERIOUS)
        or move.move == analysis.best
    ]


def paint_heat(painter: QPainter, cells: Cells, position: Position, analysis: Analysis, theme: Theme) -> None:
    """Shade cells by visits, and give the few serious candidates their value and visits."""
    moves = [move for move in analysis.moves if move.visits and move.move in cells][:MOST_SHADED]
    if not moves:
        return
    most = moves[0].visits
    floor = (
        min(moves[-1].visits, most - 1) if len(moves) > 20 else 0
    )  # or an even spread would hide the leaders
    shade = blend(theme.blue, theme.surface, 0.0 if theme.dark else 0.15)
    labelled, sparse = candidates(cells, analysis), len(analysis.moves) < SPARSE
    for move in moves:
        heat, serious = (move.visits - floor) / (most - floor), move.move in labelled
        if serious or heat > 0.01:
            shade.setAlphaF((0.3 if serious and not sparse else 0.06) + 0.36 * heat)
            painter.fillPath(cells.outlines[move.move], shade)
        if serious:
            paint_candidate(painter, cells, position, move, theme, best=move.move == analysis.best)


def paint_candidate(
    painter: QPainter, cells: Cells, position: Position, move: MoveAnalysis, theme: Theme, *, best: bool
) -> None:
    largest = 40 * appearance.scale
    centre, radius = cells.centres[move.move], min(cells.radius, largest)
    if best and cells.radius > largest:
        disc(painter, centre, radius * 1.1, theme.blue)
    elif best:
        painter.fillPath(cells.outlines[move.move], QColor(theme.blue))
    ink = theme.on_accent if best else theme.text
    value = verdict(move, position.facts) or position.facts.headline.short(move.headline)
    if radius < 16:
        write(
            painter,
            centre,
            value.rstrip("%")[:4],
            radius * (0.95 if len(value) < 4 else 0.62),
            ink,
            bold=best,
        )
        return
    size = radius * (0.66 if len(value) < 4 else 0.55) * (0.82 if radius > 28 else 1)
    write(painter, centre - QPointF(0, radius * 0.2), value, size, ink, bold=True)
    write(
        painter,
        centre + QPointF(0, radius * 0.44),
        count(move.visits),
        max(9, radius * 0.38),
        ink,
    )
