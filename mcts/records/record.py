"""One game as a file holds it: its tree, and what is known around it."""

from dataclasses import dataclass, field
from typing import Any

from mcts.position import Position
from mcts.records.gametree import Node


@dataclass(eq=False)
class Record:
    root: Node
    current: Node | None = None
    """The node that was on the board, if the file says."""
    info: dict[str, str] = field(default_factory=dict)
    """Plain text about the game, such as its title, its players' names and its result."""
    seats: list[dict[str, Any]] = field(default_factory=list)
    """Who plays each side, in seat order. Only data: reading a record starts no player."""
    search: dict[str, Any] = field(default_factory=dict)
    """The search settings."""
    stepping: dict[str, Any] = field(default_factory=dict)
    """The search that was being stepped through at the current node, if one was."""

    @property
    def game(self) -> str:
        """The game's name, as `new_game` takes it."""
        return self.root.spec.name

    @property
    def position(self) -> Position:
        """The end of the main line."""
        return self.root.end.position

    @property
    def shown(self) -> Node:
        """The node to put on the board."""
        return self.current or self.root.end
