"""What a student has answered, kept in the data folder."""

import contextlib
import itertools
from collections.abc import Sequence
from pathlib import Path

import msgspec

from mcts.system.locations import data_folder
from mcts.system.storage import decode, describe_error, patiently, write_atomically
from mcts.teaching.exercises.page import Page

VERSION = 1


class Attempt(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The latest at one exercise."""

    answers: tuple[str, ...]
    right: bool
    right_at_first: bool


class _File(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    attempts: dict[str, Attempt]
    """By `Page.identity`."""


class Progress:
    """A file that cannot be read is set aside, never overwritten."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "exercises" / "progress.json"
        self.problem = ""
        """What to tell the user about the file, if anything."""
        self._attempts = self._read()

    def attempt(self, page: Page) -> Attempt | None:
        return self._attempts.get(page.identity)

    def record(self, page: Page, answers: Sequence[str], right: bool) -> None:
        """Raises an OSError if it cannot be saved; it is then kept for as long as the program runs."""
        self._attempts |= self._read()  # another window may have added to it
        earlier = self.attempt(page)
        self._attempts[page.identity] = Attempt(
            tuple(answers), right, earlier.right_at_first if earlier else right
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path, msgspec.json.format(msgspec.json.encode(_File(VERSION, self._attempts))))

    def score(self, kind: str) -> tuple[int, int]:
        """How many of this kind were right at the first attempt, and how many were tried."""
        tried = [each for identity, each in self._attempts.items() if identity.startswith(f"{kind} ")]
        return sum(each.right_at_first for each in tried), len(tried)

    def fresh(self, kind: str, first: int = 1) -> Page:
        """The next exercise of a kind that has not been tried."""
        pages = (Page(kind, seed) for seed in itertools.count(first))
        return next(page for page in pages if not self.attempt(page))

    def _read(self) -> dict[str, Attempt]:
        try:
            data = msgspec.json.decode(decode(self.path.read_bytes()), type=dict)
            if str(data.get("version")) != str(VERSION):
                raise ValueError(f"its version is {data.get('version')}, and this program reads {VERSION}")
            return msgspec.convert(data, _File, strict=False).attempts
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, RecursionError) as error:
            self.problem = f"Your progress cannot be read, so it starts anew: {describe_error(error)}."
            with contextlib.suppress(OSError):
                self.problem += f" The file is kept as {set_aside(self.path)}"
        return {}


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.unreadable-{number}") for number in itertools.count(1))
    free = next(name for name in names if not name.exists())
    return patiently(lambda: path.replace(free))
