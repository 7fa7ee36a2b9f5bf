"""Timing the phases from inside the loop. Reading the clock takes about 20 ns, so fast iterations are sampled."""

import numpy as np

from mcts.engine.workspace import TIMINGS_KEPT, Workspace
from mcts.game import Ints
from mcts.native import jitable, nanoseconds

UNTIMED = -1
_ALL_AT_FIRST = 256
_ONE_IN = 61  # a prime, so that the samples do not keep step with a board's number of moves
_SLOW_NANOSECONDS = 20_000


@jitable
def start_timing(work: Workspace, first_of_run: int) -> int:
    """The row in which this iteration is timed, or UNTIMED."""
    progress = work.progress[0]
    if (
        (progress.iterations - first_of_run) % _ONE_IN
        and progress.iterations >= _ALL_AT_FIRST
        and not progress.slow
    ):
        return UNTIMED
    row = progress.timed % TIMINGS_KEPT
    work.timings[row, 0] = progress.iterations + 1
    work.timings[row, 1] = nanoseconds()
    return row


@jitable
def lap(work: Workspace, row: int, phase: int) -> None:
    if row != UNTIMED:
        work.timings[row, 2 + phase] = nanoseconds()


@jitable
def finish_timing(work: Workspace, row: int) -> int:
    """The time at which the iteration ended, or 0 if it was not timed."""
    if row == UNTIMED:
        return 0
    progress = work.progress[0]
    progress.timed += 1
    progress.slow = work.timings[row, 5] - work.timings[row, 1] > _SLOW_NANOSECONDS
    return work.timings[row, 5]


def recent_timings(work: Workspace) -> Ints:
    """Oldest first: each iteration's number and the nanoseconds in each phase."""
    timed = int(work.progress[0].timed)
    rows = np.roll(work.timings, -timed, axis=0) if timed > TIMINGS_KEPT else work.timings[:timed]
    return np.column_stack([rows[:, 0], np.diff(rows[:, 1:])])
