"""A very small neural network that scores one cell from the features around it, and the file that holds two.

A network is a table of whole numbers: a row per feature, then the output row. The rows of the features that are
present add up to the hidden layer. Whole numbers make that quick, and the same on every machine.
"""

import functools
import os
import zipfile
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mcts.game import Ints
from mcts.locations import resource
from mcts.native import jitable
from mcts.native.compiler import compiled_as

Network: TypeAlias = NDArray[np.int16]

RADIUS = 4  # how far from its cell a network can see
SPAN = 2 * RADIUS + 1
OWN, OTHER, LAST = range(3)  # what can be seen there: the mover's stone, the opponent's, and the last move
FAR = 6  # an edge this many cells away, or more, is simply far

# The rows: three for each place in the square around the cell, one per distance to each edge, and two more.
EDGES = 3 * SPAN * SPAN
BIAS = EDGES + 4 * (FAR + 1)
OUTPUT = BIAS + 1
HIDDEN = 32
UNIT = 1024  # the whole number that stands for a weight of 1

PRIOR, PLAYOUT = range(2)  # the two networks in a file
VERSION = 1
CHOSEN_FILE = "MCTS_LAB_HEX_PATTERNS"


@jitable
def feature(down: int, right: int, mover: int, seen: int) -> int:
    """The row for something `seen` at that step from the cell. White sees the board mirrored, as Black would."""
    ahead, aside = (right, down) if mover else (down, right)
    return 3 * ((ahead + RADIUS) * SPAN + aside + RADIUS) + seen


def _native_score(network: Network, features: Ints, scratch: Ints) -> float:
    hidden, units = (
        scratch.view(np.int32),
        network.shape[1],
    )  # the compiler vectorises no loop of known length
    for unit in range(units):
        hidden[unit] = network[BIAS, unit]
    for row in features:
        for unit in range(units):
            hidden[unit] += network[row, unit]
    total = 0
    for unit in range(units):
        total += max(hidden[unit], 0) * network[OUTPUT, unit]
    return total / UNIT**2


@compiled_as(_native_score)
def score(network: Network, features: Ints, scratch: Ints) -> float:
    """The logarithm of a move's weight. Needs HIDDEN words of `scratch`."""
    hidden = network[features].sum(axis=0, dtype=np.int64) + network[BIAS]
    return int(np.maximum(hidden, 0) @ network[OUTPUT]) / UNIT**2


def untrained() -> Network:
    """Two networks to which all moves look alike."""
    return np.zeros((2, OUTPUT + 1, HIDDEN), np.int16)


def save(networks: Network, path: Path) -> None:
    draft = path.with_name(path.name + ".part")
    with draft.open("wb") as file:
        np.savez_compressed(file, version=VERSION, networks=networks)
    draft.replace(path)


def load(path: Path) -> Network:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            version, networks = stored["version"].tolist(), stored["networks"]
    except OSError as error:
        raise ValueError(f"cannot read the Hex patterns in {path}: {error.strerror}") from error
    except (KeyError, ValueError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path} is not a file of Hex patterns; `mcts train` makes them") from error
    if version != VERSION:
        raise ValueError(
            f"{path} holds Hex patterns of version {version}; this program reads version {VERSION}"
        )
    if (networks.shape, networks.dtype) != (untrained().shape, np.int16):
        raise ValueError(f"the Hex patterns in {path} have the wrong shape")
    return np.ascontiguousarray(networks)


@functools.cache
def chosen() -> Network:
    """The shipped networks, or those in the file that the environment names."""
    return load(Path(os.environ.get(CHOSEN_FILE) or resource("hex/patterns.npz")))
