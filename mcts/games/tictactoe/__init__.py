"""Tic-Tac-Toe."""

from mcts.games.tictactoe.exercise import best_move
from mcts.games.tictactoe.rules import SPEC

__all__ = ["SPEC", "best_move"]
