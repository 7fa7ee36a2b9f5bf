"""A disk cache of compiled kernels.

Numba's own cache watches only the kernel's file, and shares one index between processes. This one names each
entry by everything that went into it, so a stale entry is never found and writers never collide.
"""

import contextlib
import hashlib
import io
import os
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import llvmlite.ir
import numba
import numpy as np
from numba.core import caching, compiler, serialize

from mcts.native import hooks
from mcts.native.fingerprint import fingerprint
from mcts.native.references import Reference
from mcts.system.locations import cache_folder

_VERSIONS = numba.__version__, llvmlite.__version__, np.__version__
_CHECKSUM_BYTES = 32
_KEEP_SECONDS = 30 * 24 * 3600


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Stores one file per kernel and argument types. Any failure only means compiling again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        path = self.path(sig, target_context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        with contextlib.suppress(OSError):
            path.touch()
        try:
            return compiler.CompileResult._rebuild(target_context, *_Reader(io.BytesIO(payload), sig).load())
        except ImportError:  # the same code was compiled from a plug-in that this process has not loaded
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        path = self.path(sig, data.codegen)
        if data.library.has_dynamic_globals:
            return
        _Writer(stream := io.BytesIO(), sig).dump(_for_calling_only(data))
        payload = stream.getvalue()
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{uuid.uuid4().hex}.kernel")
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
            os.replace(draft, path)
            for other in path.parent.glob("*.kernel"):
                if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    other.unlink()

    def path(self, sig: Any, codegen: Any) -> Path:
        toolchain = (sys.version, *_VERSIONS, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        parts = (fingerprint(self._function, *_classes(sig)), str(sig), toolchain, sorted(hooks.ON))
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()
        return cache_folder() / f"{self._function.__name__}-{digest[:32]}.kernel"


def _for_calling_only(compiled: Any) -> tuple[Any, ...]:
    """Numba's stored form of a function, without what only other compiled code would need to call it.

    That is the function's LLVM code, which takes ten times the memory of its machine code. Nothing that is loaded
    can be freed, and each edit of a plug-in loads the search again. Only the names of its symbols are needed.
    """
    (name, kind, (machine_code, bitcode)), *rest = compiled._reduce()
    whole, names = llvm.parse_bitcode(bitcode), llvmlite.ir.Module()
    for symbol in (*whole.functions, *whole.global_variables):
        if symbol.name and not symbol.is_declaration:
            byte = llvmlite.ir.IntType(8)
            llvmlite.ir.GlobalVariable(names, byte, symbol.name).initializer = byte(0)
    return (name, kind, (machine_code, llvm.parse_assembly(str(names)).as_bitcode())), *rest


def _classes(kinds: Iterable[Any]) -> list[type]:
    """The tuple classes among these types of arguments, and among their fields."""
    found = []
    for kind in kinds:
        if isinstance(kind, Reference | numba.types.BaseNamedTuple):
            found += [kind.instance_class, *_classes(kind.contents if isinstance(kind, Reference) else kind)]
    return found


class _Writer(serialize.NumbaPickler):  # type: ignore[misc]
    """Stores an argument's class as its place in the signature: a plug-in's cannot be imported by name."""

    def __init__(self, stream: io.BytesIO, sig: Any) -> None:
        super().__init__(stream, protocol=4)
        self._places = {id(cls): place for place, cls in enumerate(_classes(sig))}

    def persistent_id(self, value: object) -> int | None:
        return self._places.get(id(value))


class _Reader(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, sig: Any) -> None:
        super().__init__(stream)
        self._classes = _classes(sig)

    def persistent_load(self, place: int) -> type:
        return self._classes[place]
