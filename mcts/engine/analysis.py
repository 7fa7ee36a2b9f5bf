"""What a search has found so far: plain, immutable data."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PHASES = ("selection", "expansion", "simulation", "backpropagation")


class MoveAnalysis(NamedTuple):
    """One move at the root. Values are for the player to move."""

    move: str
    visits: int
    value: float
    """The mean reward; exact if `proven`, and meaningless without visits."""
    proven: bool = False
    depth: int = 0
    """If proven, how many moves the game lasts, this one included."""
    headline: float = 0.0
    """The game's headline number, from 0 to 1; `Facts.headline` formats it."""
    bonus: float = 0.0
    """What selection adds for exploration and priors. Infinite for a move that must be tried first."""
    score: float = 0.0
    """The whole score by which selection compares it with its siblings."""
    prior: float | None = None
    rave_value: float | None = None
    rave_visits: int | None = None
    rave_share: float | None = None
    """β: the weight of `rave_value` against `value`."""
    ruled_out: bool = False
    """The game's own analysis has shown that it need not be searched."""
    line: tuple[str, ...] = ()
    """The expected continuation, starting with this move. Only the leading moves have more than that."""


@dataclass(frozen=True)
class Analysis:
    best: str
    """The move that the search would play."""
    line: tuple[str, ...]
    """The best sequence, with the likeliest outcome at each chance turn."""
    moves: tuple[MoveAnalysis, ...]
    """Most visited first."""
    player: int
    iterations: int
    seconds: float
    """Time spent searching; pauses do not count."""
    playouts: int = 0
    nodes: int = 0
    """The size of the tree, in visited nodes."""
    reused: int = 0
    """Visits that the root already had from earlier searches."""
    selection_depth: int = 0
    playout_depth: int = 0
    """The most moves in any one descent, and in any one playout."""
    proven: bool = False
    memory_mb: float = 0.0
    memory_full: bool = False
    thread_iterations: tuple[int, ...] = ()
    timings: NDArray[np.int64] | None = field(default=None, compare=False, repr=False)
    """Recently timed iterations, oldest first. A row is the iteration's number and then the nanoseconds in
    each of `PHASES`. None on a platform whose clock compiled code cannot read."""

    @property
    def rate(self) -> float:
        """Iterations a second."""
        return self.iterations / self.seconds if self.seconds else 0.0

    @property
    def chosen(self) -> MoveAnalysis:
        """The entry of `best`."""
        return next(move for move in self.moves if move.move == self.best)
