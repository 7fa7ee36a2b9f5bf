"""Phase 4, backpropagation: carry the result back up the path."""

from mcts.engine.extensions import backups, pie, proofs, rave, siblings, spells, threads, variance
from mcts.engine.settings import Settings
from mcts.engine.tree import NONE, Tree
from mcts.engine.walk import Result, Walk
from mcts.game import Floats
from mcts.native import jitable, subroutine


@jitable
def backpropagate(tree: Tree, walk: Walk, settings: Settings, leaf: int, result: Result) -> None:
    top = spells.put_off(credit_path, tree, walk, settings, result.rewards) if settings.spells else 0
    if settings.shared:
        threads.take_back_virtual_losses(tree, walk, top, walk.depth())
    if settings.simulate_all and leaf == siblings.EVERY_CHILD:
        siblings.credit_each(credit_path, tree, walk, settings, result)
    else:
        credit_path(tree, walk, settings, result.rewards, walk.depth(), top)
    if settings.rave:
        rave.credit(tree, walk, result, top)
    if settings.pie:
        pie.credit_swap(tree, walk, settings.swap, result)
    walk.count_iteration()


@subroutine
def credit_path(tree: Tree, walk: Walk, settings: Settings, rewards: Floats, bottom: int, top: int) -> None:
    """Up the path, each node gains a visit. Rewards go to the edges, each for the player who moves."""
    depth = walk.depth()
    for step in range(bottom, top - 1, -1):
        node = walk.nodes[step]
        if node == NONE:  # a leaf that the tree had no room for
            continue
        if settings.shared:
            threads.lock(tree, node)
        tree.nodes[node].visits += 1
        walk.tally[0].nodes += tree.nodes[node].visits == 1
        if settings.values:
            backups.average(tree, node, rewards)
        if settings.gumbel and step == depth and tree.nodes[node].edge_count == 0:
            tree.first_value[node] = rewards[tree.owner(node)]
        if step < depth:
            credit_move(tree, settings, node, walk.edges[step], rewards[tree.owner(node)])
        if settings.shared:
            threads.unlock(tree, node)


@jitable
def credit_move(tree: Tree, settings: Settings, node: int, edge: int, reward: float) -> None:
    tree.edges[edge].visits += 1
    tree.edges[edge].total += reward
    if not tree.is_chance(node):  # rolls are never scored
        tree.refresh(edge)
    if settings.variance:
        variance.update(tree, edge, reward)
    if settings.solver:
        proofs.pass_up(tree, settings, node, edge)
    if settings.backups:
        backups.revalue(tree, settings, node)
