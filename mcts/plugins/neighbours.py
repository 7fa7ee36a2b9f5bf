"""The modules beside a plug-in, which it may import. An installed module of the same name comes first."""

import ast
import hashlib
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from mcts.plugins.errors import PATHS

_OURS = ("mcts", "desktop")  # in a clone, these lie beside the user's files


class _Finder:
    """Asked last, so that a student's random.py cannot hide Python's."""

    def __init__(self) -> None:
        self.folders: dict[str, str] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self.folders[name]]) if name in self.folders else None


_finder = _Finder()


def stamp(path: str, source: str) -> str:
    """A last line for the source, so that an edit to a neighbour makes a new version of the plug-in."""
    files = sorted(file for module in _neighbours(path, source).values() for file in module)
    digest = hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]
    return f"\n# neighbours: {digest}\n" if files else ""


def open_to(path: str, source: str) -> None:
    """Let this version of a plug-in import its neighbours, afresh."""
    for name, files in _neighbours(path, source).items():
        PATHS.update(map(str, files))
        _finder.folders[name] = str(Path(path).parent)
        for loaded in [each for each in sys.modules if each.partition(".")[0] == name]:
            if getattr(sys.modules[loaded], "__file__", None) in PATHS:
                del sys.modules[loaded]
    PathFinder.invalidate_caches()
    if _finder not in sys.meta_path:
        sys.meta_path.append(_finder)


def _neighbours(path: str, source: str) -> dict[str, list[Path]]:
    """The files of each module or package in its folder that it imports, however indirectly."""
    found: dict[str, list[Path]] = {}
    waiting: list[str | bytes] = [source]
    while waiting:
        for name in _imported(waiting.pop()) - found.keys() - {*_OURS, *sys.stdlib_module_names}:
            module = Path(path).parent / name
            files = [file for file in (module.with_suffix(".py"), *module.rglob("*.py")) if file.is_file()]
            if files:
                found[name] = files
                waiting += [file.read_bytes() for file in files]
    return found


def _imported(source: str | bytes) -> set[str]:
    names: list[str] = []
    with suppress(SyntaxError, ValueError):  # running it will say so, with the line
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    return {name.partition(".")[0] for name in names}
