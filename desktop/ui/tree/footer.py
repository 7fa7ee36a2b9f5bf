"""The strip under a tree: its legend, or the playout, which is no part of the tree."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from desktop.ui.painting import pen
from desktop.ui.theme import Theme, blend, sized_font
from desktop.ui.tree import shapes
from desktop.ui.tree.drawing import Drawing
from desktop.ui.tree.shapes import tag, text_width
from mcts.engine import SIMULATE
from mcts.teaching.explanation import possessive, result

LINES = 3.3  # its height, in sizes of its type


def _put(
    painter: QPainter, left: QPointF, text: str, size: float, colour: str, *, bold: bool = False
) -> float:
    """Write from a point rightwards, and return the width."""
    painter.setFont(sized_font(size, bold=bold))
    painter.setPen(QColor(colour))
    flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(left.x(), left.y() - size, 1, 2 * size), flags, text)
    return text_width(text, round(size), bold=bold)


def paint_legend(painter: QPainter, rect: QRectF, drawing: Drawing, theme: Theme) -> None:
    outline, size = drawing.outline, rect.height() / LINES
    nodes, names = outline.nodes.values(), outline.position.facts.players
    keys: list[tuple[QPainterPath, int | None, str]] = [
        (shapes.PLAYERS[player % len(shapes.PLAYERS)], player, f"{possessive(names[player])} wins/visits")
        for player in sorted({node.player for node in nodes if node.player is not None})
    ]
    keys += [(shapes.CHANCE, None, "dice are rolled")] * any(node.chance for node in nodes)
    keys += [(shapes.PROVEN, None, "proven")] * any(node.proof is not None for node in nodes)
    wanted = sum(text_width(text, size) + 2.6 * size for _, _, text in keys)
    small, at = size * min(1, rect.width() / max(wanted, 1)), rect.topLeft() + QPointF(0, 0.95 * size)
    for shape, player, text in keys:
        fill, border = drawing.colours(player, theme)
        painter.save()
        painter.translate(at + QPointF(0.7 * small, 0))
        painter.scale(small / 38, small / 38)
        painter.setPen(pen(border, 3.5))
        painter.setBrush(fill)
        painter.drawPath(shape)
        painter.restore()
        at += QPointF(_put(painter, at + QPointF(1.6 * small, 0), text, small, theme.muted) + 2.6 * small, 0)

    claims = (
        ("★ play", theme.text, outline.played, "would be played now"),
        ("▼ next", theme.blue, outline.selected, "has the highest score"),
    )
    at = rect.topLeft() + QPointF(0, 2.45 * size)
    for mark, colour, move, meaning in claims if drawing.tags else ():
        if move is not None:
            width = text_width(mark, size * 0.9, bold=True) + size * 0.6
            tag(painter, at + QPointF(width / 2, 0), mark, size * 0.9, theme.surface, colour, bold=True)
            at += QPointF(width + 0.4 * size, 0)
            at += QPointF(_put(painter, at, f"{move} {meaning}", size, theme.muted) + size, 0)


def paint_playout(painter: QPainter, rect: QRectF, leaf: QPointF, drawing: Drawing, theme: Theme) -> None:
    playout, colour, size = drawing.marks.playout, theme.phases[SIMULATE], rect.height() / LINES
    assert playout is not None
    dashes = pen(colour, 2)
    dashes.setDashPattern([2.5, 2.5])
    painter.setPen(dashes)
    if leaf.y() < rect.top():
        painter.drawLine(leaf, QPointF(leaf.x(), rect.top()))
    dashes.setWidthF(1.2)
    painter.setPen(dashes)
    painter.setBrush(blend(theme.surface, colour, 0.08))
    painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 7, 7)

    at = rect.topLeft() + QPointF(0.7 * size, 0.95 * size)
    title = (
        "The network's value: "
        if playout.priors
        else "Result: "
        if playout.judged
        else "Playout, outside the tree: "
    )
    at += QPointF(_put(painter, at, title, size, colour, bold=True), 0)
    _put(painter, at, result(playout.rewards, drawing.outline.position.facts), size, theme.text, bold=True)
    texts = [f"{number}. {move}" for number, move in enumerate(playout.moves, 1)]
    texts = texts or [f"{move} {prior:.0%}" for move, prior in playout.priors] or ["no moves"]
    room, shown = rect.width() - 1.4 * size, len(texts)
    while shown > 2 and sum(text_width(text, size) + size for text in texts) > room:
        shown -= 1
        texts = [*texts[: shown - 1], "…", texts[-1]]
    at = rect.topLeft() + QPointF(0.7 * size, 2.35 * size)
    for text in texts:
        width = text_width(text, size) + 0.6 * size
        tag(painter, at + QPointF(width / 2, 0), text, size, theme.text, blend(theme.surface, colour, 0.25))
        at += QPointF(width + 0.4 * size, 0)
