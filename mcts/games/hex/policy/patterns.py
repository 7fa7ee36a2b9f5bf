"""Twelve-cell patterns, and the table that holds the playout network's score for every one of them.

White sees the board mirrored, and a last move behind a cell is seen from the other end of the board. So one small
table serves all cases and stays in the CPU's cache, which halves the time of a playout.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.game import Ints
from mcts.games.hex.board import BLACK, RING, WHITE
from mcts.games.hex.policy.network import OUTPUT, PLAYOUT_FEATURES, Network, Networks, chosen, unrounded
from mcts.native import Singles, by_reference, jitable

# A cell's twelve *sides*, as (row, column) steps: three neighbours and three bridges ahead, then those behind.
_AHEAD = np.array([*RING[:3], *(np.add(RING[side - 1], RING[side]) for side in range(3))])
WINDOW = np.concatenate([_AHEAD, -_AHEAD])
SIDES = len(WINDOW)
ANYWHERE = SIDES  # in place of a side: the cell is scored without regard to the last move
KINDS = SIDES // 2 + 1  # of table: one for each pair of opposite sides, and one for ANYWHERE

# The six cells ahead, and the six behind, are each a *half*: a number in base 3, with 0 for an empty cell, 1 for
# the mover's stone and 2 for the other's. A pattern packs both halves as Black sees them, and both as White does.
HALF, BITS = 3**6, 10
TAKEN = -(2**62)  # any negative number stands for a cell that cannot be played

# The board lies in a frame of fixed width, so that a step is one constant and never leaves the array.
MARGIN, STRIDE = 2, 32
FRAME = (19 + 2 * MARGIN) * STRIDE
STEPS = np.array([WINDOW @ (STRIDE, 1), WINDOW @ (1, STRIDE)])  # [mover, side]

LEVELS, _LEVELS_PER_UNIT = 256, 16  # a score is kept in one byte
SCORES = (np.arange(LEVELS) + 0.5 - LEVELS / 2) / _LEVELS_PER_UNIT


def _increment(colour: int, side: int) -> int:
    """What a stone adds to the pattern of a cell, from which it lies on this side as Black sees it."""
    total = 0
    for mover in (BLACK, WHITE):
        half, digit = divmod(STEPS[mover].tolist().index(STEPS[BLACK, side]), 6)
        total += (1 + (colour != mover)) * 3**digit << BITS * (2 * mover + half)
    return total


INCREMENTS = np.array([[_increment(colour, side) for side in range(SIDES)] for colour in (BLACK, WHITE)])


@by_reference
class Patterns(NamedTuple):
    prior: Network
    levels: NDArray[np.uint8]
    """Each pattern's place in SCORES, by kind and by its two halves, flattened."""
    empty_board: Ints
    """The frame's patterns before any stone is played. Each edge counts as stones of its colour."""


def patterns_for(size: int, networks: Networks | None = None) -> Patterns:
    """With the shipped networks, unless others are given."""
    if networks is None:
        return Patterns(chosen().prior, _shipped_levels(), empty_board(size))
    return Patterns(networks.prior, tabulate(unrounded(networks.playout)), empty_board(size))


@jitable
def seen_as(pattern: int, mover: int, side: int) -> tuple[int, int, int]:
    """The kind of table for a last move on this side, the half that holds that move, and the other half."""
    own = pattern >> 2 * BITS * mover
    ahead, behind = own & (1 << BITS) - 1, own >> BITS & (1 << BITS) - 1
    if side < SIDES // 2:
        return side, ahead, behind
    return side - SIDES // 2, behind, ahead


@jitable
def level(patterns: Patterns, pattern: int, mover: int, side: int) -> int:
    kind, near, far = seen_as(pattern, mover, side)
    return patterns.levels[(kind * HALF + near) * HALF + far]


@jitable
def rows_of(pattern: int, mover: int, side: int) -> tuple[int, int]:
    """A pattern's two rows of `half_features`."""
    kind, near, far = seen_as(pattern, mover, side)
    return 2 * kind * HALF + near, (2 * kind + 1) * HALF + far


@functools.cache
def empty_board(size: int) -> Ints:
    board = np.full((size + 2 * MARGIN, STRIDE), TAKEN, np.int64)
    seen = np.indices((size, size)).transpose(1, 2, 0)[:, :, None] + WINDOW
    beyond = (seen < 0) | (seen >= size)
    edge = beyond & ~beyond[..., ::-1]  # past a corner is nobody's
    board[MARGIN:-MARGIN, MARGIN : MARGIN + size] = (edge * INCREMENTS.T).sum(axis=(2, 3))
    return board.ravel()


@functools.cache
def half_features() -> Singles:
    """A row per kind, near or far, and half, with a one for each feature that it has.

    A stone is two features: one that all kinds share, which is learned quickly, and one of this kind alone.
    """
    stones = (np.arange(HALF)[:, None, None] // 3 ** np.arange(6)[:, None] % 3 == (1, 2)).reshape(HALF, 12)
    present = np.zeros((KINDS, 2, HALF, KINDS + 1, PLAYOUT_FEATURES // (KINDS + 1)), np.float32)
    for kind, half in np.ndindex(KINDS, 2):
        for group in (kind, KINDS):
            present[kind, half, :, group, 12 * half : 12 * half + 12] = stones
            present[kind, 0, :, group, -1] = 1  # a bias
    return present.reshape(-1, PLAYOUT_FEATURES)


def tabulate(network: Singles) -> NDArray[np.uint8]:
    """A pattern's halves add up in the hidden layer, so twice 729 sums serve 729² patterns."""
    output, levels = network[OUTPUT] * _LEVELS_PER_UNIT, np.zeros((KINDS, HALF, HALF), np.uint8)
    for kind, (near, far) in enumerate((half_features() @ network[:OUTPUT]).reshape(KINDS, 2, HALF, -1)):
        # A reply's pattern holds the last move. The others keep level 0, which is what a taken cell looks up.
        possible = np.arange(HALF) // 3**kind % 3 == 2 if kind < KINDS - 1 else slice(None)
        across = np.ascontiguousarray(far.T)
        scores = np.array(
            [output @ np.maximum(across, -a[:, None]) for a in near[possible]]
        )  # max(a + b, 0) − a
        levels[kind, possible] = np.clip(
            scores + (near[possible] @ output + LEVELS / 2)[:, None], 0, LEVELS - 1
        )
    return levels.ravel()


@functools.cache
def _shipped_levels() -> NDArray[np.uint8]:
    return tabulate(unrounded(chosen().playout))
