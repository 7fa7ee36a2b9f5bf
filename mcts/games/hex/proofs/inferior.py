"""Cells that are never worth playing in, found from the colours of their six neighbours.

A cell is *dead* if its colour cannot change who wins, however the rest is filled. Two cells are *captured* by
a player if either one of theirs makes the other dead. Filling dead and captured cells keeps the winner. A cell
is *vulnerable* for a player if one reply makes their stone there dead; a player who can win can do so with a
move that is not vulnerable. Each pattern is matched on the whole board at once, with edges as rows of stones.
"""

from typing import NamedTuple

from mcts.games.hex.board import BLACK, WHITE
from mcts.games.hex.geometry import Geometry, members

Ring = list[int]  # for each direction, the cells whose neighbour that way has a certain colour


class Filling(NamedTuple):
    stones: tuple[int, int]  # by colour, with the dead and captured cells filled in
    dead: int
    captured: tuple[int, int]  # by colour


def fill_in(board: Geometry, stones: tuple[int, int]) -> Filling:
    """Fill dead and captured cells until no more appear."""
    filled, captured, dead = list(stones), [0, 0], 0
    while True:
        empty = board.everything & ~(filled[BLACK] | filled[WHITE])
        rings = _ring(board, filled, BLACK), _ring(board, filled, WHITE)
        kills = _kills(*rings), _kills(*reversed(rings))
        rest = empty
        for colour in (BLACK, WHITE):
            found = 0
            for direction in range(6):
                found |= rest & kills[colour][direction] & rings[colour][direction]
            dead |= found
            filled[colour] |= found
            rest &= ~found
        for colour in (BLACK, WHITE):
            for direction in range(3):
                partners = board.facing(rest & kills[colour][direction + 3], direction)
                for cell in members(rest & kills[colour][direction] & partners):
                    pair = 1 << cell | 1 << cell + board.offsets[direction]
                    if rest & pair == pair:
                        captured[colour] |= pair
                        filled[colour] |= pair
                        rest &= ~pair
        if rest == empty:
            return Filling((filled[BLACK], filled[WHITE]), dead, (captured[BLACK], captured[WHITE]))


def vulnerable(board: Geometry, stones: tuple[int, int], colour: int, among: int) -> tuple[int, int]:
    """The empty cells `among` that are vulnerable for `colour`, and the replies that would kill them."""
    empty = board.everything & ~(stones[BLACK] | stones[WHITE])
    kills = _kills(_ring(board, stones, 1 - colour), _ring(board, stones, colour))
    cells = killers = 0
    for direction in range(6):
        found = among & ~cells & kills[direction] & board.facing(empty, direction)
        cells |= found
        killers |= board.facing(found, (direction + 3) % 6)
    return cells, killers


def _ring(board: Geometry, stones: list[int] | tuple[int, int], colour: int) -> Ring:
    return [board.facing(stones[colour], d) | edge for d, edge in enumerate(board.crossing[colour])]


def _kills(own: Ring, other: Ring) -> Ring:
    """For each direction, the cells that are dead once their neighbour that way has the colour of `own`.

    Going round a dead cell one meets, with X and O for the colours either way round and · for anything,
    X X X X · ·, or X X X · O ·, or X X · O O ·.
    """
    found = []
    for d in range(6):
        x1, x2, x3, x4, x5 = own[d - 5], own[d - 4], own[d - 3], own[d - 2], own[d - 1]
        o2, o3, o4 = other[d - 4], other[d - 3], other[d - 2]
        found.append(
            x1 & (x2 & (x3 | x5 | o4) | o3 & (x5 | o4)) | x5 & (x4 & (x3 | x1 | o2) | o2 & o3) | o2 & o3 & o4
        )
    return found
