"""The architecture of the networks. It is written once: JAX runs it in training, and compiled kernels in a search.

A network has a first layer (the stem), a tower of residual blocks, and heads that give a policy and values.
There are three kinds:

    convolutional  Each layer of the stem and the tower reads the 3 × 3 cells around each cell.
    dense          The same tower, on a board of one cell that holds all the inputs.
    hexagonal      The first layer of a block reads a cell and its six neighbours. The second reads the cell and
                   the six cells that it forms a bridge with in Hex. No weight belongs to a particular cell, so
                   the network can play on a board of any size.

Global pooling in the tower and the ownership head are from Wu (2019), "Accelerating Self-Play Learning in Go".
"""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import msgspec

from mcts.native import Singles
from mcts.networks.encoding import NetworkLayout
from mcts.networks.layer import UNIT_MULTIPLE, Offsets

Weights: TypeAlias = dict[str, Singles]
"""A network's parameters: each layer's matrix [input, unit] under its name, and its bias under "NAME.bias"."""
ModelKind: TypeAlias = Literal["dense", "convolutional", "hexagonal"]

HEAD_UNITS = 64  # in the hidden layer that reads the whole board
POOLING_INTERVAL = 3  # in a model with `pooling`, every third block has it

# The shapes of the convolutions.
CENTRE: Offsets = ((0, 0),)
SQUARE: Offsets = tuple((down, right) for down in (-1, 0, 1) for right in (-1, 0, 1))
HEXAGON: Offsets = ((-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0))
BRIDGES: Offsets = ((-2, 1), (-1, -1), (-1, 2), (0, 0), (1, -2), (1, 1), (2, -1))

# For each kind: the offsets of the stem, and of the first and the second layer of a block.
_OFFSETS = {
    "dense": (CENTRE, CENTRE, CENTRE),
    "convolutional": (SQUARE, SQUARE, SQUARE),
    "hexagonal": (CENTRE, HEXAGON, BRIDGES),
}


class Model(msgspec.Struct, frozen=True, omit_defaults=True):
    """The kind and size of a network."""

    kind: ModelKind
    width: Annotated[int, msgspec.Meta(ge=UNIT_MULTIPLE, le=1024, multiple_of=UNIT_MULTIPLE)]
    """The number of units (channels) in each layer of the tower."""
    blocks: Annotated[int, msgspec.Meta(ge=1, le=20)]
    """The number of residual blocks. Each has two layers."""
    pooling: bool = False
    """Whether some blocks add a summary of the whole board to each cell (global pooling)."""

    @property
    def any_size(self) -> bool:
        """Whether the network can play on a board of any size."""
        return self.kind == "hexagonal"

    def pools_in(self, block: int) -> bool:
        """Return whether the block with this index has global pooling."""
        return self.pooling and (block + 1) % POOLING_INTERVAL == 0


class Logits(NamedTuple):
    """A network's outputs for a batch of boards. Players are listed beginning with the player to move."""

    policy: Any
    """An array [board, move]."""
    values: Any
    """An array [board, player]."""
    ownership: Any
    """An array [board, cell, player], which predicts who wins by each cell. Only training reads it.

    It is None if the network has no output for each cell.
    """


def forward(
    model: Model, layout: NetworkLayout, layer: Callable[..., Any], pool: Callable[[Any], Any], boards: Any
) -> tuple[Any, Any]:
    """Run the layers. JAX computes them, and `program.py` records them for the kernels.

    Args:
        model: The network's kind and size.
        layout: The shapes of its inputs and outputs.
        layer: `layer(name, x, offsets=CENTRE, residual=..., relu=True)` applies the layer of that name to
            x[board, row, column, plane]. It adds `residual`, if that is given, before the ReLU. A result of one cell is
            added to each cell of `residual`, which needs `relu=False`.
        pool: Global pooling. `pool(x)` is a board of one cell, which holds the mean of each plane of x and then
            the maximum of each.
        boards: The encoded states, as [board, row, column, plane].

    Returns:
        The outputs of the layer "cells", or None if there is no such layer; and those of the layer "out".
    """
    count = len(boards)
    stem_offsets, first_offsets, second_offsets = _OFFSETS[model.kind]

    if model.kind == "dense":
        boards = boards.reshape(count, 1, 1, -1)
    x = layer("stem", boards, stem_offsets)
    for block in range(model.blocks):
        hidden = layer(f"block{block}.first", x, first_offsets)
        if model.pools_in(block):
            x = layer(f"block{block}.pooled", pool(hidden), residual=x, relu=False)
        x = layer(f"block{block}.second", hidden, second_offsets, residual=x)

    cell_outputs = layer("cells", x, relu=False) if has_cell_head(model, layout) else None
    if model.any_size:
        x = pool(x)
    if model.kind != "dense":
        x = layer("head", x.reshape(count, 1, 1, -1))
    return cell_outputs, layer("out", x, relu=False)


def read_logits(model: Model, layout: NetworkLayout, cell_outputs: Any, last_outputs: Any) -> Logits:
    """Return the logits that are in the results of `forward`, which may be NumPy's arrays or JAX's."""
    count = len(last_outputs)
    out = last_outputs.reshape(count, -1)
    moves = _moves_in_last_layer(model, layout)
    policy_logits = out[:, :moves]
    value_logits = out[:, moves : moves + layout.players]
    if cell_outputs is None:
        return Logits(policy_logits, value_logits, None)

    by_cell = cell_outputs.reshape(count, -1, UNIT_MULTIPLE)
    cell_logits = by_cell[..., 0]
    if not model.any_size:
        cells = cell_logits.shape[1]
        cell_logits, policy_logits = cell_logits + policy_logits[:, :cells], policy_logits[:, cells:]
    policy_logits = out.__array_namespace__().concat([cell_logits, policy_logits], axis=1)
    return Logits(policy_logits, value_logits, by_cell[..., 1 : 1 + layout.players])


def weight_shapes(model: Model, layout: NetworkLayout) -> dict[str, tuple[int, ...]]:
    """Return the shape of every array in the network's `Weights`, by name."""
    width, planes = model.width, layout.shape[2]
    stem_taps, first_taps, second_taps = map(len, _OFFSETS[model.kind])
    dense = model.kind == "dense"

    matrices = {"stem": ((layout.cells if dense else stem_taps) * planes, width)}
    for block in range(model.blocks):
        matrices[f"block{block}.first"] = first_taps * width, width
        matrices[f"block{block}.second"] = second_taps * width, width
        if model.pools_in(block):
            matrices[f"block{block}.pooled"] = 2 * width, width
    if has_cell_head(model, layout):
        matrices["cells"] = width, UNIT_MULTIPLE  # the policy's unit, one for each player, and unused ones
    if model.any_size:
        matrices["head"] = 2 * width, HEAD_UNITS
    elif not dense:
        matrices["head"] = layout.cells * width, HEAD_UNITS
    outputs = _moves_in_last_layer(model, layout) + layout.players
    matrices["out"] = (width if dense else HEAD_UNITS), math.ceil(outputs / UNIT_MULTIPLE) * UNIT_MULTIPLE

    biases = {f"{name}.bias": (units,) for name, (_, units) in matrices.items()}
    return {**matrices, **biases}


def is_tower_matrix(name: str) -> bool:
    """Return whether the weights of this name are the matrix of a layer in a residual block."""
    return name.endswith(("first", "second"))


def has_cell_head(model: Model, layout: NetworkLayout) -> bool:
    """Return whether the network computes a policy logit at each cell of the board."""
    return model.kind != "dense" and layout.moves_are_cells


def _moves_in_last_layer(model: Model, layout: NetworkLayout) -> int:
    """Return how many moves have a unit in the layer "out". In a network for any size, the cells have none."""
    return layout.moves - layout.cells if model.any_size else layout.moves
