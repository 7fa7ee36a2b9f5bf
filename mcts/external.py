"""Other programs as players: what a game's engine must offer, and the child process behind one."""

import contextlib
import os
import queue
import re
import shlex
import shutil
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Protocol

from mcts.keeper import APART, Keeper
from mcts.position import Position
from mcts.storage import describe_error

RESIGN = "resign"
WINDOWS = os.name == "nt"
LONGEST_ANSWER = 1 << 22
"""In characters, with whatever the engine prints before it."""
_LONGEST_LINE = 1 << 16
_READ_AHEAD = 100
"""With this many lines unread, the engine must wait."""

running: set["Program"] = set()


class EngineError(Exception):
    """The engine would not start, died, hung, or answered with something unusable."""


class ExternalEngine(Protocol):
    """The class that a game's `GameSpec.external` names."""

    notice: str
    """What the user should know of its time limit, if anything, in words that follow its name."""

    def __init__(
        self, command: str, setup: Sequence[str], *, seconds: float | None, timeout: float | None, seed: int
    ) -> None: ...

    def show(self, position: Position) -> None:
        """Bring the engine to this position, which does not count as thinking."""

    def choose(self, position: Position) -> str:
        """The engine's move, which is legal, or RESIGN."""

    def close(self) -> None: ...


def split_command(command: str) -> list[str]:
    """A command line's words, quoted in this system's way. No shell is involved."""
    try:
        words = _windows_words(command) if WINDOWS else shlex.split(command)
    except ValueError as error:
        raise ValueError(f"cannot read the engine's command line: {str(error).lower()}") from None
    if not words:
        raise ValueError("the engine's command line is empty")
    return [os.path.expanduser(words[0]), *words[1:]]


def _windows_words(command: str) -> list[str]:
    """A backslash is part of a path, and so is an apostrophe, unless two of them enclose a whole word."""
    words = re.findall(r"""'(.*?)'(?=\s|$)|((?:"[^"]*"|\S)+)""", command)
    if any(plain.count('"') % 2 for _, plain in words):
        raise ValueError("no closing quotation")
    return [enclosed or plain.replace('"', "") for enclosed, plain in words]


def quoted(path: str) -> str:
    """As `split_command` reads it back."""
    return f'"{path}"' if WINDOWS else shlex.quote(path)


def command_words(command: str) -> list[str]:
    """What to run: the program's file, then its arguments. A path with spaces is found even without quotes."""
    words = split_command(command)
    for count in range(1, len(words) + 1):
        for suffix in ("", ".exe", ".bat", ".cmd") if WINDOWS else ("",):
            if program := shutil.which(" ".join(words[:count]) + suffix):
                is_batch = WINDOWS and program.lower().endswith((".bat", ".cmd"))
                if is_batch and (sign := re.search(r"[&|<>^%]", " ".join(words[count:]))):
                    raise ValueError(
                        f"a batch file cannot be given {sign[0]}, which Windows reads as an order"
                    )
                return [program, *words[count:]]
    raise ValueError(f"cannot find the program {words[0]!r}, or it is not executable")


class Program:
    """A child process that answers lines of text. One thread at a time may ask; any thread may `kill` it."""

    def __init__(self, command: str) -> None:
        self._lines: queue.Queue[str | None] = queue.Queue(_READ_AHEAD)
        self._log: deque[str] = deque(maxlen=1)
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command_words(command), stdin=pipe, stdout=pipe, stderr=pipe, **APART
            )
        except (OSError, ValueError) as error:
            raise EngineError(f"cannot start the engine: {describe_error(error)}") from None
        self._keeper = Keeper(self._process.pid)
        running.add(self)
        self._readers = [
            threading.Thread(target=_drain, args=(stream, sink), name="engine reader", daemon=True)
            for stream, sink in ((self._process.stdout, self._keep), (self._process.stderr, self._note))
        ]
        for reader in self._readers:
            reader.start()

    def ask(self, command: str, timeout: float) -> Iterator[str]:
        """Send a line, and yield those that come back. The caller knows which is the last."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # reading finds out that it is dead, and says why
            self._process.stdin.write(" ".join(command.split()).encode() + b"\n")
            self._process.stdin.flush()
        deadline, room = time.monotonic() + timeout, LONGEST_ANSWER
        with contextlib.suppress(queue.Empty):
            while (left := deadline - time.monotonic()) > 0:
                if (line := self._lines.get(timeout=left)) is None:
                    self._lines.put(None)
                    self._readers[1].join(1)
                    last_words = "".join(f": {words[:200]}" for words in self._log)
                    raise EngineError(f"the engine quit before it answered {command!r}{last_words}")
                if (room := room - len(line) - 1) < 0:
                    self.kill()
                    raise EngineError(f"the engine wrote over {LONGEST_ANSWER:,} characters for {command!r}")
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
        self._keeper.end_child()
        self._process.kill()  # in case the keeper itself was killed
        self._process.wait()
        running.discard(self)

    def _keep(self, line: str | None) -> None:
        """Wait for room, unless the engine is dead: then its oldest lines give way, so that reading ends."""
        while True:
            with contextlib.suppress(queue.Full):
                return self._lines.put(line, timeout=0.1 if self in running else 0)
            if self not in running:
                with contextlib.suppress(queue.Empty):
                    self._lines.get_nowait()

    def _note(self, line: str | None) -> None:
        if line:
            self._log.append(line)


def _drain(stream: IO[bytes], sink: Callable[[str | None], None]) -> None:
    with stream:
        while line := stream.readline(_LONGEST_LINE):
            sink(line.decode(errors="replace").rstrip())
    sink(None)
