"""Networks with random weights, which need no training."""

import mcts
from mcts.learning import files
from mcts.learning.plan import Settings, plan_for


def random_network(path, game="tictactoe", seed=1, **options):
    """Write one to `path`, and return that as text."""
    settings = Settings(minutes=1, seed=seed, kind="dense", width=32, blocks=1)
    files.write(plan_for(mcts.new_game(game, **options), path.with_name("absent"), settings).network, path)
    return str(path)
