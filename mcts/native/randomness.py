"""Random numbers from an explicit stream (SplitMix64), the same compiled or not."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mcts.native.bits import mix, wrap
from mcts.native.compiler import compiled_as, jitable

Stream: TypeAlias = NDArray[np.int64]

_STEP = wrap(0x9E3779B97F4A7C15)
_CACHE_LINES = 16  # words of padding, so that two threads' streams never share a cache line


def new_stream(seed: int, branch: int = 0) -> Stream:
    """A stream that depends only on `seed` and `branch`."""
    return np.full(_CACHE_LINES, mix(mix(seed) + branch), np.int64)


def _native_bits(stream: Stream) -> int:
    stream[0] += _STEP
    return mix(stream[0])


@compiled_as(_native_bits)
def random_bits(stream: Stream) -> int:
    """64 random bits, as a signed integer."""
    stream[0] = wrap(int(stream[0]) + _STEP)
    return mix(stream[0])


@jitable
def random_below(stream: Stream, limit: int) -> int:
    """A whole number from 0 to `limit` - 1, for limits below 2³¹."""
    return ((random_bits(stream) & 0xFFFFFFFF) * int(limit)) >> 32


@jitable
def random_fraction(stream: Stream) -> float:
    """A number in [0, 1)."""
    return (random_bits(stream) & (2**53 - 1)) * 2.0**-53


@jitable
def shuffle(items: NDArray[np.int64], stream: Stream) -> None:
    for i in range(1, len(items)):
        j = random_below(stream, i + 1)
        items[i], items[j] = items[j], items[i]


@jitable
def draw(odds: NDArray[np.float64], total: float, stream: Stream) -> int:
    """An index, with a chance in proportion to its odds."""
    left = random_fraction(stream) * total
    for i in range(len(odds) - 1):
        left -= odds[i]
        if left < 0:
            return i
    return len(odds) - 1
