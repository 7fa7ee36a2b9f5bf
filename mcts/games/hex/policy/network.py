"""A very small neural network that scores one cell from the features around it, and the file that holds two.

A network is a table of whole numbers: a row per feature, then the output row. The rows of the features that are
present add up to the hidden layer. Whole numbers make that quick, and the same on every machine.
"""

import functools
import os
import zipfile
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mcts.game import Ints
from mcts.native import jitable
from mcts.native.compiler import compiled_as
from mcts.system.locations import resource
from mcts.system.storage import replacing

Network: TypeAlias = NDArray[np.int16]

RADIUS = 4  # how far from its cell the prior network can see
SPAN = 2 * RADIUS + 1
OWN, OTHER, LAST = range(3)  # what can be seen there: the mover's stone, the opponent's, and the last move
FAR = 6  # an edge this many cells away, or more, is simply far

# The prior network's rows: three for each place in the square around the cell, then one per distance to each edge.
EDGES = 3 * SPAN * SPAN
PRIOR_FEATURES = EDGES + 4 * (FAR + 1)
PLAYOUT_FEATURES = 8 * 25  # the playout network's, which `patterns.half_features` lays out
OUTPUT = -1
HIDDEN = 32
UNIT = 1024  # the whole number that stands for a weight of 1

VERSION = 1
CHOSEN_FILE = "MCTS_LAB_HEX_PATTERNS"


class Networks(NamedTuple):
    prior: Network
    playout: Network


@jitable
def feature(down: int, right: int, mover: int, seen: int) -> int:
    """The row for something `seen` at that step from the cell. White sees the board mirrored, as Black would."""
    ahead, aside = (right, down) if mover else (down, right)
    return 3 * ((ahead + RADIUS) * SPAN + aside + RADIUS) + seen


def _native_score(network: Network, features: Ints, scratch: Ints) -> float:
    units = network.shape[1]  # not HIDDEN: the compiler vectorises no loop of known length
    hidden = scratch.view(np.int32)
    for unit in range(units):
        hidden[unit] = 0
    for row in features:
        for unit in range(units):
            hidden[unit] += network[row, unit]
    total = 0
    for unit in range(units):
        total += max(hidden[unit], 0) * network[OUTPUT, unit]
    return total / (UNIT * UNIT)


@compiled_as(_native_score)
def score(network: Network, features: Ints, scratch: Ints) -> float:
    """The logarithm of a move's weight. Needs HIDDEN words of `scratch`."""
    hidden = network[features].sum(axis=0, dtype=np.int64)
    return int(np.maximum(hidden, 0) @ network[OUTPUT]) / UNIT**2


def untrained() -> Networks:
    """Two networks to which all moves look alike."""
    return Networks(*(np.zeros((rows + 1, HIDDEN), np.int16) for rows in (PRIOR_FEATURES, PLAYOUT_FEATURES)))


def rounded(weights: NDArray[np.float32]) -> Network:
    return np.clip(np.rint(weights * UNIT), -(2**15), 2**15 - 1).astype(np.int16)


def unrounded(network: Network) -> NDArray[np.float32]:
    return (network / UNIT).astype(np.float32)


def save(networks: Networks, path: Path) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, version=VERSION, prior=networks.prior, playout=networks.playout)


def load(path: Path) -> Networks:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            version = stored["version"].tolist()
            found = [np.ascontiguousarray(stored[name]) for name in Networks._fields if version == VERSION]
    except OSError as error:
        raise ValueError(f"cannot read the Hex patterns in {path}: {error.strerror}") from error
    except (KeyError, ValueError, zipfile.BadZipFile) as error:
        raise ValueError(f"{path} is not a file of Hex patterns; `mcts train` makes them") from error
    if version != VERSION:
        raise ValueError(
            f"{path} holds Hex patterns of version {version}; this program reads version {VERSION}"
        )
    if [(each.shape, each.dtype) for each in found] != [(each.shape, each.dtype) for each in untrained()]:
        raise ValueError(f"the Hex patterns in {path} have the wrong shape")
    return Networks(*found)


@functools.cache
def chosen() -> Networks:
    """The shipped networks, or those in the file that the environment names."""
    return load(Path(os.environ.get(CHOSEN_FILE) or resource("hex/patterns.npz")))
