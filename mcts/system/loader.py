"""The one way by which a user's code is run: from the source that its `Code` holds, never from the disk."""

import linecache
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from mcts.system import data_files
from mcts.system.code import Code
from mcts.system.trust import ConsentError

PATHS: set[str] = set()
"""Of the users' files that this process has run, and of their modules."""


def new_module(code: Code, name: str) -> ModuleType:
    """An empty module in which to run the code's source. From now on its own modules are imported afresh."""
    require_unsealed(code)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = os.path.join(code.moved_to, code.name) if code.moved_to else code.path
    PATHS.update(code.files)
    _keep_lines(code.path, code.source)
    _finder.serve(code)
    data_files.watch(code)
    return module


def require_unsealed(code: Code) -> None:
    if code.sealed:
        raise ConsentError(f"{code.name} comes from a results file, and runs only with your consent")


def _keep_lines(path: str, source: str) -> None:
    """So that a traceback shows the lines that ran, even if the file has been edited since."""
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)


class _HeldModule(SourceFileLoader):
    """It uses no .pyc file, which would hide an edit that was made within a second of the last."""

    def __init__(self, name: str, path: str, contents: bytes) -> None:
        super().__init__(name, path)
        self._contents = contents

    def get_data(self, path: str) -> bytes:
        return self._contents if path == self.path else super().get_data(path)

    def get_code(self, fullname: str) -> CodeType:
        _keep_lines(self.path, self._contents.decode(errors="replace"))
        return self.source_to_code(self._contents, self.path)


class _Finder:
    """Asked before Python's own, so that a user's change to `sys.path` does not lead back to the disk."""

    def __init__(self) -> None:
        self._owners: dict[str, Code] = {}
        """By the name of a top-level module, the code that last brought one of that name."""

    def serve(self, code: Code) -> None:
        names = {path.partition("/")[0].removesuffix(".py") for path, _ in code.modules}
        self._owners |= dict.fromkeys(names, code)
        for loaded in [each for each in sys.modules if each.partition(".")[0] in names]:
            del sys.modules[loaded]
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        code = self._owners.get(name.partition(".")[0])
        if code is None:
            return None
        held, stem = dict(code.modules), name.replace(".", "/")
        file = next((each for each in (f"{stem}/__init__.py", f"{stem}.py") if each in held), None)
        if file is None and not any(each.startswith(f"{stem}/") for each in held):
            return None
        spec = ModuleSpec(name, None)  # a folder without __init__.py needs no loader
        if file is not None:
            spec.origin, spec.has_location = code.path_of(file), True
            spec.loader = _HeldModule(name, spec.origin, held[file])
        if file != f"{stem}.py":
            spec.submodule_search_locations = [code.path_of(stem)]
        return spec


_finder = _Finder()
