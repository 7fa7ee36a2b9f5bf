"""Where everything lies in the box: a row of tiles per player, and below them the dice and the possible sets."""

import math
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from desktop.ui.cells import Cells
from mcts import CHANCE, Position

LYING = 0.5
"""How long a shut tile looks, lying towards the viewer, beside a standing one."""
ROLL_CELL = "roll"


@dataclass
class Layout(Cells):
    """The cells are the possible sets, by their moves' names, and the open tiles of the player to move.

    Before a roll, the only cell is the button that makes it.
    """

    unit: float = 1.0
    """A hundredth of the box's width."""
    rack: QRectF = field(default_factory=QRectF)
    felt: QRectF = field(default_factory=QRectF)
    plates: list[QRectF] = field(default_factory=list)
    tiles: list[dict[int, QRectF]] = field(default_factory=list)
    """For each player, where each tile stands. It turns about its lower edge."""
    caption: QPointF = field(default_factory=QPointF)
    dice: QRectF = field(default_factory=QRectF)


def tile_cell(tile: int) -> str:
    return f"tile {tile}"


def tiles_of(move: str) -> set[int]:
    return {int(tile) for tile in move.split("+")}


def possible_sets(position: Position) -> list[str]:
    return position.legal_moves() if position.to_dict()["roll"] else []


def lay_out(rect: QRectF, position: Position) -> Layout:
    seen = position.to_dict()
    players = len(seen["open"])
    width = min(rect.width() * 0.99, rect.height() * 1.45)
    frame = QRectF(0, 0, width, min(rect.height() * 0.99, width * (0.8 + 0.04 * players)))
    frame.moveCenter(rect.center())
    unit = width / 100
    inside = frame.adjusted(2.4 * unit, 2.4 * unit, -2.4 * unit, -2.4 * unit)
    rack, felt = QRectF(inside), QRectF(inside)
    rack.setHeight(inside.height() * (0.42, 0.48, 0.54, 0.58)[players - 1])
    felt.setTop(rack.bottom() + 1.4 * unit)

    layout = Layout(frame, 3 * unit, unit=unit, rack=rack, felt=felt)
    rows = rack.adjusted(1.4 * unit, 0.8 * unit, -1.4 * unit, -0.8 * unit)
    for player in range(players):
        height = rows.height() / players
        _add_row(
            layout,
            QRectF(rows.left(), rows.top() + player * height, rows.width(), height),
            seen["tiles"],
            players,
        )
    layout.caption = QPointF(felt.center().x(), felt.top() + 3.2 * unit)
    tray = felt.adjusted(2 * unit, 6.2 * unit, -2 * unit, -1.6 * unit)
    layout.dice = QRectF(tray.left(), tray.top(), 24 * unit, tray.height())
    if position.to_move == CHANCE:
        knob = QRectF(0, 0, 26 * unit, min(9 * unit, tray.height()))
        knob.moveCenter(QPointF(felt.center().x(), tray.center().y()))
        layout.add(ROLL_CELL, _rounded(knob, knob.height() / 2))
    if seen["roll"]:
        _add_sets(layout, tray.adjusted(25.5 * unit, 0, 0, 0), possible_sets(position))
        for tile in seen["open"][seen["turn"]]:
            layout.add(tile_cell(tile), _rounded(layout.tiles[seen["turn"]][tile], 0.7 * unit))
    return layout


def _add_row(layout: Layout, row: QRectF, tiles: int, players: int) -> None:
    """Alone, the score is above the tiles; in company there is no room there, and it goes beside them."""
    unit = layout.unit
    if players == 1:
        layout.plates.append(
            QRectF(row.center().x() - 16 * unit, row.top() + 0.4 * unit, 32 * unit, 4 * unit)
        )
        row = row.adjusted(0, 5.4 * unit, 0, 0)
    else:
        height = min(8 * unit, row.height() - unit)
        layout.plates.append(QRectF(row.left(), row.center().y() - height / 2, 14 * unit, height))
        row = row.adjusted(15.2 * unit, 0, 0, 0)
    step = row.width() / tiles
    height = min((row.height() - 1.0 * unit) / (1 + LYING), 2.2 * step)
    top = row.center().y() - height * (1 + LYING) / 2
    layout.tiles.append(
        {
            tile + 1: QRectF(row.left() + (tile + 0.05) * step, top, step * 0.9, height)
            for tile in range(tiles)
        }
    )


def _add_sets(layout: Layout, area: QRectF, moves: list[str]) -> None:
    """As many columns as make the cards largest."""
    unit = layout.unit

    def card_size(columns: int) -> tuple[float, float]:
        rows = math.ceil(len(moves) / columns)
        return min(area.width() / columns, 21 * unit), min(area.height() / rows, 13 * unit)

    columns = max(
        range(len(moves), 0, -1), key=lambda count: min(card_size(count)[0] / 1.6, card_size(count)[1])
    )
    rows = math.ceil(len(moves) / columns)
    columns = math.ceil(len(moves) / rows)
    width, height = card_size(columns)
    corner = area.center() - QPointF(columns * width, rows * height) / 2
    for index, move in enumerate(moves):
        card = QRectF(
            corner.x() + index % columns * width, corner.y() + index // columns * height, width, height
        )
        layout.add(move, _rounded(card.adjusted(unit / 2, unit / 2, -unit / 2, -unit / 2), unit))


def _rounded(rect: QRectF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(rect, radius, radius)
    return path
