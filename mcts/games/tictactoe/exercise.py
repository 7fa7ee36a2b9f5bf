"""The classic exercise: given a board as nested lists, name the best move."""

from collections.abc import Sequence
from numbers import Integral

from mcts.engine import search
from mcts.games.cells import cell_name, cell_number
from mcts.games.tictactoe.rules import SPEC
from mcts.position import Position


def best_move(
    board: Sequence[Sequence[int]], simulations: int, current_player: int, seed: int | None = None
) -> list[int]:
    """The move for `current_player` (1 is X, 2 is O) as ``[row, col]``, counted from 0.

    `board` is 3×3, with 0 for an empty cell. The player is taken as given, whoever seems to have started.
    """
    position = from_board(board, current_player)
    if not _is_whole(simulations) or simulations < 1:
        raise ValueError(f"simulations must be a whole number from 1 up, not {simulations!r}")
    if position.is_over:
        full = all(all(row) for row in board)
        raise ValueError("the board is full" if full else "the game is over: a player has three in a row")
    analysis = search(position, "solver", iterations=simulations, seed=seed, spot_wins=True)
    return list(divmod(cell_number(analysis.best, 3), 3))


def from_board(board: Sequence[Sequence[int]], current_player: int) -> Position:
    """The position that a board of 0, 1 and 2 stands for."""
    try:
        square = [len(row) for row in board] == [3, 3, 3]
    except TypeError:
        square = False
    if not square:
        raise ValueError("the board has the wrong shape: it must be 3×3, three rows of three cells")
    cells = [value for row in board for value in row]
    for value in cells:
        if not _is_whole(value) or value not in (0, 1, 2):
            raise ValueError(f"the board holds the value {value!r}; a cell is 0 (empty), 1 (X) or 2 (O)")
    if not _is_whole(current_player) or current_player not in (1, 2):
        raise ValueError(f"current_player must be 1 (X) or 2 (O), not {current_player!r}")
    x, o = ([cell_name(cell, 3) for cell in range(9) if cells[cell] == mark] for mark in (1, 2))
    return Position.start(SPEC, {"x": x, "o": o, "to_move": "xo"[current_player - 1]})


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
