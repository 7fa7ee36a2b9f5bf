"""The two networks. They are written once, for JAX to train and for compiled code to play.

Both are a tower of residual blocks. In the convolutional one each layer looks at a cell's 3 × 3 surroundings.
The dense one is the same tower on a board of one cell, which holds all the inputs.
"""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
import numpy as np

from mcts.learning.encoding import Layout
from mcts.learning.layer import UNITS
from mcts.native import Singles

Weights: TypeAlias = dict[str, Singles]
"""For each layer a matrix [inputs, units], and under its name with ".bias" a vector."""

HEAD = 64  # the units that sum up a convolutional network's board


class Model(msgspec.Struct, frozen=True):
    kind: Literal["dense", "convolutional"]
    width: Annotated[int, msgspec.Meta(ge=UNITS, le=1024, multiple_of=UNITS)]
    blocks: Annotated[int, msgspec.Meta(ge=1, le=20)]


def forward(model: Model, layout: Layout, layer: Callable[..., Any], boards: Any) -> tuple[Any, Any, Any]:
    """Logits: each move's, each player's from the mover on, and each cell's, to be added to its move's."""
    count = len(boards)
    x = layer("stem", boards if model.kind == "convolutional" else boards.reshape(count, 1, 1, -1))
    for block in range(model.blocks):
        x = layer(f"block{block}.second", layer(f"block{block}.first", x), onto=x)
    cells = layer("cells", x, relu=False)[..., 0].reshape(count, -1) if _has_cells(model, layout) else None
    if model.kind == "convolutional":
        x = layer("head", x.reshape(count, 1, 1, -1))
    out = layer("out", x, relu=False).reshape(count, -1)
    return out[:, : layout.moves], out[:, layout.moves : layout.moves + layout.players], cells


def shapes(model: Model, layout: Layout) -> dict[str, tuple[int, ...]]:
    """Of all the weights."""
    width, planes, convolves = model.width, layout.shape[2], model.kind == "convolutional"
    layers = {"stem": ((9 if convolves else layout.cells) * planes, width)}
    for block in range(model.blocks):
        for half in ("first", "second"):
            layers[f"block{block}.{half}"] = (9 if convolves else 1) * width, width
    if _has_cells(model, layout):
        layers["cells"] = width, UNITS
    if convolves:
        layers["head"] = layout.cells * width, HEAD
    layers["out"] = HEAD if convolves else width, -(-(layout.moves + layout.players) // UNITS) * UNITS
    return {**layers, **{f"{name}.bias": (units,) for name, (_, units) in layers.items()}}


def random_weights(model: Model, layout: Layout, seed: int) -> Weights:
    """He's scale, but far smaller at the end of each block and of the whole: it starts with hardly an opinion."""
    random, weights = np.random.default_rng(seed), {}
    for name, shape in shapes(model, layout).items():
        scale = 0 if name.endswith("bias") else 0.1 if name.endswith(("second", "cells", "out")) else 1
        weights[name] = random.normal(0, scale * np.sqrt(2 / shape[0]), shape).astype(np.float32)
    return weights


def _has_cells(model: Model, layout: Layout) -> bool:
    return model.kind == "convolutional" and layout.moves_are_cells
