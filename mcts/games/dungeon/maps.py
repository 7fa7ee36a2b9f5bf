"""Maps: reading and checking their text, and the quickest walks across them."""

import functools
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mcts.games.dungeon.rulebook import PLAIN, Rulebook
from mcts.games.dungeon.things import CHEST
from mcts.system.locations import resource
from mcts.system.storage import decode

SHIPPED = ("crypt", "cellar", "keep")
MAX_SIDE = 250
MAX_OBJECTS = 60  # the objects still present are the bits of one integer
MAX_FILE_BYTES = 2**20
STRAIGHT, DIAGONAL = 5, 7  # all times are in tenths of a second, so that sums are exact

Cell: TypeAlias = tuple[int, int]
"""Column and row, from 0."""


class MapError(ValueError):
    """What is wrong with a map, and where in its text."""

    def __init__(self, line: int, column: int, cause: str) -> None:
        super().__init__(line, column, cause)

    def __str__(self) -> str:
        return "line {}, column {}: {}".format(*self.args)


class Thing(NamedTuple):
    kind: int
    name: str
    """Its kind's, with a number that counts the objects of that kind in reading order, from 1."""
    cell: Cell


@dataclass(frozen=True, eq=False)
class Map:
    """Uthgard only ever stops at a *place*: an object's index in `things`, or one more for the start."""

    rows: tuple[str, ...]
    """The grid, with short rows filled up with wall."""
    things: tuple[Thing, ...]
    """By kind, then in reading order."""
    start: Cell
    times: NDArray[np.float32]
    """times[place, row, column] is the quickest walk from a place to a cell; infinite if there is none."""
    _previous: NDArray[np.int32]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def places(self) -> list[Cell]:
        return [*(thing.cell for thing in self.things), self.start]

    def path(self, origin: int, goal: int) -> list[Cell]:
        """The cells of the quickest walk between two places, both included."""
        column, row = self.places[goal]
        cells, at = [], row * self.width + column
        while at >= 0:
            cells.append((at % self.width, at // self.width))
            at = int(self._previous[origin, at])
        return cells[::-1]


def names(book: Rulebook = PLAIN) -> tuple[str, ...]:
    """The maps that need no file."""
    return (book.own_map[0], *SHIPPED) if book.own_map else SHIPPED


def symbols(book: Rulebook) -> str:
    """Those of the objects, by kind."""
    return "".join(kind.symbol for kind in book.kinds)


def is_text(source: str, book: Rulebook = PLAIN) -> bool:
    """Whether this is a map's own text, right or wrong, and not a name or a path."""
    return bool(re.search(r"[\r\n]", source) or re.fullmatch(rf"\ufeff?[#.@{symbols(book)}\s]*", source))


def load(source: str, book: Rulebook = PLAIN) -> Map:
    """A shipped map by its name, or a map from its text. This reads no file of the user's."""
    if source in SHIPPED:
        return _shipped(source)
    if book.own_map and source == book.own_map[0]:
        return parse(book.own_map[1], book)
    if not is_text(source, book):
        raise ValueError(f"map must be {', '.join(names(book))} or the text of a map, not {source[:60]!r}")
    return parse(source, book)


@functools.cache
def _shipped(name: str) -> Map:
    return parse(resource(f"maps/{name}.txt").read_text("utf-8"))


def read(path: str | os.PathLike[str], book: Rulebook = PLAIN) -> str:
    """The text of a map file, checked and tidied, as the `map` option takes it."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        text = decode(data)
    except OSError as error:
        raise ValueError(f"cannot read the map {os.fspath(path)!r}: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"cannot read the map {os.fspath(path)!r}: {error}") from None
    if len(data) > MAX_FILE_BYTES:
        lines = _lines(text)
        _grid(lines, book)  # an earlier fault says more
        raise MapError(len(lines), 1, "the file goes on past the limit of 1 MB")
    return "".join(f"{row}\n" for row in parse(text, book).rows)


@functools.lru_cache(maxsize=4)
def parse(text: str, book: Rulebook = PLAIN) -> Map:
    """Raises a MapError at the first fault."""
    first_line, rows = _grid(_lines(text), book)

    def fault(cell: Cell, cause: str) -> MapError:
        return MapError(first_line + cell[1], cell[0] + 1, cause)

    marks = [(mark[0], (mark.start(), y)) for y, row in enumerate(rows) for mark in re.finditer("[^#.]", row)]
    starts = [cell for symbol, cell in marks if symbol == "@"]
    objects = [(symbols(book).index(symbol), cell) for symbol, cell in marks if symbol != "@"]
    if not starts:
        raise fault((0, 0), "the map has no start: put one @ on it")
    if len(starts) > 1:
        first = f"line {first_line + starts[0][1]}, column {starts[0][0] + 1}"
        raise fault(starts[1], f"a second start (@); the first is at {first}")
    if all(kind != CHEST for kind, _ in objects):
        raise fault((0, 0), "the map has no chest: put at least one $ on it")
    if len(objects) > MAX_OBJECTS:
        raise fault(objects[MAX_OBJECTS][1], f"past the limit of {MAX_OBJECTS} chests, monsters and potions")

    things, seen = [], Counter[int]()
    for kind, cell in sorted(objects, key=lambda found: found[0]):
        seen[kind] += 1
        things.append(Thing(kind, f"{book.kinds[kind].name}-{seen[kind]}", cell))
    times, previous = _quickest_walks(rows, [*(thing.cell for thing in things), starts[0]])
    for kind, (column, row) in objects:
        if np.isinf(times[-1, row, column]):
            noun = book.kinds[kind].noun
            raise fault((column, row), f"this {noun} is unreachable: no path leads to it from the start")
    return Map(rows, tuple(things), starts[0], times, previous)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in re.split("\r\n|\r|\n", text.lstrip("\ufeff"))]


def _grid(lines: list[str], book: Rulebook) -> tuple[int, tuple[str, ...]]:
    """The number of the grid's first line, and its rows."""
    filled = [index for index, line in enumerate(lines) if line]
    if not filled:
        raise MapError(1, 1, "the map is empty: it needs a start (@) and a chest ($)")
    rows = lines[filled[0] : filled[-1] + 1]
    for index, row in enumerate(rows):
        line = filled[0] + index + 1
        if unknown := re.search(f"[^#.@{symbols(book)}]", row):
            known = (
                " ".join("#.@" + symbols(book)) + ", unless a plug-in adds a monster" * unknown[0].isalpha()
            )
            raise MapError(line, unknown.start() + 1, f"unknown symbol {unknown[0]!r}; a map uses {known}")
        if index == MAX_SIDE or len(row) > MAX_SIDE:
            column = 1 if index == MAX_SIDE else MAX_SIDE + 1
            raise MapError(line, column, f"past the limit of {MAX_SIDE}×{MAX_SIDE} cells")
    width = max(map(len, rows))
    return filled[0] + 1, tuple(row.ljust(width, "#") for row in rows)


def _quickest_walks(
    rows: tuple[str, ...], origins: list[Cell]
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """From each origin: the time to every cell, and the cell before it on the way."""
    from scipy.sparse import coo_array, csgraph

    floor = np.array([list(row) for row in rows]) != "#"
    height, width = floor.shape
    walled = np.pad(floor, 1)
    tails, heads, costs = [], [], []
    for right, down in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        # A diagonal step needs both cells beside it too, so that no corner is cut.
        passed = [walled[1 + y :, 1 + x :][:height, :width] for x in (0, right) for y in (0, down)]
        cells = np.flatnonzero(np.all(passed, axis=0)).astype(np.int32)
        tails.append(cells)
        heads.append(cells + down * width + right)
        costs.append(np.full(len(cells), DIAGONAL if right and down else STRAIGHT))
    steps = (np.concatenate(costs), (np.concatenate(tails), np.concatenate(heads)))
    times, previous = csgraph.dijkstra(
        coo_array(steps, shape=(floor.size, floor.size)).tocsr(),
        directed=False,
        indices=[row * width + column for column, row in origins],
        return_predecessors=True,
    )
    return times.astype(np.float32).reshape(-1, height, width), previous
