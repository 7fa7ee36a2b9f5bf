"""Centred gradients, and the revival of dead units."""

import numpy as np
import pytest

pytest.importorskip("optax")

import mcts
from mcts.learning import conditioning, selfplay, training
from mcts.learning.plan import LearningSettings, plan_for
from mcts.learning.replay_buffer import ReplayBuffer
from mcts.networks.encoding import Encoding

DEAD_LAYERS = ("block1.first", "block2.first", "head")  # the third block has global pooling


def test_a_centred_step_equals_a_plain_step_on_centred_inputs():
    random = np.random.default_rng(1)
    inputs, targets = 3 + random.random((20, 4)), random.random((20, 2))
    mean, matrix, bias = inputs.mean(axis=0), random.random((4, 2)), random.random(2)

    def gradients(inputs, bias):
        errors = inputs @ matrix + bias - targets
        return {"layer": inputs.T @ errors, "layer.bias": errors.sum(axis=0)}

    statistics = {"layer": conditioning.LayerStatistics(mean, None)}
    step = conditioning.centred_gradients(gradients(inputs, bias), statistics)
    step = conditioning.centred_updates(step, statistics)
    plain = gradients(inputs - mean, bias + mean @ matrix)
    expected = (inputs - mean) @ plain["layer"] + plain["layer.bias"]
    assert inputs @ step["layer"] + step["layer.bias"] == pytest.approx(expected, rel=1e-3)


@pytest.fixture(scope="module")
def half_dead(tmp_path_factory):
    """A network in which every second unit of some layers is dead, and a buffer of its samples."""
    start = mcts.new_game("hex", size=4)
    path = tmp_path_factory.mktemp("conditioning") / "network.npz"
    network, (setup,) = plan_for(start, path, LearningSettings(minutes=1, blocks=3, seed=1, iterations=4))
    for name in DEAD_LAYERS:
        network.weights[f"{name}.bias"][::2] = -1_000
    buffer = ReplayBuffer(Encoding(start, network.about.layout))
    buffer.add(selfplay.play(start, network, 24, setup.settings, 1).samples)
    return network, buffer


def run(network, weights, buffer):
    statistics, boards = {}, buffer.sample(32, np.random.default_rng(1)).boards
    boards = np.concatenate([boards] * conditioning.MEASURED_DIVISOR)  # so that every board is measured
    outputs = training.logits(network.about.model, network.about.layout, weights, boards, statistics)
    return np.concatenate([np.ravel(each) for each in outputs]), statistics


def test_revived_units_are_active_and_change_no_output(half_dead):
    network, buffer = half_dead
    outputs, statistics = run(network, network.weights, buffer)
    initial = training.random_weights(network.about.model, network.about.layout, 2)
    weights = conditioning.revived(network.weights, statistics, initial)
    new_outputs, new_statistics = run(network, weights, buffer)
    assert new_outputs == pytest.approx(outputs, abs=1e-5)
    for name in DEAD_LAYERS:
        assert not statistics[name].activity[::2].any()
        assert new_statistics[name].activity[::2].min() > 0.05


def test_training_revives_dead_units(half_dead, monkeypatch):
    network, buffer = half_dead
    monkeypatch.setattr(training, "AVERAGING_STEPS", 1)
    steps = training.STATISTICS_STEPS + 10
    new_samples = int(steps * training.BATCH_SIZE / training.REPLAY_RATIO)
    weights, _ = training.Trainer(network, buffer, 1).train(new_samples, lambda: 0)
    _, statistics = run(network, weights, buffer)
    for name in DEAD_LAYERS:
        assert (statistics[name].activity[::2] > 0).mean() > 0.75


def test_the_gradients_of_a_batch_in_parts_are_those_of_the_whole_batch(half_dead, monkeypatch):
    network, buffer = half_dead
    batch = buffer.sample(32, np.random.default_rng(1))
    whole, (losses, _) = training.Trainer(network, buffer, 1)._gradients(network.weights, batch)
    monkeypatch.setattr(training, "PART_OUTPUTS", 1)
    assert training._part_size(network.about.model, batch.boards.shape) == 16
    parts, (part_losses, _) = training.Trainer(network, buffer, 1)._gradients(network.weights, batch)
    np.testing.assert_allclose(part_losses, losses, rtol=1e-4)
    for name in whole:
        np.testing.assert_allclose(parts[name], whole[name], atol=1e-5)
