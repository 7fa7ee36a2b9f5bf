"""Names of the cells of a square board: a column letter and a row number, with a1 at the top left."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

Turn: TypeAlias = Callable[[Any], Any]
Symmetry: TypeAlias = tuple[Turn, list[int]]
"""What it does to an encoded board, and the move that each move becomes. See docs/learning.md."""


def cell_name(cell: int, size: int) -> str:
    row, column = divmod(int(cell), size)
    return f"{chr(ord('a') + column)}{row + 1}"


def cell_number(name: str, size: int) -> int:
    """The inverse of `cell_name`: row * size + column."""
    match = re.fullmatch(r"([a-z])([1-9][0-9]?)", name.strip().lower())
    if not match or ord(match[1]) - ord("a") >= size or int(match[2]) > size:
        raise ValueError(f"{name!r} is not a cell of the {size}×{size} board")
    return (int(match[2]) - 1) * size + ord(match[1]) - ord("a")


def set_up(first: Iterable[str], second: Iterable[str], size: int) -> tuple[set[int], set[int]]:
    """The cells of each player's pieces in a set-up position."""
    one, other = ({cell_number(name, size) for name in names} for names in (first, second))
    if one & other:
        raise ValueError(f"{cell_name(min(one & other), size)} is given to both players")
    return one, other


def bits(numbers: Any, count: int) -> Any:
    """The lowest bits of each of an array's numbers, along a new last axis."""
    return numbers[..., None] >> np.arange(count) & 1


def mover_first(pairs: Any, movers: Any) -> Any:
    """From pairs[state, player], the mover's and then the opponent's, each for every state."""
    each = np.arange(len(pairs))
    return pairs[each, movers], pairs[each, 1 - movers]


def symmetries(size: int) -> list[Symmetry]:
    """Those of a square board, for a game whose moves are its cells."""

    def turn(board: Any, quarters: int, mirrored: bool) -> Any:
        return np.rot90(board.swapaxes(0, 1) if mirrored else board, quarters)

    turns = [
        partial(turn, quarters=quarters, mirrored=mirrored)
        for quarters in range(4)
        for mirrored in (False, True)
    ]
    cells = np.arange(size**2).reshape(size, size)
    return [(each, np.argsort(each(cells), axis=None).tolist()) for each in turns[1:]]
