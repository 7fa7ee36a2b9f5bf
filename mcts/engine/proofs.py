"""The solver: a proof is a node's exact rewards, with the number of moves to the end."""

from mcts.engine.settings import BEST, Settings
from mcts.engine.tree import NONE, PROVEN, RULED_OUT, Tree, close, edges_of, mark_proven
from mcts.game import CHANCE
from mcts.native import jitable, observe

_HAIR = 1e-6


@jitable
def prove(tree: Tree, settings: Settings, index: int, edge: int) -> None:
    """This edge leads to a proven child. See whether that proves its parent."""
    node = tree.nodes[index]
    if node.proven or tree.edges[edge].status == RULED_OUT:
        return
    if node.player == CHANCE:
        prove_chance(tree, index)
        return
    # A proven move stays selectable, or the means above would forget it; when only the best move counts,
    # there is no need. The hair makes an open move win a tie.
    value = tree.proofs[tree.edges[edge].child, node.player]
    close(tree, edge, PROVEN, -1.0 if settings.backup == BEST else value - _HAIR)
    prove_decision(tree, settings, index)


@jitable
def prove_decision(tree: Tree, settings: Settings, index: int) -> None:
    """A choice is proven when all its moves are, or one of them cannot be bettered."""
    node = tree.nodes[index]
    best, best_rank, all_proven = NONE, (-1.0, 0), True
    for edge in edges_of(node):
        child = tree.edges[edge].child
        if tree.edges[edge].status == RULED_OUT:
            continue
        if not observe(tree.nodes[child], "proven"):
            all_proven = False
            continue
        rank = proof_rank(tree.proofs[child, node.player], tree.nodes[child].proof_depth)
        if rank > best_rank:
            best, best_rank = child, rank
    if best != NONE and (all_proven or best_rank[0] >= settings.best_reward):
        for player in range(tree.proofs.shape[1]):
            tree.proofs[index, player] = tree.proofs[best, player]
        mark_proven(tree, index, tree.nodes[best].proof_depth + 1)


@jitable
def proof_rank(value: float, depth: int) -> tuple[float, int]:
    """Of equal results, prefer the fastest win and the slowest loss."""
    return value, depth * (-1 if value > 0.5 else 1)


@jitable
def prove_chance(tree: Tree, index: int) -> None:
    """A roll is proven when all its outcomes are."""
    node, depth = tree.nodes[index], 0
    for edge in edges_of(node):
        child = tree.nodes[tree.edges[edge].child]
        if not observe(child, "proven"):
            return
        depth = max(depth, child.proof_depth)
    for player in range(tree.proofs.shape[1]):
        expected = 0.0
        for edge in edges_of(node):
            expected += tree.probability[edge] * tree.proofs[tree.edges[edge].child, player]
        tree.proofs[index, player] = expected
    mark_proven(tree, index, depth + 1)
