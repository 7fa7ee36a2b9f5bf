"""The built-in games, one module or package each, and the registry through which any game is found."""

from mcts.registry import BUILT_IN, known, names, new_game, register, spec, stored_spec, unregister

__all__ = ["BUILT_IN", "known", "names", "new_game", "register", "spec", "stored_spec", "unregister"]
