"""What Hex knows beyond its rules: which moves look good, and who looks ahead."""

import math

import numpy as np

from mcts.game import Floats, Ints
from mcts.games.hex.board import LAST_MOVE, NO_MOVE, ROWS, TURN, empty_row, flood, reach, stones, touching
from mcts.games.hex.policy.network import (
    EDGES,
    FAR,
    HIDDEN,
    LAST,
    OTHER,
    OWN,
    RADIUS,
    Network,
    feature,
    score,
)
from mcts.native import jitable, lowest_bit, subroutine

# For each row of the square around a cell, the columns that are at most RADIUS steps from the cell.
_STEPS = range(-RADIUS, RADIUS + 1)
HEXAGON = np.array([sum(1 << r + RADIUS for r in _STEPS if abs(down + r) <= RADIUS) for down in _STEPS])


@jitable
def prior_features(state: Ints, size: int, cell: int, features: Ints) -> int:
    """List what the prior network sees from a cell, and return how many: edges, stones and the last move."""
    mover, row, column = state[TURN], cell // size, cell % size
    ahead, aside = (column, row) if mover else (row, column)
    for edge, distance in enumerate((ahead, aside, size - 1 - aside, size - 1 - ahead)):
        features[edge] = EDGES + edge * (FAR + 1) + min(distance, FAR)
    count = 4
    for down in range(max(-RADIUS, -row), min(RADIUS + 1, size - row)):
        own = state[ROWS + mover * size + row + down] << RADIUS >> column
        other = state[ROWS + (1 - mover) * size + row + down] << RADIUS >> column
        bits = (own | other) & HEXAGON[down + RADIUS]
        while bits:
            place = lowest_bit(bits)
            features[count] = feature(down, place - RADIUS, mover, OWN if own >> place & 1 else OTHER)
            count += 1
            bits &= bits - 1
    down, right = state[LAST_MOVE] // size - row, state[LAST_MOVE] % size - column
    if state[LAST_MOVE] != NO_MOVE and max(abs(down), abs(right), abs(down + right)) <= RADIUS:
        features[count] = feature(down, right, mover, LAST)
        count += 1
    return count


@subroutine
def move_weights(network: Network, state: Ints, size: int, moves: Ints, out: Floats, scratch: Ints) -> None:
    """How likely a long search is to choose each move. The swap is as likely as all the others together."""
    features, total, swap = scratch[HIDDEN:], 0.0, NO_MOVE
    for i in range(len(moves)):
        if moves[i] == size * size:
            swap = i
        else:
            count = prior_features(state, size, moves[i], features)
            out[i] = math.exp(max(-30.0, min(score(network, features[:count], scratch), 30.0)))
            total += out[i]
    if swap != NO_MOVE:
        out[swap] = total if total else 1.0


@jitable
def stones_needed(state: Ints, size: int, colour: int, scratch: Ints) -> int:
    """How many more stones this colour needs, unopposed: fill a layer of empty cells until it is across."""
    own, reached = scratch[:size], scratch[size : 2 * size]
    for row in range(size):
        own[row], reached[row] = stones(state, size, colour)[row], reach(state, size, colour)[row]
    needed = 0
    while not flood(own, reached, colour):
        needed += 1
        for row in range(size):
            own[row] |= touching(reached, row, colour) & empty_row(state, size, row)
    return needed
