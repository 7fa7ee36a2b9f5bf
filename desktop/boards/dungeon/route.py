"""A sequence of moves as numbered steps, and as a route on the map."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from desktop.boards.dungeon.geometry import MapCells
from desktop.boards.dungeon.sprites import OUTLINE, pill
from desktop.ui.painting import pen
from desktop.ui.theme import Theme, blend, translucent
from mcts import CHANCE, Position
from mcts.games.dungeon.state import UTHGARD
from mcts.games.dungeon.story import exchange_in, target_of, title

MOST_NUMBERS = 3  # at one place; more are given as a range


@dataclass
class Step:
    """One of Uthgard's decisions, with the fighting that follows it."""

    move: str
    origin: str
    goal: str
    rolls: list[str] = field(default_factory=list)
    """The results of the dice that the sequence assumes."""
    fatal: bool = False


def steps_of(position: Position, moves: Sequence[str]) -> list[Step]:
    steps: list[Step] = []
    for move in moves:
        if position.is_over:
            break
        after = position.play(move)
        if position.to_move == UTHGARD:
            steps.append(Step(move, position.to_dict()["place"], after.to_dict()["place"]))
        elif steps and position.to_move == CHANCE and (blows := exchange_in(position, after)):
            verb = "kills" if blows.killed else "misses"
            steps[-1].rolls.append(f"{verb} {title(blows.foe).lower()}, takes {blows.damage}")
        position = after
    if steps and position.to_dict()["ending"] == "died":
        steps[-1].fatal = True
    return steps


def paint_walk(painter: QPainter, cells: MapCells, path: QPainterPath, colour: QColor, *, bold: bool) -> None:
    """A line with arrowheads along it."""
    width = cells.figure * (0.12 if bold else 0.065)
    if bold:
        painter.strokePath(path, pen(translucent(OUTLINE, 0.45), width * 1.6))
    painter.strokePath(path, pen(colour, width))
    head = QPainterPath(QPointF(1.6, 0))
    for corner in ((-1.2, 1.5), (-0.5, 0), (-1.2, -1.5)):
        head.lineTo(*corner)
    length, size = path.length(), cells.figure * (0.125 if bold else 0.09)
    count = min(int(length / (cells.figure * 2.2)), 40)
    for index in range(count):
        along = path.percentAtLength(length * (index + 0.55) / count)
        point = path.pointAtPercent(along)
        turned = QTransform().translate(point.x(), point.y()).rotate(-path.angleAtPercent(along))
        painter.fillPath(turned.scale(size, size).map(head), colour)


def paint_route(painter: QPainter, cells: MapCells, steps: Sequence[Step], colour: str) -> None:
    """The first walk stands out; later ones, of which the search is less sure, fade."""
    walks = [step for step in steps if step.origin != step.goal]
    for order, step in reversed(list(enumerate(walks))):
        shade = translucent(colour, max(0.4, 0.95 - 0.09 * order) if order else 1)
        if target_of(step.move) == step.goal:
            paint_walk(painter, cells, cells.walk(step.origin, step.goal), shade, bold=order == 0)
        else:  # a teleport
            start, end = cells.spot(step.origin), cells.spot(step.goal)
            arc = QPainterPath(start)
            arc.quadTo((start + end) / 2 - QPointF(0, cells.figure * 2), end)
            dots = pen(shade, cells.figure * 0.08)
            dots.setStyle(Qt.PenStyle.DotLine)
            painter.strokePath(arc, dots)


def paint_numbers(
    painter: QPainter, cells: MapCells, steps: Sequence[Step], colour: str, theme: Theme
) -> None:
    numbers = defaultdict(list)
    for number, step in enumerate(steps, 1):
        numbers[step.goal].append(str(number))
    for place, here in numbers.items():
        text = " ".join(here) if len(here) <= MOST_NUMBERS else f"{here[0]}…{here[-1]}"
        centre = cells.spot(place) + QPointF(-0.4, 0.02) * cells.figure
        fill = colour if here[0] == "1" else blend(colour, theme.surface, 0.65).name()
        ink = theme.on_accent if here[0] == "1" else theme.text
        pill(painter, centre, text, cells.lettering * 0.9, fill, ink, cells.frame)
