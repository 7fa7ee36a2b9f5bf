"""Loops over arrays that the CPU runs many elements at a time."""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from mcts.native.compiler import compiled_as

Singles: TypeAlias = NDArray[np.float32]

LANES = 16


@compiled_as(lambda count: (count + LANES - 1) & -LANES)
def padded(count: int) -> int:
    """How far a loop over `count` elements should run: doing a few spare ones is quicker than stopping short.

    The arrays need LANES spare elements at their end.
    """
    return count


@intrinsic  # type: ignore[untyped-decorator]
def _at_least(_: Any, array: Any, value: Any) -> Any:
    """A bit for each of the first LANES singles that is not below the value."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        singles = ir.VectorType(ir.FloatType(), LANES)
        address = context.make_array(array)(context, builder, values[0]).data
        lanes = builder.load(builder.bitcast(address, singles.as_pointer()), align=4)
        bar = builder.insert_element(singles(None), values[1], ir.IntType(32)(0))
        bar = builder.shuffle_vector(bar, bar, ir.VectorType(ir.IntType(32), LANES)(None))
        bits = builder.bitcast(builder.fcmp_unordered(">=", lanes, bar), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(array, types.float32), build


def _native_argmax(values: Singles, count: int, guess: int) -> int:
    """Pack each value and its index into an integer that sorts the same way, and take the largest."""
    if count <= LANES and _at_least(values, values[guess]) & (1 << count) - 1 == 1 << guess:
        return np.int64(guess)  # type: ignore[return-value]
    best = lowest = -(2**62) * 2
    for i in range(padded(count)):
        bits = np.float32(values[i]).view(np.int32)
        ordered = np.int64(bits ^ ((bits >> 31) & 0x7FFFFFFF))
        best = max(best, int(ordered << 32) + 0xFFFFFFFF - i if i < count else lowest)
    return 0xFFFFFFFF - (best & 0xFFFFFFFF)


@compiled_as(_native_argmax)
def argmax(values: Singles, count: int, guess: int) -> int:
    """The index of the first highest of the first `count` values. The array is `padded`.

    The guess changes nothing but the time: the processor goes on with it while the values are being worked out.
    """
    return int(np.argmax(values[:count]))


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        # For reading, into every level of the cache, as data.
        arguments = builder.bitcast(item, cgutils.voidptr_t), *map(ir.IntType(32), (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)

    return types.none(array, types.int64), build


@compiled_as(lambda array, index: _prefetch(array, index))
def prefetch(array: NDArray[Any], index: int) -> None:
    """Start to bring an item into the processor's cache. An index past the end does no harm."""


def _native_copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@compiled_as(_native_copy)
def copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Numba's own slice assignment would allocate, in case the two overlap."""
    target[: len(source)] = source
