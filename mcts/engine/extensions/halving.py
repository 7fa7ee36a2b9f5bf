"""Gumbel search (Danihelka and others, 2022): sequential halving at the root, and completed Q everywhere.

Noise on the priors picks the root's candidates. They take turns, and after each round the worse half drops out.
Below the root, and past the iterations that the halving was planned for, visits follow the improved policy.
"""

import math
from typing import Any

import numpy as np

from mcts.engine.settings import Settings
from mcts.engine.tree import RULED_OUT, Tree
from mcts.native import Singles, jitable, subroutine

VISIT_OFFSET, VALUE_SCALE = 50, 0.1
_LEAST_PRIOR, _LEAST_SPREAD = 1e-30, 1e-8
wide: Any = np.float64  # plain Python would add to a single as a single, and compiled code as a double


def begin(tree: Tree, edges: slice, random: np.random.Generator) -> None:
    """Start the halving of the roots that have these edges. Visits from an earlier search do not count in it."""
    tree.noise[edges] = random.gumbel(size=edges.stop - edges.start)
    tree.earlier[edges] = tree.edges["visits"][edges]


@subroutine
def score(tree: Tree, settings: Settings, node: int, sigma: Singles, scores: Singles) -> None:
    complete(tree, settings, node, sigma)
    first, count = tree.nodes[node].first_edge, tree.nodes[node].edge_count
    turn = turn_due(tree, settings, node)
    if turn >= 0:
        for i in range(count):
            due = turns(tree, first + i) == turn
            scores[i] = merit(tree, settings, first + i, sigma[i]) if due else -math.inf
        return
    improve(tree, node, sigma, scores)
    total = 1
    for edge in tree.edges_of(node):
        total += tree.edges[edge].visits + tree.edges[edge].pending
    for i in range(count):
        counts = tree.edges[first + i]
        share = math.inf if counts.status == RULED_OUT else (counts.visits + counts.pending) / total
        scores[i] = wide(scores[i]) - share


@jitable
def merit(tree: Tree, settings: Settings, edge: int, sigma: float) -> float:
    """What the root's candidates are compared by."""
    return settings.exploration * wide(tree.noise[edge]) + _logit(tree, edge) + wide(sigma)


@jitable
def turns(tree: Tree, edge: int) -> int:
    return tree.edges[edge].visits + tree.edges[edge].pending - tree.earlier[edge]


@jitable
def turn_due(tree: Tree, settings: Settings, node: int) -> int:
    """How many turns a move must have had to take the next one; -1 where there is no halving."""
    if node > settings.roots:
        return -1
    taken = moves = 0
    for edge in tree.edges_of(node):
        taken += turns(tree, edge)
        moves += tree.edges[edge].status != RULED_OUT
    if taken >= settings.horizon:
        return -1
    left = min(settings.candidates, moves)
    rounds, turn = max(1, math.ceil(math.log2(left))), 0
    while left > 1:
        each = max(1, settings.horizon // (rounds * left))
        if taken < each * left:
            return turn + taken // left
        taken, turn, left = taken - each * left, turn + each, max(2, left // 2)
    return taken


@subroutine
def complete(tree: Tree, settings: Settings, node: int, sigma: Singles) -> None:
    """σ of each move's mean. An untried move gets a mix of the node's own value and its tried moves' means."""
    visits = most = 0
    weighted = weights = 0.0
    for edge in tree.edges_of(node):
        if tree.edges[edge].visits:
            visits, most = visits + tree.edges[edge].visits, max(most, tree.edges[edge].visits)
            weight = max(wide(tree.prior[edge]), _LEAST_PRIOR)
            weighted, weights = weighted + weight * _mean(tree, settings, node, edge, 0.0), weights + weight
    mixed = (tree.first_value[node] + visits * weighted / max(weights, _LEAST_PRIOR)) / (visits + 1)
    low, high = math.inf, -math.inf
    for edge in tree.edges_of(node):
        mean = _mean(tree, settings, node, edge, mixed)
        low, high = min(low, mean), max(high, mean)
    stretch, first = (
        (VISIT_OFFSET + most) * VALUE_SCALE / max(high - low, _LEAST_SPREAD),
        tree.nodes[node].first_edge,
    )
    for edge in tree.edges_of(node):
        sigma[edge - first] = (_mean(tree, settings, node, edge, mixed) - low) * stretch


@subroutine
def improve(tree: Tree, node: int, sigma: Singles, policy: Singles) -> None:
    """The improved policy, which is also what a network learns from."""
    first, count, top, total = tree.nodes[node].first_edge, tree.nodes[node].edge_count, -math.inf, 0.0
    for i in range(count):
        top = max(top, _logit(tree, first + i) + wide(sigma[i]))
    for i in range(count):
        policy[i] = math.exp(_logit(tree, first + i) + wide(sigma[i]) - top)
        total += wide(policy[i])
    for i in range(count):
        policy[i] = wide(policy[i]) / total


@jitable
def _mean(tree: Tree, settings: Settings, node: int, edge: int, untried: float) -> float:
    counts, player = tree.edges[edge], tree.nodes[node].player
    if settings.proofs and tree.is_proven(counts.child):
        return tree.proofs[counts.child, player]
    if settings.backups and tree.nodes[counts.child].visits:
        return tree.values[counts.child, player]
    return counts.total / counts.visits if counts.visits else untried


@jitable
def _logit(tree: Tree, edge: int) -> float:
    ruled_out = tree.edges[edge].status == RULED_OUT
    return -math.inf if ruled_out else math.log(max(wide(tree.prior[edge]), _LEAST_PRIOR))
