"""Tree parallelisation: several unfinished iterations in one tree, kept apart by virtual loss.

A node's lock guards everything that is written more than once: its visits, values and proof, and the statistics
and status of its edges. No thread holds two locks. Selection reads without locking, so it may see numbers that are
slightly out of date. Edges and children are written once, and only then made visible.

Chaslot, Winands and van den Herik (2008), "Parallel Monte-Carlo Tree Search".
"""

import numpy as np

from mcts.engine.tree import NO_NODE, OPEN, ROOT, Tree
from mcts.engine.worker_state import WorkerState
from mcts.native import compare_and_swap, fetch_add, jitable, load_acquire, store_release

NODES_PER_BLOCK = 128
# A thread's bonus for its own root moves is what this many extra wins add to a mean of at least this many visits.
_BONUS_WINS = np.float32(8)
_BONUS_MIN_VISITS = np.float32(1024)


@jitable
def lock(tree: Tree, node: int) -> None:
    """Take the node's spin lock. It is held for only some nanoseconds, so spinning is faster than sleeping."""
    while compare_and_swap(tree.nodes[node], "locked", 0, 1, True):
        while load_acquire(tree.nodes[node], "locked"):
            pass


@jitable
def unlock(tree: Tree, node: int) -> None:
    store_release(tree.nodes[node], "locked", 0)


@jitable
def new_node_from_block(tree: Tree, worker: WorkerState, player: int) -> int:
    """Return a new node from a block that this thread has reserved, or NO_NODE if the tree is full.

    With single nodes, all threads would write the tree's node counter, and the same cache lines, in every iteration.
    """
    counters = worker.counters[0]
    if counters.nodes_left == 0:
        counters.next_node = tree.reserve_nodes(NODES_PER_BLOCK, True)
        if counters.next_node == NO_NODE:
            return NO_NODE
        counters.nodes_left = NODES_PER_BLOCK
    node = counters.next_node
    counters.next_node += 1
    counters.nodes_left -= 1
    tree.nodes[node].player = player
    return node


@jitable
def add_virtual_loss(tree: Tree, node: int, edge: int) -> None:
    """Count a move as lost until its result is known, so that other iterations prefer other moves."""
    if not tree.is_chance(node):
        lock(tree, node)
        fetch_add(tree.edges[edge], "virtual_losses", 1, True)
        if tree.edges[edge].status == OPEN:
            tree.mean[edge] *= tree.count[edge] / (tree.count[edge] + 1)
            tree.count[edge] += 1
        unlock(tree, node)


@jitable
def remove_virtual_losses(tree: Tree, worker: WorkerState, top: int, bottom: int) -> None:
    """Remove them from the path's edges between two depths. The caller must then refresh those edges' means."""
    for depth in range(top, bottom):
        if not tree.is_chance(worker.path_nodes[depth]):
            fetch_add(tree.edges[worker.path_edges[depth]], "virtual_losses", -1, True)


@jitable
def abandon_path(tree: Tree, worker: WorkerState) -> None:
    """Undo the virtual losses of a path that will have no result."""
    remove_virtual_losses(tree, worker, 0, worker.depth())
    for depth in range(worker.depth()):
        node = worker.path_nodes[depth]
        if not tree.is_chance(node):
            lock(tree, node)
            tree.refresh_mean(worker.path_edges[depth])
            unlock(tree, node)


@jitable
def favour_own_partition(tree: Tree, worker: WorkerState, partitions: int) -> None:
    """Add a small bonus to this thread's part of the root's moves, so their subtrees stay in its core's cache.

    The bonus only decides near ties: it is at most half the standard error of a mean of wins and losses.
    """
    edge_count = tree.nodes[ROOT].edge_count
    start = worker.thread * edge_count // partitions
    end = (worker.thread + 1) * edge_count // partitions
    scores = worker.scores[start:end]
    visits = tree.count[tree.nodes[ROOT].first_edge :][start:end]
    for i in range(len(scores)):
        scores[i] += _BONUS_WINS / max(visits[i], _BONUS_MIN_VISITS)
