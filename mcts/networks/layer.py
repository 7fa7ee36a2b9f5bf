"""Compiled kernels for one layer of a network: a convolution with its bias and its ReLU, or global pooling.

A dense layer is the same operation on a board of one cell. Unlike a matrix product from a BLAS library, these
kernels need no copy of each cell's neighbourhood (im2col), and start no threads.

Each kernel has two bodies. The decorated function is the formula in NumPy, which runs when the kernel is interpreted.
The `_native` function is the one that is compiled. It computes the same sums with SIMD instructions, in four
independent accumulators (a, b, c and d), so that each vector that it loads is used four times.

A tap is one of the cells that a convolution reads, at a fixed offset from the cell whose output it computes.
"""

import functools
from typing import Any, TypeAlias

import numpy as np

from mcts.game import Ints
from mcts.native import Singles, jitable, kernel
from mcts.native.compiler import compiled_as
from mcts.native.simd import (
    VECTOR_LANES,
    add,
    add_dots,
    add_product,
    load,
    maximum,
    scaled,
    store,
    zeros,
)

Offsets: TypeAlias = tuple[tuple[int, int], ...]
"""The shape of a convolution: the offset (down, right) of each tap."""

BATCH_MULTIPLE = 4
"""The number of boards in a batch must be a multiple of this."""
UNIT_MULTIPLE = 32
"""The number of a layer's units must be a multiple of this."""
OFF_BOARD = -1
QUANTISED_MAX = 127
"""The largest magnitude of a quantised input or weight. The sum of two products of these fits in 16 bits."""


@functools.cache
def neighbours(rows: int, columns: int, offsets: Offsets) -> Ints:
    """Return an array [cell, tap] of the cell that each tap reads, or OFF_BOARD. Cells are numbered row by row."""
    row, column = np.indices((rows, columns)).reshape(2, -1, 1) + np.transpose(offsets)[:, None]
    inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
    return np.where(inside, row * columns + column, OFF_BOARD).astype(np.int64, order="C")


def _gather_taps(inputs: Any, near: Ints) -> Any:
    """Return the inputs of all taps as [board, cell, tap × plane], with zeros for the taps that are off the board."""
    return (inputs[:, near] * (near != OFF_BOARD)[:, :, None]).reshape(*inputs.shape[:2], -1)


def _native_float_layer(
    inputs: Singles, near: Ints, weights: Singles, bias: Singles, out: Singles, accumulate: bool, floor: float
) -> None:
    # The four accumulators hold the same cell and units of four consecutive boards.
    boards, cells, planes = inputs.shape
    units, taps = len(bias), near.shape[1]
    in_stride, out_stride = cells * planes, cells * units
    for unit in range(0, units, VECTOR_LANES):
        for board in range(0, boards, BATCH_MULTIPLE):
            for cell in range(cells):
                a = b = c = d = load(bias, unit)
                for tap in range(taps):
                    if near[cell, tap] == OFF_BOARD:
                        continue
                    source = board * in_stride + near[cell, tap] * planes
                    for plane in range(planes):
                        row = load(weights, (tap * planes + plane) * units + unit)
                        a = add_product(a, row, inputs, source + plane)
                        b = add_product(b, row, inputs, source + plane + in_stride)
                        c = add_product(c, row, inputs, source + plane + 2 * in_stride)
                        d = add_product(d, row, inputs, source + plane + 3 * in_stride)
                target = board * out_stride + cell * units + unit
                store(out, target, a, accumulate, floor)
                store(out, target + out_stride, b, accumulate, floor)
                store(out, target + 2 * out_stride, c, accumulate, floor)
                store(out, target + 3 * out_stride, d, accumulate, floor)


@kernel
@compiled_as(_native_float_layer)
def float_layer(
    inputs: Singles, near: Ints, weights: Singles, bias: Singles, out: Singles, accumulate: bool, floor: float
) -> None:
    """Apply a layer in 32-bit floating point.

    Args:
        inputs: An array [board, cell, plane].
        near: An array [cell, tap], from `neighbours`.
        weights: An array [tap × plane, unit].
        bias: An array [unit].
        out: The array [board, cell, unit] that receives the result.
        accumulate: Whether to add what `out` already holds, which makes a residual connection.
        floor: The lowest value of the result: 0 for a ReLU, or minus infinity for no activation.
    """
    out[:] = np.maximum(floor, _gather_taps(inputs, near) @ weights + bias + (out if accumulate else 0))


def quantise_weights(weights: Singles) -> tuple[Any, Singles]:
    """Quantise a layer's matrix [input, unit] to signed bytes, for `quantised_layer`.

    Returns:
        The bytes as [input // 4, unit, input % 4], since the CPU multiplies four adjacent bytes at once; and each
        unit's scale, by which its bytes are multiplied to give the weights again.
    """
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-20) / np.float32(QUANTISED_MAX)
    quantised = np.rint(weights / scales).astype(np.int8).reshape(-1, 4, len(scales))
    return np.ascontiguousarray(quantised.swapaxes(1, 2)), scales


@jitable
def _quantise_board(board: Singles, out: Any) -> Any:
    """Write a board's non-negative inputs to `out` as bytes, and return their scale."""
    # Non-negative floats have the same order as their bit patterns, so the maximum is found among integers.
    bits = board.view(np.int32)
    largest = np.int32(1 << 29)  # the bits of 2.0**-63, which keeps the scale above zero
    for i in range(len(bits)):
        largest = max(largest, bits[i])
    scale = np.int32(largest).view(np.float32) / np.float32(QUANTISED_MAX)
    for i in range(len(board)):
        out[i] = np.int32(board[i] * (np.float32(1) / scale) + np.float32(0.5))
    return scale


def _native_quantised_layer(
    inputs: Singles,
    near: Ints,
    weights: Any,
    scales: Singles,
    bias: Singles,
    out: Singles,
    accumulate: bool,
    floor: float,
    scratch: Any,
) -> None:
    # The four accumulators hold the same units of four consecutive cells of one board.
    cells, taps = near.shape
    units = len(bias)
    last = len(near) - 1
    planes = inputs.shape[1] // cells
    # `scratch` holds a cell of zeros, which OFF_BOARD (-1) reads, then the quantised board, and its scale at the end.
    input_scale = scratch[-4:].view(np.float32)
    for board in range(len(inputs)):
        input_scale[0] = _quantise_board(inputs[board], scratch[planes:])
        for unit in range(0, units, VECTOR_LANES):
            for cell in range(0, cells, 4):
                a = b = c = d = zeros()
                for tap in range(taps):
                    source_a = near[cell, tap] * planes
                    source_b = near[min(cell + 1, last), tap] * planes
                    source_c = near[min(cell + 2, last), tap] * planes
                    source_d = near[min(cell + 3, last), tap] * planes
                    for plane in range(0, planes, 4):
                        row = load(weights, (tap * planes + plane) * units + 4 * unit)
                        a = add_dots(a, row, scratch, planes + source_a + plane)
                        b = add_dots(b, row, scratch, planes + source_b + plane)
                        c = add_dots(c, row, scratch, planes + source_c + plane)
                        d = add_dots(d, row, scratch, planes + source_d + plane)
                for out_cell in range(cell, min(cell + 4, cells)):
                    total = add_product(load(bias, unit), scaled(a, load(scales, unit)), input_scale, 0)
                    store(out, (board * cells + out_cell) * units + unit, total, accumulate, floor)
                    a, b, c = b, c, d  # registers cannot be indexed, so the next accumulator moves into `a`


@kernel
@compiled_as(_native_quantised_layer)
def quantised_layer(
    inputs: Singles,
    near: Ints,
    weights: Any,
    scales: Singles,
    bias: Singles,
    out: Singles,
    accumulate: bool,
    floor: float,
    scratch: Any,
) -> None:
    """Apply a layer with inputs and weights quantised to 8 bits.

    This is several times as fast as `float_layer`. Each board of inputs is quantised here, with its own scale.

    Args:
        inputs: An array [board, cell × plane], with no negative number.
        near: An array [cell, tap], from `neighbours`.
        weights: The bytes from `quantise_weights`.
        scales: The scales from `quantise_weights`.
        bias: An array [unit].
        out: The array [board, cell, unit] that receives the result.
        accumulate: Whether to add what `out` already holds, which makes a residual connection.
        floor: As for `float_layer`.
        scratch: An array from `new_scratch`.
    """
    input_scales = np.maximum(inputs.max(axis=1, keepdims=True), 2.0**-63) / np.float32(QUANTISED_MAX)
    boards = np.floor(inputs * (1 / input_scales) + 0.5).reshape(len(inputs), len(near), -1)
    sums = _gather_taps(boards, near) @ weights.swapaxes(1, 2).reshape(-1, len(bias)).astype(np.float32)
    out[:] = np.maximum(floor, sums * scales * input_scales[:, None] + bias + (out if accumulate else 0))


def new_scratch(cells: int, planes: int) -> Any:
    """Return the working memory that `quantised_layer` needs for boards of this shape."""
    return np.zeros((cells + 2) * planes, np.uint8)


def _native_global_pooling(inputs: Singles, boards: int, cells: int, planes: int, out: Singles) -> None:
    for board in range(boards):
        for plane in range(0, planes, VECTOR_LANES):
            first = board * cells * planes + plane
            total = largest = load(inputs, first)
            for cell in range(1, cells):
                row = load(inputs, first + cell * planes)
                total, largest = add(total, row), maximum(largest, row)
            store(out, 2 * board * planes + plane, total, False, -np.inf)
            store(out, (2 * board + 1) * planes + plane, largest, False, -np.inf)
        for plane in range(planes):
            out[2 * board * planes + plane] /= cells


@compiled_as(_native_global_pooling)
def global_pooling(inputs: Singles, boards: int, cells: int, planes: int, out: Singles) -> None:
    """Compute each plane's mean and maximum over the cells.

    The arrays are flat. `inputs` starts with [board, cell, plane], and `out` receives [board, mean or maximum, plane].
    """
    x = inputs[: boards * cells * planes].reshape(boards, cells, planes)
    out[: 2 * boards * planes] = np.hstack([x.mean(axis=1), x.max(axis=1)]).ravel()


def _native_add_to_cells(inputs: Singles, boards: int, cells: int, planes: int, out: Singles) -> None:
    for board in range(boards):
        for plane in range(0, planes, VECTOR_LANES):
            row = load(inputs, board * planes + plane)
            for cell in range(cells):
                store(out, (board * cells + cell) * planes + plane, row, True, -np.inf)


@compiled_as(_native_add_to_cells)
def add_to_cells(inputs: Singles, boards: int, cells: int, planes: int, out: Singles) -> None:
    """Add inputs[board, plane] to each cell of out[board, cell, plane]. Both arrays are flat."""
    by_cell = out[: boards * cells * planes].reshape(boards, cells, planes)
    by_cell += inputs[: boards * planes].reshape(boards, 1, planes)


def _native_weight_gradients(inputs: Singles, near: Ints, output_gradients: Singles, out: Singles) -> None:
    # The four accumulators hold the same tap and units of four consecutive planes.
    boards, cells, planes = inputs.shape
    units = output_gradients.shape[2]
    for board in range(boards):
        for unit in range(0, units, VECTOR_LANES):
            for tap in range(near.shape[1]):
                for plane in range(0, planes, 4):
                    a = b = c = d = zeros()
                    for cell in range(cells):
                        if near[cell, tap] == OFF_BOARD:
                            continue
                        source = (board * cells + near[cell, tap]) * planes + plane
                        row = load(output_gradients, (board * cells + cell) * units + unit)
                        a = add_product(a, row, inputs, source)
                        b = add_product(b, row, inputs, source + 1)
                        c = add_product(c, row, inputs, source + 2)
                        d = add_product(d, row, inputs, source + 3)
                    for i in range(4):
                        store(out, (tap * planes + plane + i) * units + unit, a, board > 0, -np.inf)
                        a, b, c = b, c, d


@kernel
@compiled_as(_native_weight_gradients)
def weight_gradients(inputs: Singles, near: Ints, output_gradients: Singles, out: Singles) -> None:
    """Compute the gradient of the loss with respect to a layer's weights.

    Args:
        inputs: The layer's inputs, as [board, cell, plane]. The number of planes must be a multiple of four.
        near: An array [cell, tap], from `neighbours`.
        output_gradients: The gradient with respect to the layer's outputs before the ReLU, as [board, cell, unit].
        out: The array [tap × plane, unit] that receives the result.
    """
    out[:] = np.tensordot(_gather_taps(inputs, near), output_gradients, ((0, 1), (0, 1)))
