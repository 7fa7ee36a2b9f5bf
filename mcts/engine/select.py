"""Phase 1, selection: walk down from the root, taking the most promising move each time, to the tree's edge."""

import math

import numpy as np

from mcts.engine.settings import EVEN, PUCT, Settings
from mcts.engine.tree import NONE, OPEN, ROOT, Tree, look_up, move_of, refresh
from mcts.engine.workspace import Workspace, copy_state
from mcts.game import CHANCE, Game
from mcts.native import Singles, Stream, add, argmax, jitable, observe, padded, random_fraction

_ONE = np.float32(1)
_ROOTS_OF_LOGS = np.sqrt(np.log(np.arange(4096).clip(1)))


@jitable
def select(game: Game, tree: Tree, work: Workspace, settings: Settings) -> None:
    copy_state(tree.root_state, work.state)
    work.progress[0].depth = 0
    work.path_nodes[0] = node = ROOT
    while observe(tree.nodes[node], "edge_count") > 0:  # NONE has no edges either
        if work.progress[0].depth >= settings.tree_depth or (tree.nodes[node].proven and node != ROOT):
            break
        node = descend(game, tree, work, settings, choose_edge(tree, work, settings, node))


@jitable
def descend(game: Game, tree: Tree, work: Workspace, settings: Settings, index: int) -> int:
    """Make an edge's move and add it to the path. Returns the node that it leads to, or NONE."""
    edge, progress = tree.edges[index], work.progress[0]
    game.apply(work.state, move_of(tree, index))
    if settings.shared:  # a virtual loss sends the other threads elsewhere until the result is in
        add(edge, "pending", 1, True)
        refresh(tree, index)
    child = edge.child
    if child == NONE and len(tree.table):
        child = look_up(tree, game.key(work.state))
        if child != NONE:
            edge.child = child
    work.path_edges[progress.depth] = index
    progress.depth += 1
    work.path_nodes[progress.depth] = child
    return child


@jitable
def choose_edge(tree: Tree, work: Workspace, settings: Settings, index: int) -> int:
    node = tree.nodes[index]
    if node.player == CHANCE:
        return sample_outcome(tree, index, work.stream)
    if node.edge_count == 1:
        return node.first_edge
    while settings.try_all_first and node.tried < node.edge_count:
        next_untried = add(node, "tried", 1, settings.shared)
        edge = node.first_edge + next_untried
        if (
            next_untried < node.edge_count
            and tree.edges[edge].visits == 0
            and tree.edges[edge].status == OPEN
        ):
            return edge
    score_edges(tree, settings, index, work.scores)
    return node.first_edge + argmax(
        work.scores, node.edge_count
    )  # edges are shuffled, so ties fall at random


@jitable
def score_edges(tree: Tree, settings: Settings, index: int, scores: Singles) -> None:
    """Score each of a node's moves: its mean reward, plus a bonus for being little tried."""
    node = tree.nodes[index]
    size, edges = padded(node.edge_count), slice(node.first_edge, None)
    mean, count = tree.mean[edges], tree.count[edges]
    visits = max(tree.nodes[ROOT if settings.count_root else index].visits, 1)

    if settings.selection == EVEN:
        for i in range(size):
            scores[i] = -count[i]
        return

    if settings.rave:
        rave_mean, rave_count = tree.rave_mean[edges], tree.rave_count[edges]
        for i in range(size):
            scores[i] = mean[i] + rave_share(count[i], rave_count[i], settings.rave) * (
                rave_mean[i] - mean[i]
            )
        mean = scores

    if settings.selection == PUCT:  # mean + c·prior·√N ÷ (n + 1)
        prior, weight = tree.prior[edges], np.float32(settings.exploration * math.sqrt(visits))
        guess = np.float32(tree.values[index, node.player])  # an untried move is as good as its parent
        for i in range(size):
            scores[i] = (mean[i] if count[i] or settings.rave else guess) + weight * prior[i] / (
                count[i] + _ONE
            )
    else:  # mean + c·√(ln N ÷ n)
        weight = np.float32(settings.exploration * root_of_log(visits))
        head_start = np.float32(not settings.try_all_first)
        for i in range(size):
            scores[i] = mean[i] + weight / np.sqrt(count[i] + head_start)

    if settings.prior_bias:
        prior, weight = tree.prior[edges], np.float32(settings.prior_bias)
        for i in range(size):
            scores[i] += weight * prior[i] / np.sqrt(count[i] + _ONE)


@jitable
def rave_share(count: Singles, rave_count: Singles, k: float) -> Singles:
    """β: RAVE's plentiful but biased results give way as the move's own come in."""
    return rave_count / (rave_count + count + rave_count * count * np.float32(1 / k))


@jitable
def root_of_log(visits: int) -> float:
    return _ROOTS_OF_LOGS[visits] if visits < len(_ROOTS_OF_LOGS) else math.sqrt(math.log(visits))


@jitable
def sample_outcome(tree: Tree, index: int, stream: Stream) -> int:
    """Dice are not chosen: each visit rolls them afresh."""
    node, left, passed = tree.nodes[index], random_fraction(stream), 0
    for chance in tree.probability[node.first_edge : node.first_edge + node.edge_count - 1]:
        left -= chance
        passed += left >= 0  # counting is quicker than a break that cannot be predicted
    return node.first_edge + passed
