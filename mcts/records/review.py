"""Reviews a game: how it stood after each move, what each move cost, and what the dice gave."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from mcts.engine import Analysis, Parameters, Search
from mcts.game import CHANCE, Floats
from mcts.position import Position

MISTAKE = 0.05
"""The smallest loss, as a share of the headline number's range, that counts as a mistake."""
_SLICE = 0.03  # seconds between looks at whether to stop


@dataclass(frozen=True)
class Assessment:
    """A position of the game, and what happened next. Numbers are the game's headline number, from 0 to 1."""

    values: tuple[float, ...]
    """How the game stands, for each player."""
    analysis: Analysis | None = None
    """The search of this position, if a player is to move."""
    loss: float = 0.0
    """How much worse the next move was than `analysis.best`, for the player who made it."""
    luck: tuple[float, ...] | None = None
    """How much better the next roll was than the average one, for each player."""

    @property
    def mistake(self) -> bool:
        return self.loss >= MISTAKE


class _StoppedError(Exception):
    pass


def assess_game(
    line: Sequence[Position], parameters: Parameters, stopped: Callable[[], bool] = lambda: False
) -> Iterator[Assessment]:
    """Assess each position of a game in turn, with the budget in `parameters`, until `stopped()`."""
    judge = _Judge(parameters, stopped)
    try:
        for index in range(len(line)):
            yield judge.assess(line, index)
    except _StoppedError:
        return


class _Judge:
    def __init__(self, parameters: Parameters, stopped: Callable[[], bool]) -> None:
        self.parameters, self.stopped = parameters, stopped
        self._searched: dict[tuple[Position, int], tuple[Floats, Analysis]] = {}

    def assess(self, line: Sequence[Position], index: int) -> Assessment:
        position, after = line[index], _after(line, index)
        values = tuple(self._standing(line, index).tolist())
        if position.to_move is None or (position.to_move == CHANCE and after is None):
            return Assessment(values)
        if position.to_move == CHANCE and after is not None:
            return Assessment(values, luck=tuple(self._luck(position, after).tolist()))
        analysis = self._search(position)[1]
        if after is None or after.history[-1] == analysis.best:
            return Assessment(values, analysis)
        # A search flatters the player to move, and the moves that it visits most. So the two moves are not
        # compared by this position's search, but by equal searches of the positions that they lead to.
        gap = self._value(position.play(analysis.best)) - self._value(after)
        return Assessment(values, analysis, max(0.0, float(gap[position.to_move])))

    def _standing(self, line: Sequence[Position], index: int) -> Floats:
        """Before a roll, the game stands as it does after it, less the luck: that has the full budget."""
        position, after = line[index], _after(line, index)
        if position.to_move == CHANCE and after is not None:
            return np.clip(self._standing(line, index + 1) - self._luck(position, after), 0, 1)
        return self._value(position)

    def _luck(self, position: Position, after: Position) -> Floats:
        return self._value(after, len(position.chances())) - self._value(position)

    def _value(self, position: Position, split: int = 1) -> Floats:
        """Each player's headline number, found with one `split`th of the budget."""
        if position.is_over:
            return _final_values(position)
        if chances := position.chances():
            values = [self._value(position.play(outcome), split * len(chances)) for outcome in chances]
            return np.asarray(np.dot(list(chances.values()), values))
        return self._search(position, split)[0]

    def _search(self, position: Position, split: int = 1) -> tuple[Floats, Analysis]:
        if (position, split) not in self._searched:
            players = len(position.facts.players)
            search = Search(position, self._share(split, players))
            while not search.finished:
                if self.stopped():
                    raise _StoppedError
                search.run(seconds=_SLICE)
            analysis = search.snapshot(lines=8 if split == 1 else 0)
            if split > 1:
                analysis = replace(analysis, timings=None)  # thousands of these are kept, and never shown
            values = np.full(players, 1 - analysis.chosen.headline)
            if players > 2:
                values[:] = search.tree.values
            values[analysis.player] = analysis.chosen.headline
            self._searched[position, split] = values, analysis
        return self._searched[position, split]

    def _share(self, split: int, players: int) -> Parameters:
        whole = self.parameters
        return msgspec.structs.replace(
            whole,
            iterations=whole.iterations and max(1, whole.iterations // split),
            seconds=whole.seconds and max(0.002, whole.seconds / split),
            # Only with this backup does the tree keep every player's value, and not just the mover's.
            backup="expected" if players > 2 and whole.backup == "average" else whole.backup,
        )


def _after(line: Sequence[Position], index: int) -> Position | None:
    """The next position, if a move or a roll leads to it and not a set-up."""
    return line[index + 1] if index + 1 < len(line) and line[index + 1].history else None


def _final_values(position: Position) -> Floats:
    out, players = np.zeros(position.facts.width), len(position.facts.players)
    position.game.rewards(position.state, out)
    return np.where(np.arange(players) == 0, out[-1], 1 - out[-1]) if len(out) > players else out
