"""Sir Uthgard's dungeon: empty every chest in time, and live. `extension` lets a plug-in add to it."""

from mcts.games.dungeon.rulebook import PLAIN
from mcts.games.dungeon.rules import Dungeon
from mcts.games.dungeon.spec import spec_of

SPEC = spec_of(PLAIN, Dungeon, "crypt")
