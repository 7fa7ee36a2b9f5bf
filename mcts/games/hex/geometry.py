"""The board as sets of cells. A set is an int in which bit `row * size + column` stands for that cell."""

from collections.abc import Iterable, Iterator
from functools import cache

from mcts.game import Ints
from mcts.games.hex.board import BLACK, WHITE, stones
from mcts.position import Position

# (column, row) steps, in order round the cell, so that direction d + 3 is opposite to d.
DIRECTIONS = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))


def members(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


def as_set(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in set(cells))


class Geometry:
    """Names and neighbours on one size of board. A colour's two edges are numbered after the cells."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.area = size * size
        self.everything = (1 << self.area) - 1
        letters = "abcdefghijklmnopqrstuvwxyz"[:size]
        self.names = tuple(f"{letter}{row + 1}" for row in range(size) for letter in letters)
        self.cells = {name: cell for cell, name in enumerate(self.names)}
        self.edge_names = (("row 1", f"row {size}"), ("column a", f"column {letters[-1]}"))
        first_row, first_column = (1 << size) - 1, as_set(range(0, self.area, size))
        self.borders = (
            (first_row, first_row << self.area - size),
            (first_column, first_column << size - 1),
        )
        # For each colour and direction, the cells from which that step crosses an edge of that colour.
        self.crossing = tuple(
            tuple({-1: near, 0: 0, 1: far}[step[1 - colour]] for step in DIRECTIONS)
            for colour, (near, far) in enumerate(self.borders)
        )
        self.offsets = tuple(row * size + column for column, row in DIRECTIONS)
        self._inside = tuple(self.everything & ~(b | w) for b, w in zip(*self.crossing, strict=True))

    def facing(self, cells: int, direction: int) -> int:
        """The cells whose neighbour in `direction` is one of `cells`."""
        offset = self.offsets[direction]
        return (cells >> offset if offset > 0 else cells << -offset) & self._inside[direction]

    def around(self, cells: int) -> int:
        """The cells next to any of `cells`."""
        found = 0
        for direction in range(6):
            found |= self.facing(cells, direction)
        return found

    def group(self, seeds: int, stones: int) -> int:
        """The `stones` that are joined to any of `seeds`."""
        found = fresh = seeds & stones
        while fresh:
            fresh = self.around(fresh) & stones & ~found
            found |= fresh
        return found

    def joins_edges(self, stones: int, colour: int) -> bool:
        near, far = self.borders[colour]
        return bool(self.group(near, stones) & far)

    def named(self, cells: int) -> list[str]:
        return [self.names[cell] for cell in members(cells)]

    def parse(self, names: Iterable[str]) -> int:
        return as_set(self.cells[name] for name in names)


@cache
def geometry(size: int) -> Geometry:
    return Geometry(size)


def stones_of(position: Position) -> tuple[int, tuple[int, int]]:
    """A Hex position's size, and its black and white stones."""
    if not isinstance(position, Position) or position.name != "hex":
        raise ValueError(f"expected a Hex position, not {position!r}")
    size = position.options["size"]
    return size, stones_in(position.state, size)


def stones_in(state: Ints, size: int) -> tuple[int, int]:
    """The black and white stones of a state."""
    black, white = (
        sum(bits << row * size for row, bits in enumerate(stones(state, size, colour).tolist()))
        for colour in (BLACK, WHITE)
    )
    return black, white
