"""A Hex position in a notebook."""

import math

from mcts.games.cells import cell_name, cell_number
from mcts.games.hex.board import COLOURS
from mcts.notebook.svg import CELL, LINE, MUTED, tag, text
from mcts.position import Position

STONES, LAST = ("#15181e", "#ffffff"), "#d9730d"
ROW_HEIGHT = math.sqrt(3) / 2  # in cell widths
EDGE, LETTERS = 1.0, 1.45  # how far beyond the outer cells' centres, in rows and columns
WIDEST = 600  # pixels


def draw(position: Position) -> tuple[str, float, float]:
    """SVG elements, and their width and height."""
    described = position.to_dict()
    size = described["size"]
    span = size - 1 + 2 * LETTERS
    step = min(38, WIDEST / (1.5 * span))

    def place(row: float, column: float) -> tuple[float, float]:
        return (column + row / 2 + 1.5 * LETTERS) * step, (row + LETTERS) * ROW_HEIGHT * step + 6

    def centre(cell: str) -> tuple[float, float]:
        return place(*divmod(cell_number(cell, size), size))

    def disc(cell: str, radius: float, **look: object) -> str:
        x, y = centre(cell)
        return tag("circle", tag("title", cell), cx=x, cy=y, r=radius * step, **look)

    low, high, middle = -EDGE, size - 1 + EDGE, place((size - 1) / 2, (size - 1) / 2)
    corners = [place(low, low), place(low, high), place(high, high), place(high, low)]
    parts = [
        tag(
            "polygon",
            points=_points([middle, corners[side], corners[side - 3]]),
            fill=STONES[side % 2],
            stroke=MUTED,
        )
        for side in range(4)
    ]
    turns, radius = [turn * math.pi / 3 for turn in range(6)], step / math.sqrt(3)
    for cell in range(size * size):
        x, y = place(*divmod(cell, size))
        outline = [(x + radius * math.sin(turn), y + radius * math.cos(turn)) for turn in turns]
        parts.append(
            tag(
                "polygon",
                tag("title", cell_name(cell, size)),
                points=_points(outline),
                fill=CELL,
                stroke=LINE,
            )
        )
    for index in range(size):
        parts.append(text(*place(-LETTERS, index), chr(ord("a") + index), 11, MUTED))
        parts.append(text(*place(index, -LETTERS - 0.1), str(index + 1), 11, MUTED))
    for colour, fill in zip(COLOURS, STONES, strict=True):
        parts += [
            disc(cell, 0.41, fill=fill, stroke=STONES[0], stroke_width=0.8) for cell in described[colour]
        ]
    if chain := [centre(cell) for cell in described["winning_chain"]]:
        parts.append(tag("polyline", points=_points(chain), fill="none", stroke=LAST, stroke_width=step / 9))
    if position.history:
        parts.append(disc(described["last_move"], 0.12, fill=LAST))
    return "".join(parts), 1.5 * span * step, place(high, 0)[1]


def _points(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
