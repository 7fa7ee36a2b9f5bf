"""The positions of the Examples menu."""

from typing import Any

import msgspec

import mcts
from mcts.locations import resource


class Example(msgspec.Struct, frozen=True):
    title: str
    options: dict[str, Any]
    moves: tuple[str, ...] = ()
    select: tuple[str, str, str] | None = None
    """The ends and kind of the black connection to show."""
    note: str = "Only two moves win. Find one, and check it with Solve."

    @property
    def position(self) -> mcts.Position:
        return mcts.new_game("hex", **self.options).play(*self.moves)


class _File(msgspec.Struct):
    examples: list[Example]


def examples() -> list[Example]:
    return msgspec.json.decode(resource("examples/hex.json").read_bytes(), type=_File).examples
