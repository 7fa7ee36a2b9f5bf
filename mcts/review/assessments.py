"""A review position by position, with any search's parameters. It also imports as `mcts.records.review`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from mcts.engine import Analysis, Parameters, Search
from mcts.game import CHANCE
from mcts.position import Position
from mcts.review.knowledge import shares
from mcts.review.result import Review
from mcts.review.reviewer import Reviewer

MISTAKE = 0.05
"""The smallest loss, as a share of the headline number's range, that an `Assessment` counts as a mistake."""


@dataclass(frozen=True)
class Assessment:
    """A position of the game, and what happened next. Numbers are the game's headline number, from 0 to 1."""

    values: tuple[float, ...]
    """How the game stands, for each player."""
    analysis: Analysis | None = None
    """A search of this position, if a player is to move."""
    loss: float = 0.0
    """How much worse the next move was than the best, for the player who made it."""
    luck: tuple[float, ...] | None = None
    """How much better the next roll was than the average one, for each player."""

    @property
    def mistake(self) -> bool:
        return self.loss >= MISTAKE


def assess_game(
    line: Sequence[Position], parameters: Parameters, stopped: Callable[[], bool] = lambda: False
) -> Iterator[Assessment]:
    """Assess each position of a game in turn, with the budget in `parameters`, until `stopped()`."""
    if line:
        review = Reviewer(line, parameters, stopped).run()
        for index in range(len(line)):
            if review.progress < 1 or stopped():
                return
            yield _assessment(review, index, parameters)


def _assessment(review: Review, index: int, parameters: Parameters) -> Assessment:
    position, standing, move = review.positions[index], review.standings[index], review.move_from(index)
    assert standing is not None
    values, (low, high) = shares(position, standing.values), position.reward_range
    if position.to_move in (None, CHANCE):
        luck = [review.luck(move, player) / (high - low) for player in range(len(values)) if move]
        return Assessment(values, luck=tuple(luck) or None)
    analysis = review.analyses.get(index) or Search(position, parameters).finish().snapshot(lines=8)
    return Assessment(values, analysis, move.loss / (high - low) if move else 0.0)
