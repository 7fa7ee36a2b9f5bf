"""Runs a trained network for a search (inference). This needs only NumPy and Numba, not JAX."""

import functools
import os
from random import Random
from typing import Any
from zlib import crc32

import numpy as np

from mcts.game import BUILT_IN_NETWORK, CHANCE, Floats, GameSpec, Ints
from mcts.native import Singles
from mcts.networks.compatibility import layout_for, require_compatible
from mcts.networks.encoding import Encoding, legal_mask
from mcts.networks.files import Network, read
from mcts.networks.layer import BATCH_MULTIPLE
from mcts.networks.program import Program
from mcts.position import Position
from mcts.system.locations import resource

_OUTPUTS_PER_CHUNK = 2**16
"""A large batch is split so that a layer has about this many outputs, which then stay in the CPU's cache."""


class NetworkEvaluator:
    """An evaluator that gives a search the priors and values of a batch of states, from a network."""

    def __init__(self, network: Network, start: Position, seed: int | None = None) -> None:
        """Prepare a network for the game of `start`.

        If `seed` is given, each batch is transformed by a pseudo-random symmetry of the game before it is evaluated.
        """
        self.network = network
        self.encoding = Encoding(start, layout_for(network.about, start))
        self.calibration = network.about.calibration_for(self.encoding.layout.shape[0])
        self._seed = seed
        self._symmetries = [] if seed is None else self.encoding.symmetries()
        self._inverse_outputs = [np.argsort(symmetry.outputs) for symmetry in self._symmetries]
        self._amend = getattr(start.game, "amend", None) if start.facts.numbered else None

        model = network.about.model
        self.program = Program(model, self.encoding.layout, network.weights)
        outputs_per_board = model.width * (1 if model.kind == "dense" else self.encoding.layout.cells)
        self._chunk_size = BATCH_MULTIPLE * max(8, _OUTPUTS_PER_CHUNK // (BATCH_MULTIPLE * outputs_per_board))

    def __call__(self, states: Any, moves: Any, counts: Any) -> tuple[Floats, Floats]:
        """Evaluate a batch of states.

        Args:
            states: An array with a row for each state, or a list of states in a game of Python objects.
            moves: A row of legal moves for each state: numbers, or names in a game of Python objects.
            counts: The number of legal moves in each state.

        Returns:
            The priors as [state, move], in the order of `moves` and padded with zeros; and the values as
            [state, player], from 0 to 1.
        """
        movers = self.encoding.movers(states)
        policy_logits, value_logits = self.state_logits(states, movers)
        rows = np.arange(len(movers))[:, None]

        # The priors are a softmax over the legal moves.
        legal = legal_mask(counts)
        flat_indices = self.encoding.output_indices(states, moves, counts) + rows * policy_logits.shape[1]
        logits = np.where(legal, policy_logits.take(flat_indices), -np.inf)
        priors = np.exp(logits - logits.max(axis=1, keepdims=True)).astype(np.float64)
        priors /= priors.sum(axis=1, keepdims=True)

        # The network's values begin with the player to move, and the search's begin with player 0.
        players = value_logits.shape[1]
        columns = (np.arange(players) - movers[:, None]) % players
        values = 0.5 + 0.5 * np.tanh(value_logits[rows, columns] / 2, dtype=np.float64)  # the sigmoid

        if self._amend:
            self._amend(np.asarray(states), np.where(legal, moves[:, : legal.shape[1]], -1), priors, values)
            if not (np.isfinite(priors).all() and np.isfinite(values).all()):
                raise ValueError(
                    "the game's `amend` left a NaN or an infinite number in the network's answer"
                )
        return priors, values

    def state_logits(self, states: Any, movers: Ints) -> tuple[Singles, Singles]:
        """Return the policy and value logits for a batch of states, given the player to move in each."""
        boards = self.encoding.encode(states, movers)
        chunks = [
            self._logits_with_symmetry(boards[first : first + self._chunk_size])
            for first in range(0, len(boards), self._chunk_size)
        ]
        policy_logits, value_logits = map(np.concatenate, zip(*chunks, strict=True))
        return policy_logits, value_logits

    def logits(self, boards: Singles) -> tuple[Singles, Singles]:
        """Return the policy and value logits for these encoded states, as `architecture.Logits` describes."""
        policy, values, _ = self.program.logits(boards)
        return policy, values

    def _logits_with_symmetry(self, boards: Singles) -> tuple[Singles, Singles]:
        """Transform the boards by a symmetry, compute their logits, and transform the policy back."""
        index = 0
        if self._symmetries:
            # The choice depends only on the seed and the first board, so a copy of a search makes the same choices.
            index = Random(f"{self._seed} {crc32(boards[0])}").randrange(len(self._symmetries))
        if index == 0:  # the identity
            return self.logits(boards)
        symmetry = self._symmetries[index]
        transformed = boards.reshape(len(boards), -1).take(symmetry.inputs, 1).reshape(boards.shape)
        policy, values = self.logits(transformed)
        return policy.take(self._inverse_outputs[index], 1), values


def network_file(network: str, spec: GameSpec) -> str:
    """Return the path for a value of the parameter `network`, which is either a path or "built-in".

    Raises:
        ValueError: The game has no built-in network.
    """
    if network != BUILT_IN_NETWORK:
        return network
    if not spec.network:
        raise ValueError(f"{spec.title} has no built-in network; `mcts learn` makes a file of one")
    return str(resource(spec.network))


def open_for(path: str | os.PathLike[str], position: Position, seed: int | None = None) -> NetworkEvaluator:
    """Return an evaluator for this position's game, from a network file. Recently read files are cached.

    Args:
        path: The network file.
        position: Any position of the game.
        seed: If given, it chooses the symmetry by which each batch is transformed.

    Raises:
        ValueError: The file cannot be read, is damaged, or is for another game.
    """
    try:
        status = os.stat(path)
    except OSError:
        network = read(path)  # raises an error that gives the cause
    else:
        network = _read_cached(os.fspath(path), status.st_ino, status.st_mtime_ns, status.st_size)
    require_compatible(network.about, position, path)
    return NetworkEvaluator(network, position, seed)


def opinion(path: str | os.PathLike[str], position: Position) -> tuple[dict[str, float], tuple[float, ...]]:
    """Evaluate a position with a network alone, without any search.

    Args:
        path: A network file, or "built-in" for the game's built-in network.
        position: A position in which a player is to move.

    Returns:
        The prior of each legal move, by name; and the value for each player, from 0 to 1.

    Raises:
        ValueError: The file cannot be read or is for another game, or no player is to move.
    """
    evaluator = open_for(network_file(os.fspath(path), position.spec), position)
    if position.to_move in (None, CHANCE):
        raise ValueError("a network can only evaluate a position in which a player is to move")
    priors, values = evaluate_states(evaluator, [position.state])
    return dict(zip(position.legal_moves(), priors[0].tolist(), strict=True)), tuple(values[0].tolist())


def evaluate_states(evaluator: NetworkEvaluator, states: list[Any]) -> tuple[Floats, Floats]:
    """Return the priors and values of these states. The priors are in the order of `rules.moves(state)`."""
    start = evaluator.encoding.start
    legal = [start.rules.moves(state) for state in states]
    counts = np.array([len(moves) for moves in legal])
    if not start.facts.numbered:
        return evaluator(states, [list(moves) for moves in legal], counts)
    numbers = np.zeros((len(states), start.facts.moves), np.int64)
    for row, moves in zip(numbers, legal, strict=True):
        row[: len(moves)] = list(moves.values())
    return evaluator(np.array(states), numbers, counts)


@functools.lru_cache(maxsize=8)
def _read_cached(path: str, *_file_version: int) -> Network:
    """Read a network. The other arguments are only part of the cache's key, so that a changed file is read again."""
    return read(path)
