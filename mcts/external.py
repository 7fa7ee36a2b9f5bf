"""Other programs as players: what a game's engine must offer, and the child process behind one."""

import contextlib
import os
import queue
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Protocol

from mcts.position import Position

RESIGN = "resign"
_LONGEST_LINE = 1 << 16

running: set["Program"] = set()


class EngineError(Exception):
    """The engine would not start, died, hung, or answered with something unusable."""


class ExternalEngine(Protocol):
    """The class that a game's `GameSpec.external` names."""

    def __init__(
        self, command: str, setup: Sequence[str], *, seconds: float | None, timeout: float | None, seed: int
    ) -> None: ...

    def show(self, position: Position) -> None:
        """Bring the engine to this position, which does not count as thinking."""

    def choose(self, position: Position) -> str:
        """The engine's move, which is legal, or RESIGN."""

    def close(self) -> None: ...


def split_command(command: str) -> list[str]:
    """A command line's words. No shell is involved."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise ValueError(f"cannot read the engine's command line: {str(error).lower()}") from None
    if not words:
        raise ValueError("the engine's command line is empty")
    return [os.path.expanduser(words[0]), *words[1:]]


def check_program(command: str) -> None:
    program = split_command(command)[0]
    if shutil.which(program) is None:
        raise ValueError(f"cannot find the program {program!r}, or it is not executable")


def kill_engines() -> None:
    """End every engine that this process has started, before it exits without unwinding."""
    for program in list(running):
        program.kill()


class Program:
    """A child process that answers lines of text. One thread at a time may ask; any thread may `kill` it."""

    def __init__(self, command: str) -> None:
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._log: deque[str] = deque(maxlen=1)
        words, pipe = split_command(command), subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                words,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=-1,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ValueError) as error:
            raise EngineError(f"cannot start {words[0]!r}: {getattr(error, 'strerror', error)}") from None
        running.add(self)
        self._readers = [
            threading.Thread(target=_drain, args=(stream, sink), name="engine reader", daemon=True)
            for stream, sink in ((self._process.stdout, self._lines.put), (self._process.stderr, self._note))
        ]
        for reader in self._readers:
            reader.start()

    def ask(self, command: str, timeout: float) -> Iterator[str]:
        """Send a line, and yield those that come back. The caller knows which is the last."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # reading finds out that it is dead, and says why
            self._process.stdin.write(" ".join(command.split()).encode() + b"\n")
            self._process.stdin.flush()
        deadline = time.monotonic() + timeout
        with contextlib.suppress(queue.Empty):
            while (left := deadline - time.monotonic()) > 0:
                if (line := self._lines.get(timeout=left)) is None:
                    self._lines.put(None)
                    self._readers[1].join(1)
                    last_words = "".join(f": {words[:200]}" for words in self._log)
                    raise EngineError(f"the engine quit before it answered {command!r}{last_words}")
                yield line
        self.kill()
        raise EngineError(f"the engine did not answer {command!r} within {timeout:g} s")

    def close(self, farewell: str) -> None:
        """Ask the engine to quit, and end it if it does not."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError), self._process.stdin as stdin:
            stdin.write(f"{farewell}\n".encode())
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.kill()
        for reader in self._readers:
            reader.join(1)

    def kill(self) -> None:
        if self._process.poll() is None:
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:  # the whole group, since the command may be a script that started the real engine
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        running.discard(self)

    def _note(self, line: str | None) -> None:
        if line:
            self._log.append(line)


def _drain(stream: IO[bytes], sink: Callable[[str | None], None]) -> None:
    with stream:
        while line := stream.readline(_LONGEST_LINE):
            sink(line.decode(errors="replace").rstrip())
    sink(None)
