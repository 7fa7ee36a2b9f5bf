"""The search tree: arrays of nodes (states) and edges (moves).

A node's edges lie side by side. Nothing points back to a parent, so two edges can share a child. All arrays
start as zeros, and those that the parameters do not need are empty. `shared` says that threads share the tree.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcts.game import CHANCE, OVER, Floats, Ints
from mcts.native import (
    Records,
    Singles,
    Stream,
    add,
    observe,
    prefetch,
    publish,
    random_fraction,
    record,
    replace,
    with_methods,
)

NONE, ROOT = 0, 1  # node 0 is never used, so a zero means "no node"
NO_EDGE = -1
EXPANDING = -1  # a node's edge count while a thread is making its edges
OPEN, PROVEN, RULED_OUT = range(3)  # an edge's status
MOST_PENDING = 2**15 - 1
FOREVER = 1e18  # the count of an edge that is not open: with so many visits, its bonus is nothing

# Indices are unsigned, which spares compiled code Python's test for an index from the end.
NODE = record(
    visits="i8",
    first_edge="u4",
    edge_count="i2",  # 0 until it is expanded
    tried="u2",  # the edges before this one have all been tried
    last_choice="u2",  # which of them scored highest last time: a guess at the next
    proof_depth="i2",  # if proven, the moves from here to the end
    player="i1",  # who is to move: a player, CHANCE or OVER
    proven="i1",
    examined="i1",
    locked="i1",
)
EDGE = record(
    visits="i8",
    total="f8",  # the sum of rewards, for the player who makes this move
    child="u4",
    pending="i2",  # walks now below this edge; each counts as a virtual loss
    status="i1",
)
USAGE = record(nodes="i8", edges="i8", full="i8", beside="i8")


@with_methods
class Tree(NamedTuple):
    root_state: Ints
    usage: Records
    """One record: how many nodes and edges are taken, and how many bytes are kept beside them."""
    node_bytes: int
    edge_bytes: int
    room: int
    """The bytes that nodes and edges may take together."""

    nodes: Records
    edges: Records
    move: NDArray[np.uint16 | np.uint32]
    probability: Floats
    mean: Singles
    count: Singles  # type: ignore[assignment]
    """With `mean`, what selection reads of an edge, packed tightly so that the CPU scores eight at once."""

    # The extensions' arrays, by node:
    values: Floats
    """An estimate of each player's reward."""
    proofs: Floats
    """If proven, each player's exact reward."""
    links: Records
    first_value: Floats
    """For Gumbel search, what it was worth to its player before any of its moves was tried."""
    # and by edge:
    prior: Singles
    rave_mean: Singles
    rave_count: Singles
    squares: Floats
    variance: Singles
    missed: Ints
    """With hidden information, the parent's visits in worlds that did not offer this move."""
    noise: Singles
    earlier: Ints
    """At a root of Gumbel search: each move's noise, and its visits from before the halving."""
    table: Records
    """A hash table from a state's key to its node: the first node of each bucket."""

    def is_chance(self, node: int) -> bool:
        return self.nodes[node].player == CHANCE

    def is_proven(self, node: int) -> bool:
        return observe(self.nodes[node], "proven") != 0

    def owner(self, node: int) -> int:
        """Whose rewards a node's edges keep: the player to move, and for a roll of dice player 0."""
        return max(self.nodes[node].player, 0)

    def edges_of(self, node: int) -> range:
        first = self.nodes[node].first_edge
        return range(first, first + self.nodes[node].edge_count)

    def move_of(self, edge: int) -> Any:
        """An edge's move, widened to the integer that the rules expect."""
        return np.int64(self.move[edge])

    def goes_on_from(self, node: int) -> bool:
        """Whether a node has moves that are still worth searching. NONE has no moves."""
        return observe(self.nodes[node], "edge_count") > 0 and (node == ROOT or not self.nodes[node].proven)

    def can_grow(self, node: int, visits_needed: int) -> bool:
        leaf = self.nodes[node]
        return (
            leaf.player != OVER and leaf.visits >= visits_needed and not (leaf.proven or self.usage[0].full)
        )

    def look_ahead(self, node: int) -> None:
        """In a large tree, selection waits for memory. So send for a node's first edges while one is chosen."""
        first = self.nodes[node].first_edge
        prefetch(self.move, first)
        for edge in range(0, 8, 2):
            prefetch(self.edges, first + edge)

    def roll(self, node: int, random: Stream) -> int:
        """Dice are not chosen: each visit draws an edge afresh, by its probability."""
        first, left, passed = self.nodes[node].first_edge, random_fraction(random), 0
        for edge in range(first, first + self.nodes[node].edge_count - 1):
            left -= self.probability[edge]
            passed += left >= 0  # counting is quicker than a break that cannot be predicted
        return first + passed

    def take_untried(self, node: int, shared: bool) -> int:
        """The next edge that has never been taken, or NO_EDGE."""
        parent = self.nodes[node]
        while parent.tried < parent.edge_count:
            turn = np.int64(add(parent, "tried", 1, shared))
            edge = parent.first_edge + turn
            if turn < parent.edge_count and self.edges[edge].visits == 0 and self.edges[edge].status == OPEN:
                return edge
        return NO_EDGE

    def refresh(self, edge: int) -> None:
        """Bring selection's view of an edge up to date."""
        counts = self.edges[edge]
        if counts.status == OPEN:
            self.count[edge] = count = counts.visits + counts.pending
            self.mean[edge] = counts.total / max(count, 1)

    def close(self, edge: int, status: int, score: float) -> None:
        """Fix the score that selection sees for an edge that needs no more exploring."""
        self.edges[edge].status = status
        self.count[edge] = FOREVER
        self.mean[edge] = score

    def new_node(self, player: int, shared: bool) -> int:
        """A node that nothing leads to yet, or NONE if the tree is full."""
        if self.usage[0].full:
            return NONE
        node = add(self.usage[0], "nodes", 1, shared)
        if not self.fits():
            return NONE
        self.nodes[node].player = player
        return node

    def attach_child(self, edge: int, node: int, shared: bool) -> int:
        """Let an edge lead to a node, unless it has a child already. Returns its child."""
        rival = replace(self.edges[edge], "child", NONE, node, shared)
        return node if rival == NONE else rival

    def reserve_edges(self, node: int, count: int, shared: bool) -> int:
        """The first of `count` fresh edges for a leaf; NO_EDGE if the tree is full or another thread has them."""
        if replace(self.nodes[node], "edge_count", 0, EXPANDING, shared) != 0:
            return NO_EDGE
        first = add(self.usage[0], "edges", count, shared)
        if self.fits():
            return first
        publish(self.nodes[node], "edge_count", 0)
        return NO_EDGE

    def attach_edges(self, node: int, first: int, moves: Ints) -> None:
        """Give a node its reserved edges. From here on other threads see them."""
        stored = self.move[first:]
        for i in range(len(moves)):
            stored[i] = moves[i]
        self.nodes[node].first_edge = first
        publish(self.nodes[node], "edge_count", len(moves))

    def fits(self) -> bool:
        usage = self.usage[0]
        size = usage.nodes * self.node_bytes + usage.edges * self.edge_bytes + usage.beside
        if size <= self.room and usage.nodes <= len(self.nodes) and usage.edges <= len(self.edges):
            return True
        usage.full = 1
        return False
