"""What a network is shown of a Hex position: the stones, the edges, and how far each cell is from each edge.

The mover always plays down the board, so White sees it mirrored. A layer sees only a few cells far, and the
distances bring it the news from the rest.
"""

import functools
from typing import Any

import numpy as np

from mcts.game import Ints
from mcts.games.hex.board import BLACK, ROWS, TURN, flood, touching
from mcts.native import Singles, jitable, kernel, lowest_bit, subroutine

# The planes. MARGINS: whether a cell is 0 to 3 rows from one of the mover's edges, and from one of the other's.
OWN, OTHER, EMPTY, LEAD, SMALLNESS, ONE, MARGINS = range(7)
# From EDGES on, three for each edge: the mover's top and bottom, then the other's left and right.
EDGES = MARGINS + 8
JOINED, LINKED, NEARNESS = range(3)
# From ROUTES on, three for each player.
ROUTES = EDGES + 4 * 3
ON_BEST, NEAR_BEST, PROGRESS = range(3)
PLANES = ROUTES + 2 * 3

CUT_OFF = 63  # the distance of a cell that cannot be linked to the edge
_SHARES = (2 / (2 + np.arange(2 * CUT_OFF + 2))).astype(np.float32)
_BORDER = 2  # empty rows around the board, so that no step leaves the array
_TURNED = np.arange(PLANES)
_TURNED[EDGES:ROUTES] = _TURNED[EDGES:ROUTES].reshape(2, 2, 3)[:, ::-1].ravel()


def planes(states: Ints, size: int) -> Singles:
    """As [state, row, column, plane]."""
    out = np.empty((len(states), size * size, PLANES), np.float32)
    out[:] = _blank(size)
    rows, distances = np.zeros((6, size + 2 * _BORDER), np.int64), np.zeros((4, size * size), np.int64)
    _describe(np.array(states), size, _views(size), rows, distances, out)
    return out.reshape(-1, size, size, PLANES)


def half_turn(board: Any) -> Any:
    return board[::-1, ::-1, _TURNED]


@functools.cache
def _blank(size: int) -> Singles:
    board = np.zeros((size, size, PLANES), np.float32)
    margin = np.minimum(np.arange(size), np.arange(size)[::-1])[:, None] == np.arange(4)
    board[:, :, MARGINS : MARGINS + 4], board[:, :, MARGINS + 4 : EDGES] = margin[:, None], margin
    board[:, :, SMALLNESS], board[:, :, ONE] = 5 / size, 1
    return board.reshape(-1, PLANES)


@functools.cache
def _views(size: int) -> Ints:
    """The cells in reading order, with each of the four edges at the top in turn."""
    cells = np.arange(size * size, dtype=np.int64).reshape(size, size)
    return np.array([view.ravel()[::way] for view in (cells, cells.T) for way in (1, -1)])


@kernel
def _describe(states: Ints, size: int, views: Ints, rows: Ints, distances: Ints, out: Singles) -> None:
    for index in range(len(states)):
        state, board = states[index], out[index]
        mover = state[TURN] & 1
        for row in range(size):
            own, other = state[ROWS + mover * size + row], state[ROWS + (1 - mover) * size + row]
            for column in range(size):
                cell = board[views[2 * mover, row * size + column]]
                cell[OWN], cell[OTHER] = own >> column & 1, other >> column & 1
                cell[EMPTY] = ~(own | other) >> column & 1
        for edge in range(4):
            _measure(board, size, edge, views[edge], rows, distances[edge])
        lead = _note_routes(board, 1, distances[2], distances[3])
        lead -= _note_routes(board, 0, distances[0], distances[1])
        for cell in range(size * size):
            board[cell, LEAD] = max(-4, min(lead, 4)) / 4


@subroutine
def _measure(board: Singles, size: int, edge: int, view: Ints, rows: Ints, distances: Ints) -> None:
    """How many more stones, apart from one on the cell itself, would link each cell to this edge."""
    own, empty, front, found, near, joined = rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]
    for row in range(size):
        stones = free = 0
        for column in range(size):
            cell = view[row * size + column]
            stones |= (board[cell, edge >> 1] > 0) << column
            free |= (board[cell, EMPTY] > 0) << column
            distances[cell] = CUT_OFF
        own[_BORDER + row], empty[_BORDER + row] = stones, free
        front[_BORDER + row] = found[_BORDER + row] = near[_BORDER + row] = joined[row] = 0
    flood(own[_BORDER:-_BORDER], joined[:size], BLACK)
    for row in range(size):
        bits = touching(joined[:size], row, BLACK) & (own[_BORDER + row] | empty[_BORDER + row])
        while bits:
            board[view[row * size + lowest_bit(bits)], EDGES + 3 * edge + JOINED] = 1
            bits &= bits - 1
    _link_to_edge(own, empty, near)
    for distance in range(CUT_OFF):
        while _spread(own, empty, front, near):
            pass
        fresh = 0
        for row in range(_BORDER, _BORDER + size):
            bits = near[row] & (own[row] | empty[row]) & ~found[row]
            front[row] = found[row] = found[row] | bits
            fresh |= bits
            while bits:
                cell = view[(row - _BORDER) * size + lowest_bit(bits)]
                distances[cell] = distance
                board[cell, EDGES + 3 * edge + LINKED] = distance == 0
                board[cell, EDGES + 3 * edge + NEARNESS] = _SHARES[distance]
                bits &= bits - 1
        if not fresh:
            break


@jitable
def _link_to_edge(own: Ints, empty: Ints, near: Ints) -> None:
    """The cells that the edge templates of the first three rows link to the top."""
    first, second = own[_BORDER] | empty[_BORDER], own[_BORDER + 1] | empty[_BORDER + 1]
    third, bridged = own[_BORDER + 2] | empty[_BORDER + 2], first & first >> 1
    ziggurat = bridged & bridged >> 2 & second & second >> 1 & second >> 2 & third & third >> 1
    near[_BORDER], near[_BORDER + 1], near[_BORDER + 2] = first, bridged, ziggurat | ziggurat << 1


@jitable
def _spread(own: Ints, empty: Ints, front: Ints, near: Ints) -> bool:
    """Add to `near` all that touches the front or is a bridge from it. Own stones there join the front for nothing."""
    grown = 0
    for row in range(_BORDER, len(own) - _BORDER):
        above, level, below = front[row - 1], front[row], front[row + 1]
        over, beside, under = empty[row - 1], empty[row], empty[row + 1]
        cells = near[row] | level << 1 | level >> 1 | above | above >> 1 | below | below << 1
        cells |= front[row - 2] >> 1 & over & over >> 1 | front[row + 2] << 1 & under & under << 1
        cells |= (above & beside) << 1 & over | (above >> 1 & over & beside) >> 1
        cells |= (below & beside) >> 1 & under | (below << 1 & under & beside) << 1
        grown |= cells & own[row] & ~level
        near[row], front[row] = cells, level | cells & own[row]
    return grown != 0


@jitable
def _note_routes(board: Singles, player: int, near: Ints, far: Ints) -> int:
    """How much longer than the player's best route is the best through each cell. Returns the best one's stones."""
    best, first = 2 * CUT_OFF, ROUTES + 3 * player
    for cell in range(len(near)):
        near[cell] += far[cell] + (board[cell, EMPTY] > 0)
        best = min(best, near[cell])
    for cell in range(len(near)):
        detour = near[cell] - best
        board[cell, first + ON_BEST] = detour == 0
        board[cell, first + NEAR_BEST] = _SHARES[detour] * (near[cell] < CUT_OFF)
        board[cell, first + PROGRESS] = _SHARES[best]
    return best
