"""Monte Carlo Tree Search for games with any number of players and chance, at native speed."""

from mcts.game import CHANCE
from mcts.games import new_game
from mcts.position import Position

__all__ = ["CHANCE", "Position", "new_game"]
