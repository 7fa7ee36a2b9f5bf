"""Loops over arrays that the CPU runs many elements at a time."""

from typing import Any, TypeAlias

import numpy as np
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


def _native_argmax(values: Singles, count: int) -> int:
    """Pack each value and its index into an integer that sorts the same way, and take the largest."""
    best = lowest = -(2**62) * 2
    for i in range(padded(count)):
        bits = np.float32(values[i]).view(np.int32)
        ordered = np.int64(bits ^ ((bits >> 31) & 0x7FFFFFFF))
        best = max(best, int(ordered << 32) + 0xFFFFFFFF - i if i < count else lowest)
    return 0xFFFFFFFF - (best & 0xFFFFFFFF)


@compiled_as(_native_argmax)
def argmax(values: Singles, count: int) -> int:
    """The index of the first highest of the first `count` values. The array is `padded`."""
    return int(np.argmax(values[:count]))


def _native_copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@compiled_as(_native_copy)
def copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    """Numba's own slice assignment would allocate, in case the two overlap."""
    target[: len(source)] = source
