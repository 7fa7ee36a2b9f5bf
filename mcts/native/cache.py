"""A disk cache of compiled kernels.

Numba's own cache watches only the kernel's file, and shares one index between processes. This one names each
entry by everything that went into it, so a stale entry is never found and writers never collide.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from mcts.locations import cache_folder

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (mcts[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_CHECKSUM_BYTES = 32
_KEEP_SECONDS = 30 * 24 * 3600


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Stores one file per kernel and argument types. Any failure only means compiling again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        path = self._path(sig, target_context.codegen())
        if path is None:
            return None
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        with contextlib.suppress(OSError):
            path.touch()
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, data: Any) -> None:
        path = self._path(sig, data.codegen)
        if path is None or data.library.has_dynamic_globals:
            return
        payload = serialize.dumps(data._reduce())
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{uuid.uuid4().hex}.kernel")
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
            os.replace(draft, path)
            for other in path.parent.glob("*.kernel"):
                if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    other.unlink()

    def _path(self, sig: Any, codegen: Any) -> Path | None:
        classes = [kind.instance_class for kind in sig if hasattr(kind, "instance_class")]
        modules = {self._function.__module__, *(cls.__module__ for cls in classes)}
        if not all(module.startswith("mcts.") and _file(module) for module in modules):
            return None  # a plug-in: its source is not ours to track
        sources = [_source(module) for module in sorted(_with_imports(modules))]
        toolchain = (sys.version, numba.__version__, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        digest = hashlib.sha256(repr((sources, str(sig), toolchain)).encode()).hexdigest()
        return cache_folder() / f"{self._function.__name__}-{digest[:32]}.kernel"


def _with_imports(modules: set[str]) -> set[str]:
    """These modules, and all of the package's modules that they import at their top level."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and _file(module):
            found.add(module)
            for origin, names in _IMPORT.findall(_source(module)):
                waiting += [origin, *(f"{origin}.{name}" for name in re.findall(r"\b[a-z_]+\b", names))]
    return found


@functools.cache
def _file(module: str) -> Path | None:
    stem = _ROOT.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


@functools.cache
def _source(module: str) -> str:
    path = _file(module)
    return path.read_text(encoding="utf-8") if path else ""
