"""Phase 2, expansion: add one node to the tree where selection ended.

A new node has no edges. It gets them, one for each legal move, when selection ends there again.

A call to `hooks` lets an optional feature act. In plain UCT it does nothing, so skip it on a first reading.
"""

from mcts.engine import hooks
from mcts.engine.select import choose_edge, take_edge
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NO_NODE, ROOT, Tree
from mcts.engine.worker_state import WorkerState
from mcts.game import Game, Ints
from mcts.native import jitable, shuffle, subroutine


@jitable
def expand(game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int) -> int:
    """Grow the tree at the end of the worker's path.

    Args:
        node: The last node of the path, or NO_NODE if the last move has no node yet.

    Returns:
        The leaf to simulate from, or NO_NODE if the tree is too full to store it.
    """
    if node != NO_NODE:  # selection ended at an existing leaf: give it edges, and take one of them
        if not tree.can_expand(node, settings.expand_after) or worker.depth() >= settings.tree_depth:
            return node
        if not add_edges(game, tree, worker, settings, node):
            return node
        edge = hooks.after_edges(add_child, game, tree, worker, settings, node)
        if edge == hooks.STOP:
            return node
        if edge == NO_EDGE:
            edge = choose_edge(tree, worker, settings, node)
        node = take_edge(game, tree, worker, settings, node, edge)

    if node == NO_NODE:
        node = add_leaf(game, tree, worker, settings)
    return node


@jitable
def add_leaf(game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> int:
    """Create the node for the last move of the path. Return it, or NO_NODE if the tree is full."""
    leaf = add_child(game, tree, worker, settings, worker.last_edge(), worker.state)
    worker.set_last_node(leaf)
    return leaf


@jitable
def expand_root(game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> None:
    """Give the root its edges before the first iteration, so that every iteration tries a move."""
    if tree.nodes[ROOT].edge_count > 0:
        return
    worker.start_path(tree, ROOT)
    tree.nodes[ROOT].player = game.to_move(worker.state)
    root = hooks.before_selection(game, tree, worker, settings, ROOT)
    if add_edges(game, tree, worker, settings, root):
        hooks.after_edges(add_child, game, tree, worker, settings, root)


@subroutine
def add_edges(game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int) -> bool:
    """Give `node`, the last node of the path, an edge for each legal move or chance outcome.

    Returns:
        False if there are no moves, if the tree is full, or if the node has edges already.
    """
    moves = hooks.before_edges(game, tree, worker, settings, node)
    if len(moves) == 0:
        moves = worker.legal_moves_at(game, worker.state)
    if len(moves) == 0:  # a node may stand for several states, and the game may have ended in only some
        return False
    first_edge = tree.reserve_edges(node, len(moves), settings.shared)
    if first_edge == NO_EDGE:
        return False
    if tree.is_chance(node):
        game.chances(worker.state, moves, tree.probability[first_edge : first_edge + len(moves)])
    else:
        if settings.shuffle:  # selection takes the first of equally good edges, so this breaks ties at random
            shuffle(moves, worker.random)
        hooks.initialise_edges(game, tree, worker, settings, moves, first_edge)
    tree.attach_edges(node, first_edge, moves)
    return True


@jitable
def add_child(game: Game, tree: Tree, worker: WorkerState, settings: Settings, edge: int, state: Ints) -> int:
    """Create the node for `state`, which `edge` leads to. Return it, or NO_NODE if the tree is full."""
    node = hooks.new_node(tree, worker, settings, game.to_move(state))
    if node == NO_NODE:
        return NO_NODE
    hooks.initialise_node(game, tree, settings, node, state)
    child = tree.attach_child(edge, node, settings.shared)
    if child == node:  # otherwise the edge already had a child, which is used instead
        hooks.after_new_node(game, tree, settings, node, state)
    return child
