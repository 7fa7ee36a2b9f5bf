"""The files that a user's code has been seen to read in this process."""

import functools
import os
import site
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from types import FrameType

from mcts.system import file_access
from mcts.system.code import Code
from mcts.system.inputs import MATCHING, Input
from mcts.system.locations import cache_folder, resource

_owners: dict[str, Code] = {}
"""By the path of each source file, the code that was last loaded with it."""
_opened: dict[tuple[str, str], dict[Input, bool]] = defaultdict(dict)
"""By a code's path and digest, the files that it opened, and whether it changed them."""
_databases: dict[tuple[str, str, Input], str] = {}
"""The digest of each database when the code first connected. Only a change shows that it writes there."""


def watch(code: Code) -> None:
    """From now on, note the files that this code opens."""
    _owners.update(dict.fromkeys(code.files, code))
    file_access.listen(_note_opening)


def opened_by(code: Code) -> dict[Input, bool]:
    """With whether it has changed each. Such a file is an output, like a log, and not an input."""
    found = dict(_opened[code.path, code.digest])
    for each in found:
        if (before := _databases.get((code.path, code.digest, each))) is not None:
            found[each] |= each.digest(code.folder) != before
    return found


def add(code: Code, opened: Mapping[Input, bool]) -> None:
    """Note files that it opened, here or in another process."""
    known = _opened[code.path, code.digest]
    for each, changed in opened.items():
        known[each] = changed or known.get(each, False)


def _note_opening(path: str, access: file_access.Access) -> None:
    writes = access == "write"
    if (compiled := Path(path)).parent.name == "__pycache__":  # it stands for the module's source
        if writes or compiled.suffix != ".pyc":
            return
        path = str(compiled.parents[1] / f"{compiled.name.partition('.')[0]}.py")
    # A name that is not text could not be written down.
    if not path.isprintable() or _is_library(path) or not (code := _caller(sys._getframe())):
        return
    whole, folder = Path(os.path.abspath(path)), os.path.abspath(code.folder)
    if whole.is_relative_to(os.path.abspath(cache_folder())) or whole in map(Path, code.files):
        return
    opened = Input("file", path)
    if os.path.isabs(path) and whole.is_relative_to(folder):
        opened = Input("beside", whole.relative_to(folder).as_posix())
    if access == "match":
        opened = Input(opened.kind, MATCHING + opened.name)
    elif access == "either":
        _databases.setdefault((code.path, code.digest, opened), opened.digest(code.folder))
    add(code, {opened: writes})


def _caller(frame: FrameType | None) -> Code | None:
    """The user's code that led to this call. What a library reads while it is imported is the library's own."""
    while frame is not None:
        file = frame.f_code.co_filename
        if file in _owners:
            return _owners[file]
        if frame.f_code.co_name == "<module>" and _is_library(file):
            return None
        frame = frame.f_back
    return None


def _is_library(path: str) -> bool:
    return os.path.normcase(os.path.abspath(path)).startswith(_libraries())


@functools.cache
def _libraries() -> tuple[str, ...]:
    """The folders of Python, of installed packages, of MCTS Lab and of the system's own state."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [site.getusersitepackages(), str(Path(__file__).parents[1]), "/dev", "/proc", "/sys"]
    folders += [str(resource(name)) for name in ("hex", "maps", "dungeon")]
    return tuple(os.path.normcase(os.path.abspath(folder)) + os.sep for folder in folders)
