"""Timing the phases from inside the loop. Reading the clock takes about 20 ns, so fast iterations are sampled."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mcts.game import Ints
from mcts.native import Records, nanoseconds, record, with_methods

KEPT = 2048
UNTIMED = -1
_ALL_AT_FIRST = 256
_ONE_IN = 61  # a prime, so that the samples do not keep step with a board's number of moves
_SLOW_NANOSECONDS = 20_000
_SAMPLING = record(timed="i8", slow="i8")


@with_methods
class Stopwatch(NamedTuple):
    times: Ints
    """A ring of rows: the iteration's number, then the clock before each phase and after the last."""
    sampling: Records
    """One record: how many were timed, and whether the last was so slow that timing every one costs nothing."""

    def start(self, iteration: int, first_of_run: int) -> int:
        """The row in which this iteration is timed, or UNTIMED."""
        if (iteration - first_of_run) % _ONE_IN and iteration >= _ALL_AT_FIRST and not self.sampling[0].slow:
            return UNTIMED
        row = self.sampling[0].timed % KEPT
        self.times[row, 0] = iteration + 1
        self.times[row, 1] = nanoseconds()
        return row

    def lap(self, row: int, phase: int) -> None:
        if row != UNTIMED:
            self.times[row, 2 + phase] = nanoseconds()

    def stop(self, row: int) -> int:
        """The time at which the iteration ended, or 0 if it was not timed."""
        if row == UNTIMED:
            return 0
        self.sampling[0].timed += 1
        self.sampling[0].slow = self.times[row, 5] - self.times[row, 1] > _SLOW_NANOSECONDS
        return self.times[row, 5]


def new_stopwatch() -> Stopwatch:
    return Stopwatch(np.zeros((KEPT, 6), np.int64), np.zeros(8, _SAMPLING))


def note(watch: Stopwatch, iteration: int, phases: Sequence[float]) -> None:
    """Add a row of nanoseconds that were measured outside the loop."""
    watch.times[watch.sampling[0].timed % KEPT] = iteration, 0, *accumulate(phases)
    watch.sampling[0].timed += 1


def recent_timings(watch: Stopwatch) -> Ints:
    """Oldest first: each iteration's number and the nanoseconds in each phase."""
    timed = int(watch.sampling[0].timed)
    rows = np.roll(watch.times, -timed, axis=0) if timed > KEPT else watch.times[:timed]
    return np.column_stack([rows[:, 0], np.diff(rows[:, 1:])])
