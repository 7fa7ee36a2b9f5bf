"""The variance of each move's rewards, for the selection rules that ask for it."""

from mcts.engine.tree import Tree
from mcts.native import jitable


@jitable
def update(tree: Tree, edge: int, reward: float) -> None:
    counts = tree.edges[edge]
    tree.squares[edge] += reward * reward
    mean = counts.total / counts.visits
    tree.variance[edge] = max(tree.squares[edge] / counts.visits - mean * mean, 0.0)
