"""A convolution that JAX can differentiate.

On a CPU it uses our kernels, which take less than half of JAX's time. On a GPU it uses JAX's own convolution.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.buffer_callback import buffer_callback

from mcts.networks.layer import (
    BATCH_MULTIPLE,
    UNIT_MULTIPLE,
    Offsets,
    float_layer,
    neighbours,
    new_scratch,
    quantise_weights,
    quantised_layer,
    weight_gradients,
)


def convolve(x: Any, matrix: Any, offsets: Offsets, *, quantised: bool = False) -> Any:
    """Return the convolution of a batch of boards, without a bias or an activation.

    Args:
        x: The inputs, as [board, row, column, plane].
        matrix: The weights, as [offset × plane, unit].
        offsets: The cells that are read for each cell. Those that are off the board count as zeros.
        quantised: Whether the kernels may use 8 bits, as they do in a search. No input may then be negative. The
            gradients are those of the exact convolution (a straight-through estimator).

    Returns:
        An array [board, row, column, unit].
    """
    if len(offsets) > 1 and jax.default_backend() == "gpu":
        return convolve_as_square(x, matrix, offsets)
    shape_suits_kernels = x.shape[-1] % UNIT_MULTIPLE == 0 and len(x) % BATCH_MULTIPLE == 0
    if len(offsets) > 1 and jax.default_backend() == "cpu" and shape_suits_kernels:
        return _convolve_with_kernels(x, matrix, offsets, quantised)
    return convolve_with_jax(x, matrix, offsets)


def convolve_with_jax(x: Any, matrix: Any, offsets: Offsets) -> Any:
    """Compute `convolve` with JAX's operations only, as one matrix product over shifted copies of the boards."""
    _, rows, columns, _ = x.shape
    margin = int(np.abs(offsets).max())
    padded = jnp.pad(x, ((0, 0), (margin, margin), (margin, margin), (0, 0)))
    shifted = [padded[:, top : top + rows, left : left + columns] for top, left in np.add(offsets, margin)]
    return (jnp.concat(shifted, axis=-1).reshape(-1, len(matrix)) @ matrix).reshape(*x.shape[:-1], -1)


def convolve_as_square(x: Any, matrix: Any, offsets: Offsets) -> Any:
    """Compute `convolve` with a square kernel, which has zeros for the cells that are not read.

    That takes more multiplications than `convolve_with_jax`, but far less memory traffic, which is what limits a GPU.
    """
    margin = int(np.abs(offsets).max())
    steps = range(-margin, margin + 1)
    taps = dict(zip(offsets, jnp.split(matrix, len(offsets)), strict=True))
    zeros = jnp.zeros_like(taps[offsets[0]])
    square = jnp.stack([taps.get((down, right), zeros) for down in steps for right in steps])
    square = square.reshape(len(steps), len(steps), *zeros.shape)
    return jax.lax.conv_general_dilated(x, square, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


@partial(jax.custom_vjp, nondiff_argnums=(2, 3))
def _convolve_with_kernels(x: Any, matrix: Any, offsets: Offsets, quantised: bool) -> Any:
    count, rows, columns, planes = x.shape
    units = matrix.shape[1]
    near = neighbours(rows, columns, offsets)
    no_bias = np.zeros(units, np.float32)

    def fill(out: Any, inputs: Any, weights: Any) -> None:
        if quantised:
            boards, scratch = inputs.reshape(count, -1), new_scratch(len(near), planes)
            quantised_layer(boards, near, *quantise_weights(weights), no_bias, out, False, -np.inf, scratch)
        else:
            float_layer(inputs, near, weights, no_bias, out, False, -np.inf)

    out = _call_numpy(fill, (count, len(near), units), x.reshape(count, -1, planes), matrix)
    return out.reshape(count, rows, columns, units)


def _forward_pass(x: Any, matrix: Any, offsets: Offsets, quantised: bool) -> tuple[Any, tuple[Any, Any]]:
    """Return the convolution, and the arrays that the backward pass needs."""
    return _convolve_with_kernels(x, matrix, offsets, quantised), (x, matrix)


def _backward_pass(
    offsets: Offsets, _quantised: bool, saved: tuple[Any, Any], output_gradients: Any
) -> tuple[Any, Any]:
    """Return the gradients with respect to the inputs and the weights, given those with respect to the outputs."""
    x, matrix = saved
    count, rows, columns, planes = x.shape
    units = matrix.shape[1]
    near = neighbours(rows, columns, offsets)

    def fill(out: Any, inputs: Any, gradients: Any) -> None:
        weight_gradients(inputs, near, gradients, out)

    matrix_gradients = _call_numpy(
        fill, matrix.shape, x.reshape(count, -1, planes), output_gradients.reshape(count, -1, units)
    )
    # An input's gradient comes from the cells that read it. That is a convolution too, with each offset reversed.
    reversed_offsets = tuple((-down, -right) for down, right in offsets)
    transposed = matrix.reshape(-1, planes, units).swapaxes(1, 2).reshape(-1, planes)
    return _convolve_with_kernels(output_gradients, transposed, reversed_offsets, False), matrix_gradients


_convolve_with_kernels.defvjp(_forward_pass, _backward_pass)


def _call_numpy(fill: Callable[..., None], shape: tuple[int, ...], *arrays: Any) -> Any:
    """Return a JAX array of this shape that `fill(out, *arrays)` writes. It gets NumPy views, so nothing is copied."""
    result = jax.ShapeDtypeStruct(shape, jnp.float32)
    return buffer_callback(lambda _, *buffers: fill(*map(np.asarray, buffers)), result)(*arrays)
