"""Which extension acts at which point of the search, in the order of one iteration.

The phases call these hooks and know no extension. Each `if` tests a switch of `Settings`. A switch that is None
is off, and the compiler leaves out the code that it guards.

A hook that needs a step of a phase, such as `playout`, gets that function as its first argument.
"""

from collections.abc import Callable
from typing import Any

from mcts.engine.extensions import (
    all_children,
    best_solution,
    deferred_backups,
    examine,
    heuristics,
    ismcts,
    multiple_observers,
    node_values,
    planning,
    rave,
    scaling,
    shared_tree,
    solver,
    steps,
    swap_rule,
    transpositions,
    variance,
    widening,
)
from mcts.engine.selection import gumbel
from mcts.engine.selection.rule import Moves
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NO_NODE, ROOT, Tree
from mcts.engine.worker_state import Result, WorkerState
from mcts.game import CHANCE, NO_SHORTCUT, OVER, Floats, Game, Ints
from mcts.native import Singles, jitable

Step = Callable[..., Any]

STOP = -2
"""A hook returns this in place of an edge to end the path at the present node."""

# Selection


@jitable
def before_selection(game: Game, tree: Tree, worker: WorkerState, settings: Settings, root: int) -> int:
    """The path has just started at `root`. Return the node from which to descend."""
    if settings.ismcts:
        if settings.views:
            root = multiple_observers.start_path(tree, worker)
        else:
            ismcts.determinize(game, tree, worker)
        ismcts.record_state(worker)
    if settings.planning:
        planning.start_path(game, tree, worker, settings)
    if settings.deferred_backups:
        return deferred_backups.repeat_moves(game, tree, worker)
    return root


@jitable
def before_choice(
    score_moves: Step, game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int
) -> int:
    """Return the edge to take from `node`, or STOP, or NO_EDGE to let selection choose."""
    if settings.cycles and transpositions.path_has_cycle(worker):
        return STOP
    if settings.planning and planning.ends_path(tree, worker, node):
        return STOP
    if settings.ismcts:
        edge = ismcts.choose_edge(score_moves, game, tree, worker, settings, node)
        if settings.views and edge != NO_EDGE:
            edge = multiple_observers.revise_choice(tree, worker, node, edge)
        return STOP if edge == NO_EDGE else edge
    if settings.planning:
        return planning.choose_edge(game, tree, worker, settings, node)
    return NO_EDGE


@jitable
def replace_scoring(tree: Tree, settings: Settings, node: int, estimates: Singles, scores: Singles) -> bool:
    """Return True after writing the estimates and scores of all moves of `node`, or False to use the rule."""
    if settings.gumbel:
        gumbel.score_node(tree, settings, node, estimates, scores)
        return True
    return False


@jitable
def before_rule(tree: Tree, settings: Settings, node: int, means: Singles, buffer: Singles) -> Singles:
    """Return the means that the selection rule is to see: `means`, or others that were written into `buffer`."""
    if settings.rave:
        means = rave.blend_means(tree, tree.nodes[node].first_edge, settings.rave, buffer)
    elif settings.first_play_urgency:
        means = node_values.first_play_urgency(tree, node, buffer)
    if settings.scaling and scaling.is_in_use(tree, settings):
        return scaling.scale_means(tree, settings, node, means, buffer)
    return means


@jitable
def after_rule(tree: Tree, settings: Settings, node: int, moves: Moves, scores: Singles) -> None:
    """The selection rule has written `scores`. Change them in place."""
    if settings.ismcts and not settings.count_root:
        ismcts.rescore_by_availability(tree, settings, node, moves, scores)
    if settings.prior_bias:
        heuristics.add_prior_bias(moves, settings.prior_bias, scores)


@jitable
def before_argmax(tree: Tree, worker: WorkerState, settings: Settings, node: int) -> None:
    """Change `worker.scores` for this one choice. Users are not shown such a change."""
    if settings.deferred_backups and node == ROOT and settings.root_partitions:
        shared_tree.favour_own_partition(tree, worker, settings.root_partitions)


@jitable
def after_move(
    game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int, edge: int, child: int
) -> int:
    """The path has gone from `node` along `edge` to `child`, which may be NO_NODE. Return its last node."""
    if settings.shared:
        shared_tree.add_virtual_loss(tree, node, edge)
    if settings.planning:
        child = planning.after_move(game, tree, worker, settings, node, edge, child)
    elif settings.transpositions and child == NO_NODE:
        child = transpositions.link_to_known_state(game, tree, settings, edge, worker.state)
        worker.set_last_node(child)
    if settings.ismcts:
        if settings.views:
            child = multiple_observers.find_child(tree, worker, edge)
        else:
            ismcts.determinize_again(game, tree, worker, child)
        ismcts.record_state(worker)
    return child


@jitable
def after_selection(game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int) -> None:
    """Selection has ended at `node`, which may be NO_NODE."""
    if settings.ismcts:
        ismcts.update_leaf_player(game, tree, worker, settings, node)


# Expansion


@jitable
def before_edges(game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int) -> Ints:
    """Return the moves for the first edges of `node`, or an empty array to give it all its legal moves."""
    if settings.planning:
        return widening.first_move(game, tree, worker, node)
    return worker.moves[:0]


@jitable
def initialise_edges(
    game: Game, tree: Tree, worker: WorkerState, settings: Settings, moves: Ints, first_edge: int
) -> None:
    """Fill in the new edges of a player's `moves`, before other threads can see them."""
    if settings.priors:
        heuristics.write_priors(game, tree, worker, settings, moves, first_edge)
    if settings.rave:
        rave.initialise_edges(tree, first_edge, len(moves))


@jitable
def after_edges(
    add_child: Step, game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int
) -> int:
    """`node` has just got its edges. Return the edge to take, or STOP, or NO_EDGE to let selection choose."""
    if settings.planning:
        if planning.ends_path(tree, worker, node):
            return STOP
        return planning.choose_edge(game, tree, worker, settings, node)
    if settings.all_children:
        edge = all_children.expand(add_child, game, tree, worker, settings, node)
        return STOP if worker.counters[0].simulate_children else edge
    if settings.views:
        return multiple_observers.revise_choice(tree, worker, node, NO_EDGE)
    return NO_EDGE


@jitable
def new_node(tree: Tree, worker: WorkerState, settings: Settings, player: int) -> int:
    """Return a new node that no edge leads to yet, or NO_NODE if the tree is full."""
    if settings.deferred_backups:
        return shared_tree.new_node_from_block(tree, worker, player)
    return tree.new_node(player, settings.shared)


@jitable
def initialise_node(game: Game, tree: Tree, settings: Settings, node: int, state: Ints) -> None:
    """Fill in a new node, before other threads can see it."""
    if settings.solver:
        solver.prove_if_terminal(game, tree, node, state)


@jitable
def after_new_node(game: Game, tree: Tree, settings: Settings, node: int, state: Ints) -> None:
    """A new node has been attached to the tree."""
    if settings.planning:
        steps.store_node(tree, settings, node)
    elif settings.transpositions:
        transpositions.store(tree, node, game.key(state), settings.shared)


# Simulation


@jitable
def before_simulation(
    playout: Step, game: Game, tree: Tree, worker: WorkerState, settings: Settings, leaf: int
) -> Result:
    """Return the leaf's result, or an empty result to let simulation run its playouts."""
    if settings.views:
        multiple_observers.register_if_new(tree, worker, leaf)
    if settings.simulate_all and worker.counters[0].simulate_children:
        return all_children.simulate(playout, game, tree, worker, settings)
    if settings.proofs and tree.is_proven(leaf):
        result = solver.proven_result(tree, worker, leaf)
        if settings.solutions:
            best_solution.offer_proof(tree, worker, settings, leaf)
        return result
    if settings.planning:
        return steps.known_result(tree, worker, settings, leaf)
    return worker.empty_result()


@jitable
def before_playout(game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> int:
    """Play a whole playout and return its length, or return NO_SHORTCUT to have it played move by move."""
    if settings.planning:
        return planning.play_out(game, tree, worker, settings)
    return heuristics.game_playout(game, worker, settings)


@jitable
def before_playout_move(game: Game, worker: WorkerState, settings: Settings, player: int) -> int:
    """Return the playout's next move, or NO_SHORTCUT for a random one.

    It is not called for a game that plays its own playouts in `before_playout`, as every user's class does.
    """
    if settings.biased and player != CHANCE:
        return heuristics.biased_move(game, worker, settings)
    return NO_SHORTCUT


@jitable
def after_playout(game: Game, tree: Tree, worker: WorkerState, settings: Settings, length: int) -> None:
    """A playout of `length` moves has written the rewards at its end into `worker.playout_rewards`."""
    if settings.planning:
        planning.add_step_rewards(worker, settings)
        if settings.solutions and planning.is_whole_game(game, tree, worker, settings, length):
            best_solution.offer_playout(game, tree, worker, settings, length)
    elif settings.solutions and game.to_move(worker.playout_state) == OVER:
        best_solution.offer_playout(game, tree, worker, settings, length)


@jitable
def after_evaluation(tree: Tree, settings: Settings, leaf: int, values: Floats) -> None:
    """An evaluator, which replaces playouts, has given `leaf` its edges and these values."""
    if settings.gumbel:
        gumbel.set_first_value(tree, leaf, values)


# Backpropagation


@jitable
def before_backpropagation(
    update_path: Step, tree: Tree, worker: WorkerState, settings: Settings, result: Result
) -> int:
    """Return the depth of the highest node that is to be updated now: 0 for the root."""
    top = 0
    if settings.deferred_backups:
        top = deferred_backups.defer(update_path, tree, worker, settings, result.rewards)
    if settings.shared:
        shared_tree.remove_virtual_losses(tree, worker, top, worker.depth())
    if settings.simulate_all and worker.counters[0].simulate_children:
        all_children.backpropagate_all_but_last(update_path, tree, worker, settings, result)
    return top


@jitable
def before_update(
    tree: Tree, worker: WorkerState, settings: Settings, node: int, depth: int, rewards: Floats
) -> None:
    """The statistics of `node`, at this depth of the path, are about to count `rewards`. Change those in place."""
    if settings.shared:
        shared_tree.lock(tree, node)
    if settings.planning and depth < worker.depth():
        steps.step_back(worker.path_steps[depth], rewards)
    if settings.scaling:
        scaling.update(tree, node, rewards[tree.owner(node)])


@jitable
def after_update(
    tree: Tree, worker: WorkerState, settings: Settings, node: int, depth: int, rewards: Floats
) -> None:
    """`node`, at this depth of the path, and the edge taken from it have counted the iteration."""
    # In a cycle, a value that is computed from the children's is also read as a child's, so no return may enter it.
    is_recomputed = False
    if settings.planning and settings.backups:
        is_recomputed = tree.nodes[node].edge_count > 0 and tree.nodes[node].visits > 1
    if settings.values and not is_recomputed:
        node_values.update_average(tree, node, rewards)
    if depth < worker.depth():
        edge = worker.path_edges[depth]
        if settings.variance:
            variance.update(tree, edge, rewards[tree.owner(node)])
            if settings.scaling and scaling.is_in_use(tree, settings):
                scaling.scale_variance(tree, node, edge)
        if settings.views and not tree.is_chance(node):
            multiple_observers.update_strategy(tree, node)
        if settings.solver:
            solver.propagate_proof(tree, settings, node, edge)
        if settings.backups:
            node_values.recompute(tree, settings, node)
    elif settings.gumbel and tree.nodes[node].edge_count == 0:
        gumbel.set_first_value(tree, node, rewards)
    if settings.shared:
        shared_tree.unlock(tree, node)


@jitable
def after_backpropagation(
    tree: Tree, worker: WorkerState, settings: Settings, result: Result, top: int
) -> None:
    """The path has been updated from the leaf up to the depth `top`."""
    if settings.rave:
        rave.update(tree, worker, result, top)
    if settings.swap_rule:
        swap_rule.update_rave(tree, worker, settings.swap_move, result)


# Between iterations


@jitable
def after_iteration(tree: Tree, worker: WorkerState, settings: Settings) -> int:
    """Return a node that Python code must examine before the next iteration, or NO_NODE."""
    if settings.examine_after:
        return examine.claim_node(tree, worker, settings)
    return NO_NODE


@jitable
def after_loop(update_path: Step, tree: Tree, worker: WorkerState, settings: Settings) -> None:
    """The thread is about to return to Python. Leave the tree consistent."""
    if settings.deferred_backups:
        deferred_backups.finish(update_path, tree, worker, settings)
