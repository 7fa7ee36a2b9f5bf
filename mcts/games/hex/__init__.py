"""Hex."""

from mcts.games.hex.rules import SPEC

__all__ = ["SPEC"]
