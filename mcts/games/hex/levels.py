"""Hex's levels, from a beginner's to the strongest search."""

from mcts.game import BUILT_IN_NETWORK, Level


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
    _hasty("Beginner", 2, 3.8),
    _hasty("Novice", 2, 3.0),
    _hasty("Easy", 3, 2.5),
    _hasty("Medium", 4, 2.0),
    _hasty("Club", 4, 1.0),
    _careful("Hard", 3_000),
    _careful("Expert", 12_000),
    Level("Strongest", "The strongest search, two seconds a move.", "strongest", {"seconds": 2.0}),
)
