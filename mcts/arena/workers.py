"""Where games are played: in this process, in local processes or on a Dask cluster. Each is an Executor."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

from mcts import extras

CONNECT_SECONDS = 10


class Pool(NamedTuple):
    executor: Executor
    appetite: Callable[[], int]
    """How many games to have submitted at once, so that no worker waits for its next one."""


def open_pool(workers: int, scheduler: str | None) -> AbstractContextManager[Pool]:
    if scheduler:
        return _cluster(scheduler)
    return _processes(workers) if workers else nullcontext(Pool(_Here(), lambda: 1))


class _Here(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


class _Processes(ProcessPoolExecutor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """A worker starts in here. It inherits the mask, or Ctrl+C during its imports would print a traceback."""
        if sys.platform == "win32":
            return super().submit(function, *args, **kwargs)
        earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(function, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, earlier)

    def end(self) -> None:
        """At once, even for a worker that is still starting: a closing window will not wait to free the pool."""
        for process in list((self._processes or {}).values()):
            process.terminate()
        self.shutdown()


@contextmanager
def _processes(workers: int) -> Iterator[Pool]:
    context = multiprocessing.get_context("spawn")  # forking a process that has threads is not safe
    lifeline, held = context.Pipe(duplex=False)
    executor = _Processes(workers, context, initializer=_start_worker, initargs=(lifeline,))
    try:
        yield Pool(executor, lambda: 3 * workers)
    finally:
        held.close()
        executor.end()
        lifeline.close()


def _start_worker(lifeline: Any) -> None:
    """The lifeline closes when the run stops or its process is killed. The worker then leaves, mid-game."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    extras.require("cluster", "distributed", "a scheduler needs Dask")
    from distributed import Client, KilledWorker

    class QuietClient(Client):  # type: ignore[misc]
        def __del__(self) -> None:
            """Dask's would try to close a client that never connected, and print a traceback."""

    try:
        client = QuietClient(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # each kind of address fails in its own way
        raise ValueError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:  # closing it cancels whatever is still queued
        try:
            yield Pool(client.get_executor(pure=False), lambda: 3 * max(1, sum(client.nthreads().values())))
        except KilledWorker as error:
            raise BrokenExecutor from error
        except (CancelledError, OSError) as error:
            raise ValueError(
                f"lost the Dask scheduler at {address!r}; the finished games are kept"
            ) from error
