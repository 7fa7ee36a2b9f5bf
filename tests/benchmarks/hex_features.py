"""What each feature of Hex's `strongest` is worth: it plays itself with one left out, at equal time."""

from mcts import arena
from tests.benchmarks.hex_mohex import match_arguments, play

WITHOUT = {
    "pattern playouts": {"policy": "random"},
    "pattern priors": {"prior_bias": 0.0},
    "virtual connections": {"examine_after": None},
    "RAVE": {"rave": 0.0, "selection": "puct", "exploration": 1.0, "prior_bias": 0.0},
    "tree reuse": {"reuse": False},
}

if __name__ == "__main__":
    arguments = match_arguments(__doc__, size=9, seconds=0.05, games=60).parse_args()
    play([arena.Player(f"no {name}", "strongest", changes) for name, changes in WITHOUT.items()], arguments)
