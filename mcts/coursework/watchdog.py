"""A thread that looks over the shoulder of a user's search: for its growing tree, and for an endless loop."""

import ast
import contextlib
import faulthandler
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from mcts.coursework.messages import Fault
from mcts.system.code import Code

FIRST_TICK, TICK = 0.005, 0.1  # seconds; quick at first, so that even a short search is seen to grow
IDLE_SHARE = 5  # processor time is what counts, since a machine may be busy; but a sleeper uses none


class Watchdog:
    """It watches while it is entered. `give_up` must end the process, since nothing else is sure to end a loop."""

    def __init__(
        self,
        file: Code,
        patience: float,
        limit: float,
        give_up: Callable[[Fault], None],
        show: Callable[[Any], None] | None = None,
        most_visits: float = math.inf,
    ) -> None:
        self._file, self._patience, self._limit = file, patience, limit
        self._give_up, self._show = give_up, show
        self._most_visits = most_visits  # more are no progress: a loop is stuck on one node
        self._watched = threading.get_ident()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._guard()
        self._thread.start()

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()
        faulthandler.cancel_dump_traceback_later()

    def _guard(self) -> None:
        """Native code that keeps the GIL stops this thread too. Then the stack is dumped, and the process ends."""
        faulthandler.dump_traceback_later(3 * max(self._patience, 1), exit=True, file=2)

    def _watch(self) -> None:
        started, processed = time.monotonic(), time.process_time()
        visits, grown = -1.0, 0.0
        lasting: list[FrameType] = []
        tick = FIRST_TICK if self._show else TICK
        while not self._done.wait(tick):
            tick = min(1.5 * tick, TICK)
            self._guard()
            now = max(time.process_time() - processed, (time.monotonic() - started) / IDLE_SHARE)
            stack = self._stack()
            root, count = _likely_root(stack)
            if root is None or visits != count <= self._most_visits:
                visits, grown = count, now
                if root is not None and self._show:
                    with contextlib.suppress(Exception):  # it is read in the middle of an iteration
                        self._show(root)
            deadline = min(self._limit, grown + self._patience)
            # The call that loops is the innermost of those that have been there all along.
            settling = now < deadline - self._patience / 2
            lasting = stack if settling or not lasting else [frame for frame in lasting if frame in stack]
            if now > deadline and lasting:
                cause = f"still running after {now:.0f} s; is this loop endless?"
                self._give_up(Fault("endless", cause, loop_around(self._file.source, lasting[-1].f_lineno)))

    def _stack(self) -> list[FrameType]:
        """The file's own calls, outermost first."""
        frames = traceback.walk_stack(sys._current_frames()[self._watched])
        return [frame for frame, _ in frames if frame.f_code.co_filename == self._file.path][::-1]


def loop_around(source: str, line: int | None) -> int | None:
    """The first line of the innermost `while` around a line, or else that line."""
    loops = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.While))
    around = [loop.lineno for loop in loops if line and loop.lineno <= line <= (loop.end_lineno or 0)]
    return max(around, default=line)


def _likely_root(stack: list[FrameType]) -> tuple[Any, float]:
    """The most visited node among the variables of the outer calls, and their `root` attributes."""
    best, most = None, -math.inf
    for frame in stack[:3]:
        for value in list(frame.f_locals.values()):
            with contextlib.suppress(Exception):  # any object at all
                node = value if hasattr(value, "visits") else value.root
                if hasattr(node, "children") and float(node.visits) > most:
                    best, most = node, float(node.visits)
    return best, most
