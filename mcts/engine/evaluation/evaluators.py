"""Evaluators: functions that give priors and values for a batch of states. One is a network or a user's function."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from mcts.engine.evaluation.answers import read_answer
from mcts.engine.parameters import EVALUATOR
from mcts.game import BUILT_IN_NETWORK
from mcts.native import Call, interpreted
from mcts.networks.evaluator import NetworkEvaluator, network_file, open_for
from mcts.position import Position

Evaluator: TypeAlias = Callable[[list[Position]], Any]
"""The form that users write. It returns (priors, values) or only values, each with an entry for every position.

An entry of priors is a list in the order of `legal_moves()`, or a dictionary by move or by name. An entry of values
has each player's reward, in the game's own range. In a two-player zero-sum game it may be one number, which is the
reward of the player to move.
"""

ArrayEvaluator: TypeAlias = Callable[[Any, Any, Any], tuple[Any, Any]]
"""The faster form that the engine calls. It takes (states, moves, move counts), and returns the priors in the order
of `moves`, and each player's reward from 0 to 1.

For a compiled game, `states` and `moves` are arrays with a row for each leaf. For a game of Python objects they
are lists, and the moves are names.
"""


def network_evaluator(network: str, position: Position, seed: int | None = None) -> NetworkEvaluator:
    """Open a network for the position's game.

    Args:
        network: A value of the parameter `network`.
        seed: A built-in network sees each batch through a random symmetry of the board, drawn from this seed. That
            makes its games, and a review's samples, differ from each other.

    Raises:
        ValueError: The file is missing or damaged, or the network is for another game.
    """
    if network == EVALUATOR:
        raise ValueError(
            "these parameters are of a search with an evaluator: give it again, as evaluator=, or load its plug-in"
        )
    symmetry_seed = seed if network == BUILT_IN_NETWORK else None
    return open_for(network_file(network, position.spec), position, symmetry_seed)


def evaluator_kernel_calls(evaluator: ArrayEvaluator, position: Position) -> list[Call]:
    """Return the kernels that the evaluator calls. They are found by evaluating `position` without compiling."""
    legal = position.rules.moves(position.state)
    states: Any = [position.state]
    moves: Any = [list(legal)]
    if position.facts.numbered:
        states = np.array(states)
        moves = np.array([list(legal.values())])
    with interpreted() as called:
        evaluator(states, moves, [len(legal)])
    distinct = {}
    for kernel, arguments in called:
        call = kernel.call(*arguments)
        distinct[call.kernel, call.types] = call
    return list(distinct.values())


def as_array_evaluator(
    evaluator: Evaluator, root: Position, lines_to_leaves: Callable[[int], list[list[str]]]
) -> ArrayEvaluator:
    """Wrap a user's evaluator so that the engine can call it, and so that its answers are checked.

    Args:
        root: The position that is searched.
        lines_to_leaves: Given the size of the batch, returns the names of the moves from the root to each leaf.
    """
    numbered = root.facts.numbered

    def evaluate(states: Any, moves: Any, counts: Any) -> tuple[Any, Any]:
        positions = [
            root.reached(state.copy() if numbered else state, line)
            for state, line in zip(states, lines_to_leaves(len(states)), strict=True)
        ]
        priors, rewards = read_answer(evaluator(list(positions)), positions)
        counts = counts.tolist()
        if numbered:
            moves = moves.tolist()
        reordered = np.zeros((len(positions), max(counts)))
        for row, (position, count) in enumerate(zip(positions, counts, strict=True)):
            keys = position.move_numbers() if numbered else position.legal_moves()
            prior_of = dict(zip(keys, priors[row], strict=True))
            reordered[row, :count] = [prior_of[move] for move in moves[row][:count]]
        return reordered, rewards

    return evaluate
