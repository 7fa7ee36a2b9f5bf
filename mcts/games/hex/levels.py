"""Hex's strongest search, and the levels that lead up to it."""

import os

from mcts.game import BUILT_IN_NETWORK, PATTERNS, Level
from mcts.games.hex.policy.network import CHOSEN_FILE

WITH_NETWORK = {
    "network": BUILT_IN_NETWORK,
    "selection": "puct",
    "exploration": 0.7,
    "examine_after": 200,
    "solver": True,
    "reuse": True,
}
STRONGEST = (
    PATTERNS if os.environ.get(CHOSEN_FILE) else WITH_NETWORK
)  # a user's patterns are there to be used


def _hasty(name: str, moves: int, noise: float) -> Level:
    """Like a person, it looks at a few moves that catch its eye, and overlooks the rest. Noise decides which."""
    settings = {
        "network": BUILT_IN_NETWORK,
        "candidates": moves,
        "exploration": noise,
        "iterations": 8 * moves,
    }
    return Level(name, f"Looks at only {moves} moves, and not always the right ones.", "gumbel", settings)


def _careful(name: str, iterations: int) -> Level:
    return Level(
        name,
        f"The strongest search, {iterations:,} iterations a move.",
        "strongest",
        {"iterations": iterations},
    )


LEVELS = (
    _hasty("Beginner", 2, 3.4),
    _hasty("Novice", 2, 2.95),
    _hasty("Easy", 2, 2.5),
    _hasty("Casual", 3, 2.45),
    _hasty("Medium", 3, 2.1),
    _hasty("Club", 4, 1.25),
    _careful("Hard", 250),
    _careful("Expert", 1_000),
    _careful("Master", 5_000),
    Level("Strongest", "The strongest search, two seconds a move.", "strongest", {"seconds": 2.0}),
)
