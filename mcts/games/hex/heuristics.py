"""What Hex knows beyond its rules: which moves look good, and who looks ahead."""

from mcts.game import Floats, Ints
from mcts.games.hex.board import (
    BLACK,
    LAST_MOVE,
    NO_MOVE,
    ROWS,
    TURN,
    empty_row,
    flood,
    reach,
    stones,
    touching,
)
from mcts.native import jitable

RING = (
    (-1, 0),
    (-1, 1),
    (0, 1),
    (1, 0),
    (1, -1),
    (0, -1),
)  # a cell's neighbours, clockwise, as (row, column)


@jitable
def belongs_to(state: Ints, size: int, row: int, column: int, colour: int) -> bool:
    """Whether a cell holds a stone of this colour, or lies beyond one of its edges."""
    if 0 <= row < size and 0 <= column < size:
        return state[ROWS + colour * size + row] >> column & 1 == 1
    return not 0 <= (row if colour == BLACK else column) < size


@jitable
def move_weights(state: Ints, size: int, moves: Ints, out: Floats) -> None:
    """Answer the last move nearby, and above all save a bridge that it broke into."""
    out[: len(moves)] = 1.0
    if state[LAST_MOVE] == NO_MOVE:
        return
    row, column = divmod(state[LAST_MOVE], size)
    for side in range(6):
        before, (down, right), after = RING[side - 1], RING[side], RING[(side + 1) % 6]
        if 0 <= row + down < size and 0 <= column + right < size:
            saves = belongs_to(state, size, row + before[0], column + before[1], state[TURN])
            saves &= belongs_to(state, size, row + after[0], column + after[1], state[TURN])
            for i in range(len(moves)):
                if moves[i] == (row + down) * size + column + right:
                    out[i] = 1000.0 if saves else 4.0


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
