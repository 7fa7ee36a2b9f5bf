"""What the user has agreed to run or to open. Each consent is an empty file, named by a hash of its subject."""

import hashlib
from contextlib import suppress
from pathlib import Path

from mcts.system.locations import data_folder

VERSION = 1

_given: set[Path] = set()
"""In this process, where a consent counts even if the data folder cannot be written."""


class ConsentError(ValueError):
    """A file holds code, or names a program or another file, and the user has not agreed to its use."""


def is_trusted(*subject: str) -> bool:
    return _mark(subject) in _given or _mark(subject).is_file()


def trust(*subject: str) -> None:
    mark = _mark(subject)
    _given.add(mark)
    with suppress(OSError):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def _mark(subject: tuple[str, ...]) -> Path:
    return data_folder() / f"trusted-{VERSION}" / hashlib.sha256(ascii(subject).encode()).hexdigest()
