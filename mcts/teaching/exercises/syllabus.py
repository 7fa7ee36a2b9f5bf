"""What a game adds to teaching. Its `GameSpec.syllabus` says where that is."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mcts.game import GameSpec
from mcts.position import Position
from mcts.teaching.exercises.exercise import Kind


@dataclass(frozen=True)
class Numbering:
    """How the compact trace writes a game's moves."""

    number: Callable[[str, Position], str]
    rule: Callable[[Position], str]
    """The same, as a sentence."""


@dataclass(frozen=True)
class Syllabus:
    starts: tuple[Mapping[str, object], ...] = ()
    """The options of games that are small enough to search by hand."""
    kinds: tuple[Kind, ...] = ()
    numbering: Numbering | None = None
    slanted: bool = False
    """As text, each row of its board starts half a cell right of the one before."""


def syllabus(spec: GameSpec) -> Syllabus:
    found: Syllabus = pkgutil.resolve_name(spec.syllabus) if spec.syllabus else Syllabus()
    return found
