"""Child processes. Each ends with this one, however this one ends, and so does all that it has started."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, Any, Self, TypeAlias

from mcts.system.job_object import CREATE_SUSPENDED, JobObject
from mcts.system.reaper import Reaper

__all__ = ["PIPE", "Child", "python_command", "python_environment"]

Stream: TypeAlias = int | IO[bytes]
_NICENESS = 10


class Child:
    """It runs in a process group of its own, which Ctrl+C does not reach. Any thread may `kill` it."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        environment: Mapping[str, str] | None = None,
        stdin: Stream = DEVNULL,
        stdout: Stream = DEVNULL,
        stderr: Stream = DEVNULL,
        low_priority: bool = False,
    ) -> None:
        """Start a program. Raises an OSError if it cannot be started.

        Args:
            command: The program and its arguments. No shell is involved.
            environment: Its variables; by default ours.
            stdin, stdout, stderr: Each is PIPE or an open file; by default the null device.
            low_priority: Whether other programs, such as the window, get the processor first.
        """
        options = {"env": environment, "stdin": stdin, "stdout": stdout, "stderr": stderr}
        self._process, self._family = _start(command, low_priority, options)
        self._readers: list[threading.Thread] = []

    @classmethod
    def python(cls, module: str, *arguments: str, variables: Mapping[str, str] = {}, **options: Any) -> Self:
        """Run one of our modules. `variables` are added to the environment, and `options` are as for any child."""
        return cls(python_command(module, *arguments), environment=python_environment(**variables), **options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def status(self) -> int | None:
        """Its exit status, or None while it runs."""
        return self._process.poll()

    @property
    def stdout(self) -> IO[bytes]:
        assert self._process.stdout is not None
        return self._process.stdout

    @property
    def stderr(self) -> IO[bytes]:
        assert self._process.stderr is not None
        return self._process.stderr

    def send(self, data: bytes) -> None:
        """Write to its input. If it has died, nothing happens: reading its answer will show that."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def close_input(self) -> None:
        if self._process.stdin is not None:
            with contextlib.suppress(OSError):
                self._process.stdin.close()

    def drain(self, stream: IO[bytes], read: Callable[[IO[bytes]], None]) -> threading.Thread:
        """Have a thread call `read` on one of its outputs, so that the child never waits for a full pipe."""

        def read_and_close() -> None:
            with stream:
                read(stream)

        self._readers.append(threading.Thread(target=read_and_close, name="child reader", daemon=True))
        self._readers[-1].start()
        return self._readers[-1]

    def wait(self, seconds: float) -> int | None:
        """Its exit status, or None if it still runs after so long."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self.status

    def kill(self) -> None:
        """End it now, with all that it started: a command may be a script around the real program."""
        self._family.end()
        self._process.kill()  # in case the reaper itself was killed
        self._process.wait()

    def close(self) -> None:
        """Kill it, and let the threads of `drain` read what is left."""
        self.kill()
        self.close_input()
        for reader in self._readers:
            reader.join(1)
        for stream in () if self._readers else (self._process.stdout, self._process.stderr):
            if stream is not None:
                stream.close()


def python_command(module: str, *arguments: str) -> list[str]:
    """With -P, nothing is imported from the working folder, which may hold a student's select.py."""
    return [sys.executable, "-P", "-m", module, *arguments]


def python_environment(**variables: str) -> dict[str, str]:
    """Ours with these variables, for a Python that must import this very package and whatever we can."""
    path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    return {**os.environ, "PYTHONPATH": path, **variables}


def _start(
    command: Sequence[str], low_priority: bool, options: dict[str, Any]
) -> tuple["subprocess.Popen[bytes]", Reaper | JobObject]:
    """The process, and what ends it with all that it starts."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | CREATE_SUSPENDED
        if low_priority:
            flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
        process = subprocess.Popen(command, creationflags=flags, **options)
        try:
            return process, JobObject(process.pid)
        except OSError:
            process.kill()
            raise
    process = subprocess.Popen(command, start_new_session=True, **options)
    if low_priority:
        os.setpriority(os.PRIO_PROCESS, process.pid, max(_NICENESS, os.nice(0)))
    return process, Reaper(process.pid)
