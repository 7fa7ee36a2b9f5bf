"""The arrays that H-search works in, and its limits."""

import threading
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.games.hex.geometry import geometry, members
from mcts.native import by_reference
from mcts.native.bitsets import Bitsets, new_bitsets, store

FULL, SEMI = 0, 1
NONE = -1
SLOTS = 40  # the most connections of one kind that a pair of ends can hold
CAPACITY_PER_CELL = 1500  # connections; this is what bounds the memory

CONNECTION = np.dtype(
    [
        ("a", np.int64),  # its ends
        ("b", np.int64),
        ("key", np.int16),  # NONE for a full connection
        ("size", np.int16),  # of the carrier
        ("parts", np.int32),  # where its derivation starts in `Workspace.parts`
        ("arity", np.int16),  # 0 for adjacency, 2 full connections for AND, or the semi connections of an OR
        ("kept", np.bool_),  # false once a better one has replaced it
        ("used", np.bool_),  # true once AND (for a full one) or OR (for a semi) has tried it
        ("next", np.int32),  # in its queue
    ],
    align=True,
)
# The connections of one kind between two ends, smallest first. A pair's semi list follows its full list.
LIST = np.dtype(
    [
        ("length", np.int32),
        ("waiting", np.bool_),  # for the OR rule
        ("crowded", np.bool_),  # it turned a connection away
        ("next", np.int32),
        ("members", np.int32, (SLOTS,)),
    ],
    align=True,
)
TALLY = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("connections", "parts", "lists", "work", "smallest", "first_waiting", "last_waiting"),
            *("keep_full", "keep_semi", "largest"),
        )
    ]
)


@dataclass(frozen=True)
class Limits:
    """What H-search may leave out. Lower limits find fewer connections, never a false one."""

    fulls: int = 8  # kept per pair of ends; beyond that, only those that avoid a cell which all others need
    semis: int = 16  # likewise
    largest: int = 361  # cells in a carrier
    work: int = 10_000_000  # connections looked at by the two rules

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, int) or value < 1:
                raise ValueError(f"the limit {name!r} must be a whole number from 1 up, not {value!r}")
        if max(self.fulls, self.semis) >= SLOTS:
            raise ValueError(f"a pair of ends can keep at most {SLOTS - 1} connections of each kind")


DEFAULT_LIMITS = Limits()


@by_reference
class Workspace(NamedTuple):
    """Ends are numbered as cells are: a group goes by its first stone, and the edges follow the cells."""

    neighbours: NDArray[np.int16]  # [colour, cell]: cells and that colour's edges, padded with NONE
    single: Bitsets  # [end]: the set of that cell alone; empty for an edge
    stones: Bitsets  # [colour]
    end_of: NDArray[np.int64]  # [cell or edge]: NONE under an opposing stone
    found: NDArray[np.void]  # CONNECTION
    carriers: Bitsets  # [connection]
    parts: NDArray[np.int32]
    pairs: NDArray[np.int32]  # [end, end]: the pair's full list, or 0 (two lists that stay empty)
    lists: NDArray[np.void]  # LIST
    common: Bitsets  # [list]: the intersection of its carriers
    partners: NDArray[np.int64]  # [end]: a count, then the ends that it has a full connection to
    queues: NDArray[np.int32]  # [carrier size]: the first full connection that waits for the AND rule
    tally: NDArray[np.void]  # one TALLY


def _words(size: int) -> int:
    return 2 if size <= 11 else 6  # two widths, so at most two compilations


@cache
def _constants(size: int) -> tuple[NDArray[np.int16], Bitsets]:
    board, area = geometry(size), size * size
    neighbours = np.full((2, area, 6), NONE, np.int16)
    single = new_bitsets(area + 2, _words(size))
    for cell in range(area):
        store(single, cell, 1 << cell)
        for colour, borders in enumerate(board.borders):
            edges = [area + side for side, border in enumerate(borders) if border >> cell & 1]
            beside = [*members(board.around(1 << cell)), *edges]
            neighbours[colour, cell, : len(beside)] = beside
    return neighbours, single


def new_workspace(size: int) -> Workspace:
    area, ends, words = size * size, size * size + 2, _words(size)
    neighbours, single = _constants(size)
    capacity, lists = CAPACITY_PER_CELL * area, ends * ends + 2
    return Workspace(
        neighbours=neighbours,
        single=single,
        stones=new_bitsets(2, words),
        end_of=np.zeros(ends, np.int64),
        found=np.zeros(capacity, CONNECTION),
        carriers=new_bitsets(capacity, words),
        parts=np.zeros(3 * capacity, np.int32),
        pairs=np.zeros((ends, ends), np.int32),
        lists=np.zeros(lists, LIST),
        common=new_bitsets(lists, words),
        partners=np.zeros((ends, ends + 1), np.int64),
        queues=np.zeros(area + 1, np.int32),
        tally=np.zeros(1, TALLY),
    )


_local = threading.local()


def own_workspace(size: int) -> Workspace:
    """This thread's workspace, which the thread's next search overwrites."""
    if getattr(_local, "size", None) != size:
        _local.workspace, _local.size = new_workspace(size), size
    return _local.workspace
