"""Names of the cells of a square board: a column letter and a row number, with a1 at the top left."""

import re
from collections.abc import Iterable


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
