"""Phase 3, simulation: estimate the leaf's value by playouts (also called rollouts).

A playout plays random moves from the leaf to the end of the game. It adds nothing to the tree.

A call to `hooks` lets an optional feature act. In plain UCT it does nothing, so skip it on a first reading.
"""

from mcts.engine import hooks
from mcts.engine.settings import Settings
from mcts.engine.tree import Tree
from mcts.engine.worker_state import Result, WorkerState
from mcts.game import CHANCE, NO_SHORTCUT, OVER, Game, note_move
from mcts.native import copy, draw, jitable, random_below, subroutine


@jitable
def simulate(game: Game, tree: Tree, worker: WorkerState, settings: Settings, leaf: int) -> Result:
    """Run `settings.playouts` playouts from the end of the worker's path, and return their mean rewards."""
    result = hooks.before_simulation(playout, game, tree, worker, settings, leaf)
    if len(result.rewards) > 0:
        return result

    done = 0
    length = 0
    while worker.needs_another_playout(done, settings.playouts):
        copy(worker.state, worker.playout_state)
        length = playout(game, tree, worker, settings)
        worker.record_playout(worker.rewards, done, length)
        done += 1
    return worker.mean_result(done, length)


@subroutine
def playout(game: Game, tree: Tree, worker: WorkerState, settings: Settings) -> int:
    """Play from `worker.playout_state`, and write each player's reward into `worker.playout_rewards`.

    Returns:
        The number of moves that were played.
    """
    state = worker.playout_state
    length = hooks.before_playout(game, tree, worker, settings)
    if length == NO_SHORTCUT:
        length = _play_moves(game, worker, settings)
    if game.to_move(state) == OVER:
        game.rewards(state, worker.playout_rewards)
    else:  # a limit on depth or time stopped the playout, so the game estimates the result
        game.evaluate(state, worker.playout_rewards, worker.scratch)
    hooks.after_playout(game, tree, worker, settings, length)
    return length


@jitable
def _play_moves(game: Game, worker: WorkerState, settings: Settings) -> int:
    """Play one move at a time until the game ends or a limit is reached. Return the number of moves."""
    state = worker.playout_state
    length = 0
    decisions = 0  # the moves that are not chance outcomes
    while worker.may_continue_playout(length, settings.longest_game):
        player = game.to_move(state)
        if player == OVER or (player != CHANCE and decisions == settings.playout_depth):
            break
        move = hooks.before_playout_move(game, worker, settings, player)
        if move == NO_SHORTCUT:
            move = random_move(game, worker, player)
        game.apply(state, move)
        note_move(worker.playout_moves, length, move, player)
        length += 1
        if player != CHANCE:
            decisions += 1
    return length


@jitable
def random_move(game: Game, worker: WorkerState, player: int) -> int:
    """Return a uniformly random move in `worker.playout_state`, or a chance outcome drawn by its probability."""
    state = worker.playout_state
    move = game.random_move(state, worker.random)  # some games can draw a move without listing them all
    if move != NO_SHORTCUT:
        return move
    moves = worker.playout_choices(game)
    if len(moves) == 1:
        return moves[0]
    if player != CHANCE:
        return moves[random_below(worker.random, len(moves))]
    probabilities = worker.move_weights[: len(moves)]
    game.chances(state, moves, probabilities)
    return moves[draw(probabilities, 1.0, worker.random)]
