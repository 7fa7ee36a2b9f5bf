"""Phase 2, expansion: grow the tree by one node where the walk left it."""

from mcts.engine.extensions import heuristics, hidden, proofs, rave, siblings, transpositions
from mcts.engine.select import choose, descend
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NONE, ROOT, Tree
from mcts.engine.walk import Walk
from mcts.game import Game, Ints
from mcts.native import jitable, shuffle, subroutine


@jitable
def expand(game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> int:
    """Returns the leaf to simulate from; NONE if the tree is too full to hold it."""
    if node != NONE:  # a leaf that was simulated before: list its moves, and take one
        ripe = tree.can_grow(node, settings.expand_after) and walk.depth() < settings.tree_depth
        if not ripe or not add_edges(game, tree, walk, settings, node):
            return node
        edge = NO_EDGE
        if settings.siblings and not tree.is_chance(node):
            edge = siblings.expand(add_child, game, tree, walk, settings, node)
            if edge == siblings.EVERY_CHILD:
                return siblings.EVERY_CHILD
        if edge == NO_EDGE:
            edge = choose(tree, walk, settings, node)
        node = descend(game, tree, walk, settings, node, edge)
    if node == NONE:
        node = walk.arrive(add_child(game, tree, settings, walk.last_edge(), walk.state))
    return node


@jitable
def expand_root(game: Game, tree: Tree, walk: Walk, settings: Settings) -> None:
    """The root's moves exist from the start."""
    if tree.nodes[ROOT].edge_count == 0:
        root = walk.restart(tree)
        tree.nodes[root].player = game.to_move(walk.state)
        if settings.hidden:
            hidden.deal(game, tree, walk)
        if add_edges(game, tree, walk, settings, root) and settings.spot_wins:
            siblings.look_at_each(add_child, game, tree, walk, settings, root)


@subroutine
def add_edges(game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> bool:
    """Give the walk's last node an edge for each move, unless the tree is full or another thread is at it."""
    moves = walk.legal_moves_at(game, walk.state)
    first = tree.reserve_edges(node, len(moves), settings.shared)
    if first == NO_EDGE:
        return False
    if tree.is_chance(node):
        game.chances(walk.state, moves, tree.probability[first : first + len(moves)])
    else:
        if settings.shuffle:
            shuffle(moves, walk.random)
        if settings.priors:
            heuristics.write_priors(game, tree, walk, settings, moves, first)
        if settings.rave:
            rave.start(tree, first, len(moves))
    tree.attach_edges(node, first, moves)
    return True


@jitable
def add_child(game: Game, tree: Tree, settings: Settings, edge: int, state: Ints) -> int:
    """Make the node that an edge leads to. Returns it, or NONE if the tree is full."""
    node = tree.new_node(game.to_move(state), settings.shared)
    if node == NONE:
        return NONE
    if settings.solver:
        proofs.prove_if_over(game, tree, node, state)
    child = tree.attach_child(edge, node, settings.shared)  # another thread's, if that was quicker
    if settings.transpositions and child == node:
        transpositions.remember(tree, node, game.key(state), settings.shared)
    return child
