"""Rewards by step, a discount and a horizon: the value of a move is what it earns plus the discounted value after it.

The discount applies whenever a player is to move again. So a move, the chance outcomes that follow it and the final
rewards that it may bring all count alike.

The tree stores values in the unit of the game's `reward_range`, in which a return of 0 is `settings.zero_value`.

Kocsis and Szepesvári (2006), "Bandit Based Monte-Carlo Planning".
"""

from mcts.engine.extensions import transpositions
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_NODE, OPEN, ROOT, Tree
from mcts.engine.worker_state import Result, WorkerState
from mcts.game import OVER, Floats, Game, Ints
from mcts.native import copy, jitable, mix, subroutine

MAX_REPEATS = 12
"""A path ends when it has come back this often to nodes that it has already passed."""


@subroutine
def start_path(game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> None:
    """Reset the record of the path. At the first call, also let other paths find the root."""
    path = tree.path[0]
    path.number += 1
    path.decisions = 0
    path.repeats = 0
    path.player = tree.nodes[worker.path_nodes[0]].player
    if not path.root_is_stored:
        path.root_is_stored = 1
        compute_key(game, tree, worker.state)
        store_node(tree, settings, ROOT)


@jitable
def must_stop(tree: Tree, node: int) -> bool:
    """Whether the path ends at `node`: at the horizon, in a cycle, or because an equal state was not over."""
    path = tree.path[0]
    at_horizon = path.player >= 0 and path.decisions >= path.horizon
    return at_horizon or path.repeats > MAX_REPEATS or path.player != tree.nodes[node].player


@jitable
def count_move(tree: Tree, node: int, edge: int) -> None:
    """Count the move that the path has just made from `node`."""
    if tree.is_chance(node):
        return
    path = tree.path[0]
    path.decisions += 1
    path.repeats += tree.planned[node].last_path == path.number
    tree.planned[node].last_path = path.number
    if tree.edges[edge].status == OPEN:
        # A virtual loss until backpropagation, so that a path that comes back here tries another move. Otherwise a
        # harmless cycle would hide every state whose first playout was worse than doing nothing.
        tree.count[edge] += 1
        tree.mean[edge] = tree.bounds[node].low


@subroutine
def measure_step(game: Game, state: Ints, worker: WorkerState, settings: Settings, step: Floats) -> int:
    """Write what the move that led to `state` earned for each player, and then its discount. Return who moves next."""
    players = len(step) - 1
    player = game.to_move(state)
    discount = settings.discount if player >= 0 else 1.0
    if settings.stepwise:
        game.rewards_of_step(state, step[:players])
    else:
        step[:] = 0.0
    for i in range(players):
        step[i] = step[i] * settings.value_per_reward + (1 - discount) * settings.zero_value
    step[players] = discount
    if settings.outcomes and player == OVER:
        # All outcomes that end the game share a node, so their final rewards are counted with the move.
        game.rewards(state, worker.playout_rewards)
        for i in range(players):
            step[i] += worker.playout_rewards[i] - settings.zero_value
    return player


@jitable
def record_step(game: Game, tree: Tree, worker: WorkerState, settings: Settings, edge: int) -> None:
    """Record the rewards of the path's last move, which has no outcome of its own in the tree."""
    step = worker.path_steps[worker.depth() - 1]
    tree.path[0].player = measure_step(game, worker.state, worker, settings, step)
    copy(step[:-1], tree.step_rewards[edge])


@jitable
def compute_key(game: Game, tree: Tree, state: Ints) -> None:
    """Store the key of the path's last state."""
    tree.path[0].key = node_key(game.planning_key(state), tree.path[0].player)


@jitable
def node_key(state_key: int, player: int) -> int:
    """Return the key of a state together with its turn, which is never 0."""
    return mix(mix(state_key) ^ player) | 1


@jitable
def _table_key(tree: Tree, settings: Settings) -> int:
    """With a near horizon a state's value depends on the decisions that are left, so the key has their number too."""
    if settings.far_horizon:
        return tree.path[0].key
    return mix(tree.path[0].key ^ mix(_decisions_since_first_root(tree))) | 1


@jitable
def _decisions_since_first_root(tree: Tree) -> int:
    return tree.planned[ROOT].decisions + tree.path[0].decisions


@jitable
def find_child(tree: Tree, settings: Settings, edge: int) -> int:
    """If the path's last state has a node already, make that the child of `edge`. Return the child, or NO_NODE."""
    if not _shares_node(tree, settings):
        return NO_NODE
    return transpositions.link_to_key(tree, settings, edge, _table_key(tree, settings))


@jitable
def store_node(tree: Tree, settings: Settings, node: int) -> None:
    """Record that a new node stands for the path's last state."""
    tree.planned[node].key = tree.path[0].key
    tree.planned[node].decisions = _decisions_since_first_root(tree)
    if _shares_node(tree, settings):
        transpositions.store(tree, node, _table_key(tree, settings), False)


@jitable
def _shares_node(tree: Tree, settings: Settings) -> bool:
    return len(tree.table) > 0 and not (settings.outcomes and tree.path[0].player == OVER)


@jitable
def known_result(tree: Tree, worker: WorkerState, settings: Settings, leaf: int) -> Result:
    """Return the result of a leaf that needs no playout, or else an empty result."""
    path = tree.path[0]
    if settings.outcomes and path.player == OVER:
        worker.playout_rewards[:] = settings.zero_value
        return worker.result_without_playout()
    # The local search of `best_solution` starts playouts at inner nodes, the root among them.
    wants_playout = worker.depth() == 0 or worker.solution[0].is_one_change
    if settings.far_horizon and not wants_playout and tree.can_descend_from(leaf) and path.player != OVER:
        copy(tree.values[leaf], worker.playout_rewards)
        return worker.result_without_playout()
    return worker.empty_result()


@jitable
def decisions_left(tree: Tree, settings: Settings) -> int:
    """Return the most decisions of a playout from the end of the path."""
    if settings.far_horizon:  # a node's value must not depend on the depth at which it was reached
        return tree.path[0].horizon
    return tree.path[0].horizon - tree.path[0].decisions


@jitable
def step_back(step: Floats, rewards: Floats) -> None:
    """Turn the returns after a step into the returns before it."""
    for player in range(len(rewards)):
        rewards[player] = step[player] + step[len(rewards)] * rewards[player]


@jitable
def value_through(tree: Tree, settings: Settings, edge: int, values: Floats, player: int) -> float:
    """Return the value of an edge for a player, given `tree.values` or `tree.proofs` for its child."""
    child = tree.edges[edge].child
    if settings.planning:
        discount = settings.discount if tree.nodes[child].player >= 0 else 1.0
        return tree.step_rewards[edge, player] + discount * values[child, player]
    return values[child, player]
