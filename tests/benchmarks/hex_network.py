"""The search with the network against `patterns` at equal time, or with --alone the network's first choice."""

from mcts import arena
from mcts.games.hex.openings import WITH_NETWORK
from tests.benchmarks.hex_mohex import match_arguments, play

FIRST_CHOICE = {"network": "built-in", "exploration": 0.0, "candidates": 1, "iterations": 1}

if __name__ == "__main__":
    parser = match_arguments(__doc__, size=11, seconds=1, games=100)
    parser.add_argument("--alone", action="store_true")
    arguments = parser.parse_args()
    search = ("gumbel", FIRST_CHOICE) if arguments.alone else ("puct", WITH_NETWORK)
    play([arena.Player("patterns", "patterns")], arguments, arena.Player("network", *search))
