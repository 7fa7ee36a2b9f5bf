"""Phase 4, backpropagation: carry the result back up the path."""

import numpy as np

from mcts.engine.proofs import prove
from mcts.engine.settings import AVERAGE, BEST, NO_SWAP, Settings
from mcts.engine.tree import NONE, OPEN, RULED_OUT, Tree, edges_of, refresh
from mcts.engine.workspace import Workspace
from mcts.game import CHANCE, Floats, Ints
from mcts.native import add, jitable, observe, replace, subroutine

RAVE_MEMORY = np.float32(2**18)  # a float32 mean cannot take in one result among many more than this


@jitable
def backpropagate(tree: Tree, work: Workspace, settings: Settings) -> None:
    progress = work.progress[0]
    end = progress.depth + (progress.siblings > 0)
    progress.selection_depth = max(progress.selection_depth, end)
    for step in range(progress.depth if settings.shared else 0):
        add(tree.edges[work.path_edges[step]], "pending", -1, True)  # take back the virtual losses

    for sibling in range(max(progress.siblings, 1)):
        if progress.siblings:
            edge = tree.nodes[work.path_nodes[end - 1]].first_edge + sibling
            work.path_edges[end - 1], work.path_nodes[end] = edge, tree.edges[edge].child
        rewards = work.results[sibling]
        for step in range(end, -1, -1):
            if step < end:
                count_edge(tree, settings, work.path_nodes[step], work.path_edges[step], rewards)
            if work.path_nodes[step] != NONE:
                count_node(tree, work, settings, step, rewards)
        if settings.solver or settings.backup != AVERAGE:
            revalue_path(tree, settings, work.path_nodes[: end + 1], work.path_edges)

    if settings.rave:
        update_rave(tree, work, end)
        if settings.swap != NO_SWAP:
            credit_swap(tree, work, settings.swap, end)
    progress.iterations += 1


@jitable
def count_edge(tree: Tree, settings: Settings, parent: int, index: int, rewards: Floats) -> None:
    """An edge keeps the rewards of the player who makes its move. Those of a roll of dice are player 0's."""
    edge = tree.edges[index]
    add(edge, "visits", 1, settings.shared)
    add(edge, "total", rewards[max(tree.nodes[parent].player, 0)], settings.shared)
    if tree.nodes[parent].player != CHANCE:  # rolls are never scored
        refresh(tree, index)


@jitable
def count_node(tree: Tree, work: Workspace, settings: Settings, step: int, rewards: Floats) -> None:
    index, progress = work.path_nodes[step], work.progress[0]
    node = tree.nodes[index]
    visits = add(node, "visits", 1, settings.shared) + 1
    progress.nodes += visits == 1
    if len(tree.values) and not node.proven:
        for player in range(len(rewards)):
            tree.values[index, player] += (rewards[player] - tree.values[index, player]) / visits
    if visits >= settings.examine_after and not node.examined and not progress.to_examine:  # noqa: SIM102
        if node.edge_count > 0 and replace(node, "examined", 0, 1, settings.shared) == 0:
            progress.to_examine = step + 1


@subroutine
def revalue_path(tree: Tree, settings: Settings, nodes: Ints, edges: Ints) -> None:
    """From the leaf up, work each node's value out again from those of its children."""
    for step in range(len(nodes) - 2, -1, -1):
        if settings.solver and observe(tree.nodes[nodes[step + 1]], "proven"):
            prove(tree, settings, nodes[step], edges[step])
        if settings.backup != AVERAGE and not tree.nodes[nodes[step]].proven:
            back_up_values(tree, settings, nodes[step])


@jitable
def back_up_values(tree: Tree, settings: Settings, index: int) -> None:
    """Dice are weighed by their probabilities; moves by their visits, or else the best is taken alone."""
    node, values = tree.nodes[index], tree.values
    best, best_value = NONE, -1.0
    for edge in edges_of(node):
        child, status = tree.edges[edge].child, tree.edges[edge].status
        if node.player != CHANCE and tree.nodes[child].visits and status != RULED_OUT:
            value, visits = values[child, node.player], tree.edges[edge].visits
            if status == OPEN and visits:  # a shared child may have learned more by another path
                tree.mean[edge] = value * visits / (visits + tree.edges[edge].pending)
            if value > best_value:
                best, best_value = child, value

    for player in range(values.shape[1]):
        total = weights = 0.0
        if settings.backup == BEST and best != NONE:
            total, weights = values[best, player], 1.0
        else:
            for edge in edges_of(node):
                child = tree.edges[edge].child
                if tree.nodes[child].visits and tree.edges[edge].status != RULED_OUT:
                    weight = tree.probability[edge] if node.player == CHANCE else tree.edges[edge].visits
                    total += weight * values[child, player]
                    weights += weight
        if weights and not node.proven:
            values[index, player] = total / weights


@jitable
def update_rave(tree: Tree, work: Workspace, end: int) -> None:
    """All moves as first: at each node, credit every move that its player made from there on.

    Of several playouts, the last is used.
    """
    stamp = (work.progress[0].iterations + 1) << 8  # saves clearing `played`
    for i in range(
        work.progress[0].trail_length - 1, -1, -1
    ):  # backwards, so the first to play a move has it
        work.played[work.trail[i, 0]] = stamp + work.trail[i, 1]
    for step in range(end - 1, -1, -1):
        node = tree.nodes[work.path_nodes[step]]
        work.played[tree.move[work.path_edges[step]]] = stamp + node.player
        if node.player != CHANCE:
            edges = slice(node.first_edge, node.first_edge + node.edge_count)
            moves, mean, count = tree.move[edges], tree.rave_mean[edges], tree.rave_count[edges]
            made, reward = work.scores[: len(moves)], np.float32(work.outcome[node.player])
            for i in range(len(moves)):
                made[i] = work.played[np.uint16(moves[i])] == stamp + node.player
            for i in range(len(moves)):
                count[i] = min(count[i] + made[i], RAVE_MEMORY)
                mean[i] += made[i] * (reward - mean[i]) / count[i]


@jitable
def credit_swap(tree: Tree, work: Workspace, swap: int, end: int) -> None:
    """No playout plays the swap. But one that declines it shows what it is worth: the other player's reward."""
    for step in range(min(end, 2)):
        node = tree.nodes[work.path_nodes[step]]
        for edge in edges_of(node):
            if tree.move[edge] == swap and edge != work.path_edges[step]:
                tree.rave_count[edge] = count = min(tree.rave_count[edge] + 1, RAVE_MEMORY)
                tree.rave_mean[edge] += (work.outcome[1 - node.player] - tree.rave_mean[edge]) / count
