"""The expert playout: each move is drawn by the pattern of the twelve cells around it, and by the last move.

Every empty cell keeps its pattern as a number, which a new stone nearby changes with one addition.
"""

import numpy as np

from mcts.game import Ints, note_move
from mcts.games.hex.board import BLACK, LAST_MOVE, NO_MOVE, ROWS, TURN, end_full_board
from mcts.games.hex.policy.patterns import (
    ANYWHERE,
    FRAME,
    INCREMENTS,
    MARGIN,
    SCORES,
    SIDES,
    STEPS,
    STRIDE,
    TAKEN,
    Patterns,
    level,
)
from mcts.native import Stream, jitable, lowest_bit, random_below, subroutine

# Every cell has a weight below CAP, so that playouts stay varied. One near the last move has a second, as a reply.
CAP = 256
CELL_WEIGHTS = np.ceil(CAP / (1 + np.exp(-SCORES))).astype(np.int32)
REPLY_WEIGHTS = np.rint(CAP * np.exp(SCORES)).astype(np.int32)
PATIENCE = 8  # after so many rejections the cells left hardly matter, and any will do

# The scratch memory: each spot's pattern, the list of empty spots, each one's slot in that list, and the replies.
EMPTY, SLOTS, REPLIES = FRAME, 2 * FRAME, 3 * FRAME
SCRATCH = REPLIES + SIDES
CORNER = MARGIN * STRIDE + MARGIN  # the spot of a1
NOWHERE = CORNER + STRIDE - 3 * MARGIN  # a spot with no cell in its window
INDEX = 0xFFFF  # masking an index shows the compiler that it is not negative, which saves a test


@subroutine
def fill_by_patterns(
    patterns: Patterns, state: Ints, size: int, stream: Stream, scratch: Ints, trail: Ints
) -> int:
    """Play until no cell is empty, and return the number of moves."""
    count = lay_out(patterns, state, size, scratch)
    colour, spot = state[TURN], spot_of(state[LAST_MOVE], size)
    for index in range(count):
        spot = draw(patterns, scratch, count - index, spot, colour, stream)
        play(scratch, count - index, spot, colour)
        row, column = spot // STRIDE - MARGIN, spot % STRIDE - MARGIN
        state[ROWS + colour * size + row & INDEX] |= 1 << column
        note_move(trail, index, row * size + column, colour)
        colour = 1 - colour
    end_full_board(state, size)
    return count


@jitable
def spot_of(cell: int, size: int) -> int:
    return NOWHERE if cell == NO_MOVE else CORNER + cell // size * STRIDE + cell % size


@jitable
def lay_out(patterns: Patterns, state: Ints, size: int, scratch: Ints) -> int:
    """Write every cell's pattern at its spot in `scratch`, list the empty cells, and return their number."""
    for spot in range(len(patterns.empty_board)):
        scratch[spot] = patterns.empty_board[spot]
    count = 0
    for row in range(size):
        white = state[ROWS + size + row]
        bits = state[ROWS + row] | white
        empty = ~bits & (1 << size) - 1
        while bits:
            _put(scratch, CORNER + row * STRIDE + lowest_bit(bits), white >> lowest_bit(bits) & 1)
            bits &= bits - 1
        while empty:
            spot = CORNER + row * STRIDE + lowest_bit(empty)
            scratch[EMPTY + count & INDEX], scratch[SLOTS + spot & INDEX] = spot, count
            empty &= empty - 1
            count += 1
    return count


@jitable
def play(scratch: Ints, count: int, spot: int, colour: int) -> None:
    """Put a stone on one of the `count` empty spots."""
    _put(scratch, spot, colour)
    slot, moved = scratch[SLOTS + spot], scratch[EMPTY + count - 1 & INDEX]
    scratch[EMPTY + slot & INDEX], scratch[SLOTS + moved & INDEX] = moved, slot


@jitable
def _put(scratch: Ints, spot: int, colour: int) -> None:
    spot = CORNER + (spot - CORNER & INDEX)
    scratch[spot] = TAKEN
    for side in range(SIDES):
        scratch[spot - STEPS[BLACK, side]] += INCREMENTS[colour & 1, side]


@jitable
def draw(patterns: Patterns, scratch: Ints, count: int, last: int, colour: int, stream: Stream) -> int:
    """Rejection sampling. Lay the replies' weights end to end, then a stretch of CAP for each empty cell, and pick a
    point. If it falls in a cell's stretch but beyond that cell's weight, pick again."""
    colour, replies = colour & 1, 0
    for side in range(SIDES):  # looking taken cells up too is quicker than a branch that cannot be predicted
        pattern = max(scratch[last - STEPS[colour, side] & INDEX], 0)
        replies += int(REPLY_WEIGHTS[level(patterns, pattern, colour, side)])
        scratch[REPLIES + side] = replies
    tries = 0
    while True:
        point = random_below(stream, replies + CAP * count)
        if point < replies:
            side = 0
            for earlier in range(SIDES - 1):
                side += scratch[REPLIES + earlier] <= point
            return last - STEPS[colour, side] & INDEX
        point = max(point - replies, 0)
        spot = scratch[EMPTY + point // CAP] & INDEX
        if point % CAP < CELL_WEIGHTS[level(patterns, scratch[spot], colour, ANYWHERE)] or tries == PATIENCE:
            return spot
        tries += 1
