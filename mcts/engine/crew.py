"""A search's threads: a walk and a stopwatch for each, and how one slice of work is shared among them."""

import copy
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mcts.engine.loop import Limits
from mcts.engine.settings import UNLIMITED
from mcts.engine.timing import new_stopwatch
from mcts.engine.walk import Walk
from mcts.native import HAS_CLOCK, nanoseconds

_BLIND_ITERATIONS = 64  # without a clock in the loop, Python looks at the time this often
_AT_ONCE = 1  # a time to hurry from that has always passed

Work = Callable[[int, Limits], None]
"""Runs one thread's iterations, perhaps not all the way to the limits."""


class Crew:
    def __init__(self, walks: list[Walk]) -> None:
        self.walks, self.stop = walks, np.zeros(1, np.int64)
        self.reset()

    def reset(self) -> None:
        """For another search. The random numbers run on."""
        self.watches = [new_stopwatch() for _ in self.walks]
        for walk in self.walks:
            for array in (walk.tally, walk.played, walk.hurry):
                array.fill(0)

    def copy(self) -> "Crew":
        twin = copy.deepcopy(self)
        twin.stop.fill(0)
        return twin

    def total(self, counter: str) -> int:
        return sum(int(walk.tally[counter][0]) for walk in self.walks)

    def most(self, counter: str) -> int:
        return max(int(walk.tally[counter][0]) for walk in self.walks)

    def run(
        self,
        work: Work,
        iterations: int,
        playouts: int,
        until: float,
        hurry_in: float | None,
        *,
        together: bool,
    ) -> None:
        """One slice, up to a time of `perf_counter`. Unless they may run `together`, the threads take turns."""
        count = len(self.walks)
        # Those who have done least get what does not divide evenly.
        threads = sorted(range(count), key=lambda thread: self.walks[thread].tally[0].iterations)
        jobs = [
            (work, thread, (iterations + extra) // count, (playouts + extra) // count, until)
            for thread, extra in zip(threads, reversed(range(count)), strict=True)
        ]
        for walk in self.walks if HAS_CLOCK and hurry_in is not None else ():
            walk.hurry[0] = walk.hurry[0] or nanoseconds() + int((hurry_in or 0) * 1e9)
        try:
            if count == 1 or not together:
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
            for walk in self.walks:
                walk.hurry[0] = 0

    def interrupt(self, hurry: bool = False) -> None:
        self.stop[0] = 1
        for walk in self.walks if hurry else ():
            walk.hurry[0] = _AT_ONCE

    def _run_thread(self, work: Work, thread: int, iterations: int, playouts: int, until: float) -> None:
        tally = self.walks[thread].tally[0]
        goal, playout_goal = int(tally.iterations) + iterations, int(tally.playouts) + playouts
        deadline = nanoseconds() + int((until - time.perf_counter()) * 1e9) if HAS_CLOCK else UNLIMITED
        while tally.iterations < goal and tally.playouts < playout_goal:
            stage = goal if HAS_CLOCK else min(goal, int(tally.iterations) + _BLIND_ITERATIONS)
            work(thread, Limits(stage, playout_goal, deadline, self.stop))
            if self.stop[0] or time.perf_counter() >= until:
                break
