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

from mcts.system import extras

CONNECT_SECONDS = 10
_SAFE_PATH, _ONLY_FOR_THE_WORKER = "PYTHONSAFEPATH", "mcts-lab"
_changing_environment = threading.Lock()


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
        """A worker starts in here."""
        with _safe_path(), _ctrl_c_blocked():
            return super().submit(function, *args, **kwargs)

    def end(self) -> None:
        """At once, even for a worker that is still starting: a closing window will not wait to free the pool."""
        for process in list((self._processes or {}).values()):
            process.terminate()
        self.shutdown()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A new process inherits this, or Ctrl+C during its imports would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


@contextmanager
def _safe_path() -> Iterator[None]:
    """A Python that starts meanwhile imports nothing from the working folder, such as a student's select.py.

    `multiprocessing` starts it with `-c`, and has no way to add the flag `-P`.
    """
    with _changing_environment:
        if _SAFE_PATH in os.environ:
            yield
            return
        os.environ[_SAFE_PATH] = _ONLY_FOR_THE_WORKER
        try:
            yield
        finally:
            del os.environ[_SAFE_PATH]


@contextmanager
def _processes(workers: int) -> Iterator[Pool]:
    context = multiprocessing.get_context("spawn")  # forking a process that has threads is not safe
    lifeline, held = context.Pipe(duplex=False)
    with _safe_path():  # this starts the process that tracks the pool's semaphores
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

    if os.environ.get(_SAFE_PATH) == _ONLY_FOR_THE_WORKER:  # an external engine may be a script with modules
        del os.environ[_SAFE_PATH]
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
