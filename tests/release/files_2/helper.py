from mcts.textbook import search  # noqa: F401
