"""Hex's search parameters: its variants and its difficulty levels."""

import os

from mcts.game import BUILT_IN_NETWORK, Level, Variant
from mcts.games.hex.policy.network import PATTERNS_FILE_VARIABLE

VARIANTS = {
    # The order of moves hardly matters in Hex, so RAVE's values are reliable and little exploration is needed.
    "rave": Variant({"exploration": 0.02}),
    # Huang, Arneson, Hayward, Müller and Pawlewicz (2013), "MoHex 2.0: A Pattern-Based MCTS Hex Player".
    "patterns": Variant(
        {
            "rave": 1000.0,
            "exploration": 0.0,
            "prior_bias": 2.5,
            "expand_after": 5,
            "policy": "expert",
            "examine_after": 400,
            "solver": True,
            "reuse": True,
        }
    ),
}
WITH_NETWORK = {
    "network": BUILT_IN_NETWORK,
    "selection": "puct",
    "exploration": 0.7,
    "examine_after": 200,
    "solver": True,
    "reuse": True,
}
# A user who names a file of patterns wants them to be used, and the network would not use them.
STRONGEST = VARIANTS["patterns"].settings if os.environ.get(PATTERNS_FILE_VARIABLE) else WITH_NETWORK


def _weak_level(name: str, moves: int, noise: float) -> Level:
    """Return a level that, like a person, considers only a few moves. More noise makes their choice more random."""
    settings = {
        "network": BUILT_IN_NETWORK,
        "candidates": moves,
        "exploration": noise,
        "iterations": 8 * moves,
    }
    return Level(name, f"Looks at only {moves} moves, and not always the right ones.", "gumbel", settings)


def _strong_level(name: str, iterations: int) -> Level:
    description = f"The strongest search, {iterations:,} iterations a move."
    return Level(name, description, "strongest", {"iterations": iterations})


LEVELS = (
    _weak_level("Beginner", 2, 3.35),
    _weak_level("Novice", 2, 2.95),
    _weak_level("Easy", 2, 2.6),
    _weak_level("Casual", 3, 2.6),
    _weak_level("Medium", 3, 2.35),
    _weak_level("Club", 4, 2.15),
    _weak_level("Hard", 5, 1.8),
    _strong_level("Expert", 20),
    _strong_level("Master", 100),
    _strong_level("Grandmaster", 2_500),
    Level("Strongest", "The strongest search, two seconds a move.", "strongest", {"seconds": 2.0}),
)
