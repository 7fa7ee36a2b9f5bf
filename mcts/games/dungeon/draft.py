"""A map that is being drawn, and so may not be playable yet."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mcts.games.dungeon.maps import MAX_OBJECTS, Cell

WALL, FLOOR, START, CHEST = "#.@$"


@dataclass(frozen=True)
class Draft:
    rows: tuple[str, ...]
    """All of one length."""

    @classmethod
    def room(cls, width: int, height: int) -> "Draft":
        """Nothing but floor, with a wall around it."""
        inside = [(x, y) for x in range(1, width - 1) for y in range(1, height - 1)]
        return cls((WALL * width,) * height).painted(inside, FLOOR)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def text(self) -> str:
        return "".join(f"{row}\n" for row in self.rows)

    @cached_property
    def tiles(self) -> NDArray[np.str_]:
        return np.array([list(row) for row in self.rows])

    @cached_property
    def marks(self) -> dict[Cell, str]:
        """The symbols of the start and the objects."""
        rows, columns = np.nonzero((self.tiles != WALL) & (self.tiles != FLOOR))
        return {(x, y): self.rows[y][x] for x, y in zip(columns.tolist(), rows.tolist(), strict=True)}

    def painted(self, cells: Iterable[Cell], symbol: str) -> "Draft":
        """Cells off the map are left out. There is one start, so painting it moves it."""
        rows = [list(row) for row in self.rows]
        inside = [(x, y) for x, y in cells if 0 <= x < self.width and 0 <= y < self.height]
        if symbol == START and inside:
            rows, inside = [list(row.replace(START, FLOOR)) for row in self.rows], inside[-1:]
        for x, y in inside:
            rows[y][x] = symbol
        return Draft(tuple(map("".join, rows)))

    def resized(self, width: int, height: int) -> "Draft":
        """Cut off, or filled up with wall, at the right and the bottom."""
        rows = [*self.rows, *[""] * height][:height]
        return Draft(tuple(row[:width].ljust(width, WALL) for row in rows))

    @cached_property
    def cut_off(self) -> NDArray[np.bool_]:
        """[row, column]: the cells, other than walls, to which no path leads. Without a start there are none."""
        from scipy import ndimage

        # He cuts no corners, so a diagonal step reaches nothing that two straight ones do not.
        regions = ndimage.label(self.tiles != WALL)[0]
        home = regions[self.tiles == START]
        cells: NDArray[np.bool_] = (regions > 0) & (regions != (home[0] if len(home) else regions))
        return cells

    @property
    def unreachable(self) -> list[Cell]:
        """Of the objects."""
        return [(x, y) for x, y in self.marks if self.cut_off[y, x]]

    @property
    def fault(self) -> str:
        """Why it cannot be played, if it cannot."""
        symbols, lost = list(self.marks.values()), len(self.unreachable)
        if START not in symbols:
            return "Place the start"
        if CHEST not in symbols:
            return "Place at least one chest"
        if len(symbols) - 1 > MAX_OBJECTS:
            return f"It has {len(symbols) - 1} objects, and the limit is {MAX_OBJECTS}"
        return f"{lost} object{'s' * (lost > 1)} cannot be reached from the start" if lost else ""
