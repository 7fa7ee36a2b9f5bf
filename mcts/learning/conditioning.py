"""Two remedies for a network that has no normalisation layers: centred gradients, and reviving dead units.

After a ReLU, all inputs of a layer are positive. A step on a unit's weights then moves its output for every position
in the same direction, so a few steps can make it negative everywhere. Such a unit is dead: it gets no gradient, and
never recovers. Without these remedies, whole blocks of a deep tower die.

Neither remedy changes the form of the network, so playing needs no knowledge of them.

References:
    Schraudolph (1998), "Centering Neural Network Gradient Factors".
    Sokar et al. (2023), "The Dormant Neuron Phenomenon in Deep Reinforcement Learning".
"""

from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np

from mcts.networks.architecture import Weights

MEASURED_DIVISOR = 4
"""The statistics of a batch are taken from only its first boards, to save time. Their number is its size ÷ this."""
DEAD_BELOW = 2e-4
"""A unit counts as dead if its output is positive for less than this fraction of its inputs."""


class LayerStatistics(NamedTuple):
    """Means over the cells of many boards."""

    inputs: Any
    """The mean of the input that each row of the layer's matrix multiplies."""
    activity: Any
    """For each unit, the fraction of its outputs that are positive."""

    @classmethod
    def of(cls, inputs: Any, outputs: Any, taps: int) -> "LayerStatistics":
        """Measure a layer on a batch. Its inputs and outputs are [board, row, column, plane]."""

        def mean(array: Any) -> Any:
            return array.reshape(-1, array.shape[-1]).mean(axis=0, dtype=jnp.float32)

        count = len(inputs) // MEASURED_DIVISOR
        return cls(jnp.tile(mean(inputs[:count]), taps), mean(outputs[:count] > 0))


Statistics = dict[str, LayerStatistics]


def centred_gradients(gradients: Any, statistics: Statistics) -> Any:
    """Return the gradients that each matrix would have if the mean were subtracted from its inputs."""
    return gradients | {
        name: gradients[name] - jnp.outer(layer.inputs, gradients[f"{name}.bias"])
        for name, layer in statistics.items()
    }


def centred_updates(updates: Any, statistics: Statistics) -> Any:
    """Return updates in which each bias cancels the effect of its matrix's update on the mean input."""
    return updates | {
        f"{name}.bias": updates[f"{name}.bias"] - layer.inputs @ updates[name]
        for name, layer in statistics.items()
    }


def revived(weights: Weights, statistics: Statistics, initial: Weights) -> Weights:
    """Return weights in which the dead units of the hidden layers start again. The outputs stay the same.

    Args:
        weights: A network's weights.
        statistics: Those of its layers, on recent samples.
        initial: Random weights of the same shapes, from which a dead unit gets its new ones.
    """
    weights = {name: np.array(array) for name, array in weights.items()}
    for name, layer in statistics.items():
        readers = [reader for reader in _readers_of(name) if reader in weights]
        dead = np.asarray(layer.activity) < DEAD_BELOW
        if not readers:
            continue
        weights[name][:, dead] = initial[name][:, dead]
        # With this bias, the unit is active for about half of its inputs.
        weights[f"{name}.bias"][dead] = -np.asarray(layer.inputs) @ initial[name][:, dead]
        for reader in readers:
            matrix = weights[reader]
            matrix.reshape(-1, len(dead), matrix.shape[1])[:, dead] = 0
    return weights


def _readers_of(name: str) -> list[str]:
    """Return the layers that may read a hidden layer. The units of the residual stream are not revived."""
    if name == "head":
        return ["out"]
    block, _, layer = name.partition(".")
    return [f"{block}.second", f"{block}.pooled"] if layer == "first" else []
