"""The thread that runs a search in short slices and publishes its latest snapshot. It does not use Qt."""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar

from desktop.session.tasks import FRAME_MILLISECONDS, explain
from mcts import Position
from mcts.engine import NO_BUDGET, Analysis, Budget, Parameters, Search
from mcts.native import compiling
from mcts.system.allocator import release_free_memory

FRAME = FRAME_MILLISECONDS / 1000
# Each snapshot and its painting cost the search some milliseconds, and a long search changes slowly.
# So a slice lasts for a share of the time searched so far, between two limits in seconds.
SLICE_SHARE = 1 / 6
SHORTEST_SLICE, LONGEST_SLICE = 1.5 * FRAME, 4.5 * FRAME
# An interpreted search holds the GIL, so it leaves half of each frame to the window.
INTERPRETED_SLICE = FRAME / 2
LONGEST_INTERPRETED_ITERATION = 0.5  # seconds, after which an iteration is cut short
WARMING_MOVE = 2.0  # the most seconds that a move waits for an interpreted search
AUTOMATIC, UNLIMITED = 0, -1  # the paces that are not a number of iterations per frame
WATCHABLE_FRAMES = 36  # the automatic pace spreads a budget of iterations over this many frames
FIRST_MILESTONE, LAST_MILESTONE = 16, 100_000  # iterations; each milestone has twice those of the one before
CORES = os.cpu_count() or 1
T = TypeVar("T")
Stage = Literal["preparing", "searching", "finished", "failed"]


@dataclass(frozen=True, eq=False)
class SearchRequest:
    """A position to search. Requests are compared by identity, which is how an outdated report is recognised."""

    position: Position
    parameters: Parameters


@dataclass(frozen=True, eq=False)
class SearchReport:
    """The state of a request's search after a slice."""

    request: SearchRequest
    stage: Stage
    analysis: Analysis | None = None
    progress: float | None = None
    """The share of the budget that is spent, if there is a budget."""
    milestones: tuple[Analysis, ...] = ()
    """Early snapshots of a search at full speed, which pass too quickly for the window to read them."""
    error: str = ""
    warming_up: bool = False
    """Whether the search runs interpreted, while another process compiles it."""
    overdue: bool = False
    """Whether it has run interpreted for so long that a move should not wait for its budget."""


def quota(pace: int, budget: Budget, done: int) -> int | None:
    """Return the most iterations to run in the next frame, or None for no limit.

    The automatic pace makes any search last long enough to watch. `done` is the number of iterations so far.
    """
    if pace != AUTOMATIC:
        return None if pace == UNLIMITED else pace
    if budget.iterations is not None:
        return math.ceil(budget.iterations / WATCHABLE_FRAMES)
    return None if budget.seconds is not None else 1 + done // 4


def _next_milestone(done: int) -> int:
    """Return the first milestone after `done` iterations. It does not depend on where earlier slices ended."""
    milestone = FIRST_MILESTONE
    while milestone <= done:
        milestone *= 2
    return milestone


class _Run:
    """A request's search and budget. The budget is kept outside the search, so it can be removed without a restart."""

    def __init__(self, request: SearchRequest, search: Search) -> None:
        self.request = request
        self.search = search
        self.budget = Budget.of(request.parameters)
        self.spent = 0.0  # seconds; a paced frame counts in full, or a slow pace would stretch the budget
        self.interpreted_seconds = 0.0  # these do so little work that they do not count against a time budget
        self._last_slice_end = time.monotonic()
        self.finished = False
        self.milestones: tuple[Analysis, ...] = ()

    def run_slice(self, pace: int) -> tuple[SearchReport, bool]:
        """Search for about one frame. Return the report, and whether to wait until the window has shown it."""
        search = self.search
        provisional = search.compilation.provisional
        search.prepare()
        done, searched, warming = search.iterations, search.seconds, search.compilation.warming_up
        allowed = quota(pace, self.budget, done)
        milestone = None  # the iterations from here to the next milestone
        if allowed is None and done < LAST_MILESTONE:
            milestone = _next_milestone(done) - done
        left = self._left()
        most = min(filter(None, (allowed, milestone, left.iterations)), default=None)
        if warming:
            count = search.run(
                most, INTERPRETED_SLICE, left.total_playouts, deadline=LONGEST_INTERPRETED_ITERATION
            )
            now = time.monotonic()
            # The time between slices counts too, but only for a few frames, which leaves out pauses.
            self.interpreted_seconds += min(now - self._last_slice_end, search.seconds - searched + 5 * FRAME)
            self._last_slice_end = now
        else:
            longest = min(max(SHORTEST_SLICE, searched * SLICE_SHARE), LONGEST_SLICE)
            count = search.run(most, longest, left.total_playouts, deadline=left.seconds)
            self.spent += max(search.seconds - searched, FRAME if count == allowed else 0)
        if provisional and not search.compilation.provisional:
            # The compiled search has restarted from nothing.
            self.milestones = ()
        warming = search.compilation.warming_up
        progress = self.budget.share_spent(search.iterations, self.spent, search.playouts)
        self.finished = (search.finished or (progress or 0) >= 1) and not search.compilation.provisional
        analysis = search.snapshot()
        earlier = self.milestones
        if count == milestone:
            self.milestones += (analysis,)
        stage: Stage = "finished" if self.finished else "searching"
        time_is_up = self.interpreted_seconds >= min(WARMING_MOVE, self.budget.seconds or WARMING_MOVE)
        overdue = warming and not self.finished and bool(self.budget.limits) and time_is_up
        # With more threads than cores, the window can paint only while the search waits.
        oversubscribed = self.request.parameters.threads > CORES
        report = SearchReport(
            self.request, stage, analysis, progress, earlier, warming_up=warming, overdue=overdue
        )
        return report, count == allowed or oversubscribed or warming

    def _left(self) -> Budget:
        """Return what remains of each limit. It is never zero, although a feature may have searched past it."""
        iterations, seconds, playouts = self.budget
        return Budget(
            iterations and max(1, iterations - self.search.iterations),
            seconds and max(1e-3, seconds - self.spent),
            playouts and max(1, playouts - self.search.playouts),
        )


class Worker:
    """The search thread of one tab. Its public methods are for the GUI thread, and only `close` waits for it."""

    def __init__(self) -> None:
        self.report: SearchReport | None = None
        self.pace = AUTOMATIC
        self._changed = threading.Condition()
        self._request: SearchRequest | None = None
        self._callbacks: deque[Callable[[], None]] = deque()
        self._paused = False
        self._closing = False
        self._awaiting_frame = False
        self._run: _Run | None = None
        self._thread: threading.Thread | None = None

    def submit(self, request: SearchRequest | None) -> None:
        """Search for this request from now on, or with None stop searching."""
        with self._changed:
            self._request = request
            self._awaiting_frame = False
            self._wake(interrupt=True)

    def pause(self, paused: bool) -> None:
        """Pause or resume the search. Its tree is kept."""
        with self._changed:
            self._paused = paused
            self._wake(interrupt=paused)

    def frame_shown(self, report: SearchReport | None) -> None:
        """Say that the window has painted `report`, so that a paced search may run its next slice."""
        with self._changed:
            if report is self.report:
                self._awaiting_frame = False
                self._changed.notify()

    def lend(
        self, request: SearchRequest, use: Callable[[Search], Any], deliver: Callable[[Any], None]
    ) -> None:
        """Between slices, call `use` with the request's search and `deliver` with the result, both on the thread."""

        def callback() -> None:
            if request is self._request:
                search = self._run_of(request).search
                search.run(0)  # clears a pending interruption, which would cut the first run in `use` short
                deliver(use(search))

        self._send(lambda: self._guarded(request, callback))

    def peek(self, use: Callable[[Search], T]) -> "Future[T | None]":
        """Between slices, call `use` with the latest search, even if its move has been played.

        Returns:
            A future for the result of `use`, or for None if there is no search.
        """
        future: Future[T | None] = Future()

        def callback() -> None:
            try:
                future.set_result(None if self._run is None else use(self._run.search))
            except Exception as error:
                future.set_exception(error)

        if self._thread is None or self._closing:
            future.set_result(None)
        else:
            self._send(callback)
        return future

    def lift_budget(self) -> None:
        """Remove the current search's budget, so that it continues until it is stopped."""

        def callback() -> None:
            if self._run is not None:
                self._run.budget = NO_BUDGET
                self._run.finished = False

        self._send(callback)

    def release(self) -> None:
        """Free the tree's memory."""
        if self._thread is not None:
            self._send(lambda: setattr(self, "_run", None))
            self._send(release_free_memory)

    def close(self, timeout: float = 0.5) -> None:
        """End the thread, waiting up to `timeout` seconds. Only a compilation takes longer; it ends after that."""
        with self._changed:
            self._closing = True
            self._request = None
            self._wake(interrupt=True)
        if self._thread is not None:
            self._thread.join(timeout)

    def _send(self, callback: Callable[[], None]) -> None:
        with self._changed:
            self._callbacks.append(callback)
            self._wake(interrupt=False)

    def _wake(self, *, interrupt: bool) -> None:
        if self._thread is None and self._request is not None and not self._closing:
            self._thread = threading.Thread(target=self._work, name="search", daemon=True)
            self._thread.start()
        run = self._run
        if interrupt and run is not None:
            run.search.interrupt(hurry=run.request is not self._request)
        self._changed.notify()

    def _has_work(self) -> bool:
        finished = self._run is not None and self._run.request is self._request and self._run.finished
        searching = self._request is not None and not (self._paused or self._awaiting_frame or finished)
        return self._closing or bool(self._callbacks) or searching

    def _work(self) -> None:
        compiling.cancelled.set(lambda: self._closing)
        while True:
            with self._changed:
                self._changed.wait_for(self._has_work)
                if self._closing:
                    self._run = None
                    while self._callbacks:  # a caller may be waiting for a result
                        self._callbacks.popleft()()
                    return
                callback = self._callbacks.popleft() if self._callbacks else None
                request = self._request
            if callback is not None:
                callback()
            elif request is not None:
                self._guarded(request, partial(self._search, request))

    def _guarded(self, request: SearchRequest, work: Callable[[], None]) -> None:
        try:
            work()
        except CancelledError:  # the worker was closed while it waited for the compiler
            self._run = None
        except Exception as error:
            with self._changed:
                self._run = None
                self.report = SearchReport(request, "failed", error=explain(error))
                if self._request is request:
                    self._request = None

    def _search(self, request: SearchRequest) -> None:
        run = self._run_of(request)
        if request is self._request and not self._paused:
            report, wait = run.run_slice(self.pace)
            with self._changed:
                self.report = report
                self._awaiting_frame = wait and request is self._request
            if run.finished:
                release_free_memory()

    def _run_of(self, request: SearchRequest) -> _Run:
        if self._run is None or self._run.request is not request:
            self.report = SearchReport(request, "preparing")
            search = self._reused(request)
            self._run = None  # frees the old tree before a new one is made
            if search is None:
                search = Search(request.position, NO_BUDGET.given_to(request.parameters))
            search.compilation.warm_up()
            search.prepare()
            self._run = _Run(request, search)
            self.report = SearchReport(request, "searching")
        return self._run

    def _reused(self, request: SearchRequest) -> Search | None:
        """Return the previous search, advanced to the request's position, if its tree may be reused."""
        if (
            self._run is None
            or not request.parameters.reuse
            or self._run.request.parameters != request.parameters
        ):
            return None
        self._run.search.advance(request.position)
        return self._run.search
