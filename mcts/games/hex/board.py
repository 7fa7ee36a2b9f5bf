"""A Hex state as rows of bits, and which stones are joined to their edges.

Bit c of row r is the cell r * size + c. It touches bits c and c + 1 of the row above, and c - 1 and c below.
"""

from mcts.game import OVER, Ints
from mcts.native import jitable, lowest_bit
from mcts.native.words import as_words, first_word, following, halved, majority

BLACK, WHITE = 0, 1
COLOURS = ("black", "white")
NO_MOVE = -1
# A cell's neighbours, clockwise, as (row, column) steps.
RING = ((-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1))

# The state: four numbers, then `size` rows each of Black's stones, White's, Black's reach and White's.
# A colour's reach is those of its stones that are joined to its first edge.
TURN, WINNER, LAST_MOVE, PLY, ROWS = range(5)


@jitable
def stones(state: Ints, size: int, colour: int) -> Ints:
    return state[ROWS + colour * size : ROWS + (colour + 1) * size]


@jitable
def reach(state: Ints, size: int, colour: int) -> Ints:
    return state[ROWS + (2 + colour) * size : ROWS + (3 + colour) * size]


@jitable
def empty_row(state: Ints, size: int, row: int) -> int:
    return ((1 << size) - 1) & ~(state[ROWS + row] | state[ROWS + size + row])


@jitable
def empty_cells(state: Ints, size: int, cells: Ints) -> int:
    """List them in `cells` and return their number."""
    count = 0
    for row in range(size):
        bits = empty_row(state, size, row)
        while bits:
            cells[count] = row * size + lowest_bit(bits)
            bits &= bits - 1
            count += 1
    return count


@jitable
def touching(reached: Ints, row: int, colour: int) -> int:
    """The cells of a row that are reached, or touch a reached cell or the colour's first edge."""
    near = reached[row] | reached[row] << 1 | reached[row] >> 1 | colour  # White's edge touches bit 0
    if row > 0:
        near |= reached[row - 1] | reached[row - 1] >> 1
    elif colour == BLACK:
        near = -1
    if row < len(reached) - 1:
        near |= reached[row + 1] | reached[row + 1] << 1
    return near


@jitable
def runs(seeds: int, bits: int) -> int:
    """The unbroken runs of `bits` that hold a seed."""
    seeds &= bits
    seeds |= bits & ~(bits + seeds)  # a carry runs up to the top of each run
    for step in (1, 2, 4, 8, 16):  # and doubling shifts run back down
        seeds |= bits & seeds >> step
        bits &= bits >> step
    return seeds


@jitable
def flood(own: Ints, reached: Ints, colour: int) -> bool:
    """Spread `reached` through the stones `own`, and say whether it joins the colour's two edges."""
    size, row, columns = len(own), 0, 0
    while row < size:
        found = reached[row] = runs(touching(reached, row, colour), own[row])
        if colour == BLACK and not found:  # nothing below can be reached
            return False
        columns |= found
        leads_back_up = row > 0 and (found | found << 1) & own[row - 1] & ~reached[row - 1] != 0
        row += -1 if leads_back_up else 1
    return reached[size - 1] != 0 if colour == BLACK else columns >> (size - 1) != 0


@jitable
def end_full_board(state: Ints, size: int) -> None:
    """Find the winner by Schensted's reduction, which has no branch to mispredict.

    With black stones below it and white ones to its right, the board is a triangle, and the winner's stones join
    its three sides. Give each cell the colour that most of it and its neighbours to the right and below have: that
    leaves a triangle one smaller with the same winner, and in the end a single cell.
    """
    rows = as_words(stones(state, size, BLACK))
    for _ in range(2 * size - 2):
        rows = majority(rows, halved(rows), following(rows))
    state[TURN], state[WINNER] = OVER, BLACK if first_word(rows) & 1 else WHITE
