"""A network as a list of steps, which one kernel runs from the first layer to the last.

Python calls a kernel with the GIL released, and must wait for the GIL when the kernel returns. With a call for each
layer, the threads of a search would spend much of their time waiting for each other.

The steps are recorded by running `architecture.forward` once, so the architecture is not written a second time.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mcts.game import Ints
from mcts.native import Records, Singles, kernel, record
from mcts.native.simd import aligned_empty
from mcts.networks.architecture import CENTRE, Logits, Model, Weights, forward, is_tower_matrix, read_logits
from mcts.networks.encoding import NetworkLayout
from mcts.networks.layer import (
    BATCH_MULTIPLE,
    Offsets,
    add_to_cells,
    float_layer,
    global_pooling,
    neighbours,
    new_scratch,
    quantise_weights,
    quantised_layer,
)

FLOAT_LAYER, QUANTISED_LAYER, POOLING, ADD_TO_CELLS = range(4)
NETWORK_INPUTS = -1
"""In place of an index in the memory: the network's inputs."""

STEP = record(
    kind="i8",
    # These indices in the memory are for a batch of one board. They are multiplied by the size of the batch.
    source="i8",
    target="i8",
    cells="i8",
    planes="i8",  # of the source
    units="i8",  # the planes of the target
    # The rest are for a layer. The indices are for the arrays of `Constants`.
    taps="i8",
    near="i8",
    weights="i8",
    scales="i8",
    bias="i8",
    accumulate="i8",
    floor="f8",
)


class Constants(NamedTuple):
    """The arrays of all layers, flattened and joined."""

    floats: Singles
    quantised: Any
    near: Ints


class Program:
    """Computes the logits of a network on boards of one shape. Several threads may use it at once."""

    def __init__(
        self, model: Model, layout: NetworkLayout, weights: Weights, *, quantised: bool = True
    ) -> None:
        """With `quantised`, the tower of a network that is not dense computes with 8 bits."""
        self._model = model
        self._layout = layout
        recorder = _Recorder(weights, quantised and model.kind != "dense")
        outputs = forward(
            model, layout, recorder.layer, recorder.pool, np.empty((1, *layout.shape), np.float32)
        )
        self._outputs = [None if each is None else (recorder.start_of(each), each.shape) for each in outputs]
        self._steps = np.array(recorder.steps, STEP)
        self._constants = Constants(*(each.joined() for each in recorder.constants))
        self._memory_per_board = recorder.memory_size

    def logits(self, boards: Singles) -> Logits:
        """Run the network on encoded states, as [board, row, column, plane]."""
        count = len(boards)
        if count % BATCH_MULTIPLE:
            padding = np.zeros((-count % BATCH_MULTIPLE, *boards.shape[1:]), np.float32)
            boards = np.concatenate([boards, padding])
        size = len(boards)
        memory = aligned_empty((size * self._memory_per_board,))
        scratch = new_scratch(self._layout.cells, self._model.width)
        _run_steps(self._steps, self._constants, size, boards.ravel(), memory, scratch)

        def output(start: int, shape: tuple[int, ...]) -> Any:
            return memory[size * start :][: count * math.prod(shape)].reshape(count, *shape[1:])

        cells, last = (output(*each) if each else None for each in self._outputs)
        return read_logits(self._model, self._layout, cells, last)


# Only Python can call a `Kernel`. These are the functions inside them, which compiled code replaces by their
# `_native` bodies.
_float_layer, _quantised_layer = float_layer.python, quantised_layer.python


@kernel
def _run_steps(
    steps: Records, constants: Constants, count: int, boards: Singles, memory: Singles, scratch: Any
) -> None:
    """Run the steps on `count` boards. All arrays are flat."""
    for index in range(len(steps)):
        step = steps[index]
        cells, planes, units = step.cells, step.planes, step.units
        source = boards if step.source == NETWORK_INPUTS else memory[count * step.source :]
        target = memory[count * step.target :]
        if step.kind == POOLING:
            global_pooling(source, count, cells, planes, target)
            continue
        if step.kind == ADD_TO_CELLS:
            add_to_cells(source, count, cells, planes, target)
            continue
        inputs = source[: count * cells * planes]
        out = target[: count * cells * units].reshape(count, cells, units)
        near = constants.near[step.near :][: cells * step.taps].reshape(cells, step.taps)
        bias = constants.floats[step.bias :][:units]
        rows = step.taps * planes
        accumulate = step.accumulate != 0
        if step.kind == FLOAT_LAYER:
            weights = constants.floats[step.weights :][: rows * units].reshape(rows, units)
            _float_layer(
                inputs.reshape(count, cells, planes), near, weights, bias, out, accumulate, step.floor
            )
        else:
            quantised = constants.quantised[step.weights :][: rows * units].reshape(rows // 4, units, 4)
            scales = constants.floats[step.scales :][:units]
            by_board = inputs.reshape(count, cells * planes)
            _quantised_layer(by_board, near, quantised, scales, bias, out, accumulate, step.floor, scratch)


class _ArrayList:
    """Arrays that will be joined into one."""

    def __init__(self, dtype: Any) -> None:
        self._dtype = dtype
        self._parts: list[Any] = [np.zeros(0, dtype)]
        self._size = 0

    def add(self, array: Any) -> int:
        """Append an array, and return the index at which it will start."""
        self._parts.append(array.ravel())
        self._size += array.size
        return self._size - array.size

    def joined(self) -> Any:
        return np.concatenate(self._parts, out=aligned_empty((self._size,), self._dtype))


class _Recorder:
    """The `layer` and `pool` of `architecture.forward`, which record steps and compute nothing.

    They return empty arrays for one board. Each of those stands for an index in the program's memory.
    """

    def __init__(self, weights: Weights, quantised: bool) -> None:
        self._weights = weights
        self._quantised = quantised
        self._floats, self._bytes, self._near = map(_ArrayList, (np.float32, np.int8, np.int64))
        self.constants = self._floats, self._bytes, self._near
        self.steps: list[Any] = []
        self.memory_size = 0
        self._results: dict[str, Any] = {}
        self._starts: dict[int, int] = {}

    def start_of(self, array: Any) -> int:
        """Return where a result or a reshaped view of one starts in the memory, or else NETWORK_INPUTS."""
        return self._starts.get(id(array.base), NETWORK_INPUTS)

    def layer(
        self, name: str, x: Any, offsets: Offsets = CENTRE, residual: Any = None, relu: bool = True
    ) -> Any:
        """Record a layer. With `residual`, the result is added to that array, in a separate step if it has one cell."""
        matrix, bias = self._weights[name], self._weights[f"{name}.bias"]
        shape = (*x.shape[:3], len(bias))
        accumulate = residual is not None and residual.shape == shape
        # The layers with one role in all blocks write to the same memory, so that it stays in the cache.
        out = residual if accumulate else self._result(name.split(".")[-1], shape)
        fields = {
            "taps": len(offsets),
            "near": self._near.add(neighbours(*x.shape[1:3], offsets)),
            "bias": self._floats.add(bias),
            "accumulate": accumulate,
            "floor": 0.0 if relu else -np.inf,
        }
        if self._quantised and is_tower_matrix(name):
            quantised, scales = quantise_weights(matrix)
            fields |= {"weights": self._bytes.add(quantised), "scales": self._floats.add(scales)}
            self._add_step(QUANTISED_LAYER, x, out, **fields)
        else:
            self._add_step(FLOAT_LAYER, x, out, weights=self._floats.add(matrix), **fields)
        if residual is None or accumulate:
            return out
        self._add_step(ADD_TO_CELLS, out, residual)
        return residual

    def pool(self, x: Any) -> Any:
        out = self._result("pooling", (1, 1, 1, 2 * x.shape[3]))
        self._add_step(POOLING, x, out)
        return out

    def _result(self, role: str, shape: tuple[int, ...]) -> Any:
        if role not in self._results:
            self._results[role] = np.empty(math.prod(shape), np.float32)
            self._starts[id(self._results[role])] = self.memory_size
            self.memory_size += math.prod(shape)
        return self._results[role].reshape(shape)

    def _add_step(self, kind: int, source: Any, target: Any, **fields: Any) -> None:
        fields |= {
            "kind": kind,
            "source": self.start_of(source),
            "target": self.start_of(target),
            "cells": max(math.prod(each.shape[1:3]) for each in (source, target)),
            "planes": source.shape[3],
            "units": target.shape[3],
        }
        self.steps.append(tuple(fields.get(name, 0) for name in STEP.names or ()))
