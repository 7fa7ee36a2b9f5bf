"""An external Hex engine: a child process that speaks GTP."""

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
from collections.abc import Callable, Sequence
from typing import IO, Self

from mcts.position import Position

RESIGN = "resign"
PATIENCE = 30.0
"""The least time, in seconds, that an engine has for an answer, unless the user says otherwise."""
_LONGEST_LINE = 1 << 16

_running: set["Engine"] = set()


class EngineError(Exception):
    """The engine would not start, died, hung, or answered with something unusable."""


class RefusedError(EngineError):
    """The engine answered a command with an error."""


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
    for engine in list(_running):
        engine.kill()


class Engine:
    """One thread at a time may ask it things; any thread may `kill` it."""

    def __init__(
        self,
        command: str,
        setup: Sequence[str] = (),
        *,
        seconds: float | None = None,
        timeout: float | None = None,
        seed: int = 1,
    ) -> None:
        """`seconds` and `seed` fill in {seconds} and {seed} in the command line and the set-up commands."""

        def fill(text: str) -> str:
            return text.replace("{seed}", str(seed)).replace("{seconds}", f"{seconds or 0:g}")

        self._setup = [fill(line) for line in setup if line.partition("#")[0].strip()]
        self._seconds = None if "{seconds}" in " ".join((command, *setup)) else seconds
        self._timeout = timeout or PATIENCE + 5 * (seconds or 0)
        self._size: int | None = None
        self._stones: list[tuple[str, str]] | None = None
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._log: deque[str] = deque(maxlen=1)
        words, pipe = split_command(fill(command)), subprocess.PIPE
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
        _running.add(self)
        self._readers = [
            threading.Thread(target=_drain, args=(stream, sink), name="gtp reader", daemon=True)
            for stream, sink in ((self._process.stdout, self._lines.put), (self._process.stderr, self._note))
        ]
        for reader in self._readers:
            reader.start()

    def send(self, command: str) -> str:
        """The text of the engine's answer."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # reading finds out that it is dead, and says why
            self._process.stdin.write(" ".join(command.split()).encode() + b"\n")
            self._process.stdin.flush()
        deadline = time.monotonic() + self._timeout
        while not (first := self._read(command, deadline)).startswith(("=", "?")):
            pass  # a greeting, or a log in the wrong stream
        answer = "\n".join([first[1:], *iter(lambda: self._read(command, deadline), "")]).strip()
        if first.startswith("?"):
            raise RefusedError(f"the engine refused {command!r}: {answer[:200]}")
        return answer

    def show(self, position: Position) -> None:
        """Bring the engine's board to this position.

        Engines disagree about `undo` and the swap, so any change but added stones starts from an empty board.
        """
        size, stones = position.options["size"], _stones(position)
        known, self._stones = self._stones, None
        if size != self._size:
            self._start(size)
            known = None
        if known is None or not set(known) <= set(stones):
            self.send("clear_board")
            known = []
        for colour, cell in stones:
            if (colour, cell) not in known:
                self.send(f"play {colour} {cell}")
        self._stones = stones

    def choose(self, position: Position) -> str:
        """The engine's move, which is legal, or RESIGN."""
        self.show(position)
        self._stones = None
        answer = self.send(f"genmove {position.to_dict()['to_move']}").lower()
        if answer == RESIGN:
            return RESIGN
        move = "swap" if answer in ("swap-pieces", "swap-sides") else answer
        if move not in position.legal_moves():
            raise EngineError(f"the engine played {answer[:40]!r}, which is illegal")
        if move != "swap":
            self._stones = _stones(position.play(move))
        return move

    def close(self) -> None:
        """Ask the engine to quit, and end it if it does not."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError), self._process.stdin as stdin:
            stdin.write(b"quit\n")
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
        _running.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _start(self, size: int) -> None:
        try:
            self.send(f"boardsize {size} {size}")
        except RefusedError:
            self.send(f"boardsize {size}")
        if self._seconds is not None:
            with contextlib.suppress(RefusedError):  # the standard way, which few Hex engines know
                self.send(f"time_settings 0 {self._seconds:g} 1")
        for line in self._setup:
            self.send(line)
        self._size = size

    def _read(self, command: str, deadline: float) -> str:
        try:
            if (left := deadline - time.monotonic()) <= 0:
                raise queue.Empty
            line = self._lines.get(timeout=left)
        except queue.Empty:
            self.kill()
            raise EngineError(f"the engine did not answer {command!r} within {self._timeout:g} s") from None
        if line is None:
            self._lines.put(None)
            self._readers[1].join(1)
            last_words = "".join(f": {words[:200]}" for words in self._log)
            raise EngineError(f"the engine quit before it answered {command!r}{last_words}")
        return line

    def _note(self, line: str | None) -> None:
        if line:
            self._log.append(line)


def _drain(stream: IO[bytes], sink: Callable[[str | None], None]) -> None:
    with stream:
        while line := stream.readline(_LONGEST_LINE):
            sink(line.decode(errors="replace").rstrip())
    sink(None)


def _stones(position: Position) -> list[tuple[str, str]]:
    """Colours and cells, in the order of play: some engines look at the last move."""
    board = position.to_dict()
    order = {move: index for index, move in enumerate(position.history)}
    stones = [(colour, cell) for colour in ("black", "white") for cell in board[colour]]
    return sorted(stones, key=lambda stone: order.get(stone[1], -1))
