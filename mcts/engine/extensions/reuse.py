"""Moving a tree, or the part of it that is still needed, into fresh arrays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from mcts.engine.extensions import transpositions
from mcts.engine.memory import EDGE_ARRAYS, NODE_ARRAYS, used
from mcts.engine.tree import NONE, ROOT, Tree
from mcts.native import kernel

Index = NDArray[np.uint32]


def follow(tree: Tree, moves: Iterable[int]) -> int:
    """The node that these moves lead to from the root, or NONE."""
    node = ROOT
    for move in moves:
        edges = tree.edges_of(node)
        found = np.flatnonzero(tree.move[edges.start : edges.stop] == move)
        node = int(tree.edges[edges[found[0]]].child) if len(found) else NONE
    return node


def copy_whole(source: Tree, target: Tree, compiled: bool) -> None:
    """Copy a tree into an empty one that is no smaller, keeping every index."""
    for names, count in zip((NODE_ARRAYS, EDGE_ARRAYS), used(source), strict=True):
        for name in names:
            rows = getattr(source, name)[:count]
            getattr(target, name)[: len(rows)] = rows
    target.usage[:] = source.usage
    if len(target.table) == len(source.table):
        target.table[:] = source.table
    else:
        enter_keys.form(compiled)(target, used(source)[0])


def copy_subtree(source: Tree, node: int, target: Tree, compiled: bool) -> int:
    """Make `node` the root of the empty tree `target`. Returns how many visited nodes it brings."""
    nodes, edges = used(source)
    new_index, old_nodes, old_edges = (np.zeros(size, np.uint32) for size in (nodes, nodes, edges))
    renumber.form(compiled)(source, node, target, new_index, old_nodes, old_edges)
    for names, old, count in zip(
        (NODE_ARRAYS, EDGE_ARRAYS), (old_nodes, old_edges), used(target), strict=True
    ):
        for name in list(names)[1:]:  # the first are the records, which `renumber` has copied
            if len(array := getattr(source, name)):
                array.take(old[:count], axis=0, out=getattr(target, name)[:count], mode="clip")
    if len(target.table):
        enter_keys.form(compiled)(target, used(target)[0])
    return int(np.count_nonzero(target.nodes["visits"][: used(target)[0]]))


@kernel
def enter_keys(tree: Tree, nodes: int) -> None:
    for node in range(ROOT + 1, nodes):
        if tree.links[node].key:  # a node that lost a race, or that a proof made, was never entered
            transpositions.remember(tree, node, tree.links[node].key, False)


@kernel
def renumber(
    source: Tree, top: int, target: Tree, new_index: Index, old_nodes: Index, old_edges: Index
) -> None:
    """Copy the nodes and edges below `top` breadth first, and note where each came from.

    The nodes that have a new index and are not yet copied are the queue.
    """
    usage = target.usage[0]
    new_index[top], old_nodes[ROOT] = ROOT, top
    new = ROOT
    while new < usage.nodes:
        target.nodes[new] = source.nodes[old_nodes[new]]
        target.nodes[new].first_edge = usage.edges
        for edge in source.edges_of(old_nodes[new]):
            child = source.edges[edge].child
            if child != NONE and new_index[child] == NONE:
                new_index[child], old_nodes[usage.nodes] = usage.nodes, child
                usage.nodes += 1
            target.edges[usage.edges], old_edges[usage.edges] = source.edges[edge], edge
            target.edges[usage.edges].child = new_index[child]
            usage.edges += 1
        new += 1
