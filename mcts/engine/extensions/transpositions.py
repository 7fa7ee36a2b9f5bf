"""Transpositions: one node for a state, however it is reached, found by the state's key in a hash table."""

from mcts.engine.settings import Settings
from mcts.engine.tree import NONE, Tree
from mcts.engine.walk import Walk
from mcts.game import Game, Ints
from mcts.native import jitable, mix, observe, replace


@jitable
def join(game: Game, tree: Tree, settings: Settings, edge: int, state: Ints) -> int:
    """Let an edge lead to the node that its state already has. Returns its child, or NONE."""
    key = game.key(state)
    node = observe(tree.table[mix(key) & (len(tree.table) - 1)], "node")
    while node != NONE and tree.links[node].key != key:
        node = tree.links[node].next
    return NONE if node == NONE else tree.attach_child(edge, node, settings.shared)


@jitable
def remember(tree: Tree, node: int, key: int, shared: bool) -> None:
    """Put a node at the head of its bucket, trying again if another thread changes that meanwhile."""
    bucket, link = tree.table[mix(key) & (len(tree.table) - 1)], tree.links[node]
    link.key, link.next = key, bucket.node
    while replace(bucket, "node", link.next, node, shared) != link.next:
        link.next = bucket.node


@jitable
def came_round(walk: Walk) -> bool:
    """Whether the walk has been at its last node before. Where states recur, it could circle for ever."""
    found = False
    for step in range(walk.depth()):
        found |= walk.nodes[step] == walk.nodes[walk.depth()]
    return found
