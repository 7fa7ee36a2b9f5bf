"""What a phase points at in the tree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from mcts.teaching import Iteration, Line
from mcts.teaching.explanation import decimals
from mcts.teaching.iteration import Choice, Simulation


@dataclass(frozen=True)
class Marks:
    phase: int = 0
    """Gives the marks their colour."""
    path: Line | None = None
    """The descent, whose edges are coloured."""
    lit: frozenset[Line] = frozenset()
    notes: Mapping[Line, str] = field(default_factory=dict)
    """A few characters under a node."""
    playout: Simulation | None = None
    changed: frozenset[Line] = frozenset()
    """In red and bold."""


def marks_of(iteration: Iteration | None) -> Marks:
    if iteration is None:
        return Marks()
    phase, path = iteration.phase, iteration.path
    if iteration.backpropagation:
        was = {
            each.line: f"was {each.before if each.line else each.before.visits}"
            for each in iteration.backpropagation.updates
        }
        return Marks(phase, path, frozenset(was), was)
    if simulation := iteration.simulation:
        return Marks(phase, simulation.start, frozenset([simulation.start]), playout=simulation)
    if expansion := iteration.expansion:
        notes = dict.fromkeys(expansion.added, "new")
        return Marks(phase, path, frozenset(expansion.added or [path]), notes)
    notes = {
        (*choice.at, move): text for choice in iteration.selection for move, text in scores(choice).items()
    }
    return Marks(phase, path, frozenset(path[:depth] for depth in range(len(path) + 1)), notes)


def scores(choice: Choice) -> dict[str, str]:
    """Each move's score, if the choice was one of scores."""
    if choice.reason not in ("score", "untried"):
        return {}
    digits = decimals(choice)
    return {
        each.move: "∞" if math.isinf(each.score) else f"{each.score:z.{digits}f}"
        for each in choice.candidates
        if each.score >= 0
        or (each.policy is not None and math.isfinite(each.score))  # gumbel's may be below 0
    }
