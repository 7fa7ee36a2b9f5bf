"""Phase 1, selection: walk down from the root, taking the best-scoring move each time, to the tree's edge."""

from mcts.engine.extensions import hidden, spells, threads, transpositions
from mcts.engine.scoring import score_moves
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NONE, ROOT, Tree
from mcts.engine.walk import Walk
from mcts.game import Game
from mcts.native import argmax, jitable


@jitable
def select(game: Game, tree: Tree, walk: Walk, settings: Settings) -> int:
    """Returns the node where the walk ends, or NONE if its last move has no node yet."""
    if settings.hidden:
        return hidden.select(descend, score_moves, game, tree, walk, settings)
    node = walk.restart(tree)
    if settings.spells:
        node = spells.follow_kept(game, tree, walk)
    while tree.goes_on_from(node) and walk.depth() < settings.tree_depth:
        if settings.cycles and transpositions.came_round(walk):
            break
        node = descend(game, tree, walk, settings, node, choose(tree, walk, settings, node))
    return node


@jitable
def choose(tree: Tree, walk: Walk, settings: Settings, node: int) -> int:
    """The edge to take: a roll of the dice, or a move not yet tried, or the move with the highest score."""
    tree.look_ahead(node)
    if tree.is_chance(node):
        return tree.roll(node, walk.random)
    first, count = tree.nodes[node].first_edge, tree.nodes[node].edge_count
    if count == 1:
        return first
    untried = tree.take_untried(node, settings.shared) if settings.try_all_first else NO_EDGE
    if untried != NO_EDGE:
        return untried
    score_moves(tree, settings, node, walk.estimates, walk.scores)
    if settings.spells and node == ROOT and settings.shares:
        threads.favour_own_moves(tree, walk, settings.shares)
    best = tree.nodes[node].last_choice = argmax(walk.scores, count, tree.nodes[node].last_choice)
    return first + best  # the edges are shuffled, so ties fall at random


@jitable
def descend(game: Game, tree: Tree, walk: Walk, settings: Settings, node: int, edge: int) -> int:
    """Make an edge's move. Returns the node that it leads to, or NONE."""
    child = walk.follow(game, tree, edge)
    if settings.shared:
        threads.add_virtual_loss(tree, node, edge)
    if settings.transpositions and child == NONE:
        child = walk.arrive(transpositions.join(game, tree, settings, edge, walk.state))
    return child
