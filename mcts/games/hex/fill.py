"""The random playout of Hex. Filling the board never changes who has won, so fill it at once and look once."""

from mcts.game import Ints, note_move
from mcts.games.hex.board import BLACK, TURN, WHITE, empty_row, end_full_board, stones
from mcts.native import Stream, bit_count, jitable, lowest_bit, mix, random_below, random_bits, subroutine


@jitable
def fill_at_random(state: Ints, size: int, stream: Stream, scratch: Ints, trail: Ints) -> int:
    """Toss a coin for each empty cell, then flip random ones until each colour has exactly its share.

    No cell is treated differently from another, so every way of sharing them out is equally likely.
    """
    black, white = stones(state, size, BLACK), stones(state, size, WHITE)
    empty, count, surplus = scratch[:size], 0, 0
    for row in range(size):
        empty[row] = empty_row(state, size, row)
        heads = empty[row] & random_bits(stream)
        black[row] |= heads
        count += bit_count(empty[row])
        surplus += bit_count(heads)
    surplus -= (count + (state[TURN] == BLACK)) // 2

    too_few, flips = -1 if surplus < 0 else 0, abs(surplus)
    while flips:
        row, column = random_below(stream, size), random_below(stream, size)
        flipped = (1 << column) & empty[row] & (black[row] ^ too_few)
        black[row] ^= flipped
        flips -= flipped >> column
    for row in range(size):
        white[row] |= empty[row] & ~black[row]

    if len(trail):
        scratch[size] = mix(stream[0])  # a stream of its own, so that noting the moves changes nothing
        note_in_random_order(state, size, empty, scratch[size:], trail)
    end_full_board(state, size)
    return count


@subroutine
def note_in_random_order(state: Ints, size: int, filled: Ints, stream: Stream, trail: Ints) -> None:
    """Deal each colour's new stones into its turns."""
    for colour in range(2):
        first, dealt = colour ^ state[TURN], 0
        for row in range(size):
            bits = filled[row] & stones(state, size, colour)[row]
            while bits:
                turn = first + 2 * random_below(stream, dealt + 1)
                note_move(trail, first + 2 * dealt, trail[turn, 0], colour)
                trail[turn, 0] = row * size + lowest_bit(bits)
                bits &= bits - 1
                dealt += 1
