"""The small game that is played in a connection's carrier, solved exactly.

A goal is a truth table: its bit s says whether holding the subset s of the carrier's cells reaches it.
"""

from collections.abc import Sequence
from functools import cache

from mcts.games.hex.geometry import Geometry, members


class Carrier:
    def __init__(self, board: Geometry, stones: int, ends: Sequence[int], cells: Sequence[str]) -> None:
        """Each of `ends` is a set of cells: a group, or the cells along an edge."""
        self.cells, self.stones = tuple(cells), tuple(board.named(stones))
        self.subsets = range(1 << len(cells))
        self.joins = sum(
            bool(board.group(ends[0], stones | board.parse(self.named(subset))) & ends[1]) << subset
            for subset in self.subsets
        )
        """The goal of a chain between the ends."""

    def named(self, subset: int) -> list[str]:
        return [self.cells[index] for index in members(subset)]

    def holding(self, cell: str) -> int:
        """The goal of having this cell."""
        return sum((subset >> self.cells.index(cell) & 1) << subset for subset in self.subsets)

    def cuts(self, goal: int) -> tuple[str, ...]:
        """The opponent's first moves after which the goal cannot be forced."""
        everything = self.subsets[-1]
        return tuple(
            self.named(sum(bit for bit in _bits(everything) if not _wins(goal, 0, everything ^ bit)))
        )

    def keys(self, goal: int) -> tuple[str, ...]:
        """The owner's first moves that force it."""
        everything = self.subsets[-1]
        return tuple(self.named(sum(bit for bit in _bits(everything) if _holds(goal, bit, everything ^ bit))))


def _bits(cells: int) -> list[int]:
    return [1 << index for index in members(cells)]


def _wins(goal: int, own: int, free: int) -> bool:
    return bool(goal >> own & 1) or any(_holds(goal, own | bit, free ^ bit) for bit in _bits(free))


def _holds(goal: int, own: int, free: int) -> bool:
    """With the opponent to move."""

    @cache
    def holds(own: int, free: int) -> bool:
        if goal >> own & 1 or not goal >> (own | free) & 1:
            return bool(goal >> own & 1)
        return all(any(holds(own | b, free ^ a ^ b) for b in _bits(free ^ a)) for a in _bits(free))

    return holds(own, free)
