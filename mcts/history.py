"""The moves that led to a position. Positions of one game share them, so a long game takes little memory."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

_BLOCK = 64  # moves


class History(NamedTuple):
    """A move copies only the last block. Equal moves always give equal blocks."""

    earlier: tuple[tuple[str, ...], ...] = ()
    """Full blocks."""
    last: tuple[str, ...] = ()
    """Empty only if there are no moves at all."""

    @property
    def length(self) -> int:
        return _BLOCK * len(self.earlier) + len(self.last)

    def moves(self) -> tuple[str, ...]:
        return (*chain.from_iterable(self.earlier), *self.last) if self.earlier else self.last

    def then(self, move: str) -> "History":
        if len(self.last) == _BLOCK:
            return History((*self.earlier, self.last), (move,))
        return History(self.earlier, (*self.last, move))

    def extended(self, moves: Sequence[str]) -> "History":
        history = self
        for move in moves:
            history = history.then(move)
        return history
