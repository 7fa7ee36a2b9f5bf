"""The positions of the Examples menu."""

from dataclasses import replace
from functools import cache
from typing import Any

import msgspec

import mcts
from mcts.games.hex.proofs.survey import Survey
from mcts.system.locations import resource


class Example(msgspec.Struct, frozen=True):
    title: str
    options: dict[str, Any]
    moves: tuple[str, ...] = ()
    select: tuple[str, str, str] | None = None
    """The ends and kind of the black connection to show."""
    note: str = "Only two moves win. Find one, and check it with Solve."
    flipped: bool = False
    """It is usually drawn with row 1 at the bottom."""

    @property
    def position(self) -> mcts.Position:
        return mcts.new_game("hex", **self.options).play(*self.moves)


class _File(msgspec.Struct):
    examples: list[Example]


def examples() -> list[Example]:
    return msgspec.json.decode(resource("examples/hex.json").read_bytes(), type=_File).examples


def unspoiled(survey: Survey) -> Survey:
    """At the start of a puzzle, the links and the must-play region would give its solution away."""
    if survey.position not in _puzzles():
        return survey
    return replace(survey, links=[], winning=None, must_play=None)


@cache
def _puzzles() -> list[mcts.Position]:
    return [example.position for example in examples() if not example.select]
