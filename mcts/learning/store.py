"""Store: the lessons of the latest games, in a fixed amount of memory."""

from typing import Any, NamedTuple

import numpy as np

from mcts.learning.encoding import Encoding, Layout

MEGABYTES = 400
RECENT = 0.4  # the share of all lessons so far that is trained on: early games are soon outgrown
FEWEST = 4_000  # but never fewer than this
ILLEGAL = -1


class Lessons(NamedTuple):
    """For each of some decisions, what the network sees and what it should have said."""

    boards: Any
    policies: Any
    """The search's improved policy over all the outputs, with ILLEGAL for those that are no legal move."""
    values: Any
    """Each player's, from the mover on."""

    @classmethod
    def room(cls, layout: Layout, count: int) -> "Lessons":
        boards, policies = (np.zeros((count, *shape), np.float16) for shape in (layout.shape, [layout.moves]))
        return cls(boards, policies, np.zeros((count, layout.players), np.float32))

    @property
    def size(self) -> int:
        return len(self.boards)


class Store:
    """A ring, in which the newest lessons take the place of the oldest."""

    def __init__(self, encoding: Encoding, earlier: int = 0) -> None:
        """`earlier` lessons came before the first that will be added."""
        self.capacity = MEGABYTES * 2**20 // sum(part.nbytes for part in Lessons.room(encoding.layout, 1))
        self._ring, self._symmetries = Lessons.room(encoding.layout, self.capacity), encoding.symmetries()
        self.earlier, self.added = earlier, 0

    @property
    def window(self) -> int:
        """How many of the latest lessons are trained on."""
        return min(self.added, self.capacity, max(FEWEST, int(RECENT * (self.earlier + self.added))))

    def add(self, lessons: Lessons) -> None:
        places = (self.added + np.arange(lessons.size)) % self.capacity
        for ring, part in zip(self._ring, lessons, strict=True):
            ring[places[-self.capacity :]] = part[-self.capacity :]
        self.added += lessons.size

    def sample(self, count: int, random: np.random.Generator) -> Lessons:
        """Each is seen through one of the game's symmetries."""
        places = (self.added - 1 - random.integers(self.window, size=count)) % self.capacity
        batch = Lessons(*(ring[places] for ring in self._ring))
        inputs, chosen = batch.boards.reshape(count, -1), random.integers(len(self._symmetries), size=count)
        for number, (cells, moves) in enumerate(self._symmetries[1:], 1):
            these = chosen == number
            inputs[these], batch.policies[these] = inputs[these][:, cells], batch.policies[these][:, moves]
        return batch
