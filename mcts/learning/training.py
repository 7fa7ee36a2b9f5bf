"""Trains a network on the replay buffer's targets, by gradient descent. JAX uses a GPU if it can."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from mcts.learning import conditioning
from mcts.learning.conditioning import LayerStatistics, Statistics
from mcts.learning.convolution import convolve
from mcts.learning.model import random_weights
from mcts.learning.replay_buffer import ILLEGAL, UNKNOWN, ReplayBuffer, Samples
from mcts.learning.targets import has_ownership_targets
from mcts.networks.architecture import CENTRE, Logits, Model, Weights, forward, is_tower_matrix, read_logits
from mcts.networks.encoding import Encoding, NetworkLayout
from mcts.networks.files import Network
from mcts.networks.layer import Offsets

BATCH_SIZE = 128
LARGE_BATCH_SIZE = 512  # when self-play uses a GPU, which gives a hundred times as many samples
PART_OUTPUTS = 2**18
"""A CPU computes a batch's gradients in parts, in which a layer has at most about this many outputs.

A part's arrays then stay in the cache, and are not requested from the operating system again at each step.
"""
MIN_PART_SIZE = 16
PREFETCHED_BATCHES = 3
REPLAY_RATIO = 4.0  # how many times a sample is trained on, on average
LEARNING_RATE = 3e-3
FINAL_RATE_FRACTION = 0.02  # the learning rate falls to this fraction of LEARNING_RATE as the time runs out
FULL_RATE_BLOCKS = 5  # a network with more blocks gets a lower learning rate
FULL_RATE_SAMPLES = 500_000  # and so does one that has learned from more samples
WARM_UP_STEPS = 30
WEIGHT_DECAY = 0.05
VALUE_LOSS_WEIGHT = 2.0
OWNERSHIP_LOSS_WEIGHT = 1.5
MUON_RATE_MULTIPLIER = 5.0
STATISTICS_STEPS = 50  # the statistics of the layers are moving averages over about this many steps
REVIVAL_INTERVAL = 200  # the steps between two searches for dead units
AVERAGING_STEPS = 200
"""With Muon, the network that plays is an exponential moving average of the weights over about this many steps.

Muon's steps are large, so the average plays far better than the latest weights.
"""


class Trainer:
    """Holds a network's weights and its optimiser's state during a run.

    The optimiser is AdamW, except that the tower of a hexagonal network uses Muon, with which such a deep tower
    learns faster.

    Reference: Jordan et al. (2024), "Muon: An optimizer for hidden layers in neural networks".
    """

    def __init__(
        self, network: Network, buffer: ReplayBuffer, seed: int, *, large_batches: bool = False
    ) -> None:
        """Prepare to train a network on batches from this replay buffer."""
        optimiser = optax.scale_by_adam(b2=0.99)
        uses_muon = network.about.model.any_size
        if uses_muon:
            optimiser = optax.partition(
                {True: _muon(), False: optimiser}, {name: is_tower_matrix(name) for name in network.weights}
            )
        self._optimiser = optax.chain(
            optax.clip_by_global_norm(1.0), optimiser, optax.add_decayed_weights(WEIGHT_DECAY)
        )
        self._buffer = buffer
        self._batch_size = LARGE_BATCH_SIZE if large_batches else BATCH_SIZE
        self._about = network.about
        self._weights = jax.tree.map(jnp.asarray, network.weights)
        self._optimiser_state = self._optimiser.init(self._weights)
        self._average = self._weights
        self._averaging_rate = 1 / AVERAGING_STEPS if uses_muon else 1.0
        self._statistics: Statistics | None = None
        self._steps = 0
        self._random = np.random.default_rng(seed)
        # These are separate, since only the gradients must be compiled again for each board size.
        self._gradients = jax.jit(self._batch_gradients)
        self._compiled_update = jax.jit(self._update)
        if large_batches:
            self._compile_for_all_sizes()

    def train(
        self, new_samples: int, fraction_used: Callable[[], float]
    ) -> tuple[Weights, tuple[float, float]]:
        """Train for one generation.

        Args:
            new_samples: How many samples this generation added to the replay buffer, which sets the number of steps.
            fraction_used: Returns the fraction of the run's time that has passed. Training stops early at 1.

        Returns:
            The weights to play with, and the mean policy loss and value loss of the steps.

        Raises:
            ValueError: The loss is no longer finite.
        """
        losses = []
        for batch in self._batches(math.ceil(REPLAY_RATIO * new_samples / self._batch_size)):
            self._steps += 1
            samples = self._buffer.earlier_samples + self._buffer.added
            rate = _learning_rate(self._steps, fraction_used(), self._about.model.blocks, samples)
            gradients, (step_losses, statistics) = self._gradients(self._weights, batch)
            self._statistics = _moving_average(self._statistics or statistics, statistics, self._steps)
            self._weights, self._average, self._optimiser_state = self._compiled_update(
                self._weights, self._average, self._optimiser_state, gradients, self._statistics, rate
            )
            if self._steps % REVIVAL_INTERVAL == STATISTICS_STEPS:  # first when the averages are reliable
                self._revive_dead_units(self._statistics)
            # JAX works in the background. Waiting for an earlier step keeps it busy, but not far behind the clock.
            losses.append(step_losses)
            losses[max(0, len(losses) - PREFETCHED_BATCHES)].block_until_ready()
            if fraction_used() >= 1:
                break
        policy_loss, value_loss = np.mean(jax.device_get(losses), axis=0).tolist()
        if not math.isfinite(policy_loss + value_loss):
            raise ValueError(
                "training diverged (the loss is not finite): keep the numbers that `encode` gives near the range 0 to 1"
            )
        return jax.tree.map(np.array, self._average), (policy_loss, value_loss)

    def _revive_dead_units(self, statistics: Statistics) -> None:
        initial = random_weights(self._about.model, self._about.layout, int(self._random.integers(2**31)))
        self._weights, self._average = (
            jax.device_put(conditioning.revived(weights, statistics, initial))
            for weights in (self._weights, self._average)
        )

    def _batches(self, count: int) -> Iterator[Samples]:
        """Yield batches from the replay buffer. Other threads prepare the next ones, so that a GPU need not wait."""

        def draw(random: np.random.Generator) -> Samples:
            return jax.device_put(self._buffer.sample(self._batch_size, random))

        with ThreadPoolExecutor(PREFETCHED_BATCHES) as threads:
            pending: deque[Future[Samples]] = deque()
            for random in self._random.spawn(count):
                pending.append(threads.submit(draw, random))
                if len(pending) > PREFETCHED_BATCHES:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)

    def _compile_for_all_sizes(self) -> None:
        """Compile in parallel, and before the clock starts. For a GPU, each board size takes many seconds."""

        def compile_for(encoding: Encoding) -> None:
            boards = np.zeros((self._batch_size, *encoding.layout.shape), np.float32)
            batch = Samples.zeros(encoding, self._batch_size)._replace(boards=boards)
            gradients, (_, statistics) = self._gradients(self._weights, jax.device_put(batch))
            if encoding is self._buffer.encodings[0]:
                self._compiled_update(
                    self._weights, self._average, self._optimiser_state, gradients, statistics, 0.0
                )

        with ThreadPoolExecutor() as threads:
            list(threads.map(compile_for, self._buffer.encodings))

    def _update(
        self, weights: Any, average: Any, state: Any, gradients: Any, statistics: Statistics, rate: Any
    ) -> tuple[Any, ...]:
        """Take one step of gradient descent. Return the new weights, average and optimiser state."""
        if not self._about.model.any_size:  # only a hexagonal network, with its deep tower, is centred
            statistics = {}
        gradients = conditioning.centred_gradients(gradients, statistics)
        updates, state = self._optimiser.update(gradients, state, weights)
        updates = conditioning.centred_updates(updates, statistics)
        weights = jax.tree.map(lambda weight, update: weight - rate * update, weights, updates)
        return weights, optax.incremental_update(weights, average, self._averaging_rate), state

    def _batch_gradients(self, weights: Any, batch: Samples) -> Any:
        """Return the gradients of `_loss` and its other results, as means over the parts of a batch."""
        gradients = partial(jax.grad(self._loss, has_aux=True), weights)
        size = _part_size(self._about.model, batch.boards.shape)
        if size == batch.size:
            return gradients(batch)
        parts = jax.tree.map(lambda array: array.reshape(-1, size, *array.shape[1:]), batch)
        return jax.tree.map(lambda array: array.mean(axis=0), jax.lax.map(gradients, parts))

    def _loss(self, weights: Any, batch: Samples) -> tuple[Any, tuple[Any, Statistics]]:
        """Return the total loss; then an array of the policy loss and the value loss, and the layers' statistics.

        Both losses are Kullback-Leibler divergences, so they are 0 if the network's outputs equal the targets.
        """
        boards, policy_targets, value_targets = (jnp.asarray(array, jnp.float32) for array in batch[:3])
        statistics: Statistics = {}
        policy_logits, value_logits, ownership_logits = logits(
            self._about.model, self._about.layout, weights, boards, statistics, quantised=True
        )

        log_priors = jax.nn.log_softmax(jnp.where(policy_targets == ILLEGAL, -1e9, policy_logits))
        policy_loss = _kl_terms(jnp.maximum(policy_targets, 0), log_priors).sum(axis=1).mean()

        # A value is treated as the probability of a win, in a distribution over a win and a loss.
        log_win, log_loss = jax.nn.log_sigmoid(value_logits), jax.nn.log_sigmoid(-value_logits)
        value_loss = (_kl_terms(value_targets, log_win) + _kl_terms(1 - value_targets, log_loss)).mean()
        total = policy_loss + VALUE_LOSS_WEIGHT * value_loss
        if ownership_logits is not None and has_ownership_targets(self._buffer.encodings[0]):
            total += OWNERSHIP_LOSS_WEIGHT * _ownership_loss(ownership_logits, batch.ownership)
        return total, (jnp.stack([policy_loss, value_loss]), statistics)


def logits(
    model: Model,
    layout: NetworkLayout,
    weights: Any,
    boards: Any,
    statistics: Statistics | None = None,
    *,
    quantised: bool = False,
) -> Logits:
    """Run a network as `NetworkEvaluator.logits` does, but in JAX.

    On a GPU, the stem and the tower compute with 16-bit floats (bfloat16), which is several times as fast.
    If `statistics` is given, those of each layer are added to it. With `quantised`, a CPU computes the tower with
    8 bits where it can, as a search does.
    """
    tower_type = jnp.bfloat16 if jax.default_backend() == "gpu" else jnp.float32

    def layer(name: str, x: Any, offsets: Offsets = CENTRE, residual: Any = None, relu: bool = True) -> Any:
        number_type = tower_type if name.startswith(("stem", "block")) else jnp.float32
        x, matrix, bias = (array.astype(number_type) for array in (x, weights[name], weights[f"{name}.bias"]))
        out = convolve(x, matrix, offsets, quantised=quantised and is_tower_matrix(name)) + bias
        if residual is not None:
            out += residual
        if relu:
            out = jax.nn.relu(out)
        if statistics is not None:
            statistics[name] = LayerStatistics.of(x, out, len(offsets))
        return out

    def pool(x: Any) -> Any:
        return jnp.concat([x.mean(axis=(1, 2), keepdims=True), x.max(axis=(1, 2), keepdims=True)], axis=3)

    return read_logits(model, layout, *forward(model, layout, layer, pool, boards))


def _part_size(model: Model, batch_shape: tuple[int, ...]) -> int:
    """Return the number of samples in each part of a batch. The batch's size must be a power of two."""
    size, rows, columns, _ = batch_shape
    if model.kind == "dense" or jax.default_backend() == "gpu":
        return size
    while size > MIN_PART_SIZE and size * rows * columns * model.width > PART_OUTPUTS:
        size //= 2
    return size


@jax.jit  # type: ignore[untyped-decorator]
def _moving_average(average: Statistics, latest: Statistics, steps: int) -> Any:
    """Add one step's statistics to their average. In the first steps, it is the plain mean of all so far."""
    return optax.incremental_update(latest, average, 1 / jnp.minimum(steps, STATISTICS_STEPS))


def _ownership_loss(ownership_logits: Any, targets: Any) -> Any:
    """Return the mean cross-entropy of each cell's owner. The logit of "nobody" is fixed at 0."""
    targets = targets[:, : ownership_logits.shape[1]]
    with_nobody = jnp.pad(ownership_logits, ((0, 0), (0, 0), (1, 0)))
    losses = optax.softmax_cross_entropy(with_nobody, jax.nn.one_hot(targets, with_nobody.shape[2]))
    return jnp.where(targets == UNKNOWN, 0, losses).mean()


def _learning_rate(step: int, fraction_used: float, blocks: int, samples: int) -> float:
    """Return the rate for a step. After a warm-up it is constant for a third of the run, and then falls linearly."""
    warm_up = min(1, step / WARM_UP_STEPS)
    decay = max(FINAL_RATE_FRACTION, min(1, 1.5 * (1 - fraction_used)))
    # The changes of all blocks add up in the residual, so a deep tower needs smaller steps.
    depth_factor = min(1, math.sqrt(FULL_RATE_BLOCKS / blocks))
    # Large steps would make a resumed network forget games that are no longer in the replay buffer.
    age_factor = min(1, math.sqrt(FULL_RATE_SAMPLES / samples))
    return LEARNING_RATE * warm_up * decay * depth_factor * age_factor


def _muon() -> Any:
    """Return Muon for matrices that all have one shape. It updates them as one array, which a GPU does far faster."""
    muon = optax.contrib.scale_by_muon(
        beta=0.9, weight_dimension_numbers=optax.contrib.MuonDimensionNumbers(1, 2)
    )

    def stacked(matrices: Any) -> Any:
        return jnp.stack(jax.tree.leaves(matrices))

    def update(gradients: Any, state: Any, _weights: Any = None) -> tuple[Any, Any]:
        updates, state = muon.update(stacked(gradients), state)
        matrices = jnp.unstack(MUON_RATE_MULTIPLIER * updates)
        return jax.tree.unflatten(jax.tree.structure(gradients), matrices), state

    return optax.GradientTransformation(lambda weights: muon.init(stacked(weights)), update)


def _kl_terms(target: Any, log_prediction: Any) -> Any:
    """Return the terms whose sum over a distribution is the Kullback-Leibler divergence KL(target || prediction)."""
    return target * (jnp.log(jnp.maximum(target, 1e-12)) - log_prediction)
