"""`strongest` against `patterns` at equal time, or with --alone the network's first choice against it."""

from mcts import arena
from tests.benchmarks.hex_mohex import OURS, match_arguments, play

FIRST_CHOICE = {"network": "built-in", "exploration": 0.0, "candidates": 1, "iterations": 1}

if __name__ == "__main__":
    parser = match_arguments(__doc__, size=11, seconds=1, games=100)
    parser.add_argument("--alone", action="store_true")
    arguments = parser.parse_args()
    ours = arena.Player("alone", "gumbel", FIRST_CHOICE) if arguments.alone else OURS
    play([arena.Player("patterns", "patterns")], arguments, ours)
