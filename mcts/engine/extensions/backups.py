"""Backups: each node's value for every player, as an average, or worked out again from its children."""

import numpy as np

from mcts.engine.settings import Settings
from mcts.engine.tree import NONE, OPEN, RULED_OUT, Tree
from mcts.game import Floats
from mcts.native import Singles, jitable, subroutine


@jitable
def average(tree: Tree, node: int, rewards: Floats) -> None:
    """Take the result of a node's latest visit into its values."""
    values, visits = tree.values, tree.nodes[node].visits
    if not tree.nodes[node].proven:
        for player in range(values.shape[1]):
            values[node, player] += (rewards[player] - values[node, player]) / visits


@jitable
def guess_untried(tree: Tree, node: int, out: Singles) -> Singles:
    """The means of a node's moves, with the node's own value for those not yet tried."""
    first, guess = tree.nodes[node].first_edge, np.float32(tree.values[node, tree.nodes[node].player])
    mean, count = tree.mean[first:], tree.count[first:]
    for i in range(len(out)):
        out[i] = mean[i] if count[i] else guess
    return out


@subroutine
def revalue(tree: Tree, settings: Settings, node: int) -> None:
    """Dice are weighed by their probabilities; moves by their visits, or else the best is taken alone."""
    if tree.nodes[node].proven:
        return
    best = NONE if tree.is_chance(node) else _rescore(tree, node)
    for player in range(tree.values.shape[1]):
        if settings.best_backup and best != NONE:
            tree.values[node, player] = tree.values[best, player]
            continue
        total = weights = 0.0
        for edge in tree.edges_of(node):
            if _counts(tree, edge):
                weight = tree.probability[edge] if tree.is_chance(node) else tree.edges[edge].visits
                total += weight * tree.values[tree.edges[edge].child, player]
                weights += weight
        if weights:
            tree.values[node, player] = total / weights


@jitable
def _rescore(tree: Tree, node: int) -> int:
    """Let selection see the children's values, which may have changed by other paths. Returns the best child."""
    best, best_value = NONE, -1.0
    for edge in tree.edges_of(node):
        if _counts(tree, edge):
            counts = tree.edges[edge]
            value = tree.values[counts.child, tree.nodes[node].player]
            if counts.status == OPEN and counts.visits:
                tree.mean[edge] = value * counts.visits / (counts.visits + counts.pending)
            if value > best_value:
                best, best_value = counts.child, value
    return best


@jitable
def _counts(tree: Tree, edge: int) -> bool:
    return tree.nodes[tree.edges[edge].child].visits > 0 and tree.edges[edge].status != RULED_OUT
