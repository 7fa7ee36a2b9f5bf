"""The file that holds a user's search. Nothing here runs it."""

import os
import re
from pathlib import Path

from mcts.plugins.modules import read_source
from mcts.system.code import Code
from mcts.system.locations import resource

USUAL_NAME = "my_search.py"
_SEARCH = re.compile(r"^(?:def search\b|search\s*[:=]|from (?!mcts )\S+ import .*\bsearch\b)", re.MULTILINE)
_PLUGIN = re.compile(r"^(?:SPEC|GAME)\s*[:=]", re.MULTILINE)


class SearchFile(Code, frozen=True):
    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "SearchFile":
        name = os.path.abspath(path)
        return cls.of(name, read_source(name))


def holds_search(source: str) -> bool:
    """Whether it is a search rather than a plug-in. Even a file with a syntax error is one or the other."""
    return bool(_SEARCH.search(source)) and not _PLUGIN.search(source)


def write_skeleton(path: Path) -> None:
    """Never over a file that exists: it may be somebody's coursework."""
    if path.suffix != ".py":
        raise ValueError(f"{path.name} must end in .py")
    try:
        with path.open("xb") as file:
            file.write(resource("examples/skeleton.py").read_bytes())
    except FileExistsError:
        raise ValueError(f"{path} exists already, and is kept; choose another name") from None
