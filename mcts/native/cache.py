"""A disk cache of compiled kernels.

Numba's own cache notices changes only in the kernel's file, and shares one index file between processes. This cache
names each entry by a hash of everything that the machine code depends on. So a stale entry is never loaded, and
processes can write at the same time.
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
import numba.cpython.hashing  # it defines symbols that a cached kernel may need
import numpy as np
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from mcts.native import patches
from mcts.native.fingerprint import fingerprint
from mcts.native.references import Reference
from mcts.system.locations import cache_folder

# This package registers types and compiler passes with Numba, and no kernel refers to those by name. So its whole
# source, as it was at import, is part of every entry's name.
_PACKAGE_SOURCE = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_PACKAGE_HASH = hashlib.sha256(_PACKAGE_SOURCE).hexdigest()
_VERSIONS = numba.__version__, llvmlite.__version__, np.__version__
_CHECKSUM_BYTES = 32
_KEEP_SECONDS = 30 * 24 * 3600  # an entry that has not been used for this long is deleted


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """The cache of one kernel, with a file for each signature (the types of the arguments).

    A file that is damaged, or cannot be read or written, is no error: the kernel is only compiled again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Return the compiled kernel for this signature, or None if it is not cached. Numba calls this."""
        # Numba's own cache also loads all of the compiler's registries here, which takes a third of a second.
        rtsys.initialize(target_context)
        path = self.path(sig, target_context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        with contextlib.suppress(OSError):
            path.touch()  # marks the entry as recently used
        try:
            parts = _KernelUnpickler(io.BytesIO(payload), sig).load()
            return compiler.CompileResult._rebuild(target_context, *parts)
        except ImportError:  # the same code was compiled from a plug-in that this process has not loaded
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        """Store a newly compiled kernel, and delete old entries. Numba calls this."""
        path = self.path(sig, data.codegen)
        if data.library.has_dynamic_globals:  # the code holds addresses that are valid only in this process
            return
        stream = io.BytesIO()
        _KernelPickler(stream, sig).dump(_without_bitcode(data))
        payload = stream.getvalue()
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary = path.with_name(f"{uuid.uuid4().hex}.kernel")
            temporary.write_bytes(hashlib.sha256(payload).digest() + payload)
            os.replace(temporary, path)
            for other in path.parent.glob("*.kernel"):
                if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    other.unlink()

    def path(self, sig: Any, codegen: Any) -> Path:
        """Return the file for this signature. Its name depends on the code, the compiler, the CPU and the patches."""
        toolchain = (sys.version, *_VERSIONS, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        parts = (
            _PACKAGE_HASH,
            fingerprint(self._function, *_classes(sig)),
            str(sig),
            toolchain,
            sorted(patches.ON),
        )
        digest = hashlib.sha256(repr(parts).encode()).hexdigest()
        return cache_folder() / f"{self._function.__name__}-{digest[:32]}.kernel"


def _without_bitcode(compiled: Any) -> tuple[Any, ...]:
    """Return Numba's serialised form of a compiled function, with its LLVM bitcode reduced to the symbols' names.

    The bitcode is needed only to link the function into other compiled code, and takes ten times the memory of the
    machine code. That matters because loaded code is never freed, and each edit of a plug-in loads the search again.
    """
    (name, kind, (machine_code, bitcode)), *rest = compiled._reduce()
    module = llvm.parse_bitcode(bitcode)
    stub = llvmlite.ir.Module()
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name and not symbol.is_declaration:
            byte = llvmlite.ir.IntType(8)
            llvmlite.ir.GlobalVariable(stub, byte, symbol.name).initializer = byte(0)
    return (name, kind, (machine_code, llvm.parse_assembly(str(stub)).as_bitcode())), *rest


def _classes(numba_types: Iterable[Any]) -> list[type]:
    """Return the NamedTuple classes among these Numba types, and recursively among the types of their fields."""
    classes = []
    for numba_type in numba_types:
        if isinstance(numba_type, Reference):
            classes += [numba_type.instance_class, *_classes(numba_type.contents)]
        elif isinstance(numba_type, numba.types.BaseNamedTuple):
            classes += [numba_type.instance_class, *_classes(numba_type)]
    return classes


class _KernelPickler(serialize.NumbaPickler):  # type: ignore[misc]
    """Pickles an argument's class as its index in the signature, because a plug-in's class cannot be imported."""

    def __init__(self, stream: io.BytesIO, sig: Any) -> None:
        super().__init__(stream, protocol=4)
        self._indices = {id(cls): index for index, cls in enumerate(_classes(sig))}

    def persistent_id(self, value: object) -> int | None:
        return self._indices.get(id(value))


class _KernelUnpickler(pickle.Unpickler):
    """Reads what `_KernelPickler` wrote, and takes the arguments' classes from the signature."""

    def __init__(self, stream: io.BytesIO, sig: Any) -> None:
        super().__init__(stream)
        self._classes = _classes(sig)

    def persistent_load(self, index: int) -> type:
        return self._classes[index]
