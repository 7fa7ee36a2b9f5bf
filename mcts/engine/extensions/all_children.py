"""Expansion that treats all children of a leaf together.

This serves three parameters: `expansion=all` simulates one child at random, `expansion=all_simulated` simulates
every child, and `spot_wins` proves each move that wins at once (a decisive move).

The counter `simulate_children` is set from expansion until backpropagation if every child is to be simulated.
"""

from collections.abc import Callable

from mcts.engine.extensions import solver, transpositions
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NO_NODE, ROOT, Tree
from mcts.engine.worker_state import Result, WorkerState
from mcts.game import OVER, Game
from mcts.native import copy, jitable, random_below, subroutine

Step = Callable[..., int]


@jitable
def expand(
    add_child: Step, game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int
) -> int:
    """Handle a node that has just got its edges. Return the edge to take, or NO_EDGE to leave the choice open."""
    edge = NO_EDGE
    if settings.spot_wins or (settings.simulate_all and node != ROOT):
        edge = _try_each_move(add_child, game, tree, worker, settings, node)
    if node == ROOT or tree.is_chance(node):  # the root is expanded outside any iteration
        return NO_EDGE
    if settings.simulate_all:
        worker.counters[0].simulate_children = 1
    elif settings.add_all and edge == NO_EDGE:
        edge = tree.nodes[node].first_edge + random_below(worker.random, tree.nodes[node].edge_count)
    return edge


@subroutine
def _try_each_move(
    add_child: Step, game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int
) -> int:
    """Play each move of a decision node once, and add its child if it wins at once or is to be simulated.

    Returns:
        A winning edge for the solver to follow, or NO_EDGE.
    """
    winning_edge = NO_EDGE
    if tree.is_chance(node):
        return NO_EDGE
    state = worker.playout_state
    for edge in tree.edges_of(node):
        copy(worker.state, state)
        game.apply(state, tree.move_of(edge))
        if settings.spot_wins and _has_won(game, worker, settings, tree.owner(node)):
            _add_won_child(game, tree, worker, settings, edge)
            winning_edge = edge
        elif settings.simulate_all and node != ROOT:
            child = NO_NODE
            if settings.transpositions:
                child = transpositions.link_to_known_state(game, tree, settings, edge, state)
            if child == NO_NODE:
                add_child(game, tree, worker, settings, edge, state)
    return winning_edge if settings.solver else NO_EDGE


@jitable
def _has_won(game: Game, worker: WorkerState, settings: Settings, player: int) -> bool:
    if game.to_move(worker.playout_state) != OVER:
        return False
    game.rewards(worker.playout_state, worker.playout_rewards)
    return worker.playout_rewards[player] >= settings.best_reward


@jitable
def _add_won_child(game: Game, tree: Tree, worker: WorkerState, settings: Settings, edge: int) -> None:
    node = tree.new_node(OVER, settings.shared)
    if node == NO_NODE:
        return
    solver.prove_if_terminal(game, tree, node, worker.playout_state)
    child = tree.attach_child(edge, node, settings.shared)
    if settings.transpositions and child == node:
        transpositions.store(tree, node, game.key(worker.playout_state), settings.shared)


@jitable
def simulate(playout: Step, game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> Result:
    """Run the playouts of each child of the path's last node. When time runs out, the later children get none.

    Returns:
        A result whose `rewards` has the rewards of the first child, then those of the second, and so on.
    """
    width = len(worker.playout_rewards)
    end = 0
    length = 0
    for edge in tree.edges_of(worker.path_nodes[worker.depth()]):
        if end > 0 and worker.is_out_of_time():
            break
        rewards = worker.rewards[end : end + width]
        worker.path_edges[worker.depth()] = edge  # so that a solution can include this move
        done = 0
        while worker.needs_another_playout(done, settings.playouts):
            copy(worker.state, worker.playout_state)
            game.apply(worker.playout_state, tree.move_of(edge))
            length = playout(game, tree, worker, settings)
            worker.record_playout(rewards, done, length)
            done += 1
        for player in range(width):
            rewards[player] /= done
        end += width
    return Result(worker.rewards[:end], worker.playout_rewards, worker.playout_moves[:length])


@jitable
def backpropagate_all_but_last(
    update_path: Callable[..., None], tree: Tree, worker: WorkerState, settings: Settings, result: Result
) -> None:
    """Backpropagate the result of each simulated child except the last.

    The path then ends at the last child, and `result.rewards` starts with that child's rewards. So ordinary
    backpropagation can finish the iteration.
    """
    width = len(worker.playout_rewards)
    depth = worker.depth()
    children = len(result.rewards) // width
    worker.counters[0].simulate_children = 0
    worker.path_length[0] += 1
    for child in range(children):
        edge = tree.nodes[worker.path_nodes[depth]].first_edge + child
        worker.path_edges[depth] = edge
        worker.set_last_node(tree.edges[edge].child)
        rewards = result.rewards[child * width : (child + 1) * width]
        if child < children - 1:
            update_path(tree, worker, settings, rewards, depth + 1, 0)
        else:
            copy(rewards, result.rewards)
