"""The solver: a proof is a node's exact rewards, with the number of moves to the end."""

from collections.abc import Sequence

from mcts.engine.settings import Settings
from mcts.engine.tree import NONE, PROVEN, ROOT, RULED_OUT, Tree
from mcts.engine.walk import Result, Walk
from mcts.game import OVER, Game, Ints
from mcts.native import copy, jitable, publish, subroutine

_HAIR = 1e-6


@jitable
def prove_if_over(game: Game, tree: Tree, node: int, state: Ints) -> None:
    if tree.nodes[node].player == OVER:
        game.rewards(state, tree.proofs[node])
        announce(tree, node, 0)


@jitable
def announce(tree: Tree, node: int, depth: int) -> None:
    """Make known the rewards that have been written to `proofs[node]`."""
    if len(tree.values):
        copy(tree.proofs[node], tree.values[node])
    tree.nodes[node].proof_depth = depth
    publish(tree.nodes[node], "proven", 1)


def prove_move(
    tree: Tree, settings: Settings, move: int, player: int, rewards: Sequence[float], depth: int
) -> None:
    """Take in a proof of one of the root's moves, after which `player` is to move. No thread may be searching."""
    (edge,) = (edge for edge in tree.edges_of(ROOT) if tree.move[edge] == move)
    child = tree.edges[edge].child or tree.new_node(player, False)
    if child != NONE:
        tree.attach_child(edge, child, False)
        tree.proofs[child] = rewards
        announce(tree, child, depth)
        pass_up(tree, settings, ROOT, edge)


@jitable
def known_result(tree: Tree, walk: Walk, leaf: int) -> Result:
    """A proven leaf needs no playout, though it counts as one."""
    copy(tree.proofs[leaf], walk.outcome)
    return walk.mean_result(walk.count_playout(walk.rewards, 0, 0), 0)


@jitable
def pass_up(tree: Tree, settings: Settings, node: int, edge: int) -> None:
    """If this edge leads to a proven child, see whether that proves its parent."""
    child = tree.edges[edge].child
    if not tree.is_proven(child) or tree.nodes[node].proven or tree.edges[edge].status == RULED_OUT:
        return
    if tree.is_chance(node):
        _prove_roll(tree, node)
        return
    # A proven move stays selectable, or the means above would forget it; when only the best move counts,
    # there is no need. The hair makes an open move win a tie.
    value = tree.proofs[child, tree.nodes[node].player]
    tree.close(edge, PROVEN, -1.0 if settings.best_backup else value - _HAIR)
    prove_choice(tree, settings, node)


@subroutine
def prove_choice(tree: Tree, settings: Settings, node: int) -> None:
    """A choice is proven when all its moves are, or one of them cannot be bettered."""
    best, best_value, best_haste, all_proven = NONE, -1.0, 0, True
    for edge in tree.edges_of(node):
        child = tree.edges[edge].child
        if tree.edges[edge].status == RULED_OUT:
            continue
        if not tree.is_proven(child):
            all_proven = False
            continue
        value = tree.proofs[child, tree.nodes[node].player]
        speed = haste(value, tree.nodes[child].proof_depth)
        if value > best_value or (value == best_value and speed > best_haste):
            best, best_value, best_haste = child, value, speed
    if best != NONE and (all_proven or best_value >= settings.best_reward):
        copy(tree.proofs[best], tree.proofs[node])
        announce(tree, node, tree.nodes[best].proof_depth + 1)


@jitable
def haste(value: float, depth: int) -> int:
    """Of equal results, prefer the fastest win and the slowest loss."""
    return depth * (-1 if value > 0.5 else 1)


@subroutine
def _prove_roll(tree: Tree, node: int) -> None:
    """A roll is proven when all its outcomes are."""
    depth = 0
    for edge in tree.edges_of(node):
        child = tree.edges[edge].child
        if not tree.is_proven(child):
            return
        depth = max(depth, tree.nodes[child].proof_depth)
    for player in range(tree.proofs.shape[1]):
        expected = 0.0
        for edge in tree.edges_of(node):
            expected += tree.probability[edge] * tree.proofs[tree.edges[edge].child, player]
        tree.proofs[node, player] = expected
    announce(tree, node, depth + 1)
