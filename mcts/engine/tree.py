"""The search tree: arrays of nodes (states) and edges (moves).

A node's edges lie side by side. Nothing points back to a parent, so two edges can share a child. All arrays
start as zeros, and those that the parameters do not need are empty.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mcts.engine.parameters import Parameters
from mcts.game import Facts, Floats, Ints
from mcts.native import LANES, Singles, add, by_reference, jitable, mix, publish, replace

Records: TypeAlias = NDArray[Any]

NONE, ROOT = 0, 1  # node 0 is never used, so a zero means "no node"
EXPANDING = -1  # a node's edge count while a thread is making its edges
OPEN, PROVEN, RULED_OUT = range(3)  # an edge's status
FOREVER = 1e18  # the count of an edge that is not open: with so many visits, its bonus is nothing
MEGABYTE = 2**20
_MOST_BUCKETS = 2**20


def record(**fields: str) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


NODE = record(
    visits="i8",
    first_edge="i4",
    edge_count="i2",  # 0 until it is expanded
    tried="i2",  # the edges before this one have all been tried
    proof_depth="i2",  # if proven, the moves from here to the end
    player="i1",  # who is to move: a player, CHANCE or OVER
    proven="i1",
    examined="i1",
)
EDGE = record(
    visits="i8",
    total="f8",  # the sum of rewards, for the player who makes this move
    child="i4",
    pending="i1",  # threads now below this edge; each counts as a virtual loss
    status="i1",
)
LINK = record(key="i8", next="i4")  # a state's key, and the next node in its bucket of the table
USAGE = record(nodes="i8", edges="i8", full="i8")


@by_reference
class Tree(NamedTuple):
    root_state: Ints
    usage: Records
    """One record: how many nodes and edges are taken."""
    nodes: Records
    values: Floats
    """Per node, an estimate of each player's reward."""
    proofs: Floats
    """Per proven node, each player's exact reward."""
    links: Records
    edges: Records
    move: NDArray[np.int16]
    mean: Singles
    count: Singles  # type: ignore[assignment]
    """With `mean`, what selection reads of an edge, packed tightly so that the CPU scores eight at once."""
    probability: Floats
    prior: Singles
    rave_mean: Singles
    rave_count: Singles
    table: Records
    """A hash table from a state's key to its node: the first node of each bucket."""
    node_bytes: int
    edge_bytes: int
    room: int
    """The bytes that nodes and edges may take together."""


NODE_ARRAYS = ("nodes", "values", "proofs", "links")
EDGE_ARRAYS = ("edges", "move", "mean", "count", "probability", "prior", "rave_mean", "rave_count")


def new_tree(state: Ints, facts: Facts, parameters: Parameters, grow_from: Tree | None = None) -> Tree:
    """An empty tree, with room for this budget on top of what `grow_from` holds, within the memory cap.

    The system provides the pages of a large array only as they are written.
    """
    p = parameters
    has_values = facts.headline.tallied or p.backup != "average" or p.selection == "puct"
    has_proofs = bool(p.solver or p.spot_wins or p.examine_after)
    node_bytes = (
        NODE.itemsize + 8 * facts.width * (has_values + has_proofs) + LINK.itemsize * p.transpositions
    )
    edge_bytes = EDGE.itemsize + 10 + 8 * facts.chance + 4 * p.uses_priors + 8 * bool(p.rave)
    cap = int(p.memory_mb * MEGABYTE) // (p.threads if p.parallel == "independent" else 1)
    cap = max(cap, 2 * facts.moves * (node_bytes + edge_bytes))  # the root and its children always fit

    iterations = min(p.iterations or cap, p.total_playouts or cap)
    held_nodes, held_edges = used(grow_from) if grow_from else (0, 0)
    nodes_each = facts.moves if p.expansion == "all_simulated" else 2
    nodes = min(held_nodes + (iterations + 4) * nodes_each, cap // node_bytes)
    edges = min(held_edges + (iterations + 1) * facts.moves, cap // edge_bytes, 2**31 - 1)
    buckets = 1 << min(2 * nodes, cap // 64, _MOST_BUCKETS).bit_length() - 1 if p.transpositions else 0

    def singles(needed: bool) -> Singles:
        return np.zeros(edges + LANES if needed else 0, np.float32)

    tree = Tree(
        root_state=state.copy(),
        usage=np.zeros(1, USAGE),
        nodes=np.zeros(nodes, NODE),
        values=np.zeros((nodes * has_values, facts.width)),
        proofs=np.zeros((nodes * has_proofs, facts.width)),
        links=np.zeros(nodes * p.transpositions, LINK),
        edges=np.zeros(edges, EDGE),
        move=np.zeros(edges, np.int16),
        mean=singles(True),
        count=singles(True),
        probability=np.zeros(edges * facts.chance),
        prior=singles(p.uses_priors),
        rave_mean=singles(p.rave > 0),
        rave_count=singles(p.rave > 0),
        table=np.zeros(buckets, record(node="i4")),
        node_bytes=node_bytes,
        edge_bytes=edge_bytes,
        room=cap - 4 * buckets,
    )
    tree.usage[0].nodes = ROOT + 1
    return tree


def used(tree: Tree) -> tuple[int, int]:
    """How many nodes and edges are taken. The counters overshoot when the tree fills up."""
    nodes, edges, _ = tree.usage[0].item()
    return min(nodes, len(tree.nodes)), min(edges, len(tree.edges))


def megabytes(tree: Tree) -> float:
    nodes, edges = used(tree)
    return (min(nodes * tree.node_bytes + edges * tree.edge_bytes, tree.room) + tree.table.nbytes) / MEGABYTE


@jitable
def edges_of(node: Any) -> range:
    return range(node.first_edge, node.first_edge + node.edge_count)


@jitable
def move_of(tree: Tree, edge: int) -> Any:
    """An edge's move, widened to the integer that the rules expect."""
    return np.int64(tree.move[edge])


@jitable
def take_node(tree: Tree, shared: bool) -> int:
    """A fresh node, or NONE if the tree is full."""
    usage = tree.usage[0]
    if not usage.full:
        node = add(usage, "nodes", 1, shared)
        if _fits(tree):
            return node
    return NONE


@jitable
def take_edges(tree: Tree, count: int, shared: bool) -> int:
    """The first of `count` fresh edges, or -1 if the tree is full."""
    first = add(tree.usage[0], "edges", count, shared)
    return first if _fits(tree) else -1


@jitable
def _fits(tree: Tree) -> bool:
    usage = tree.usage[0]
    size = usage.nodes * tree.node_bytes + usage.edges * tree.edge_bytes
    if size <= tree.room and usage.nodes <= len(tree.nodes) and usage.edges <= len(tree.edges):
        return True
    usage.full = 1
    return False


@jitable
def refresh(tree: Tree, index: int) -> None:
    """Bring selection's view of an edge up to date."""
    edge = tree.edges[index]
    if edge.status == OPEN:
        count = edge.visits + edge.pending
        tree.count[index] = count
        tree.mean[index] = edge.total / max(count, 1)


@jitable
def mark_proven(tree: Tree, index: int, depth: int) -> None:
    """Announce the rewards that have been written to `proofs[index]`."""
    for player in range(tree.values.shape[1] if len(tree.values) else 0):
        tree.values[index, player] = tree.proofs[index, player]
    tree.nodes[index].proof_depth = depth
    publish(tree.nodes[index], "proven", 1)


@jitable
def close(tree: Tree, index: int, status: int, score: float) -> None:
    """Fix the score that selection sees for an edge that needs no more exploring."""
    tree.edges[index].status = status
    tree.count[index] = FOREVER
    tree.mean[index] = score


@jitable
def look_up(tree: Tree, key: int) -> int:
    """The node of the state with this key, or NONE."""
    node = tree.table[mix(key) & (len(tree.table) - 1)].node
    while node != NONE and tree.links[node].key != key:
        node = tree.links[node].next
    return node


@jitable
def remember(tree: Tree, node: int, key: int, shared: bool) -> None:
    """Put a node at the head of its bucket, trying again if another thread changes that meanwhile."""
    bucket, link = tree.table[mix(key) & (len(tree.table) - 1)], tree.links[node]
    link.key, link.next = key, bucket.node
    while replace(bucket, "node", link.next, node, shared) != link.next:
        link.next = bucket.node
