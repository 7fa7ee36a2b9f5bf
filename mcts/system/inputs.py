"""Inputs: what a player or a game depends on besides its settings. Each is known by a hash of its contents."""

import functools
import glob
import hashlib
import os
import shutil
from pathlib import Path
from typing import Literal

import msgspec

ABSENT = ""
"""The digest of a file that does not exist, and of a variable that is not set."""
MATCHING = "the files that match "
"""Before a pattern of `glob` in place of a path. Its digest is of the names that match, and not of their contents."""


class Input(msgspec.Struct, frozen=True, order=True, array_like=True):
    """A file or an environment variable.

    | Kind | Its name is |
    |---|---|
    | file | a path, as the code gave it |
    | beside | a path from the folder of the user's code, so that the folder can be moved |
    | program | a program, which may be on the PATH |
    | argument | a word of an engine's command line. It may name a file to read, a file to write, or no file |
    | variable | an environment variable |
    | chosen | an environment variable whose value is the path of a file |
    """

    kind: Literal["file", "beside", "program", "argument", "variable", "chosen"]
    name: str

    def path(self, folder: str = "") -> str:
        """Where its file would be, for code that is in this folder."""
        if self.kind == "beside":
            return os.path.join(folder, self.name)
        if self.kind == "program":
            return shutil.which(self.name) or ""
        if self.kind == "chosen":
            return os.environ.get(self.name, "")
        return "" if self.kind == "variable" else self.name

    def digest(self, folder: str = "") -> str:
        """The hash of its present contents, or ABSENT."""
        if self.kind == "variable" and self.name in os.environ:
            return hashlib.sha256(os.fsencode(os.environ[self.name])).hexdigest()
        if self.name.startswith(MATCHING):
            root = folder if self.kind == "beside" else None
            names = sorted(glob.glob(self.name.removeprefix(MATCHING), root_dir=root, recursive=True))
            return hashlib.sha256(os.fsencode("\0".join(names).replace(os.sep, "/"))).hexdigest()
        return file_digest(self.path(folder))

    def __str__(self) -> str:
        if self.kind == "chosen":
            return f"the file that {self.name} names"
        return f"the environment variable {self.name}" if self.kind == "variable" else self.name


def file_digest(path: str) -> str:
    """SHA-256, or ABSENT unless it is an ordinary file: reading a pipe or a device may never end."""
    try:
        if not os.path.isfile(path):
            return ABSENT
        status = os.stat(path)
        version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _digest_of_version(os.path.abspath(path), version)
    except OSError:
        return ABSENT


@functools.lru_cache(maxsize=1024)
def _digest_of_version(path: str, _version: tuple[int, ...]) -> str:
    """An experiment asks after every game, and a file may be large."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
