"""Searches that are worth showing to a class. Each is only a position and settings: the search does the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from mcts.position import Position
from mcts.registry import new_game
from mcts.system.locations import resource


@dataclass(frozen=True)
class Example:
    title: str
    note: str
    """What to look at."""
    game: str
    options: Mapping[str, Any]
    iterations: int
    """How far the search has run when the example opens."""
    parameters: Mapping[str, Any]
    variant: str = "uct"
    moves: tuple[str, ...] = ()
    rival: Mapping[str, Any] = field(default_factory=dict)
    """If not empty, the example compares two searches, and the second has these parameters instead."""

    @property
    def position(self) -> Position:
        return new_game(self.game, **self.options).play(*self.moves)


EXAMPLES = msgspec.toml.decode(
    resource("examples/searches.toml").read_bytes(), type=dict[str, tuple[Example, ...]]
)["examples"]
