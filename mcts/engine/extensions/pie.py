"""The pie rule, under which the second player may swap sides. RAVE needs help to judge that move."""

from mcts.engine.extensions.rave import MEMORY
from mcts.engine.tree import Tree
from mcts.engine.walk import Result, Walk
from mcts.native import jitable


@jitable
def credit_swap(tree: Tree, walk: Walk, swap: int, result: Result) -> None:
    """No playout plays the swap. But one that declines it shows what it is worth: the other player's reward."""
    for step in range(min(walk.depth(), 2)):
        node = walk.nodes[step]
        for edge in tree.edges_of(node):
            if tree.move[edge] == swap and edge != walk.edges[step]:
                reward = result.last[1 - tree.nodes[node].player]
                tree.rave_count[edge] = count = min(tree.rave_count[edge] + 1, MEMORY)
                tree.rave_mean[edge] += (reward - tree.rave_mean[edge]) / count
