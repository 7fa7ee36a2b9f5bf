"""Hex. `rules` is the game; the sub-packages are what is known about it, and how other programs exchange it."""

from mcts.games.hex.proofs import solver
from mcts.games.hex.proofs.solver import SolveCancelled, solve
from mcts.games.hex.proofs.virtual import connections
from mcts.games.hex.proofs.workspace import Limits
from mcts.games.hex.rules import SPEC

__all__ = ["SPEC", "Limits", "SolveCancelled", "connections", "solve", "solver"]
