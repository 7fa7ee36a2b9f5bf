"""MCTS-Solver: propagates exact results up the tree.

A node is proven when each player's reward with best play is known. Its proof is those rewards, and the number of
moves to the end of the game.

Winands, Björnsson and Saito (2008), "Monte-Carlo Tree Search Solver".
"""

from collections.abc import Sequence

import numpy as np

from mcts.engine.extensions import scaling
from mcts.engine.extensions.steps import value_through
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NO_NODE, PROVEN, ROOT, RULED_OUT, Tree
from mcts.engine.worker_state import Result, WorkerState
from mcts.game import OVER, Game, Ints
from mcts.native import copy, jitable, store_release, subroutine

_TIE_MARGIN = 1e-6  # subtracted from a proven move's score, so that an open move wins a tie with it


@jitable
def prove_if_terminal(game: Game, tree: Tree, node: int, state: Ints) -> None:
    """Prove a node if the game is over in its state."""
    if tree.nodes[node].player == OVER:
        game.rewards(state, tree.proofs[node])
        mark_proven(tree, node, 0)


@jitable
def mark_proven(tree: Tree, node: int, depth: int) -> None:
    """Mark a node as proven. Write `tree.proofs[node]` first, because other threads may read it at once."""
    if len(tree.values):
        copy(tree.proofs[node], tree.values[node])
    tree.nodes[node].proof_depth = depth
    store_release(tree.nodes[node], "proven", 1)


def prove_root_move(
    tree: Tree, settings: Settings, move: int, player: int, rewards: Sequence[float], depth: int
) -> None:
    """Store a proof of one of the root's moves that was found outside the search. No thread may be searching.

    Args:
        player: Who is to move after `move`.
        rewards: Each player's exact reward, from 0 to 1.
        depth: The number of moves from there to the end of the game.
    """
    (edge,) = (edge for edge in tree.edges_of(ROOT) if tree.move[edge] == move)
    child = tree.edges[edge].child
    if child == NO_NODE:
        child = tree.new_node(player, False)
    if child != NO_NODE:
        tree.attach_child(edge, child, False)
        tree.proofs[child] = rewards
        mark_proven(tree, child, depth)
        propagate_proof(tree, settings, ROOT, edge)


@jitable
def proven_result(tree: Tree, worker: WorkerState, leaf: int) -> Result:
    """Return the exact rewards of a proven leaf, which needs no playout."""
    copy(tree.proofs[leaf], worker.playout_rewards)
    return worker.result_without_playout()


@jitable
def propagate_proof(tree: Tree, settings: Settings, node: int, edge: int) -> None:
    """If `edge` leads to a proven child, close it, and check whether that proves `node`."""
    child = tree.edges[edge].child
    if not tree.is_proven(child) or tree.nodes[node].proven or tree.edges[edge].status == RULED_OUT:
        return
    if settings.chance and tree.is_chance(node):
        _prove_chance_node(tree, settings, node)
        return
    # A proven move stays selectable, so that it keeps its weight in the means above it. That is not needed when a
    # node's value is that of its best move.
    value = value_through(tree, settings, edge, tree.proofs, tree.nodes[node].player)
    tree.close_edge(edge, PROVEN, -1.0 if settings.best_backup else value - _TIE_MARGIN)
    prove_decision_node(tree, settings, node)


@subroutine
def prove_decision_node(tree: Tree, settings: Settings, node: int) -> None:
    """Prove a node if all its moves are proven, or if one is proven to reach the highest possible reward."""
    best_edge = NO_EDGE
    best_value = -np.inf
    best_preference = 0
    all_proven = True
    if settings.planning and tree.planned[node].widens:  # it does not have all its moves
        all_proven = False
    for edge in tree.edges_of(node):
        child = tree.edges[edge].child
        if tree.edges[edge].status == RULED_OUT:
            continue
        if not tree.is_proven(child):
            all_proven = False
            continue
        value = value_through(tree, settings, edge, tree.proofs, tree.nodes[node].player)
        preference = depth_preference(value, tree.nodes[child].proof_depth)
        if value > best_value or (value == best_value and preference > best_preference):
            best_edge = edge
            best_value = value
            best_preference = preference
    is_win = best_value >= settings.best_reward
    if settings.scaling and (scaling.exceeds_range(tree) or best_value > 1):
        is_win = False  # the game stated no range, and has none
    if best_edge != NO_EDGE and (all_proven or is_win):
        for player in range(tree.proofs.shape[1]):
            tree.proofs[node, player] = value_through(tree, settings, best_edge, tree.proofs, player)
        mark_proven(tree, node, tree.nodes[tree.edges[best_edge].child].proof_depth + 1)


@jitable
def is_proving(tree: Tree, settings: Settings, node: int, edge: int) -> bool:
    """Whether a move of a proven node reaches the node's result, in the same number of moves."""
    child = tree.nodes[tree.edges[edge].child]
    player = tree.nodes[node].player
    if not child.proven or child.proof_depth + 1 != tree.nodes[node].proof_depth:
        return False
    return value_through(tree, settings, edge, tree.proofs, player) == tree.proofs[node, player]


@jitable
def proving_edge(tree: Tree, settings: Settings, node: int) -> int:
    """Return the first move that `is_proving` at a player's proven node, or NO_EDGE."""
    if not tree.is_chance(node):
        for edge in tree.edges_of(node):
            if is_proving(tree, settings, node, edge):
                return edge
    return NO_EDGE


@jitable
def depth_preference(value: float, depth: int) -> int:
    """Return a number that ranks proofs of equal value: it is highest for the fastest win or the slowest loss."""
    return depth * (-1 if value > 0.5 else 1)


@subroutine
def _prove_chance_node(tree: Tree, settings: Settings, node: int) -> None:
    """Prove a chance node if all its outcomes are proven. Its rewards are their expected values."""
    depth = 0
    for edge in tree.edges_of(node):
        child = tree.edges[edge].child
        if not tree.is_proven(child):
            return
        depth = max(depth, tree.nodes[child].proof_depth)
    for player in range(tree.proofs.shape[1]):
        expected = 0.0
        for edge in tree.edges_of(node):
            expected += tree.probability[edge] * value_through(tree, settings, edge, tree.proofs, player)
        tree.proofs[node, player] = expected
    mark_proven(tree, node, depth + 1)
