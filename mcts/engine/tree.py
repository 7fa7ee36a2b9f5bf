"""The search tree, stored as arrays of nodes (states) and edges (moves).

A node or an edge is an index into those arrays. The edges of one node are consecutive. Nothing points back to a
parent, so two edges can share a child. All arrays start as zeros.

The argument `shared` says whether several threads use the tree. If so, writes are atomic.
"""

from typing import Annotated, Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from mcts.game import CHANCE, OVER, Floats, Ints
from mcts.native import (
    Records,
    Singles,
    Stream,
    compare_and_swap,
    copy,
    fetch_add,
    jitable,
    load_acquire,
    prefetch,
    random_fraction,
    record,
    store_release,
    with_methods,
)

NO_NODE = 0  # node 0 is never used, so an edge that is all zeros has no child
ROOT = 1
NO_EDGE = -1
EXPANDING = -1  # a node's edge count while its edges are reserved and not yet attached
OPEN, PROVEN, RULED_OUT = range(3)  # an edge's status
MAX_VIRTUAL_LOSSES = 2**15 - 1
CLOSED_COUNT = 1e18  # the count of an edge that is not open, which makes its exploration bonus zero
FIRST_OUTCOME = 2**31  # the move of a sampled outcome's edge is this plus its seed

# Indices are unsigned, so compiled code need not test for Python's negative indices.
NODE = record(
    visits="i8",
    first_edge="u4",
    edge_count="i2",  # 0 until the node is expanded
    tried="u2",  # this many of its first edges have been tried
    last_choice="u2",  # which of its edges had the highest score last time
    proof_depth="i2",  # if the node is proven, the number of moves to the end of the game
    player="i1",  # who is to move: a player, CHANCE or OVER
    proven="i1",  # whether its exact result is known
    examined="i1",  # whether the game's own analysis has seen it
    locked="i1",
)
EDGE = record(
    visits="i8",
    total="f8",  # the sum of the rewards of the player who makes this move
    child="u4",
    virtual_losses="i2",  # unfinished iterations that have taken this edge
    status="i1",
)
USAGE = record(
    nodes="i8",
    edges="i8",
    full="i8",  # whether the memory cap has been reached
    outside_bytes="i8",  # memory outside the arrays that counts towards the cap
)
TABLE_LINK = record(key="i8", next="u4")  # a state's key, and the next node in its bucket
TABLE_BUCKET = record(node="u4")  # the first node in a bucket
BOUNDS = record(low="f8", high="f8", is_set="i1")  # of the returns of a node's player
PLANNED_NODE = record(
    key="i8",  # of its state
    last_path="i8",  # the number of the last path that made a move here
    decisions="i4",  # on the way here from the tree's first root
    distance="f4",  # see `extensions/frontier.py`
    spare_edges="i2",  # the room for more edges after its last one
    widens="i1",  # whether it gets its moves one at a time
)
OUTCOME = record(key="i8", draws="i8")  # the key of a sampled outcome's state, and how often it has come up
PATH = record(
    number="i8",
    horizon="i8",  # the most decisions that it may have
    decisions="i8",
    repeats="i8",  # how often it has come back to a node
    player="i8",  # who is to move in its last state
    key="i8",  # of that state, if it has no node yet
    seeks_frontier="i8",  # see `extensions/frontier.py`
    root_is_stored="i8",  # whether the transposition table has the root
)

REWARDS = "rewards"
"""In place of a data type: a row with a float for each player."""
MOVE = "move"
"""In place of a data type: the smallest integer type that holds the game's moves."""


class Column(NamedTuple):
    """How to allocate an array that has an element for each node or for each edge."""

    per: str
    """Either "node" or "edge"."""
    dtype: Any
    switch: str = ""
    """The field of `Settings` that needs the array. If that is off, the array is empty."""


@with_methods
class Tree(NamedTuple):
    """The arrays of one tree. An array that is annotated with a `Column` is allocated and copied automatically."""

    root_states: Ints
    """A row for each root. Only a `BatchedSearch` has more than one."""
    usage: Records
    """One `USAGE` record."""
    node_bytes: int
    edge_bytes: int
    max_bytes: int
    """The memory that nodes and edges may take together."""

    nodes: Annotated[Records, Column("node", NODE)]
    edges: Annotated[Records, Column("edge", EDGE)]
    move: Annotated[NDArray[np.uint16 | np.uint32], Column("edge", MOVE)]
    probability: Annotated[Floats, Column("edge", "f8", "chance")]
    # Selection reads these copies of an edge's statistics. As float32 arrays, the CPU scores eight at once.
    mean: Annotated[Singles, Column("edge", "f4")]
    count: Annotated[Singles, Column("edge", "f4")]  # type: ignore[assignment]

    # The remaining arrays belong to extensions.
    values: Annotated[Floats, Column("node", REWARDS, "values")]
    """An estimate of each player's reward."""
    proofs: Annotated[Floats, Column("node", REWARDS, "proofs")]
    """Each player's exact reward, if the node is proven."""
    links: Annotated[Records, Column("node", TABLE_LINK, "transpositions")]
    first_value: Annotated[Floats, Column("node", "f8", "gumbel")]
    """The node's value for its player before any of its moves was tried."""
    prior: Annotated[Singles, Column("edge", "f4", "priors")]
    rave_mean: Annotated[Singles, Column("edge", "f4", "rave")]
    rave_count: Annotated[Singles, Column("edge", "f4", "rave")]
    squares: Annotated[Floats, Column("edge", "f8", "variance")]
    """The sum of the squares of the move's rewards."""
    variance: Annotated[Singles, Column("edge", "f4", "variance")]
    unavailable: Annotated[Ints, Column("edge", "i8", "ismcts")]
    """The parent's visits in which this move was not legal."""
    strategy: Annotated[Floats, Column("edge", "f8", "views")]
    """The move's weight in its player's mixed strategy."""
    noise: Annotated[Singles, Column("edge", "f4", "gumbel")]
    reused_visits: Annotated[Ints, Column("edge", "i8", "gumbel")]
    """The visits that a root's move already had when this search began."""
    bounds: Annotated[Records, Column("node", BOUNDS, "scaling")]
    planned: Annotated[Records, Column("node", PLANNED_NODE, "planning")]
    outcomes: Annotated[Records, Column("edge", OUTCOME, "outcomes")]
    step_rewards: Annotated[Floats, Column("edge", REWARDS, "planning")]
    """What the move earns for each player. For a sampled outcome it is the mean."""
    path: Records
    """One `PATH` record, which describes the present path of a planning search."""
    table: Records
    """The transposition table: a `TABLE_BUCKET` for each hash value."""

    def is_chance(self, node: int) -> bool:
        return self.nodes[node].player == CHANCE

    def is_proven(self, node: int) -> bool:
        return load_acquire(self.nodes[node], "proven") != 0

    def owner(self, node: int) -> int:
        """Return the player whose rewards the node's edges store: the player to move, or 0 at a chance node."""
        return max(self.nodes[node].player, 0)

    def edges_of(self, node: int) -> range:
        first = self.nodes[node].first_edge
        return range(first, first + self.nodes[node].edge_count)

    def move_of(self, edge: int) -> Any:
        """Return an edge's move as the 64-bit integer that a game expects."""
        return np.int64(self.move[edge])

    def edge_with(self, node: int, move: int) -> int:
        """Return the node's edge for a move, or NO_EDGE."""
        for edge in self.edges_of(node):
            if self.move_of(edge) == move:
                return edge
        return NO_EDGE

    def can_descend_from(self, node: int) -> bool:
        """Whether the node has edges and its result is still open. This is false for NO_NODE."""
        return load_acquire(self.nodes[node], "edge_count") > 0 and (
            node == ROOT or not self.nodes[node].proven
        )

    def can_expand(self, node: int, visits_needed: int) -> bool:
        """Whether the node has enough visits to get edges, its result is still open, and the tree is not full."""
        leaf = self.nodes[node]
        if leaf.player == OVER or leaf.visits < visits_needed:
            return False
        return not (leaf.proven or self.usage[0].full)

    def prefetch_edges(self, node: int) -> None:
        """Ask the CPU to load the node's first edges early. In a large tree, selection mostly waits for memory."""
        first = self.nodes[node].first_edge
        prefetch(self.move, first)
        for offset in range(0, 8, 2):
            prefetch(self.edges, first + offset)

    def sample_outcome(self, node: int, random: Stream) -> int:
        """Draw one edge of a chance node by its probability."""
        first = self.nodes[node].first_edge
        remaining = random_fraction(random)
        skipped = 0
        for edge in range(first, first + self.nodes[node].edge_count - 1):
            remaining -= self.probability[edge]
            skipped += remaining >= 0  # counting is faster than a `break` that the CPU cannot predict
        return first + skipped

    def take_untried_edge(self, node: int, shared: bool) -> int:
        """Return the node's next edge that has never been taken, or NO_EDGE."""
        parent = self.nodes[node]
        while parent.tried < parent.edge_count:
            offset = np.int64(fetch_add(parent, "tried", 1, shared))
            edge = parent.first_edge + offset
            if (
                offset < parent.edge_count
                and self.edges[edge].visits == 0
                and self.edges[edge].status == OPEN
            ):
                return edge
        return NO_EDGE

    def refresh_mean(self, edge: int) -> None:
        """Recompute the `mean` and `count` that selection reads from the edge's statistics."""
        statistics = self.edges[edge]
        if statistics.status == OPEN:
            count = statistics.visits + statistics.virtual_losses
            self.count[edge] = count
            self.mean[edge] = statistics.total / max(count, 1)

    def close_edge(self, edge: int, status: int, score: float) -> None:
        """Give a constant score to an edge that needs no more exploration."""
        self.edges[edge].status = status
        self.count[edge] = CLOSED_COUNT
        self.mean[edge] = score

    def new_node(self, player: int, shared: bool) -> int:
        """Return a new node that no edge leads to yet, or NO_NODE if the tree is full."""
        node = self.reserve_nodes(1, shared)
        if node != NO_NODE:
            self.nodes[node].player = player
        return node

    def reserve_nodes(self, count: int, shared: bool) -> int:
        """Reserve `count` consecutive nodes. Return the first of them, or NO_NODE if the tree is full."""
        if self.usage[0].full:
            return NO_NODE
        first = fetch_add(self.usage[0], "nodes", count, shared)
        return first if self.check_memory() else NO_NODE

    def attach_child(self, edge: int, node: int, shared: bool) -> int:
        """Make `node` the edge's child, unless it has one already. Return the edge's child."""
        existing = compare_and_swap(self.edges[edge], "child", NO_NODE, node, shared)
        return node if existing == NO_NODE else existing

    def reserve_edges(self, node: int, count: int, shared: bool) -> int:
        """Reserve `count` consecutive edges for a leaf.

        Returns:
            The first of them; or NO_EDGE if the tree is full, or the node's edges exist or are reserved.
        """
        if compare_and_swap(self.nodes[node], "edge_count", 0, EXPANDING, shared) != 0:
            return NO_EDGE
        first = fetch_add(self.usage[0], "edges", count, shared)
        if self.check_memory():
            return first
        store_release(self.nodes[node], "edge_count", 0)
        return NO_EDGE

    def attach_edges(self, node: int, first: int, moves: Ints) -> None:
        """Store `moves` in the node's reserved edges, and make them visible to other threads."""
        stored = self.move[first:]
        for i in range(len(moves)):
            stored[i] = moves[i]
        self.nodes[node].first_edge = first
        store_release(self.nodes[node], "edge_count", len(moves))

    def copy_edges(self, source: int, target: int, count: int) -> None:
        """Copy `count` consecutive edges, in every array that has an element for each edge."""
        _copy_within(self.edges, source, target, count)
        _copy_within(self.move, source, target, count)
        _copy_within(self.outcomes, source, target, count)
        if len(self.step_rewards):
            for i in range(count):
                copy(self.step_rewards[source + i], self.step_rewards[target + i])
        for integers in (self.unavailable, self.reused_visits):
            _copy_within(integers, source, target, count)
        for doubles in (self.probability, self.squares, self.strategy):
            _copy_within(doubles, source, target, count)
        for singles in (
            self.mean,
            self.count,
            self.prior,
            self.rave_mean,
            self.rave_count,
            self.variance,
            self.noise,
        ):
            _copy_within(singles, source, target, count)

    def check_memory(self) -> bool:
        """Return whether all that has been reserved fits in the tree. If not, mark the tree as full."""
        usage = self.usage[0]
        size = usage.nodes * self.node_bytes + usage.edges * self.edge_bytes + usage.outside_bytes
        if size <= self.max_bytes and usage.nodes <= len(self.nodes) and usage.edges <= len(self.edges):
            return True
        usage.full = 1
        return False


@jitable
def _copy_within(array: NDArray[Any], source: int, target: int, count: int) -> None:
    if len(array) == 0:
        return
    for i in range(count):
        array[target + i] = array[source + i]


def _columns(per: str) -> dict[str, Column]:
    columns = {}
    for name, annotation in get_type_hints(Tree, include_extras=True).items():
        for column in getattr(annotation, "__metadata__", ()):
            if column.per == per:
                columns[name] = column
    return columns


NODE_ARRAYS = _columns("node")
EDGE_ARRAYS = _columns("edge")


def used(tree: Tree) -> tuple[int, int]:
    """Return the numbers of nodes and edges in use. The counters in `usage` overshoot when the tree fills up."""
    nodes, edges, *_ = tree.usage[0].item()
    return min(nodes, len(tree.nodes)), min(edges, len(tree.edges))
