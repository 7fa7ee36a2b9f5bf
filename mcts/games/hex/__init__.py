"""Hex: its rules, its virtual connections and a solver."""

from mcts.games.hex.rules import SPEC
from mcts.games.hex.solver import SolveCancelled, solve
from mcts.games.hex.virtual import connections
from mcts.games.hex.workspace import Limits

__all__ = ["SPEC", "Limits", "SolveCancelled", "connections", "solve"]
