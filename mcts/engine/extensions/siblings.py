"""Taking a leaf's children together: adding them all, simulating each, and spotting one that wins at once.

Each phase hands in the step that it takes for one child.
"""

from collections.abc import Callable

from mcts.engine.extensions import proofs, transpositions
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NONE, ROOT, Tree
from mcts.engine.walk import Result, Walk
from mcts.game import OVER, Game
from mcts.native import copy, jitable, random_below, subroutine

EVERY_CHILD = -2  # in place of a leaf: each child of the walk's last node

Step = Callable[..., object]


@jitable
def expand(add_child: Step, game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> int:
    """The edge to take from a node that has just got its edges; EVERY_CHILD, or NO_EDGE to let selection choose."""
    edge = NO_EDGE
    if settings.spot_wins or settings.simulate_all:
        edge = look_at_each(add_child, game, tree, walk, settings, node)
    if settings.simulate_all:
        return EVERY_CHILD
    if settings.add_all and edge == NO_EDGE:
        return tree.nodes[node].first_edge + random_below(walk.random, tree.nodes[node].edge_count)
    return edge


@subroutine
def look_at_each(add_child: Step, game: Game, tree: Tree, walk: Walk, settings: Settings, node: int) -> int:
    """Make each move once, and add the child if it is to be simulated or wins at once.

    Returns a winning edge for the solver to follow, or NO_EDGE.
    """
    winning = NO_EDGE
    for edge in tree.edges_of(node):
        copy(walk.state, walk.board)
        game.apply(walk.board, tree.move_of(edge))
        if settings.spot_wins and _wins(game, walk, settings, tree.owner(node)):
            _add_win(game, tree, settings, edge, walk)
            winning = edge
        elif settings.simulate_all and node != ROOT:
            known = settings.transpositions and transpositions.join(game, tree, settings, edge, walk.board)
            if not known:
                add_child(game, tree, settings, edge, walk.board)
    return winning if settings.solver else NO_EDGE


@jitable
def _wins(game: Game, walk: Walk, settings: Settings, player: int) -> bool:
    if game.to_move(walk.board) != OVER:
        return False
    game.rewards(walk.board, walk.outcome)
    return walk.outcome[player] >= settings.best_reward


@jitable
def _add_win(game: Game, tree: Tree, settings: Settings, edge: int, walk: Walk) -> None:
    node = tree.new_node(OVER, settings.shared)
    if node != NONE:
        proofs.prove_if_over(game, tree, node, walk.board)
        if tree.attach_child(edge, node, settings.shared) == node and settings.transpositions:
            transpositions.remember(tree, node, game.key(walk.board), settings.shared)


@jitable
def simulate_each(
    playout: Callable[..., int], game: Game, tree: Tree, walk: Walk, settings: Settings
) -> Result:
    """The result's rewards are those of one child after another. In a hurry, some children are left out."""
    width, end, length = len(walk.outcome), 0, 0
    for edge in tree.edges_of(walk.nodes[walk.depth()]):
        if end and walk.in_a_hurry():
            break
        rewards, done = walk.rewards[end : end + width], 0
        while walk.wants_playout(done, settings.playouts):
            copy(walk.state, walk.board)
            game.apply(walk.board, tree.move_of(edge))
            length = playout(game, walk, settings)
            done = walk.count_playout(rewards, done, length)
        for player in range(width):
            rewards[player] /= done
        end += width
    return Result(walk.rewards[:end], walk.outcome, walk.trail[:length])


@jitable
def credit_each(credit_path: Step, tree: Tree, walk: Walk, settings: Settings, result: Result) -> None:
    """Backpropagate from each child in turn. The walk ends at the last, whose playout RAVE will use."""
    width, depth = len(walk.outcome), walk.depth()
    walk.steps[0] += 1
    for child in range(len(result.rewards) // width):
        walk.edges[depth] = edge = tree.nodes[walk.nodes[depth]].first_edge + child
        walk.nodes[depth + 1] = tree.edges[edge].child
        credit_path(tree, walk, settings, result.rewards[child * width : (child + 1) * width], depth + 1, 0)
