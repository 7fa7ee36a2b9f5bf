"""Learning a game by self-play, with Gumbel AlphaZero. Read `loop.py` first. See docs/learning.md."""

from mcts.learning.files import read
from mcts.learning.loop import learn
from mcts.learning.network import opinion
from mcts.learning.run import Generation, Measure, Run, TrueError

__all__ = ["Generation", "Measure", "Run", "TrueError", "learn", "opinion", "read"]
