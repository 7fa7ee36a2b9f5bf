"""Tic-Tac-Toe."""

from mcts.games.tictactoe.rules import SPEC

__all__ = ["SPEC"]
