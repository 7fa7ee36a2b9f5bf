"""The order in which the extensions for planning act: `steps`, `widening`, `frontier` and `best_solution`.

They keep data about the present path in the tree, so each thread needs a tree of its own.
"""

from mcts.engine.extensions import best_solution, frontier, steps, widening
from mcts.engine.settings import Settings
from mcts.engine.tree import NO_EDGE, NO_NODE, OPEN, Tree
from mcts.engine.worker_state import WorkerState
from mcts.game import NO_SHORTCUT, OVER, Game
from mcts.native import jitable, subroutine


@jitable
def start_path(game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> None:
    """Prepare for a path that has just started at the root."""
    frontier.start_path(tree)
    steps.start_path(game, tree, worker, settings)
    if settings.follow_best:
        best_solution.start_path(worker, settings, not tree.path[0].seeks_frontier)


@jitable
def ends_path(tree: Tree, worker: WorkerState, node: int) -> bool:
    """Whether no move is to be made from `node`. The replay of an earlier solution is a playout from the root."""
    return (
        steps.must_stop(tree, node)
        or best_solution.awaits_replay(worker)
        or best_solution.changes_in_playout(worker)
    )


@subroutine
def choose_edge(game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int) -> int:
    """Return the edge that one of the extensions chooses, or NO_EDGE to let selection choose."""
    move = best_solution.next_move(tree, worker) if settings.follow_best else NO_SHORTCUT
    if move != NO_SHORTCUT:
        edge = tree.edge_with(node, move)
        if edge == NO_EDGE:
            return widening.add_move(tree, worker, node, move)
        if tree.edges[edge].status == OPEN:
            return edge
    if tree.planned[node].widens:
        return widening.widen(game, tree, worker, settings, node)
    if tree.path[0].seeks_frontier and not tree.is_chance(node):
        return frontier.choose_edge(tree, node)
    return NO_EDGE


@subroutine
def after_move(
    game: Game, tree: Tree, worker: WorkerState, settings: Settings, node: int, edge: int, child: int
) -> int:
    """Complete the move from `node` with its outcome and its rewards. Return the path's last node."""
    steps.count_move(tree, node, edge)
    if settings.outcomes:
        depth = worker.depth()
        child = widening.follow_outcome(game, tree, worker, settings, edge, child)
        if worker.depth() == depth:  # the tree is full
            return NO_NODE
    else:
        if settings.sampled:
            widening.play_unrecorded(game, tree, worker, edge)
        steps.record_step(game, tree, worker, settings, edge)
        if child == NO_NODE and not settings.ismcts:
            steps.compute_key(game, tree, worker.state)
    if child == NO_NODE and not settings.ismcts:
        child = steps.find_child(tree, settings, worker.last_edge())
        worker.set_last_node(child)
    return child


@subroutine
def play_out(game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> int:
    """Run a playout up to the horizon, and return its length. `add_step_rewards` completes its result."""
    limit = min(steps.decisions_left(tree, settings), settings.playout_decisions)
    guided = 0
    if settings.follow_best:
        guided = best_solution.play_guided_moves(game, tree, worker, settings, limit)
    worker.counters[0].guided_moves = guided
    state = worker.playout_state
    return guided + game.limited_playout(state, limit - guided, worker.playout_step, worker.playout_moves)


@jitable
def add_step_rewards(worker: WorkerState, settings: Settings) -> None:
    """Turn the rewards at the end of a playout into its returns."""
    step = worker.playout_step
    for player in range(len(step) - 1):
        step[player] = step[player] * settings.value_per_reward + (1 - step[-1]) * settings.zero_value
    steps.step_back(step, worker.playout_rewards)
    if worker.counters[0].guided_moves:
        steps.step_back(worker.guided_step, worker.playout_rewards)


@jitable
def is_whole_game(game: Game, tree: Tree, worker: WorkerState, settings: Settings, length: int) -> bool:
    """Whether the path and a playout of this length have reached the end of the game, or exactly the horizon."""
    decisions = tree.path[0].decisions + length
    if game.to_move(worker.playout_state) == OVER:
        return decisions <= tree.path[0].horizon or settings.far_horizon
    return decisions == tree.path[0].horizon and not settings.far_horizon
