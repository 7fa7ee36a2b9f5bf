"""A search's threads, and how the work of one time slice is divided among them."""

import copy
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mcts.engine.loop import Limits
from mcts.engine.settings import UNLIMITED
from mcts.engine.timing import Stopwatch, new_stopwatch
from mcts.engine.worker_state import WorkerState
from mcts.native import HAS_CLOCK, nanoseconds

_ITERATIONS_WITHOUT_CLOCK = 64  # where compiled code cannot read a clock, Python checks the time this often
_PAST_DEADLINE = 1

Work = Callable[[int, Limits], None]
"""Runs iterations on the thread with this number. It may return before it reaches the limits."""


class SearchThreads:
    """The data of each thread. The operating system's threads exist only during `run`."""

    def __init__(self, workers: list[WorkerState]) -> None:
        self.workers = workers
        self.stop = np.zeros(1, np.int64)
        self.stopwatches: list[Stopwatch] = []

    def reset(self) -> None:
        """Prepare for a search. The streams of random numbers continue."""
        self.stopwatches = [new_stopwatch() for _ in self.workers]
        for worker in self.workers:
            for array in (worker.counters, worker.played_by, worker.hard_deadline, worker.solution):
                array.fill(0)

    def copy(self) -> "SearchThreads":
        duplicate = copy.deepcopy(self)
        duplicate.stop.fill(0)
        return duplicate

    def counts(self, counter: str) -> list[int]:
        """Return each thread's value of one of `worker_state.COUNTERS`."""
        return [int(worker.counters[counter][0]) for worker in self.workers]

    def total(self, counter: str) -> int:
        return sum(self.counts(counter))

    def run(
        self,
        work: Work,
        iterations: int,
        playouts: int,
        until: float,
        hard_deadline: float | None,
        *,
        parallel: bool,
    ) -> None:
        """Run one time slice.

        Args:
            iterations: The most iterations of all threads together.
            playouts: The most playouts of all threads together.
            until: The value of `time.perf_counter` after which no iteration starts.
            hard_deadline: The seconds from now after which even an unfinished playout stops, or None.
            parallel: Whether the threads run at the same time. If not, they run one after another.
        """
        count = len(self.workers)
        # The threads that have done the fewest iterations get the remainder of the division.
        threads = sorted(range(count), key=self.counts("iterations").__getitem__)
        jobs = [
            (work, thread, (iterations + extra) // count, (playouts + extra) // count, until)
            for thread, extra in zip(threads, reversed(range(count)), strict=True)
        ]
        if HAS_CLOCK and hard_deadline is not None:
            for worker in self.workers:
                if not worker.hard_deadline[0]:  # `interrupt` may have set an earlier one
                    worker.hard_deadline[0] = nanoseconds() + int(hard_deadline * 1e9)
        try:
            if count == 1 or not parallel:
                for job in jobs:
                    self._run_thread(*job)
            else:
                with ThreadPoolExecutor(count - 1, "search") as pool:
                    others = [pool.submit(self._run_thread, *job) for job in jobs[1:]]
                    self._run_thread(*jobs[0])
                    for other in others:
                        other.result()
        finally:
            self.stop[0] = 0
            for worker in self.workers:
                worker.hard_deadline[0] = 0

    def interrupt(self, hurry: bool = False) -> None:
        """Stop each thread after its present iteration. With `hurry`, also stop that iteration's playouts."""
        self.stop[0] = 1
        if hurry:
            for worker in self.workers:
                worker.hard_deadline[0] = _PAST_DEADLINE

    def _run_thread(self, work: Work, thread: int, iterations: int, playouts: int, until: float) -> None:
        counters = self.workers[thread].counters[0]
        iteration_goal = int(counters.iterations) + iterations
        playout_goal = int(counters.playouts) + playouts
        deadline = nanoseconds() + int((until - time.perf_counter()) * 1e9) if HAS_CLOCK else UNLIMITED
        while counters.iterations < iteration_goal and counters.playouts < playout_goal:
            next_goal = iteration_goal
            if not HAS_CLOCK:
                next_goal = min(iteration_goal, int(counters.iterations) + _ITERATIONS_WITHOUT_CLOCK)
            work(thread, Limits(next_goal, playout_goal, deadline, self.stop))
            if self.stop[0] or time.perf_counter() >= until:
                break
