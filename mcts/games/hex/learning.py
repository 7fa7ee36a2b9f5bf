"""Fitting the two networks to the moves that a search chose: softmax regression by Adam."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mcts.game import Floats, Ints
from mcts.games.hex.board import BLACK, LAST_MOVE, NO_MOVE, TURN, WHITE
from mcts.games.hex.expert import CORNER, SCRATCH, lay_out
from mcts.games.hex.heuristics import prior_features
from mcts.games.hex.network import BIAS, EDGES, FAR, HIDDEN, OUTPUT, SPAN, UNIT, Network
from mcts.games.hex.patterns import (
    BLANK,
    DIGITS,
    STEPS,
    STRIDE,
    Patterns,
    last_move_features,
    patterns_for,
    stone_features,
)
from mcts.native import kernel

Singles: TypeAlias = NDArray[np.float32]

BATCH = 32  # positions
RATE, DECAY = 0.01, 0.02
ABSENT = -1
# The row that each row becomes when the board is turned half round, which changes nothing about the game.
TURNED = np.concatenate(
    [np.arange(EDGES).reshape(-1, 3)[::-1].ravel(), np.arange(EDGES, BIAS).reshape(4, FAR + 1)[::-1].ravel()]
)


class Lesson(NamedTuple):
    """A position, and how a search shared its visits among the moves."""

    size: int
    state: Ints
    cells: Ints
    shares: Floats


class Batch(NamedTuple):
    features: sparse.csr_array
    """A row per move of each position, with a one for each feature that is present."""
    shares: Singles
    lengths: Ints
    """How many rows each position has."""


def fit(lessons: Sequence[Lesson], epochs: int, random: np.random.Generator) -> tuple[Network, list[float]]:
    """The prior and playout networks, and each one's cross-entropy on lessons that it was not taught."""
    kept_back = max(1, len(lessons) // 20)  # the last games
    taught = [lessons[i] for i in random.permutation(max(1, len(lessons) - kept_back))]
    networks, losses = [], []
    for describe in (_prior_rows, _playout_rows):
        network = _descend(list(_batches(taught, describe)), epochs, random)
        networks.append(np.clip(np.rint(network * UNIT), -(2**15), 2**15 - 1).astype(np.int16))
        tests = _batches(lessons[-kept_back:], describe)
        losses.append(sum(loss_and_gradient(network, batch)[0] for batch in tests) / kept_back)
    return np.stack(networks), losses


def loss_and_gradient(network: Singles, batch: Batch) -> tuple[float, Singles]:
    """The cross-entropy between the search's shares and the network's, summed over the positions."""
    starts = np.cumsum(batch.lengths) - batch.lengths
    hidden = np.maximum(batch.features @ network[:BIAS] + network[BIAS], 0)
    scores = hidden @ network[OUTPUT]
    scores -= np.maximum.reduceat(scores, starts).repeat(batch.lengths)
    scores -= np.log(np.add.reduceat(np.exp(scores), starts)).repeat(batch.lengths)
    error = np.exp(scores) - batch.shares
    blame = (hidden > 0) * np.outer(error, network[OUTPUT])
    gradient = np.vstack([batch.features.T @ blame, blame.sum(axis=0), error @ hidden])
    return -float(batch.shares @ scores), gradient


def _descend(batches: list[Batch], epochs: int, random: np.random.Generator) -> Singles:
    network = random.normal(0, 0.1, (OUTPUT + 1, HIDDEN)).astype(np.float32)
    momentum, spread = np.zeros_like(network), np.zeros_like(network)
    views = np.arange(OUTPUT + 1), np.append(TURNED, (BIAS, OUTPUT))
    order = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)]).tolist()
    for step, index in enumerate(order):
        view = views[random.integers(2)]
        gradient = loss_and_gradient(network[view], batches[index])[1][view]
        momentum += 0.1 * (gradient - momentum)
        spread += max(0.005, 1 / (step + 1)) * (gradient**2 - spread)
        network -= RATE * (1 - step / len(order)) * (momentum / np.sqrt(spread + 1e-12) + DECAY * network)
    return network


def _batches(lessons: Sequence[Lesson], describe: Callable[[Lesson], Ints]) -> Iterator[Batch]:
    for start in range(0, len(lessons), BATCH):
        some = lessons[start : start + BATCH]
        rows = np.concatenate([describe(lesson) for lesson in some])
        columns, ends = rows[rows != ABSENT], np.cumsum((rows != ABSENT).sum(axis=1))
        ones = (
            np.ones(len(columns), np.float32),
            columns.astype(np.int32),
            np.append(0, ends).astype(np.int32),
        )
        shares = np.concatenate([lesson.shares for lesson in some], dtype=np.float32)
        lengths = np.array([len(lesson.cells) for lesson in some])
        yield Batch(sparse.csr_array(ones, shape=(len(rows), BIAS)), shares, lengths)


def _prior_rows(lesson: Lesson) -> Ints:
    rows = np.full((len(lesson.cells), SPAN * SPAN), ABSENT)
    _list_prior_features(lesson.state, lesson.size, lesson.cells, rows)
    return rows


def _playout_rows(lesson: Lesson) -> Ints:
    size, state, cells, _ = lesson
    frame, mover, last = np.zeros(SCRATCH, np.int64), state[TURN], state[LAST_MOVE]
    _lay_out(patterns_for(size), state, size, frame)
    spots = CORNER + cells // size * STRIDE + cells % size
    digits = (frame[spots, None] - BLANK) // DIGITS % 3
    stones = np.select([digits == 1 + BLACK, digits == 1 + WHITE], stone_features(mover).T, ABSENT)
    beside = (spots[:, None] + STEPS[:6] == CORNER + last // size * STRIDE + last % size) & (last != NO_MOVE)
    return np.hstack([stones, np.where(beside, last_move_features(mover), ABSENT)])


@kernel
def _list_prior_features(state: Ints, size: int, cells: Ints, rows: Ints) -> None:
    for i in range(len(cells)):
        prior_features(state, size, cells[i], rows[i])


@kernel
def _lay_out(patterns: Patterns, state: Ints, size: int, frame: Ints) -> None:
    lay_out(patterns, state, size, frame)
