"""One layer of a network as compiled code: a matrix product over each cell's neighbours, with its bias and ReLU.

It is written with vectors of floats, so that the sums stay in the processor's registers. Unlike a BLAS it needs
no copy of each cell's surroundings, skips those off the board, and starts no threads.
"""

from typing import Any

import llvmlite.binding
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from mcts.game import Ints
from mcts.native import Singles, kernel
from mcts.native.compiler import compiled_as

BOARDS = 4
"""A batch is a multiple of this."""
UNITS = 32
"""And so are a layer's outputs."""
OFF_BOARD = -1

_LANES = UNITS if llvmlite.binding.get_host_cpu_features().get("avx512f") else UNITS // 2
_FLOATS = ir.VectorType(ir.FloatType(), _LANES)


class _Vector(types.Type):  # type: ignore[misc]
    pass


_VECTOR = _Vector("vector")


@register_model(_Vector)
class _InRegisters(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _LANES)(None))


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, array: Any, index: Any) -> Any:
    """array.flat[index:][:LANES]"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, _FLOATS.as_pointer()), align=4)

    return _VECTOR(array, index), build


@intrinsic  # type: ignore[untyped-decorator]
def _add_product(_: Any, total: Any, vector: Any, array: Any, index: Any) -> Any:
    """total + vector * array.flat[index]"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        factor = _spread(builder, builder.load(_address(context, builder, array, *values[2:])))
        return builder.fadd(
            values[0], builder.fmul(values[1], factor, flags=["contract"]), flags=["contract"]
        )

    return _VECTOR(total, vector, array, index), build


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, array: Any, index: Any, vector: Any, adds: Any, floor: Any) -> Any:
    """array.flat[index:][:LANES] = max(floor, vector), where `adds` first adds what is there to the vector."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.bitcast(_address(context, builder, array, *values[:2]), _FLOATS.as_pointer())
        total = builder.select(values[3], builder.fadd(values[2], builder.load(address, align=4)), values[2])
        lowest = _spread(builder, context.cast(builder, values[4], floor, types.float32))
        builder.store(
            builder.select(builder.fcmp_ordered(">", total, lowest), total, lowest), address, align=4
        )

    return types.none(array, index, vector, adds, floor), build


def _native_layer(
    inputs: Singles, neighbours: Ints, weights: Singles, bias: Singles, out: Singles, adds: bool, floor: float
) -> None:
    boards, cells, planes = inputs.shape
    units, taps = len(bias), neighbours.shape[1]
    step, out_step = cells * planes, cells * units
    for unit in range(0, units, _LANES):
        for board in range(0, boards, BOARDS):
            for cell in range(cells):
                a = b = c = d = _load(bias, unit)
                for tap in range(taps):
                    if neighbours[cell, tap] == OFF_BOARD:
                        continue
                    at = board * step + neighbours[cell, tap] * planes
                    for plane in range(planes):
                        row = _load(weights, (tap * planes + plane) * units + unit)
                        a = _add_product(a, row, inputs, at + plane)
                        b = _add_product(b, row, inputs, at + plane + step)
                        c = _add_product(c, row, inputs, at + plane + 2 * step)
                        d = _add_product(d, row, inputs, at + plane + 3 * step)
                at = board * out_step + cell * units + unit
                _store(out, at, a, adds, floor)
                _store(out, at + out_step, b, adds, floor)
                _store(out, at + 2 * out_step, c, adds, floor)
                _store(out, at + 3 * out_step, d, adds, floor)


@compiled_as(_native_layer)
def _layer(
    inputs: Singles, neighbours: Ints, weights: Singles, bias: Singles, out: Singles, adds: bool, floor: float
) -> None:
    around = inputs[:, neighbours] * (neighbours != OFF_BOARD)[:, :, None]
    out[:] = np.maximum(floor, around.reshape(*out.shape[:2], -1) @ weights + bias + (out if adds else 0))


@kernel
def layer(
    inputs: Singles, neighbours: Ints, weights: Singles, bias: Singles, out: Singles, adds: bool, floor: float
) -> None:
    """From inputs[board, cell, plane] to out[board, cell, unit]. With `adds`, on top of what `out` holds."""
    _layer(inputs, neighbours, weights, bias, out, adds, floor)
