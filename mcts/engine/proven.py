"""Telling a search what has been proven elsewhere."""

from collections.abc import Sequence

from mcts.engine.extensions import proofs
from mcts.engine.searcher import Search
from mcts.game import OVER


def plant(search: Search, move: str, rewards: Sequence[float]) -> None:
    """Prove one of the root's moves, with each player's reward from 0 to 1. The search needs its solver on."""
    search.prepare()
    position = search.position
    player = position.play(move).to_move
    for tree in search.trees:
        number = position.move_number(move)
        proofs.prove_move(tree, search.settings, number, OVER if player is None else player, rewards, 0)
