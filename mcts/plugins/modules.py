"""A plug-in's source, run as a module."""

import functools
import hashlib
import linecache
import sys
from types import FunctionType, ModuleType

from mcts.native import jitable
from mcts.plugins import loops, neighbours
from mcts.plugins.errors import PATHS, PluginError, line_of, located


@functools.cache
def module_of(path: str, source: str) -> ModuleType:
    """Each version of a file is a module of its own, with a name of its own."""
    digest = hashlib.sha256(f"{path}\n{source}".encode()).hexdigest()[:12]
    module = sys.modules[f"plugin_{digest}"] = ModuleType(f"plugin_{digest}")
    module.__file__ = path
    PATHS.add(path)
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    neighbours.open_to(path, source)
    try:
        loops.execute(source, path, module)
    except (Exception, SystemExit) as error:
        raise located(error, path) from error
    seconds = vars(module).get("LOOP_SECONDS", loops.SECONDS)
    if type(seconds) not in (int, float) or not seconds > 0:
        cause = f"LOOP_SECONDS must be a positive number, not {seconds!r}"
        raise PluginError(path, cause, line_of("LOOP_SECONDS", source))
    loops.limit(module, seconds)
    for value in vars(module).values():
        if isinstance(value, FunctionType) and value.__module__ == module.__name__:
            jitable(value)  # so that the author need not know about it
    return module
