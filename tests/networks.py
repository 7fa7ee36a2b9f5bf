"""Networks with random weights, which need no training."""

import numpy as np

import mcts
from mcts.learning import files
from mcts.learning.plan import Settings, plan_for


def random_network(path, game="tictactoe", seed=1, **options):
    """Write one to `path`, and return that as text. Unlike a run's first, it prefers some moves."""
    settings, random = Settings(minutes=1, kind="dense", width=32, blocks=1), np.random.default_rng(seed)
    network = plan_for(mcts.new_game(game, **options), path.with_name("absent"), settings).network
    weights = {name: random.normal(0, 0.15, each.shape).astype("f") for name, each in network.weights.items()}
    files.write(network.trained(weights), path)
    return str(path)
