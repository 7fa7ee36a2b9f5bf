"""Several threads on one tree.

A node's lock guards all that is written more than once: its visits, values and proof, and the counts, means
and status of its edges. No thread holds two locks. Selection reads without them, so it may act on numbers
that are a moment old, but none stays wrong. Edges and children are written once, and then published.
"""

import numpy as np

from mcts.engine.tree import OPEN, ROOT, Tree
from mcts.engine.walk import Walk
from mcts.native import add, jitable, observe, publish, replace

_FAVOUR, _FROM_VISITS = (
    np.float32(8),
    np.float32(1024),
)  # what so many wins add to a mean of at least so many visits


@jitable
def lock(tree: Tree, node: int) -> None:
    """It is held for some nanoseconds, so waiting beats sleeping."""
    while replace(tree.nodes[node], "locked", 0, 1, True):
        while observe(tree.nodes[node], "locked"):
            pass


@jitable
def unlock(tree: Tree, node: int) -> None:
    publish(tree.nodes[node], "locked", 0)


@jitable
def add_virtual_loss(tree: Tree, node: int, edge: int) -> None:
    """Until its result is in, a move counts as lost, which sends the other threads elsewhere."""
    if not tree.is_chance(node):
        lock(tree, node)
        add(tree.edges[edge], "pending", 1, True)
        if tree.edges[edge].status == OPEN:
            tree.mean[edge] *= tree.count[edge] / (tree.count[edge] + 1)
            tree.count[edge] += 1
        unlock(tree, node)


@jitable
def take_back_virtual_losses(tree: Tree, walk: Walk, top: int, bottom: int) -> None:
    """Between these steps of the path. Crediting it refreshes its edges next."""
    for step in range(top, bottom):
        if not tree.is_chance(walk.nodes[step]):
            add(tree.edges[walk.edges[step]], "pending", -1, True)


@jitable
def favour_own_moves(tree: Tree, walk: Walk, threads: int) -> None:
    """Each thread wins near ties for its own share of the root's moves, so their subtrees stay in its core's cache.

    The favour is at most half the standard error of a mean of wins and losses.
    """
    visits, count = tree.count[tree.nodes[ROOT].first_edge :], tree.nodes[ROOT].edge_count
    start, end = walk.thread * count // threads, (walk.thread + 1) * count // threads
    scores, visits = walk.scores[start:end], visits[start:end]
    for i in range(len(scores)):
        scores[i] += _FAVOUR / max(visits[i], _FROM_VISITS)
