"""Bit tricks on 64-bit integers."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from mcts.native.compiler import compiled_as

_WORD = 2**64 - 1
_FIRST, _SECOND = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB  # SplitMix64's multipliers


def wrap(value: int) -> int:
    """What a signed 64-bit register would hold."""
    return ((value + 2**63) & _WORD) - 2**63


@intrinsic  # type: ignore[untyped-decorator]
def _population(_context: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, args: builder.ctpop(args[0])


@compiled_as(lambda bits: _population(np.int64(bits)))
def bit_count(bits: int) -> int:
    """How many bits are set."""
    return (int(bits) & _WORD).bit_count()


@compiled_as(lambda bits: trailing_zeros(np.int64(bits)))
def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit; there must be one."""
    bits = int(bits)
    return (bits & -bits).bit_length() - 1


def _native_mix(value: int) -> np.int64:
    word = np.uint64(value)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(_FIRST)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(_SECOND)
    return np.int64(word ^ (word >> np.uint64(31)))


@compiled_as(_native_mix)
def mix(value: int) -> int:
    """Scramble 64 bits, one to one. Chain it to hash: ``key = mix(key ^ word)``."""
    word = int(value) & _WORD
    word = (word ^ (word >> 30)) * _FIRST & _WORD
    word = (word ^ (word >> 27)) * _SECOND & _WORD
    return wrap(word ^ (word >> 31))
