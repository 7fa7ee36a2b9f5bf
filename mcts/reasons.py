"""Why a move is bad, in the game's own terms. A game offers this through `GameSpec.reasons`."""

import pkgutil
from dataclasses import dataclass

from mcts.position import Position


@dataclass(frozen=True)
class Reason:
    text: str
    """A sentence or two, which need no board beside them."""
    cells: tuple[str, ...]
    """Those that it is about, in the position before the move."""
    replies: tuple[str, ...]
    """The moves among which the answer had to be."""


def why(position: Position, move: str) -> Reason | None:
    """What `move` fails to do here, if the game can say. That alone does not make it a mistake."""
    name = position.play(move).last_move
    if not position.spec.reasons:
        return None
    reason: Reason | None = pkgutil.resolve_name(position.spec.reasons)(position, name)
    return reason
