"""Python's own `perf_counter_ns`, readable from compiled code without the GIL."""

import ctypes
import sys
import time
from typing import Any

import llvmlite.binding
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from mcts.native.compiler import compiled_as

_BY_POINTER = sys.version_info >= (3, 13)
_SYMBOL = "mcts_lab_clock"
_WORD = ir.IntType(64)


def _link() -> bool:
    """Give the interpreter's clock a fixed name, so that cached code finds it in any process."""
    name = "PyTime_PerfCounterRaw" if _BY_POINTER else "_PyTime_GetPerfCounter"
    function = getattr(ctypes.pythonapi, name, None)
    if function is not None:
        llvmlite.binding.add_symbol(_SYMBOL, ctypes.cast(function, ctypes.c_void_p).value)
    return function is not None


HAS_CLOCK = _link()


@intrinsic  # type: ignore[untyped-decorator]
def _read(_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not HAS_CLOCK:
            return _WORD(0)
        if not _BY_POINTER:
            return builder.call(
                cgutils.get_or_insert_function(builder.module, ir.FunctionType(_WORD, []), _SYMBOL), []
            )
        result = cgutils.alloca_once(builder, _WORD)
        kind = ir.FunctionType(ir.IntType(32), [result.type])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, _SYMBOL), [result])
        return builder.load(result)

    return types.int64(), generate


@compiled_as(lambda: _read())
def nanoseconds() -> int:
    """The time, or always 0 where the interpreter does not export its clock."""
    return time.perf_counter_ns() if HAS_CLOCK else 0
