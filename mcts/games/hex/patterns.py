"""Twelve-cell patterns, and the tables that hold the playout network's answer for every one of them."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.game import Ints
from mcts.games.hex.board import BLACK, RING, WHITE
from mcts.games.hex.network import BIAS, LAST, OTHER, OUTPUT, OWN, PLAYOUT, UNIT, Network, chosen, feature
from mcts.native import by_reference

# A cell's six neighbours, then the six cells a bridge away, as (row, column) steps.
WINDOW = np.array([*RING, *(np.add(RING[side - 1], RING[side]) for side in range(6))])
# A pattern is BLANK plus a number in base 3, whose digits are 0 for an empty cell and otherwise 1 + its colour.
DIGITS = 3 ** np.arange(len(WINDOW))
BLANK = 1
TAKEN = -(2**30)  # any number below BLANK stands for a cell that cannot be played

# The board lies in a frame of fixed width, so that a step is one constant and never leaves the array.
MARGIN, STRIDE = 2, 32
FRAME = (19 + 2 * MARGIN) * STRIDE
STEPS = WINDOW[:, 0] * STRIDE + WINDOW[:, 1]

PLAIN = 32  # the weight of the blank pattern
CAP = (
    2 * PLAIN
)  # unless it answers the last move, no cell is much likelier than that: playouts must stay varied
URGENCY = 1.5  # replies are made more surely than the search makes them, for a playout cannot read ahead


@by_reference
class Patterns(NamedTuple):
    networks: Network
    anywhere: NDArray[np.int8]
    """[pattern]: for either colour, since a cell that matters to one matters to the other."""
    replies: NDArray[np.int16]
    """[mover, side, pattern]: the extra weight when the last move was the neighbour on that side."""
    empty_board: Ints
    """The frame's patterns before any stone is played. Each edge counts as stones of its colour."""


def patterns_for(size: int, networks: Network | None = None) -> Patterns:
    """With the shipped networks, unless others are given."""
    patterns = _shipped() if networks is None else _tabulate(networks)
    return patterns._replace(empty_board=empty_board(size))


@functools.cache
def empty_board(size: int) -> Ints:
    board = np.full((size + 2 * MARGIN, STRIDE), TAKEN, np.int64)
    seen = np.indices((size, size)).transpose(1, 2, 0)[:, :, None] + WINDOW
    beyond = (seen < 0) | (seen >= size)
    digits = (beyond[..., 0] * (1 + BLACK) + beyond[..., 1] * (1 + WHITE)) % 3  # past a corner is nobody's
    board[MARGIN:-MARGIN, MARGIN : MARGIN + size] = BLANK + digits @ DIGITS
    return board.ravel()


def stone_features(mover: int) -> Ints:
    """[place in the window, colour]: the network's row for such a stone."""
    seen = (OWN, OTHER) if mover == BLACK else (OTHER, OWN)
    return np.array([[feature(down, right, mover, kind) for kind in seen] for down, right in WINDOW])


def last_move_features(mover: int) -> Ints:
    """[side]: the network's row for a last move there."""
    return np.array([feature(down, right, mover, LAST) for down, right in RING])


@functools.cache
def _shipped() -> Patterns:
    return _tabulate(chosen())


def _tabulate(networks: Network) -> Patterns:
    """A pattern's two halves, neighbours and bridges, add up in the hidden layer: 729 sums serve 729² patterns."""
    network = networks[PLAYOUT].astype(np.float32) / UNIT
    output = network[OUTPUT]
    blank = np.maximum(network[BIAS], 0) @ output
    halves = np.arange(3**6)[:, None] // DIGITS[:6] % 3
    present = halves[:, :, None] == (1 + BLACK, 1 + WHITE)

    def gains(bridges: NDArray[np.float32], neighbours: NDArray[np.float32]) -> NDArray[np.float32]:
        # max(a + b, 0) = max(a, −b) + b, which halves the work
        across = np.ascontiguousarray(neighbours.T)
        return np.array([output @ np.maximum(across, -b[:, None]) + (b @ output - blank) for b in bridges])

    shared = np.zeros((3**6, 3**6), np.float32)
    replies = np.zeros((2, 6, BLANK + 3**12), np.int16)
    for mover in (BLACK, WHITE):
        rows = network[stone_features(mover)]
        neighbours, bridges = np.tensordot(present, rows[:6]) + network[BIAS], np.tensordot(present, rows[6:])
        answering = present[:, :, 1 - mover].T  # [side]: the halves with an opposing stone there
        lasts = network[last_move_features(mover)]
        cases = [neighbours, *(neighbours[fits] + last for fits, last in zip(answering, lasts, strict=True))]
        found = gains(bridges, np.concatenate(cases))
        shared += found[:, : 3**6] / 2
        extras = np.minimum(PLAIN * np.exp(np.minimum(URGENCY * found[:, 3**6 :], 20)), 2**15 - 1)
        for side, extra in enumerate(np.split(extras.astype(np.int16), 6, axis=1)):
            replies[mover, side, BLANK:].reshape(3**6, 3**6)[:, answering[side]] = extra
    weights = np.zeros(BLANK + 3**12, np.int8)
    weights[BLANK:] = np.clip(PLAIN * np.exp(np.minimum(shared.ravel(), 20)), 1, CAP)
    return Patterns(networks, weights, replies, np.zeros(0, np.int64))
