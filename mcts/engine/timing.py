"""Measures the time of each phase from inside the compiled loop.

Reading the clock takes about 20 ns, which would slow a fast iteration down, so only a sample of those is timed.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mcts.game import Ints
from mcts.native import Records, nanoseconds, record, with_methods

KEPT_ROWS = 2048
UNTIMED = -1
_ALWAYS_TIMED = 256  # the first iterations of a search
_SAMPLE_INTERVAL = 61  # a prime, so that the samples are not in step with a board's number of moves
_SLOW_NANOSECONDS = 20_000  # after an iteration this slow, the next one is timed too
_SAMPLING = record(timed="i8", last_was_slow="i8")
_NUMBER, _START, _END = 0, 1, 5  # columns of `Stopwatch.times`


@with_methods
class Stopwatch(NamedTuple):
    """The timings of one thread's recent iterations."""

    times: Ints
    """A ring buffer. A row has an iteration's number, its start time, and the end time of each of its phases."""
    sampling: Records
    """Element 0 is a `_SAMPLING` record."""

    def start(self, iteration: int, first_of_run: int) -> int:
        """Start an iteration. Return the row in which it is timed, or UNTIMED."""
        is_sampled = (iteration - first_of_run) % _SAMPLE_INTERVAL == 0
        if not is_sampled and iteration >= _ALWAYS_TIMED and not self.sampling[0].last_was_slow:
            return UNTIMED
        row = self.sampling[0].timed % KEPT_ROWS
        self.times[row, _NUMBER] = iteration + 1
        self.times[row, _START] = nanoseconds()
        return row

    def lap(self, row: int, phase: int) -> None:
        """Record the end of a phase."""
        if row != UNTIMED:
            self.times[row, _START + 1 + phase] = nanoseconds()

    def stop(self, row: int) -> int:
        """End an iteration. Return the time at which it ended, or 0 if it was not timed."""
        if row == UNTIMED:
            return 0
        self.sampling[0].timed += 1
        self.sampling[0].last_was_slow = self.times[row, _END] - self.times[row, _START] > _SLOW_NANOSECONDS
        return self.times[row, _END]


def new_stopwatch() -> Stopwatch:
    return Stopwatch(np.zeros((KEPT_ROWS, _END + 1), np.int64), np.zeros(8, _SAMPLING))


def add_timing(stopwatch: Stopwatch, iteration: int, phases: Sequence[float]) -> None:
    """Record the nanoseconds of each phase of an iteration that was timed outside the compiled loop."""
    stopwatch.times[stopwatch.sampling[0].timed % KEPT_ROWS] = iteration, 0, *accumulate(phases)
    stopwatch.sampling[0].timed += 1


def recent_timings(stopwatch: Stopwatch) -> Ints:
    """Return a row for each timed iteration, oldest first: its number, and the nanoseconds of each phase."""
    timed = int(stopwatch.sampling[0].timed)
    rows = np.roll(stopwatch.times, -timed, axis=0) if timed > KEPT_ROWS else stopwatch.times[:timed]
    timings = rows[:, _START:] - rows[:, :-1]  # the first column has no meaning, and is replaced
    timings[:, _NUMBER] = rows[:, _NUMBER]
    return timings
