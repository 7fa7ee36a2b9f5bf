"""Letting the game think about a well-visited node. That runs in Python, between iterations."""

import numpy as np

from mcts.engine.extensions import proofs, threads
from mcts.engine.settings import Settings
from mcts.engine.tree import NONE, ROOT, RULED_OUT, Tree
from mcts.engine.walk import Walk
from mcts.game import Floats, Game, Ints
from mcts.native import copy, jitable, kernel, replace

_NEVER = -1e6  # a score that no move that is still searched can have


@jitable
def claim_due(tree: Tree, walk: Walk, settings: Settings) -> int:
    """The deepest node of the walk that has enough visits to be examined, and now counts as examined; or NONE."""
    for step in range(walk.depth(), -1, -1):
        node = tree.nodes[walk.nodes[step]]
        due = node.visits >= settings.examine_after and not node.examined and node.edge_count > 0
        if due and replace(node, "examined", 0, 1, settings.shared) == 0:
            return walk.nodes[step]
    return NONE


def examine(game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> None:
    """Examine the root or a node of the last walk, and prove it or rule out some of its moves."""
    tree.nodes[node].examined = True
    if tree.is_proven(node) or tree.is_chance(node):
        return
    state = tree.root_state.copy()
    for edge in walk.edges[: walk.nodes.tolist().index(node) if node != ROOT else 0]:
        game.apply(state, tree.move_of(edge))
    verdict = game.examine(state)
    if verdict is None:
        return

    edges = tree.edges_of(node)
    edge_of = dict(zip(tree.move[edges.start : edges.stop].tolist(), edges, strict=True))
    ruled_out = np.array([edge_of[move] for move in edge_of.keys() - set(verdict.moves)], np.int64)
    rewards = np.array(verdict.rewards or (), float)
    # Only compiled code can take a lock. The root is examined before the other threads start.
    write = record_verdict.form(bool(settings.shared) and node != ROOT)
    write(tree, int(node), ruled_out, rewards[:0] if node == ROOT else rewards, int(verdict.depth))

    # The root must name its move. A lost root stays open instead, to find the most stubborn one.
    if node == ROOT and len(rewards) and rewards[tree.owner(ROOT)] >= settings.best_reward:
        edge = edge_of[verdict.moves[0]]
        game.apply(state, verdict.moves[0])
        child = tree.edges[edge].child or tree.new_node(game.to_move(state), False)
        if child != NONE:
            tree.attach_child(edge, child, False)
            tree.proofs[child] = rewards
            proofs.announce(tree, child, max(verdict.depth - 1, 0))
            proofs.pass_up(tree, settings, ROOT, edge)


@kernel
def record_verdict(tree: Tree, node: int, ruled_out: Ints, rewards: Floats, depth: int) -> None:
    threads.lock(tree, node)
    for i in range(len(ruled_out)):
        tree.close(ruled_out[i], RULED_OUT, _NEVER)
    if len(rewards) and not tree.nodes[node].proven:
        copy(rewards, tree.proofs[node])
        proofs.announce(tree, node, depth)
    threads.unlock(tree, node)
