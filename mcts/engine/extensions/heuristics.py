"""Uses the game's own knowledge: priors for selection, biased playout moves, and the game's own playouts.

The prior bias is a form of progressive bias: Chaslot, Winands, van den Herik, Uiterwijk and Bouzy (2008),
"Progressive Strategies for Monte-Carlo Tree Search".
"""

import numpy as np

from mcts.engine.selection.rule import ONE, Moves
from mcts.engine.settings import Settings
from mcts.engine.tree import Tree
from mcts.engine.worker_state import WorkerState
from mcts.game import CHANCE, NO_SHORTCUT, OVER, Game, Ints
from mcts.native import Singles, copy, draw, jitable, subroutine

PRIOR_BIAS_FORMULA = "{c}·{prior} ÷ √{n_plus_1}"
_TINY = 1e-300  # prevents a division by zero when all weights are zero


@jitable
def add_prior_bias(moves: Moves, weight: float, scores: Singles) -> None:
    """Add a bonus to each score that grows with the move's prior and shrinks with its visits."""
    for i in range(len(scores)):
        scores[i] += np.float32(weight) * moves.prior[i] / np.sqrt(moves.n[i] + ONE)


@jitable
def write_priors(
    game: Game, tree: Tree, worker: WorkerState, settings: Settings, moves: Ints, first_edge: int
) -> None:
    """Give the edges of `moves` priors that are proportional to the heuristic's weights."""
    total = compute_weights(game, worker, settings, worker.state, moves)
    prior = tree.prior[first_edge:]
    for i in range(len(moves)):
        prior[i] = worker.move_weights[i] / total


@jitable
def biased_move(game: Game, worker: WorkerState, settings: Settings) -> int:
    """Draw a playout move with a probability that is proportional to the heuristic's weight."""
    moves = worker.playout_choices(game)
    if len(moves) == 1:
        return moves[0]
    total = compute_weights(game, worker, settings, worker.playout_state, moves)
    return moves[draw(worker.move_weights[: len(moves)], total, worker.random)]


@jitable
def compute_weights(game: Game, worker: WorkerState, settings: Settings, state: Ints, moves: Ints) -> float:
    """Write each move's weight, to the power 1 ÷ temperature, into `worker.move_weights`. Return their sum."""
    weights = worker.move_weights[: len(moves)]
    game.weights(state, moves, weights, worker.scratch)
    if settings.temperature != 1:
        largest = _TINY
        for i in range(len(weights)):
            largest = max(largest, weights[i])
        for i in range(len(weights)):  # dividing first keeps the power from overflowing
            weights[i] = (weights[i] / largest) ** (1 / settings.temperature)
    total = _TINY
    for i in range(len(weights)):
        total += weights[i]
    return total


@jitable
def game_playout(game: Game, worker: WorkerState, settings: Settings) -> int:
    """Run the game's own playout on `worker.playout_state`, if it has one that suits the settings.

    Returns:
        The number of moves, or NO_SHORTCUT if nothing was played.
    """
    if game.to_move(worker.playout_state) == OVER:
        return 0
    if settings.expert:
        if settings.cutoff:
            return _truncated_expert_playout(game, worker, settings)
        return _expert_playout(game, worker, worker.playout_state)
    if settings.uniform and not settings.cutoff:
        return game.playout(worker.playout_state, worker.random, worker.scratch, worker.playout_moves)
    return NO_SHORTCUT


@subroutine
def _expert_playout(game: Game, worker: WorkerState, state: Ints) -> int:
    return game.expert_playout(state, worker.random, worker.scratch, worker.playout_moves)


@jitable
def _truncated_expert_playout(game: Game, worker: WorkerState, settings: Settings) -> int:
    """An expert playout cannot stop early, so play all of it on a copy and then repeat its first moves."""
    copy(worker.playout_state, worker.spare_state)
    if _expert_playout(game, worker, worker.spare_state) == NO_SHORTCUT:
        return NO_SHORTCUT
    length = 0
    decisions = 0
    while length < settings.longest_game:
        player = game.to_move(worker.playout_state)
        if player == OVER or (player != CHANCE and decisions == settings.playout_depth):
            break
        game.apply(worker.playout_state, worker.playout_moves[length, 0])
        length += 1
        if player != CHANCE:
            decisions += 1
    return length
