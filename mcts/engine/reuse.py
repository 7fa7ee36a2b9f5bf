"""Moving a tree, or the part of it that is still needed, into fresh arrays."""

from collections.abc import Iterable

import numpy as np

from mcts.engine.tree import EDGE_ARRAYS, NODE_ARRAYS, NONE, ROOT, Tree, edges_of, remember, used
from mcts.game import Ints
from mcts.native import jitable, kernel


def follow(tree: Tree, moves: Iterable[int]) -> int:
    """The node that these moves lead to from the root, or NONE."""
    node = ROOT
    for move in moves:
        edges = edges_of(tree.nodes[node])
        found = np.flatnonzero(tree.move[edges.start : edges.stop] == move)
        node = int(tree.edges[edges[found[0]]].child) if len(found) else NONE
    return node


def copy_whole(source: Tree, target: Tree) -> None:
    """Copy a tree into an empty one that is no smaller, keeping every index."""
    for names, count in zip((NODE_ARRAYS, EDGE_ARRAYS), used(source), strict=True):
        for name in names:
            rows = getattr(source, name)[:count]
            getattr(target, name)[: len(rows)] = rows
    target.usage[:] = source.usage
    if len(target.table) == len(source.table):
        target.table[:] = source.table
    else:
        _enter_keys(target, used(source)[0])


def copy_subtree(source: Tree, node: int, target: Tree) -> int:
    """Make `node` the root of the empty tree `target`. Returns how many visited nodes it brings."""
    new_index, old_index = np.zeros((2, used(source)[0]), np.int64)
    visited = _copy_subtree(source, node, target, new_index, old_index)
    if len(target.table):
        _enter_keys(target, used(target)[0])
    return visited


@kernel
def _enter_keys(tree: Tree, nodes: int) -> None:
    for node in range(ROOT + 1, nodes):
        if tree.links[node].key:  # a node that lost a race, or that a proof made, was never entered
            remember(tree, node, tree.links[node].key, False)


@kernel
def _copy_subtree(source: Tree, top: int, target: Tree, new_index: Ints, old_index: Ints) -> int:
    """Breadth first: the nodes that have a new index and are not yet copied are the queue."""
    usage, visited = target.usage[0], 0
    new_index[top], old_index[ROOT] = ROOT, top
    new = ROOT
    while new < usage.nodes:
        old = old_index[new]
        target.nodes[new] = source.nodes[old]
        target.nodes[new].first_edge = usage.edges
        visited += source.nodes[old].visits > 0
        for player in range(source.values.shape[1] if len(source.values) else 0):
            target.values[new, player] = source.values[old, player]
        for player in range(source.proofs.shape[1] if len(source.proofs) else 0):
            target.proofs[new, player] = source.proofs[old, player]
        if len(source.links):
            target.links[new] = source.links[old]
        for edge in edges_of(source.nodes[old]):
            child = source.edges[edge].child
            if child != NONE and new_index[child] == NONE:
                new_index[child], old_index[usage.nodes] = usage.nodes, child
                usage.nodes += 1
            _copy_edge(source, edge, target, usage.edges)
            target.edges[usage.edges].child = new_index[child]
            usage.edges += 1
        new += 1
    return visited


@jitable
def _copy_edge(source: Tree, old: int, target: Tree, new: int) -> None:
    target.edges[new], target.move[new] = source.edges[old], source.move[old]
    target.mean[new], target.count[new] = source.mean[old], source.count[old]
    if len(source.probability):
        target.probability[new] = source.probability[old]
    if len(source.prior):
        target.prior[new] = source.prior[old]
    if len(source.rave_mean):
        target.rave_mean[new], target.rave_count[new] = source.rave_mean[old], source.rave_count[old]
