import copy

import pytest

from mcts.games.tictactoe import best_move

EMPTY = [[0, 0, 0]] * 3


@pytest.mark.parametrize(
    ("board", "simulations", "player", "answers"),
    [
        ([[1, 0, 2], [0, 0, 0], [0, 0, 0]], 1000, 1, [[1, 0], [2, 0], [2, 2]]),
        ([[1, 1, 0], [2, 0, 0], [0, 0, 0]], 500, 2, [[0, 2]]),
        ([[1, 2, 1], [0, 2, 0], [0, 0, 0]], 100, 2, [[2, 1]]),
        ([[1, 2, 1], [0, 2, 0], [0, 0, 0]], 1, 2, [[2, 1]]),
    ],
)
def test_the_examples_hold_whatever_the_seed(board, simulations, player, answers):
    before = copy.deepcopy(board)
    for seed in range(100):
        assert best_move(board, simulations, player, seed) in answers
    assert board == before


@pytest.mark.parametrize(
    ("board", "simulations", "player", "message"),
    [
        ([[0, 0, 0]] * 2, 1, 1, "shape"),
        (None, 1, 1, "shape"),
        ([[0, 0, 3], *EMPTY[1:]], 1, 1, "value 3"),
        ([[1, 2, 1], [1, 2, 2], [2, 1, 1]], 1, 1, "full"),
        ([[1, 1, 1], *EMPTY[1:]], 1, 2, "over"),
        (EMPTY, 0, 1, "simulations"),
        (EMPTY, 1, 0, "current_player"),
    ],
)
def test_bad_input_is_named(board, simulations, player, message):
    with pytest.raises(ValueError, match=message):
        best_move(board, simulations, player)
