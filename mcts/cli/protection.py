"""Keeps a command from writing over a file that it reads."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mcts.system import file_access

_inputs: set[str] = set()


@contextmanager
def noting_inputs() -> Iterator[None]:
    """Around a command. Each file that this process opens to read is one of its inputs."""

    def note(path: str, access: file_access.Access) -> None:
        if access == "read":
            _inputs.add(path)

    _inputs.clear()
    with file_access.listening(note):
        yield


def add_inputs(paths: Iterable[str]) -> None:
    """Files that another process reads for the command."""
    _inputs.update(paths)


def require_not_input(path: Path, flag: str) -> None:
    """A link, or a name in other capitals, may be the same file."""
    for other in tuple(_inputs) if path.is_file() else ():
        with suppress(OSError):
            if os.path.samefile(path, other):
                raise ValueError(
                    f"{flag} {path}: this command reads that file, so it is kept; choose another name"
                )
