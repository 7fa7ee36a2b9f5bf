"""What never changes on a map: rock, masonry, flagstones and torchlight. Shapes are in units of one cell."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from desktop.boards.dungeon.geometry import MapCells
from desktop.boards.dungeon.sprites import glow, square, stamp
from desktop.ui.painting import pen
from desktop.ui.theme import Theme, blend, translucent
from mcts.games.dungeon.maps import Cell, Map

DETAILED = 5  # pixels a cell, below which single stones are not drawn
SHADES = 4
TORCH_SPACING = 7  # cells


@dataclass(frozen=True)
class Stone:
    rock: str
    coping: str  # the top of a wall
    face: str  # its front, where it rises from the floor below
    mortar: str
    floor: str
    moss: str


NIGHT = Stone("#0d0f17", "#39415e", "#343a55", "#453e45", "#625a5e", "#5b7350")
DAY = Stone("#565a6e", "#9499ad", "#7f8399", "#c2b59a", "#e9dfc8", "#a9bd85")


def paint_scenery(painter: QPainter, cells: MapCells, theme: Theme) -> None:
    stone, detailed = NIGHT if theme.dark else DAY, cells.step >= DETAILED
    frame = QPainterPath()
    frame.addRoundedRect(cells.frame, min(8, cells.radius), min(8, cells.radius))
    painter.fillPath(frame, QColor(stone.rock))
    painter.save()
    painter.setClipRect(cells.frame, Qt.ClipOperation.IntersectClip)
    painter.setTransform(cells.from_map, combine=True)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, rounding, blocks in _masonry(cells.plan, stone) if detailed else ():
        painter.setBrush(colour)
        for block in blocks:
            painter.drawRoundedRect(block, rounding, rounding)
    if not detailed:
        painter.fillPath(_floor(cells.plan), blend(stone.floor, "#ffffff", 0.1))
    torches = _torches(cells.plan) if detailed else []
    for column, row in torches:
        glow(painter, QPointF(column + 0.5, row + 1.4), 4.4, "#ffa53d", 0.36 if theme.dark else 0.26)
    painter.restore()
    for torch in torches:
        stamp(painter, "torch", square(cells.point(torch) - QPointF(0, cells.step * 0.15), cells.step * 1.35))
    _paint_start(painter, cells, theme)


def _paint_start(painter: QPainter, cells: MapCells, theme: Theme) -> None:
    """The circle to which he teleports."""
    centre, radius = cells.spot("start") + QPointF(0, cells.radius * 0.3), cells.radius * 0.95
    painter.setBrush(translucent(theme.teal, 0.14))
    painter.setPen(pen(translucent(theme.teal, 0.75), radius * 0.08))
    painter.drawEllipse(centre, radius, radius * 0.7)
    runes = pen(translucent(theme.teal, 0.75), radius * 0.11)
    runes.setDashPattern([0.1, 2.2])
    painter.setPen(runes)
    painter.drawEllipse(centre, radius * 0.72, radius * 0.48)


def _runs(plan: Map) -> Iterator[QRectF]:
    """The floor, as stretches of a row."""
    for row, text in enumerate(plan.rows):
        for run in re.finditer("[^#]+", text):
            yield QRectF(run.start(), row, len(run[0]), 1)


@functools.lru_cache(maxsize=4)
def _floor(plan: Map) -> QPainterPath:
    path = QPainterPath()
    for run in _runs(plan):
        path.addRect(run)
    return path


def _open_cells(plan: Map) -> set[Cell]:
    return {(x, y) for y, text in enumerate(plan.rows) for x, symbol in enumerate(text) if symbol != "#"}


@functools.lru_cache(maxsize=4)
def _masonry(plan: Map, stone: Stone) -> list[tuple[QColor, float, list[QRectF]]]:
    """Blocks by colour, from the back to the front, with the rounding of their corners."""
    floor, chance = _open_cells(plan), Random(0)
    faces = {(x, y - 1) for x, y in floor} - floor
    built = floor | faces
    around = {(x + right, y + down) for x, y in built for right in (-1, 0, 1) for down in (-1, 0, 1)}
    layers: defaultdict[tuple[int, int, float], list[QRectF]] = defaultdict(list)

    def lay(
        depth: int, colour: str | QColor, box: tuple[float, ...], rounding: float = 0, vary: float = 0
    ) -> None:
        shade = QColor(colour).lighter(round(100 + vary * (chance.randrange(SHADES) - SHADES / 2)))
        layers[depth, shade.rgba(), rounding].append(QRectF(*box))

    dark = stone is NIGHT
    for _ in range(plan.width * plan.height // 5):
        x, y, width = (
            chance.uniform(-2, plan.width + 1),
            chance.uniform(-1, plan.height),
            chance.uniform(0.3, 1.1),
        )
        lay(0, blend(stone.rock, stone.coping, 0.1), (x, y, width, width * 0.55), 0.2, 3)
    for x, y in sorted(built):
        lay(1, translucent("#000000", 0.1), (x - 0.8, y - 0.8, 2.6, 2.6), 0.7)
        lay(2, blend(stone.coping, stone.rock, 0.7), (x - 0.5, y - 0.5, 2, 2), 0.1)
        lay(4, stone.mortar, (x - 0.03, y - 0.03, 1.06, 1.06))
    for x, y in sorted(around - built):
        # The coping is half a cell wide: the quarters of a wall's cell that touch what is built.
        for right in (-1, 1):
            for down in (-1, 1):
                if {(x + right, y), (x, y + down), (x + right, y + down)} & built:
                    lay(3, stone.coping, (x + 0.27 + right / 4, y + 0.27 + down / 4, 0.46, 0.46), 0.08, 5)
    for x, y in sorted(floor):
        lay(5, stone.floor, (x + 0.03, y + 0.03, 0.94, 0.94), 0.12, 3 if dark else 1.5)
        if chance.random() < 0.16:
            speck = stone.moss if chance.random() < 0.5 else blend(stone.floor, stone.mortar, 0.6)
            for _ in range(3):
                size = chance.uniform(0.12, 0.3)
                lay(6, speck, (x + chance.uniform(0, 0.7), y + chance.uniform(0, 0.7), size, size * 0.7), 0.1)
        for side, box in (((x, y - 1), (x, y, 1, 0.36)), ((x - 1, y), (x, y, 0.22, 1))):
            if side not in floor:
                lay(7, translucent("#000000", 0.28 if dark else 0.14), box)
    for x, y in sorted(faces):
        lay(8, QColor(stone.face).darker(170), (x - 0.01, y, 1.02, 1))
        for course, joints in enumerate(((0, 0.5, 1), (0, 0.25, 0.75, 1), (0, 0.5, 1))):
            for left, end in pairwise(joints):
                brick = (x + left + 0.02, y + course / 3 + 0.03, end - left - 0.04, 0.28)
                lay(9, QColor(stone.face).darker(100 + 12 * course), brick, 0.04, 5)
    return [
        (QColor.fromRgba(rgba), rounding, blocks) for (_, rgba, rounding), blocks in sorted(layers.items())
    ]


@functools.lru_cache(maxsize=4)
def _torches(plan: Map) -> list[Cell]:
    """Spread along the walls that face us, clear of the figures."""
    floor, torches = _open_cells(plan), list[Cell]()
    faces = {(x, y - 1) for x, y in floor} - floor
    for x, y in sorted(faces):
        lit = any(abs(x - column) + abs(y - row) < TORCH_SPACING for column, row in torches)
        hidden = any(abs(x - column) < 2 and 0 < row - y < 3 for column, row in plan.places)
        if {(x - 1, y), (x + 1, y)} <= faces and not lit and not hidden:
            torches.append((x, y))
    return torches


@functools.lru_cache(maxsize=64)
def reach(plan: Map, place: int, time: int) -> QPainterPath:
    """The cells within a walk of a place."""
    region = QPainterPath()
    for row, column in zip(*(plan.times[place] <= time).nonzero(), strict=True):
        region.addRect(float(column), float(row), 1, 1)
    return region.simplified()
