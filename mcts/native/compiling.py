"""Compiles kernels before they are called, either in this process or in the compile server.

Compiling holds the GIL, which would freeze a window. So a program with a window sends all of it to another process,
`compile_server.py`. That process writes the compiled kernels to the disk cache, and this one loads them from there.
"""

import atexit
import contextlib
import functools
import io
import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextvars import ContextVar
from typing import Any, NamedTuple

from mcts.system.processes import PIPE, Child

always_use_server = False
"""Set by a program that must stay responsive. Its threads then compile only what the compile server cannot."""
cancelled: ContextVar[Callable[[], bool]] = ContextVar("cancelled", default=lambda: False)
"""A function that a thread may set. Once it returns True, waiting for the compile server raises CancelledError."""
_POLL_SECONDS = 0.1


class Call(NamedTuple):
    """A kernel with the types of its arguments, which is the unit of compilation. `Kernel.call` makes one."""

    kernel: Any
    types: tuple[Any, ...]
    preparation: Callable[[], object] | None = None
    """A function that the compile server must call before it compiles this."""

    @property
    def is_compiled(self) -> bool:
        """Whether the compiled code is already loaded, or is in the disk cache."""
        return self.kernel.is_compiled(self.types)


def compile_now(calls: Sequence[Call], in_parallel: Sequence[Call] = ()) -> None:
    """Compile and load kernels, and return when all are loaded.

    Args:
        calls: What to compile in this process, unless `always_use_server` is set.
        in_parallel: What the compile server may compile at the same time, if there is a second core.

    Raises:
        CancelledError: `always_use_server` is set, and this thread's `cancelled` function returned True.
    """
    missing = [call for call in calls if not call.is_compiled]
    missing_for_server = [call for call in in_parallel if not call.is_compiled]
    if missing or missing_for_server:
        if always_use_server:
            _wait_unless_cancelled(_compile_queue.submit(missing + missing_for_server))
        else:
            _print_notice_once()
            if missing and missing_for_server and (os.cpu_count() or 1) > 1:
                server_done = _compile_queue.submit(missing_for_server)
                # The server skips what is compiled already, so this process helps from the other end of its list.
                _load_all([*calls, *reversed(missing_for_server)])
                server_done.result()
    _load_all([*calls, *in_parallel])


def compile_soon(calls: Sequence[Call], *, urgent: bool = False) -> "Future[None]":
    """Ask the compile server to compile these next, and return a future that finishes when they are loaded.

    If `urgent` is true, any other compilation that is in progress is interrupted, and is started again later.
    """
    return _compile_queue.submit(calls, urgent=urgent)


def _load_all(calls: Sequence[Call]) -> None:
    for call in calls:
        call.kernel.load(call.types)


def _wait_unless_cancelled(future: "Future[None]") -> None:
    is_cancelled = cancelled.get()
    while not wait([future], _POLL_SECONDS).done:
        if is_cancelled():
            raise CancelledError


@functools.cache
def _print_notice_once() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print(
            "mcts: compiling this search, which takes some seconds; the result is cached for next time",
            file=sys.stderr,
        )


class _Job(NamedTuple):
    """Some calls that were submitted together."""

    calls: Sequence[Call]
    remaining: list[Call]
    """The calls that the compile server has not finished yet."""
    future: "Future[None]"


class _CompileQueue:
    """Sends jobs to the compile server from a background thread, the newest job first.

    The thread and the server's process exist only while there are unfinished jobs.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: list[_Job] = []
        self._process: Child | None = None
        self._current_call: Call | None = None
        self._serving = False
        self._closed = False
        atexit.register(self._close)

    def submit(self, calls: Sequence[Call], *, urgent: bool = False) -> "Future[None]":
        """Make these calls the next job, and return its future."""
        keys = [_key(call) for call in calls]
        with self._lock:
            # A repeated job is moved, not added again. Otherwise copies would accumulate during a long compilation.
            equal_jobs = [job for job in self._jobs if [_key(call) for call in job.calls] == keys]
            job = equal_jobs[0] if equal_jobs else _Job(calls, list(calls), Future())
            self._jobs = [other for other in self._jobs if other is not job]
            self._jobs.append(job)
            if urgent and self._current_call and _key(self._current_call) not in keys:
                self._current_call = None
                self._stop_process()
            if not self._serving:
                self._serving = True
                threading.Thread(target=self._run_jobs, name="compile_server", daemon=True).start()
        return job.future

    def _run_jobs(self) -> None:
        while job := self._next_job():
            if not job.remaining:
                for call in job.calls:
                    # If the server failed, this compiles here. If that fails too, calling the kernel raises the error.
                    with contextlib.suppress(Exception):
                        call.kernel.load(call.types)
                job.future.set_result(None)
            elif self._compile_on_server(job.remaining[0]):
                job.remaining.pop(0)

    def _next_job(self) -> _Job | None:
        """Return the newest unfinished job. If there is none, stop the server and return None."""
        with self._lock:
            self._jobs = [job for job in self._jobs if not job.future.done()]
            self._serving = bool(self._jobs) and not self._closed
            if self._serving:
                return self._jobs[-1]
            self._stop_process()
            return None

    def _compile_on_server(self, call: Call) -> bool:
        """Send one call to the server, and wait until it succeeds or fails.

        Returns:
            False if an urgent job interrupted the call, which must then be sent again.
        """
        self._current_call = call
        reply = b""
        with contextlib.suppress(Exception):  # for example, a class that exists only in this process
            if call.is_compiled:
                self._current_call = None
                return True
            # The call is pickled twice, so that the server's reading thread gets only bytes and runs no imports.
            message = pickle.dumps(_serialise(call))
            with self._lock:
                if self._process is None:
                    self._process = Child.python("mcts.native.compile_server", stdin=PIPE, stdout=PIPE)
                process = self._process
            process.send(message)
            reply = process.stdout.read(1)
        with self._lock:
            interrupted = self._current_call is None
            self._current_call = None
            if not reply:
                self._stop_process()
        return not interrupted

    def _stop_process(self) -> None:
        if process := self._process:
            self._process = None
            process.close()

    def _close(self) -> None:
        with self._lock:
            self._closed = True
            self._stop_process()


def _key(call: Call) -> tuple[Any, tuple[Any, ...]]:
    """Return what makes two calls the same compilation."""
    return call.kernel, call.types


def _serialise(call: Call) -> bytes:
    """Pickle a call.

    A class that the server cannot import, such as a plug-in's, may have an attribute `remake`. That is a function
    and its arguments, with which the server creates the class again.
    """

    class Pickler(pickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            return vars(value).get("remake", NotImplemented) if isinstance(value, type) else NotImplemented

    stream = io.BytesIO()
    Pickler(stream).dump(call)
    return stream.getvalue()


_compile_queue = _CompileQueue()
