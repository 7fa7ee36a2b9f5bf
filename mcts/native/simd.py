"""SIMD arithmetic for the layers of a neural network. Its intrinsics exist only in compiled code.

A vector has VECTOR_LANES lanes of 32 bits. Each lane holds a float, except that `add_dots` treats lanes as integers.
Arrays must be contiguous. They are indexed as if they were flat, and no bounds are checked.
"""

import math
from typing import Any

import llvmlite.binding
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from mcts.native.intrinsics import INT32, VectorType, broadcast, call_function, element_pointer

VECTOR_LANES = 32 if llvmlite.binding.get_host_cpu_features().get("avx512f") else 16
"""The number of lanes in a vector, which fills two AVX-512 registers or two AVX2 registers."""

CACHE_LINE_BYTES = 64

_FLOATS = ir.VectorType(ir.FloatType(), VECTOR_LANES)
_INTEGERS = ir.VectorType(INT32, VECTOR_LANES)
_VECTOR = VectorType("vector", _FLOATS)


def aligned_empty(shape: tuple[int, ...], dtype: Any = np.float32) -> Any:
    """Return an uninitialised array that starts on a cache line, so that no register is loaded from two lines."""
    block = np.empty(math.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE_BYTES, np.uint8)
    return np.ndarray(shape, dtype, block, -block.ctypes.data % CACHE_LINE_BYTES)


@intrinsic  # type: ignore[untyped-decorator]
def zeros(_typing_context: Any) -> Any:
    """Return a vector of zeros."""
    return _VECTOR(), lambda *_: _FLOATS(None)


@intrinsic  # type: ignore[untyped-decorator]
def load(_typing_context: Any, array: Any, index: Any) -> Any:
    """Return the vector that starts at `array.flat[index]`."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(element_pointer(context, builder, array, args[0], args[1], _FLOATS), align=4)

    return _VECTOR(array, index), codegen


@intrinsic  # type: ignore[untyped-decorator]
def store(_typing_context: Any, array: Any, index: Any, vector: Any, accumulate: Any, floor: Any) -> Any:
    """Write `max(floor, vector)` at `array.flat[index]`. With `accumulate`, first add what is there to the vector."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array_value, index_value, vector_value, accumulate_value, floor_value = args
        pointer = element_pointer(context, builder, array, array_value, index_value, _FLOATS)
        accumulated = builder.fadd(vector_value, builder.load(pointer, align=4))
        total = builder.select(accumulate_value, accumulated, vector_value)
        floors = broadcast(builder, context.cast(builder, floor_value, floor, types.float32), VECTOR_LANES)
        builder.store(_larger(builder, total, floors), pointer, align=4)

    return types.none(array, index, vector, accumulate, floor), codegen


@intrinsic  # type: ignore[untyped-decorator]
def add(_typing_context: Any, first: Any, second: Any) -> Any:
    """Return the sum of two vectors."""
    return _VECTOR(first, second), lambda _context, builder, _signature, args: builder.fadd(*args)


@intrinsic  # type: ignore[untyped-decorator]
def maximum(_typing_context: Any, first: Any, second: Any) -> Any:
    """Return the larger of the two vectors' numbers in each lane."""
    return _VECTOR(first, second), lambda _context, builder, _signature, args: _larger(builder, *args)


@intrinsic  # type: ignore[untyped-decorator]
def add_product(_typing_context: Any, total: Any, vector: Any, array: Any, index: Any) -> Any:
    """Return `total + vector * array.flat[index]`. LLVM may compute it as a fused multiply-add."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total_value, vector_value, array_value, index_value = args
        factor = builder.load(
            element_pointer(context, builder, array, array_value, index_value, ir.FloatType())
        )
        product = builder.fmul(vector_value, broadcast(builder, factor, VECTOR_LANES), flags=["contract"])
        return builder.fadd(total_value, product, flags=["contract"])

    return _VECTOR(total, vector, array, index), codegen


@intrinsic  # type: ignore[untyped-decorator]
def add_dots(_typing_context: Any, total: Any, vector: Any, array: Any, index: Any) -> Any:
    """Return `total` with an integer dot product added to each lane.

    It is the product of the four signed bytes in that lane of `vector` with the four bytes that start at
    `array.flat[index]`, which must be from 0 to 127.
    """

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total_value, vector_value, array_value, index_value = args
        pointer = element_pointer(context, builder, array, array_value, index_value, INT32)
        inputs = broadcast(builder, builder.load(pointer, align=1), VECTOR_LANES)
        operands = builder.bitcast(total_value, _INTEGERS), inputs, builder.bitcast(vector_value, _INTEGERS)

        cpu_features = context.codegen().magic_tuple()[2].split(",")
        if "+avx512vnni" in cpu_features:
            dot, width = _dot_vnni, 16
        elif "+avx2" in cpu_features:
            dot, width = _dot_avx2, 8
        else:
            dot, width = _dot_portable, 8

        # Each instruction handles `width` lanes, so the vector is split, and the results are joined in pairs.
        parts = []
        for first in range(0, VECTOR_LANES, width):
            lanes = range(first, first + width)
            parts.append(dot(builder, *(_select_lanes(builder, lanes, operand) for operand in operands)))
        while len(parts) > 1:
            pairs = zip(parts[::2], parts[1::2], strict=True)
            parts = [_select_lanes(builder, range(2 * low.type.count), low, high) for low, high in pairs]
        return builder.bitcast(parts[0], _FLOATS)

    return _VECTOR(total, vector, array, index), codegen


@intrinsic  # type: ignore[untyped-decorator]
def scaled(_typing_context: Any, sums: Any, scales: Any) -> Any:
    """Convert the integer sums of `add_dots` to floats, and multiply each by its lane of `scales`."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fmul(builder.sitofp(builder.bitcast(args[0], _INTEGERS), _FLOATS), args[1])

    return _VECTOR(sums, scales), codegen


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _dot_vnni(builder: Any, total: Any, inputs: Any, weights: Any) -> Any:
    """Emit the dot products for 16 lanes, with the one instruction that AVX-512 VNNI has for them."""
    return call_function(builder, "llvm.x86.avx512.vpdpbusd.512", total.type, total, inputs, weights)


def _dot_avx2(builder: Any, total: Any, inputs: Any, weights: Any) -> Any:
    """Emit the dot products for 8 lanes with AVX2, which adds the products in pairs and then adds the pairs."""
    shorts = ir.VectorType(ir.IntType(16), 16)
    operands = _as_bytes(builder, inputs), _as_bytes(builder, weights)
    pairs = call_function(builder, "llvm.x86.avx2.pmadd.ub.sw", shorts, *operands)
    sums = call_function(builder, "llvm.x86.avx2.pmadd.wd", total.type, pairs, shorts([1] * 16))
    return builder.add(total, sums)


def _dot_portable(builder: Any, total: Any, inputs: Any, weights: Any) -> Any:
    """Emit the dot products for 8 lanes with LLVM's generic instructions, for any other CPU."""
    shorts = ir.VectorType(ir.IntType(16), 32)
    operands = _as_bytes(builder, inputs), _as_bytes(builder, weights)
    products = builder.mul(*(builder.sext(operand, shorts) for operand in operands))
    even = _select_lanes(builder, range(0, 32, 2), products)
    odd = _select_lanes(builder, range(1, 32, 2), products)
    pairs = builder.add(even, odd)
    for first in (0, 1):
        total = builder.add(
            total, builder.sext(_select_lanes(builder, range(first, 16, 2), pairs), total.type)
        )
    return total


def _as_bytes(builder: Any, vector: Any) -> Any:
    return builder.bitcast(vector, ir.VectorType(ir.IntType(8), 4 * vector.type.count))


def _select_lanes(builder: Any, lanes: range, vector: Any, second: Any = None) -> Any:
    """Emit a vector of these lanes of `vector`. The lanes of `second` are numbered after those of `vector`."""
    return builder.shuffle_vector(vector, second or vector, ir.VectorType(INT32, len(lanes))(list(lanes)))
