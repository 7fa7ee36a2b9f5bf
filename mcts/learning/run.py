"""A run's files. The network file is its checkpoint, and the folder beside it holds the rest.

    generations.jsonl, measures.jsonl    a line for each
    network-N.npz                        some earlier generations
    lessons-N.npz                        the lessons that are still trained on

Any process may read them while the run goes on.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from mcts.arena.statistics import Interval
from mcts.learning import files
from mcts.learning.files import About, Network
from mcts.learning.store import Lessons, Store
from mcts.storage import replacing, write_atomically

MOST_KEPT = 32  # earlier generations, evenly spaced, besides the latest
_LAYOUT_VERSION = 2  # of the folder


class Generation(msgspec.Struct, frozen=True):
    number: int
    seconds: float
    games: int
    positions: int
    """These three count from the start of the run."""
    policy_loss: float
    value_loss: float
    moves: tuple[str, ...]
    """One of its games, with the dice; or nothing, if they were on another size of board."""
    opening: int
    """How many of those moves came before the first search."""


class TrueError(NamedTuple):
    """Of the network alone, with no search, in a game that is small enough to solve."""

    mistakes: float
    """The share of all positions with a choice in which its favourite is not a best move."""
    value: float
    """The mean error of its value for the mover."""
    regret: float
    """The reward, from 0 to 1, that its favourites give away in a game."""


class Measure(msgspec.Struct, frozen=True):
    """A generation's share of the points, so that 0.5 is even. Alone, the higher reward on the same dice wins."""

    generation: int
    against_uct: Interval
    uct_iterations: int
    against_earlier: Interval
    earlier: int
    error: TrueError | None


_Line = TypeVar("_Line", Generation, Measure)
_JOURNALS = {Generation: "generations.jsonl", Measure: "measures.jsonl"}


class Run:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        """`path` is the network file."""
        self.path = Path(path)
        self.folder = Path(f"{self.path}.run")

    def generations(self) -> list[Generation]:
        return self._lines(Generation)

    def measures(self) -> list[Measure]:
        return self._lines(Measure)

    def kept(self) -> list[int]:
        """The generations whose weights are still there. 0 is the random network."""
        return self._numbers("network")

    def network(self, generation: int) -> Path:
        """Copy it to keep it: the run thins them out as it goes."""
        return self._file("network", generation)

    @property
    def running(self) -> bool:
        if not (self.folder / "lock").exists():
            return False
        with closing(sqlite3.connect(self.folder / "lock", timeout=0)) as lock:
            try:
                lock.execute("PRAGMA schema_version")
            except sqlite3.OperationalError:
                return True
        return False

    @contextmanager
    def held(self) -> Iterator[None]:
        """For the one process that writes. SQLite has a lock for every system, which ends with its process."""
        self.folder.mkdir(exist_ok=True)
        with closing(sqlite3.connect(self.folder / "lock", timeout=1)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise ValueError(f"another run is learning into {self.path}") from None
            yield

    def begin(self, network: Network, store: Store) -> None:
        """Go on from this network: forget all that did not lead to it, and fill the store with what did."""
        training, stamp = network.about.training, self.folder / "run"
        identity = f"{_LAYOUT_VERSION} {training.run}".encode()
        last = training.generation if stamp.exists() and stamp.read_bytes() == identity else -1
        for kind in ("network", "lessons"):
            for number in self._numbers(kind):
                if number > last:
                    self._file(kind, number).unlink()
        for draft in self.folder.glob(".*.tmp"):
            draft.unlink()
        self._rewrite(Generation, [each for each in self.generations() if each.number <= last])
        self._rewrite(Measure, [each for each in self.measures() if each.generation <= last])
        write_atomically(stamp, identity)
        for number in self._numbers("lessons"):
            try:
                with files.archive(self._file("lessons", number)) as arrays:
                    store.add(Lessons(*(arrays[name] for name in Lessons._fields)))
            except ValueError:  # new games soon take their place
                self._file("lessons", number).unlink()
        store.earlier = max(0, training.positions - store.added)
        self._keep(network)

    def checkpoint(self, network: Network, generation: Generation, lessons: Lessons, window: int) -> None:
        """The network file comes last: until it is written, the generation does not count."""
        with replacing(self._file("lessons", generation.number)) as draft, draft.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **lessons._asdict())
        self.note(generation)
        self._keep(network)
        self._forget_lessons(network.about, window)

    def note(self, line: Generation | Measure) -> None:
        with (self.folder / _JOURNALS[type(line)]).open("ab") as file:
            file.write(msgspec.json.encode(line) + b"\n")

    def _keep(self, network: Network) -> None:
        latest = network.about.training.generation
        files.write(network, self.network(latest))
        files.write(network, self.path)
        stride = 1 << (latest // MOST_KEPT).bit_length()
        for number in self.kept():
            if number % stride and number != latest:
                with suppress(PermissionError):  # Windows, while someone reads it; the next time will do
                    self.network(number).unlink()

    def _forget_lessons(self, about: About, window: int) -> None:
        reached = {each.number: each.positions for each in self.generations()}
        for number in self._numbers("lessons"):
            if reached.get(number, 0) <= about.training.positions - window:
                self._file("lessons", number).unlink()

    def _file(self, kind: str, generation: int) -> Path:
        return self.folder / f"{kind}-{generation}.npz"

    def _numbers(self, kind: str) -> list[int]:
        names = (path.stem.partition("-")[2] for path in self.folder.glob(f"{kind}-*.npz"))
        return sorted(int(name) for name in names if name.isdecimal())

    def _lines(self, kind: type[_Line]) -> list[_Line]:
        """Up to a line that is still being written, or that a crash cut short."""
        path, lines = self.folder / _JOURNALS[kind], []
        for line in path.read_bytes().splitlines() if path.exists() else ():
            try:
                lines.append(msgspec.json.decode(line, type=kind))
            except ValueError:
                break
        return lines

    def _rewrite(self, kind: type[_Line], lines: list[_Line]) -> None:
        write_atomically(self.folder / _JOURNALS[kind], msgspec.json.Encoder().encode_lines(lines))
