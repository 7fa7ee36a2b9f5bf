"""Known true values of moves, which the charts put beside the search's estimates."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from mcts import Position

Reference: TypeAlias = Callable[[Position], Mapping[str, float]]
"""Each move's exact headline number, from 0 to 1, or nothing. It is called at every frame, so it must be quick."""
